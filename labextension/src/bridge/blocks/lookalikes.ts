/** Finds blocks again after an edit has moved their lines and their places, by what they look like. */
import type { Locator } from '../protocol';
import { clip, squeeze } from '../text';

/** As in a locator. */
const TEXT_LIMIT = 200;

export type Look = Pick<Locator, 'tag' | 'id' | 'classes' | 'text'>;

export class Likenesses {
  private readonly texts = new Map<Element, string>();
  private readonly tagged = new Map<string, Element[]>();

  constructor(
    private readonly select: (selector: string) => Element[],
    private readonly redact: (text: string) => string,
  ) {}

  /** `similar` have its tag and first class, `same` its tag and text. A look with no tag is only its text. */
  of({ tag, id, classes, text }: Look): { same: Element[]; similar: Element[]; only?: Element } {
    const [first] = classes?.split(' ') ?? [];
    const all = this.withTag(tag);
    const hasClass = (element: Element): boolean => !first || element.classList.contains(first);
    const similar = all.filter(hasClass);
    const worded = (text ? all : similar).filter((element) => this.textOf(element) === (text ?? ''));
    // A wrapper has the text of what it wraps.
    const wrappers = new Set<Element | null>(worded.map(({ parentElement }) => parentElement));
    const narrowed = tag ? worded.filter(hasClass) : [];
    const same = narrowed.length ? narrowed : worded.filter((element) => !wrappers.has(element));
    const named = id ? all.filter((element) => element.id === id) : [];
    const [only] = [named, same, first && !same.length ? similar : []].find(({ length }) => length === 1) ?? [];
    return { same, similar, only };
  }

  private withTag(tag = ''): Element[] {
    const shown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });
    const found = this.tagged.get(tag) ?? this.select(tag ? CSS.escape(tag) : 'body *').filter(shown);
    this.tagged.set(tag, found);
    return found;
  }

  private textOf(element: Element): string {
    const text = this.texts.get(element) ?? clip(squeeze(this.redact(element.textContent ?? '')), TEXT_LIMIT);
    this.texts.set(element, text);
    return text;
  }
}
