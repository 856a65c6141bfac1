/** What the inspector's view and its probe say to each other. */
import type { ElementSource, Locator, Picked } from '../protocol';

export const SIDES = ['top', 'right', 'bottom', 'left'] as const;
/** Past this, the instances of a line are only counted. */
export const INSTANCE_LIMIT = 1000;
export const TEXT_LIMIT = 5000;

export const PROPERTIES = [
  ...SIDES.flatMap((side) => [`margin-${side}`, `border-${side}-width`, `border-${side}-style`, `padding-${side}`]),
  ...['display', 'position', 'flex-direction', 'flex-wrap', 'justify-content', 'justify-items', 'align-items', 'gap'],
  ...['grid-template-columns', 'grid-template-rows', 'flex-grow', 'align-self', 'grid-column', ...SIDES, 'z-index'],
  ...['width', 'height', 'min-width', 'min-height', 'max-width', 'max-height', 'overflow', 'box-sizing'],
  ...['font-family', 'font-size', 'font-weight', 'line-height', 'letter-spacing', 'text-align', 'text-transform'],
  ...['color', 'background-color', 'border-color', 'border-style', 'border-radius', 'box-shadow', 'opacity'],
];

/** One entry of a `style_update` task's `context.changes`. A class change has the whole lists. */
export type Change = { before: string; after: string } & (
  { type?: undefined; property: string } | { type: 'class' | 'text'; property?: undefined }
);

/** A change, and where to show it. */
export type Preview = Change & {
  id: string;
  /** The same for all the changes to one element. */
  key: string;
  locator: Locator;
  /** On every element that the same source line makes. */
  everyInstance: boolean;
  /** It has been asked for, so the source may have it by now. */
  isSent?: boolean;
};

export type Outcome = 'shown' | 'in-source' | 'lost';

/** The selected element as it is drawn now, previews included. */
export interface Reading {
  styles: Record<string, string>;
  /** The source's own values, for the styles that a token's preview has changed. */
  inSource?: Record<string, string>;
  parentDisplay: string;
  /** The background colours behind its text, nearest first. Missing where an image is among them. */
  backdrop?: string[];
  classes: string;
  /** Missing if it has no text of its own that can be edited. */
  text?: string;
  instances: number;
  /** The keys of those instances that have edits. */
  editedInstances: string[];
  /** Outermost first, and the element itself last. */
  path: string[];
  children: string[];
}

export interface Selection {
  key: string;
  /** As it is without previews. */
  picked: Picked;
  source?: ElementSource;
}

export type InspectEvent =
  | { type: 'selected'; selection: Selection; reading: Reading }
  | { type: 'read'; reading: Reading | null }
  | { type: 'outcomes'; outcomes: Record<string, Outcome> }
  | { type: 'key'; key: 'escape' | 'undo' | 'redo' };
