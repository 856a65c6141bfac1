/** Where an element was written. */
export interface Source {
  /** The element that the position is for: the one asked about, or an ancestor. */
  element: Element;
  /** Relative to the project, unless `unsettled`. */
  file: string;
  line?: number;
  component?: string;
  sourceTag?: string;
  mfe?: string;
  /** Of the file that the page was made from. The server tells whether it has changed since. */
  checksum?: string;
  /** Why the line may be wrong. Absent when it is exact. */
  doubt?: string;
  /** The call at this line made all that is inside the element too, as with a Streamlit widget. */
  ownsInside?: boolean;
  /** The file is as a framework named it, an absolute path or a URL, which only the server can place. */
  unsettled?: boolean;
  /** The line is that of something around the element, so the element's own tag is not on it. */
  isAround?: boolean;
  /** The position is not the tag's own: it opens before this column of the line, or above. */
  beforeColumn?: number;
  /** The tags of the components that led to this very element, innermost first. Only a resolved pick has them. */
  uses?: Use[];
}

/** Where the tag of a component is written. */
export interface Use extends Pick<Source, 'file' | 'line' | 'unsettled'> {
  name?: string;
}

/** One way of learning where elements were written. */
export interface Reader {
  /** About this very element. It runs on hover, for each ancestor, so it must be quick. */
  read(element: Element): Omit<Source, 'element'> | undefined;
  /** Fetches whatever `read` needs for this element and its ancestors. It runs before a pick is reported. */
  prepare?(element: Element): Promise<void>;
}

/** A component that an element is rendered through. */
export interface Maker {
  name?: string;
  /** Where its tag is written. */
  use?: Omit<Source, 'element'>;
}
