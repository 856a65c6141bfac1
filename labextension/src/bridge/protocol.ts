/** The messages between the bridge, which runs in the user's app, and the view that frames it. */
import type { ObservedCall } from './network';
import type { Source } from './source/model';

export const TOOL_KEYS = { pin: 'p', arrow: 'w', highlight: 'h', region: 's', select: 'm' } as const;
export const FREEZE_KEY = 'f';
/** The `window.name` of a frame that the reviewer never sees. It shows the source as it is, with no preview. */
export const UNSEEN_NAME = 'annotask-unseen';
export const SELECTION_LIMIT = 50;
/** The sidecar's limit on the server. */
export const HTML_LIMIT = 200_000;

export type Tool = keyof typeof TOOL_KEYS;

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  w: number;
  h: number;
}

/** What finds an element again after a reload or a source edit. No single field has to survive. */
export interface Locator {
  file?: string;
  line?: number;
  tag?: string;
  id?: string;
  classes?: string;
  text?: string;
  selector?: string;
  /** Place among the elements of the same source line, as in a loop. */
  instance?: number;
  /** Only a task's own line is followed through edits. */
  lineMayBeOld?: boolean;
  /** The task may be another app's, so an element that only looks the same does not count. */
  strict?: boolean;
}

/** Some text, and a little of what stands on each side of it. */
export interface Quote {
  before: string;
  text: string;
  after: string;
}

/** What a tool marked, relative to its elements. */
export interface Shape {
  tool: Tool;
  /** An arrow's tail and head, as shares of the size of the first and the second element. */
  ends?: [Point, Point];
  /** A region: `x` and `w` as shares of the element's width, `y` and `h` in pixels. */
  area?: Rect;
  quote?: Quote;
}

export interface Target extends Shape {
  locator: Locator;
  /** An arrow's head, or the rest of a selection. */
  others?: Locator[];
}

/** A target as it stands in the window now. */
export interface Figure {
  boxes?: Rect[];
  /** Of highlighted text. */
  lines?: Rect[];
  region?: Rect;
  arrow?: [Point, Point];
}

/** What brings a fresh page to where the reviewer had it. */
export interface Stage {
  target: Target;
  /** Scroll offsets of the first element's scrolling ancestors, the page's last. */
  scroll: Point[];
  /** What the pointer was on when the page was frozen, and then its ancestors: a menu's item is gone with the menu. */
  hovered?: Locator[];
}

export interface ColorScheme {
  scheme: 'light' | 'dark';
  source: 'css-color-scheme' | 'background-luminance' | 'fallback';
}

export type ElementSource = Omit<Source, 'element'>;

export interface PickedElement {
  locator: Locator;
  /** As far as it was known at the click. */
  source?: ElementSource;
  fragmentUrl?: string;
  html: string;
  rect: Rect;
  isForeignFrame: boolean;
}

/** What the reviewer pointed at, and the page as it was then. */
export interface Picked extends Omit<Stage, 'target'> {
  id: number;
  shape: Shape;
  elements: [PickedElement, ...PickedElement[]];
  figure: Figure;
  route: string;
  viewport: { width: number; height: number };
  colorScheme: ColorScheme;
  /** What the page's `prefers-color-scheme` media query said. */
  prefersDark: boolean;
  point: Point;
}

/** One entry of a task's interaction history. */
export interface Action {
  event: string;
  route: string;
  timestamp: number;
  data: object;
}

export type Tone = 'neutral' | 'active' | 'attention' | 'danger' | 'review' | 'success';

/** The app's scripts can read whatever the bridge is sent, so a mark carries no task text. */
export interface Mark {
  id: string;
  tone: Tone;
  label: string;
  target: Target;
}

/** The visible page as an SVG image, and where the target is in it. */
export interface Capture {
  svg: string;
  width: number;
  height: number;
  rect: Rect | null;
  /** Without it, `rect` is outlined. */
  figure?: Figure;
  /** The HTTP status that the page came with, where the browser tells. */
  status?: number;
}

