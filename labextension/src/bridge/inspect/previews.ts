/** Shows edits in the page, keeps them there while the app redraws itself, and takes them off without a trace. */
import type { Kit } from '../kit';
import type { Root } from '../nodes';
import { classDifference, holds, textNodesOf } from './holds';
import { INSTANCE_LIMIT, type InspectEvent, type Outcome, type Preview } from './model';

const MARKER = 'data-annotask-edited';
/** An edit shows at once, whatever transition its element has. */
const STILL = `@layer { [${MARKER}] { transition: none !important } }`;
/** An app that redraws itself all the time has its previews checked this often. */
const RECHECK_MS = 120;

/** Puts something back. `rewritten` has the nodes that the app has written to since. */
type Restore = (rewritten: Set<Node>) => void;

function changeClasses(element: Element, preview: Preview): Restore {
  const { added, removed } = classDifference(preview);
  const { classList } = element;
  const written = element.getAttribute('class');
  const [put, taken] = [
    added.filter((name) => !classList.contains(name)),
    removed.filter((name) => classList.contains(name)),
  ];
  classList.add(...put);
  classList.remove(...taken);
  const shown = element.getAttribute('class');
  const count = classList.length;
  return (rewritten) => {
    // A hot update has brought the source's own classes, which are the preview's.
    if (preview.isSent && rewritten.has(element) && classList.length === count && holds(element, preview)) return;
    if (element.getAttribute('class') !== shown) {
      classList.remove(...put);
      classList.add(...taken);
    } else if (written === null) element.removeAttribute('class');
    else element.setAttribute('class', written);
  };
}

/** In the nodes that are there, which a framework holds on to. */
function changeText(element: Element, { after }: Preview): Restore {
  const nodes = textNodesOf(element);
  const whole = nodes.map((node) => node.nodeValue).join('');
  const padded = whole.replace(whole.trim(), () => after);
  const restores = nodes.map((node, index) => {
    const written = node.nodeValue;
    node.nodeValue = index ? '' : padded;
    return (rewritten: Set<Node>) => rewritten.has(node) || (node.nodeValue = written);
  });
  return (rewritten) => restores.forEach((restore) => restore(rewritten));
}

export class Previews {
  private wanted: Preview[] = [];
  private readonly elements = new Map<string, Element>();
  /** Kept for as long as the page stays as it is. */
  private readonly instances = new Map<Element, Element[]>();
  private readonly sheets = new Map<Root, CSSStyleSheet>();
  private marked = new Set<Element>();
  private restores: Restore[] = [];
  private readonly rewritten = new Set<Node>();
  private timer = 0;
  private readonly changes = new MutationObserver((records) => {
    this.note(records);
    this.timer ||= window.setTimeout(() => this.show(this.wanted), RECHECK_MS);
  });

  constructor(
    private readonly kit: Kit<InspectEvent>,
    private readonly onShown: (outcomes: Record<string, Outcome>) => void,
  ) {}

  /** The elements that the same source line makes, as in a loop. */
  instancesOf(element: Element): Element[] {
    const source = this.kit.sourceOf(element);
    if (!source?.line || source.isAround) return [element];
    const isStamped = element.hasAttribute('data-annotask-line');
    const selector = CSS.escape(element.localName) + (isStamped ? `[data-annotask-line="${Number(source.line)}"]` : '');
    return this.kit.selectEverywhere(selector).filter((other) => {
      if (other === element) return true;
      if (!isStamped && other.getAttribute('class') !== element.getAttribute('class')) return false;
      const made = this.kit.sourceOf(other);
      const isAlike = (made?.element === other) === (source.element === element);
      return made?.file === source.file && made.line === source.line && made.element !== source.element && isAlike;
    });
  }

  /** The name under which an element's edits go. */
  keyOf(element: Element, earlier?: string): string {
    const [known] = [...this.elements].find(([key, other]) => other === element && !this.isSent(key)) ?? [];
    const key = known ?? earlier ?? `e${Math.random().toString(36).slice(2, 10)}`;
    this.elements.set(key, element);
    return key;
  }

  elementOf(key: string | undefined): Element | undefined {
    const element = this.elements.get(key ?? '');
    return element?.isConnected ? element : undefined;
  }

