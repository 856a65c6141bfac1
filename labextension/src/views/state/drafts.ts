import { signal, type Signal } from '@preact/signals';

/**
 * Text not yet sent, and where the reviewer was. It lasts as long as the browser's tab, reloads included.
 * A browser may refuse its storage, and then it lasts until the next reload.
 */
export class Drafts {
  private readonly texts = new Map<string, Signal<string | undefined>>();

  constructor(private readonly project = '') {}

  /** A component that asks while it renders follows the text. */
  get(key: string): string | undefined {
    return this.signalOf(key).value;
  }

  /** Undefined forgets it. `stored` is what a reload finds, for a text that must not be written down whole. */
  set(key: string, text: string | undefined, stored = text): void {
    this.signalOf(key).value = text;
    try {
      if (stored === undefined) sessionStorage.removeItem(this.nameOf(key));
      else sessionStorage.setItem(this.nameOf(key), stored);
    } catch {
      // The signal has it.
    }
  }

  private nameOf(key: string): string {
    return `annotask:draft:${this.project}:${key}`;
  }

  private signalOf(key: string): Signal<string | undefined> {
    const text = this.texts.get(key) ?? signal(this.read(key));
    this.texts.set(key, text);
    return text;
  }

  private read(key: string): string | undefined {
    try {
      return sessionStorage.getItem(this.nameOf(key)) ?? undefined;
    } catch {
      return undefined;
    }
  }
}