/** Where elements are written: a whole file, some lines of it, or one tag on a line. */
export interface Spot {
  file: string;
  line?: number | null;
  endLine?: number | null;
  tag?: string | null;
}

export interface Sought {
  spots: Spot[];
  /** A component to ask React or Vue for, if no element is written at a spot. */
  name?: string;
  /** A shape in an SVG stands for the whole drawing. */
  wholeDrawings?: boolean;
}

export interface Lit {
  count: number;
  /** `nothing`: no element of the page tells where it was written. */
  by: 'source' | 'name' | 'nothing';
}

/** Something that went wrong in the page, with its repeats. */
export interface Fault {
  kind: 'uncaught' | 'rejection' | 'console' | 'warning' | 'request' | 'resource' | 'page';
  text: string;
  /** Its calls, as the browser writes them. */
  stack: string;
  route: string;
  count: number;
  /** How long after the page began to load, if nobody had clicked or typed in it. */
  idleMs?: number;
  /** Of the element that failed to load something. */
  file?: string;
  line?: number;
  /** The line is that of an element around it: a script's tag has no stamp. */
  isAround?: boolean;
}

export interface FaultBatch {
  faults: Fault[];
  /** How many more there were. */
  dropped: number;
}

/** What the repeats of a message have in common: all but its numbers, ids and ports. */
export function patternOf(text: string): string {
  return text.slice(0, 300).replace(/\b[\da-f-]{8,}\b|\d+/g, '#');
}

export interface BridgeState {
  tool: Tool | null;
  frozen: boolean;
  /** How much larger to draw, to make up for a frame that is scaled down. */
  zoom: number;
  marks: Mark[];
  selected: string | null;
}

export type ToBridge =
  | { type: 'hello' }
  | { type: 'state'; state: BridgeState }
  | { type: 'reveal'; id: string }
  | { type: 'spotlight'; request: number; sought: Sought | null }
  /** Scrolls to the next of the elements that are lit. */
  | { type: 'spotlight-next' }
  | { type: 'reload' }
  /** Without `target`, captures the pick where it stands. */
  | { type: 'capture'; request: number; target?: Stage }
  | { type: 'ask'; request: number; probe: string; method: string; args: unknown[] };

export type FromBridge =
  /** `load` differs for each load of a page, and stays the same while scripts change its route. */
  | { type: 'page'; route: string; load: number; hot: boolean; secretNames: string[]; status?: number }
  /** Null when the last element has been taken out of a selection. */
  | { type: 'picked'; picked: Picked | null }
  /** The sources of a pick's elements, once all that can be known of them is. */
  | { type: 'resolved'; id: number; sources: (ElementSource | undefined)[] }
  /** A tool's key, the freeze key, or `escape`. */
  | { type: 'key'; key: string }
  /** `secretNames` are the parameters that hold, or may come to hold, a password. */
  | { type: 'acted'; action: Action; secretNames: string[] }
  /** The view keeps it in memory, to mask it on later pages, and never sends it back. */
  | { type: 'secret'; secret: string }
  | { type: 'faults'; batch: FaultBatch; load: number }
  | { type: 'network'; calls: ObservedCall[] }
  /** A letter of the note, typed before its box had the focus. */
  | { type: 'typed'; letter: string }
  | { type: 'mark-clicked'; id: string }
  | { type: 'lit'; request: number; lit: Lit }
  | { type: 'probe'; probe: string; event: unknown }
  /** To a `capture` or an `ask`. */
  | { type: 'answer'; request: number; result: unknown }
  | { type: 'failed'; request: number; reason: string };

export function send(to: Window, origin: string, message: ToBridge | FromBridge): void {
  to.postMessage({ annotask: message }, origin);
}

/** The message in `event`, if it is ours and comes from exactly this window and origin. */
export function receive<Message>(event: MessageEvent, from: Window | null, origin: string): Message | undefined {
  if (from === null || event.source !== from || event.origin !== origin) return undefined;
  return (event.data as { annotask?: Message } | null)?.annotask ?? undefined;
}
