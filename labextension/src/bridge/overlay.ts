/** The layer the bridge draws on. A shadow root keeps the app's styles and ours apart. */
import { DASHES, MARK_COLOUR, pathsOf, TINT_COLOUR } from './figure';
import { OVERLAY_TAG } from './nodes';
import { Previewing } from './previewing';
import type { Figure } from './protocol';
import { lineageOf, listenEverywhere, selectEverywhere } from './roots';

const SVG = 'http://www.w3.org/2000/svg';
/** What closes on a press outside it, or makes all that is outside it deaf. */
const JEALOUS = 'dialog:modal, :popover-open:not([popover=manual i])';

const STYLES = `
:host { all: initial !important; display: block !important; position: fixed !important; inset: 0 !important;
  z-index: 2147483647 !important; pointer-events: none !important; overflow: hidden !important; }
:host::backdrop, [hidden] { display: none !important; }
.glass { position: absolute; inset: 0; pointer-events: auto; cursor: crosshair; touch-action: none; }
.glass[data-tool=highlight] { cursor: text; }
.glass[data-tool=pin] { touch-action: auto; }
.hover, .label, .mark { position: absolute; top: 0; left: 0; box-sizing: border-box; transform-origin: 0 0; }
/* Layers of their own, so that moving them does not repaint the page. */
.hover, .label { will-change: transform; }
.hover { border-radius: 3px; outline: calc(2px * var(--zoom)) solid #2563eb; outline-offset: 1px; }
.hover.tinted { background: #2563eb1a; }
.hover:not(.tinted) { outline: calc(1px * var(--zoom)) dashed #2563eb; }
.label { max-width: calc(100% / var(--zoom)); padding: 4px 8px; border-radius: 5px; overflow: hidden;
  white-space: nowrap; text-overflow: ellipsis; background: #111827; color: #fff; box-shadow: 0 0 0 1px #fff4;
  font: 12px/16px ui-monospace, Menlo, Consolas, monospace; }
.label b { margin-right: 8px; color: #93c5fd; font-weight: 400; }
svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; stroke-linejoin: round; }
g { --tone: ${MARK_COLOUR}; stroke: var(--tone); stroke-width: calc(2px * var(--zoom)); }
.edge { stroke: #fff; stroke-width: calc(4px * var(--zoom)); }
.region { stroke-dasharray: ${DASHES.join(' ')}; }
.arrow { fill: var(--tone); stroke-width: calc(3px * var(--zoom)); }
.tint { fill: ${TINT_COLOUR}; stroke: none; }
g.resting { --tone: #64748b; opacity: 0.75; }
.lit { --tone: #0891b2; }
.lit .outline { fill: #06b6d412; }
.mark { width: 20px; height: 20px; padding: 0; border: 2px solid #fff; border-radius: 50% 50% 50% 2px;
  background: radial-gradient(circle, #fff 2.5px, var(--tone) 3.2px); box-shadow: 0 1px 4px #0007;
  pointer-events: auto; cursor: pointer; --tone: #64748b; }
:is(.mark, .resting).active { --tone: #2563eb; } :is(.mark, .resting).attention { --tone: #d97706; }
:is(.mark, .resting).danger { --tone: #dc2626; } :is(.mark, .resting).review { --tone: #7c3aed; }
:is(.mark, .resting).success { --tone: #16a34a; }
.mark[aria-current=true] { box-shadow: 0 0 0 2px ${MARK_COLOUR}, 0 1px 4px #0007; z-index: 1; }
.glass:not([hidden]) ~ .mark { pointer-events: none; }
@media print { :host { display: none !important; } }
`;

/** One figure on the screen. */
export class Drawing {
  readonly group = document.createElementNS(SVG, 'g');
  private readonly paths = (['tint', 'edge', 'outline', 'region', 'arrow'] as const).map((name) => {
    const path = this.group.appendChild(document.createElementNS(SVG, 'path'));
    path.classList.add(name);
    return [name, path] as const;
  });

  show(figure: Figure): void {
    const parts = pathsOf(figure);
    const wanted = { ...parts, edge: parts.outline + parts.region + parts.arrow };
    for (const [name, path] of this.paths) {
      if (path.getAttribute('d') !== wanted[name]) path.setAttribute('d', wanted[name]);
    }
  }
}

export class Overlay {
  /** How much larger to draw labels and marks, in a frame that the view has scaled down. */
  zoom = 1;
  private readonly host = document.createElement(OVERLAY_TAG);
  private readonly root = this.host.attachShadow({ mode: 'open' });
  private readonly sheet = this.root.appendChild(document.createElementNS(SVG, 'svg'));
  private readonly zoomStyle = new CSSStyleSheet();
  readonly previewing = new Previewing(this);

  constructor() {
    // A constructed sheet applies whatever the app's Content-Security-Policy says.
    const styles = new CSSStyleSheet();
    styles.replaceSync(STYLES);
    this.zoomStyle.replaceSync(':host { --zoom: 1 }');
    this.root.adoptedStyleSheets = [styles, this.zoomStyle];
  }

  setZoom(zoom: number): void {
    if (zoom !== this.zoom) this.zoomStyle.replaceSync(`:host { --zoom: ${Number(zoom)} }`);
    this.zoom = zoom;
  }

  add<Tag extends 'div' | 'button'>(tag: Tag, className: string): HTMLElementTagNameMap[Tag] {
    const element = Object.assign(document.createElement(tag), { className, hidden: true });
    return this.root.appendChild(element);
  }

  addDrawing(className: string): Drawing {
    const drawing = new Drawing();
    drawing.group.setAttribute('class', className);
    this.sheet.prepend(drawing.group);
    return drawing;
  }

  /** Joins the page only when there is something to draw, and outside <body>, which frameworks own. */
  attach(): void {
    if (!this.host.isConnected) document.documentElement.append(this.host);
  }

  /** Goes above the app's open dialogs and popovers, which no z-index reaches, and counts as part of the innermost. */
  raise(): void {
    const open = selectEverywhere(JEALOUS).filter(({ ownerDocument }) => ownerDocument === document);
    const depth = (element: Element): number => lineageOf(element).length + (element.localName === 'dialog' ? 0 : 1e3);
    (open.sort((a, b) => depth(a) - depth(b)).at(-1) ?? document.documentElement).append(this.host);
    this.host.popover = 'manual';
    this.host.showPopover();
  }

  /** The dialog that it joined may have closed. */
  keepRaised(): void {
    if (!this.host.checkVisibility()) this.raise();
  }

  lower(): void {
    if (!this.host.isConnected || this.host.parentNode === document.documentElement) return;
    document.documentElement.append(this.host);
    this.host.showPopover();
  }
}

export function moveTo(element: HTMLElement, x: number, y: number, scale = 1): void {
  element.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
}

/** Calls `draw` once per frame while anything may have moved. Returns a way to ask for a draw. */
export function onLayout(draw: () => void): () => void {
  let frame = 0;
  const request = (): void => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      draw();
    });
  };
  listenEverywhere(['scroll', 'resize', 'transitionend', 'animationend', 'toggle'], request);
  // An image's load event stops short of the window.
  document.addEventListener('load', request, true);
  new ResizeObserver(request).observe(document.documentElement);
  return request;
}
