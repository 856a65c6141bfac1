/** The inspector's part in the page: selecting, reading and previewing. */
import { Guides, type Drawn } from '../inspect/guides';
import type { InspectEvent, Preview, Reading } from '../inspect/model';
import { Previews } from '../inspect/previews';
import { childrenOf, pathTo, read, stylesOf } from '../inspect/reading';
import type { Kit } from '../kit';
import type { Placed } from '../placing';
import type { Locator } from '../protocol';
import { variableIn } from '../tokens/values';

export interface Mode extends Drawn {
  /** The inspector is in front. */
  isOpen: boolean;
  /** A click selects, and does not reach the app. */
  isSelecting: boolean;
  everyInstance: boolean;
  /** The page is shown without previews. */
  isComparing?: boolean;
}

export function start(kit: Kit<InspectEvent>) {
  let mode: Mode = { isOpen: false, isSelecting: false, everyInstance: false, box: false, layout: false };
  let selected: { element: Element; key: string; locator: Locator } | undefined;
  let instances: Element[] = [];
  let wanted: Preview[] = [];
  let selections = 0;
  /** The selected element's styles that a token's preview has changed. */
  let tinted: { name: string; shown: string; written: string }[] = [];
  const told = new Map<string, string>();

  function tellOnce(event: InspectEvent): void {
    const text = JSON.stringify(event);
    if (told.get(event.type) !== text) kit.emit(event);
    told.set(event.type, text);
  }

  const guides = new Guides(kit.overlay);
  const { previewing } = kit.overlay;
  const repaint = (): void => previews.show(previewing.isLifted || previewing.isComparing ? [] : wanted);
  const count = previewing.join('element edit', repaint);
  const previews = new Previews(kit, (outcomes) => {
    count(Object.values(outcomes).filter((outcome) => outcome === 'shown').length);
    tellOnce({ type: 'outcomes', outcomes });
    redraw();
  });
  const picker = new kit.Picker(kit.overlay, (placed) => {
    picker.picked = null;
    if (placed?.elements[0]) void select(placed.elements[0]);
  });
  const redraw = kit.onLayout(() => {
    if (selected && mode.isOpen && !selected.element.isConnected) refind(selected);
    const element = selected?.element.isConnected && mode.isOpen ? selected.element : null;
    guides.show(element, mode.everyInstance ? instances : [], mode);
    if (selected && mode.isOpen) tellOnce({ type: 'read', reading: element && readingOf(element) });
  });
  const pageChanges = new MutationObserver(redraw);

  function readingOf(element: Element): Reading {
    const reading = read(kit, element);
    const current = tinted.filter(({ name, shown }) => reading.styles[name] === shown);
    const inSource = Object.fromEntries(current.map(({ name, written }) => [name, written]));
    return { ...reading, inSource, instances: instances.length, editedInstances: previews.keysAmong(instances) };
  }

  function findTinted(element: Element | undefined): void {
    tinted = [];
    if (!element || !previewing.shows('token edit')) return;
    const written = previewing.withoutEdits(() => stylesOf(element));
    const styles = Object.entries(previews.without(() => stylesOf(element)));
    tinted = styles.flatMap(([name, shown]) =>
      written[name] === shown ? [] : { name, shown, written: written[name] ?? '' },
    );
  }

  /** The app has drawn the element anew. */
  function refind({ key, locator }: { key: string; locator: Locator }): void {
    const element = previews.elementOf(key) ?? kit.locate(locator);
    if (element?.localName === locator.tag && element) void select(element, key);
  }

  async function select(element: Element, earlierKey?: string): Promise<void> {
    const turn = ++selections;
    const placed: Placed = { tool: 'pin', elements: [element] };
    const [source] = await kit.resolveSources(placed);
    if (turn !== selections) return;
    const picked = previews.without(() => {
      instances = previews.instancesOf(element);
      const { x, y, width, height } = element.getBoundingClientRect();
      return kit.describe(0, placed, { x: x + width / 2, y: y + height / 2 }, null);
    });
    if (!picked) return;
    picked.elements[0].html = '';
    const key = previews.keyOf(element, earlierKey);
    selected = { element, key, locator: picked.elements[0].locator };
    findTinted(element);
    told.delete('read');
    kit.emit({ type: 'selected', selection: { key, picked, source }, reading: readingOf(element) });
  }

  kit.listenEverywhere(['keydown'], (event) => {
    if (!mode.isSelecting) return;
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'z';
    if (!isUndo && event.key !== 'Escape') return;
    event.preventDefault();
    event.stopImmediatePropagation();
    kit.emit({ type: 'key', key: isUndo ? (event.shiftKey ? 'redo' : 'undo') : 'escape' });
  });

  return {
    show(next: Preview[]): void {
      wanted = next;
      repaint();
    },

    /** What CSS variables come to on the selected element, in the page's theme and with its previews. */
    variables: (names: string[]): string[] =>
      names.map((name) => kit.redact(variableIn(selected?.element ?? document.body, name))),

    setMode(next: Mode): void {
      // Tokens are edited while the inspector is not in front.
      if (next.isOpen && !mode.isOpen) findTinted(selected?.element);
      mode = next;
      previewing.compare(Boolean(mode.isComparing));
      picker.setTool(mode.isSelecting ? 'pin' : null);
      if (mode.isOpen) pageChanges.observe(document, { subtree: true, childList: true, characterData: true });
      else pageChanges.disconnect();
      redraw();
    },

    /** Says whether the element was found. With no locator, it is the page's body. */
    async selectAt(key?: string, locator?: Locator): Promise<boolean> {
      const element = locator ? (previews.elementOf(key) ?? kit.locate(locator)) : document.body;
      if (element) await select(element, key);
      return element !== null;
    },

    /** `index` is a place in the reading's `path` or `children`. */
    async selectAmong(list: 'path' | 'children', index: number): Promise<void> {
      const element = selected && { path: pathTo, children: childrenOf }[list](selected.element)[index];
      if (element) await select(element);
    },

    deselect(): void {
      selections += 1;
      selected = undefined;
      redraw();
    },
  };
}