  /** The names of those among `instances` that have edits. */
  keysAmong(instances: Element[]): string[] {
    const keys = new Set(this.wanted.filter(({ isSent }) => !isSent).map(({ key }) => key));
    return [...keys].filter((key) => instances.includes(this.elements.get(key) as Element));
  }

  /** Runs `work` on the page as the source makes it. Nothing is painted meanwhile. */
  without<Result>(work: () => Result): Result {
    this.lift();
    try {
      return work();
    } finally {
      this.show(this.wanted);
    }
  }

  show(wanted: Preview[]): void {
    clearTimeout(this.timer);
    this.timer = 0;
    this.wanted = wanted;
    this.lift();
    const outcomes: Record<string, Outcome> = {};
    const found = wanted.flatMap((preview): [Preview, Element[]][] => {
      const element = this.find(preview);
      outcomes[preview.id] = !element ? 'lost' : preview.isSent && holds(element, preview) ? 'in-source' : 'shown';
      if (!element || outcomes[preview.id] !== 'shown') return [];
      if (!preview.everyInstance) return [[preview, [element]]];
      const instances =
        this.instances.get(element) ?? [...new Set([element, ...this.instancesOf(element)])].slice(0, INSTANCE_LIMIT);
      this.instances.set(element, instances);
      return [[preview, instances]];
    });
    this.applyStyles(found);
    for (const [preview, elements] of found) {
      const change = preview.type && { class: changeClasses, text: changeText }[preview.type];
      if (change) this.restores.push(...elements.map((element) => change(element, preview)));
    }
    if (wanted.length) this.watch();
    else this.instances.clear();
    this.onShown(outcomes);
  }

  private isSent(key: string): boolean {
    return this.wanted.some((preview) => preview.key === key && preview.isSent);
  }

  private note(records: MutationRecord[]): void {
    if (records.length) this.instances.clear();
    for (const { type, target } of records) if (type !== 'childList') this.rewritten.add(target);
  }

  private lift(): void {
    this.note(this.changes.takeRecords());
    this.changes.disconnect();
    for (const restore of this.restores.reverse()) restore(this.rewritten);
    this.rewritten.clear();
    this.restores = [];
    for (const sheet of this.sheets.values()) sheet.replaceSync(STILL);
  }

  private watch(): void {
    const what = { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'href'] };
    for (const root of new Set<Root>([document, ...this.sheets.keys()])) this.changes.observe(root, what);
  }

  private find({ key, locator }: Preview): Element | undefined {
    const known = this.elementOf(key);
    if (known) return known;
    const element = this.kit.locate(locator);
    if (!element || element.localName !== locator.tag) return undefined;
    this.elements.set(key, element);
    return element;
  }

  /** By a constructed sheet, which passes any Content-Security-Policy and leaves the app's own `style` alone. */
  private applyStyles(found: [Preview, Element[]][]): void {
    const markers = new Map<Element, string>();
    found.forEach(([{ property, after }, elements], index) => {
      for (const element of elements) markers.set(element, `${markers.get(element) ?? ''} ${index}`);
      for (const sheet of new Set(elements.map((element) => this.sheetFor(element)))) {
        // What is important in a layer outranks all that is important outside one.
        const layer = sheet.cssRules[0] as CSSLayerBlockRule;
        const place = layer.insertRule(`[${MARKER}~="${index}"] {}`, layer.cssRules.length);
        if (property) (layer.cssRules[place] as CSSStyleRule).style.setProperty(property, after, 'important');
      }
    });
    const leaving = [...this.marked].filter((element) => !markers.has(element));
    // Their own styles must be back before their transitions are.
    for (const element of leaving) element.checkVisibility();
    for (const element of leaving) element.removeAttribute(MARKER);
    for (const [element, marker] of markers) {
      if (element.getAttribute(MARKER) !== marker) element.setAttribute(MARKER, marker);
    }
    this.marked = new Set(markers.keys());
  }

  private sheetFor(element: Element): CSSStyleSheet {
    const root = element.getRootNode() as Root;
    const sheet = this.sheets.get(root) ?? new (element.ownerDocument.defaultView ?? window).CSSStyleSheet();
    if (!this.sheets.has(root)) sheet.replaceSync(STILL);
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
    this.sheets.set(root, sheet);
    return sheet;
  }
}
