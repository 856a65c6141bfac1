import { signal } from '@preact/signals';
import { messageOf } from '../../api/client';

const SUCCESS_MS = 4000;
const OFFER_MS = 10_000;

export interface Notice {
  tone: 'success' | 'danger';
  text: string;
  /** A button on the notice. */
  offer?: { label: string; run: () => void };
}

/** Short messages over a view. Good news fades; a failure stays until it is dismissed. */
export class Notices {
  readonly shown = signal<Notice[]>([]);

  done(text: string, offer?: Notice['offer']): void {
    const notice: Notice = { tone: 'success', text, offer };
    this.shown.value = [...this.shown.value.filter(({ tone }) => tone !== 'success'), notice];
    setTimeout(() => this.dismiss(notice), offer ? OFFER_MS : SUCCESS_MS);
  }

  failed(what: string, error: unknown): void {
    const text = `${what}: ${messageOf(error)}`;
    this.shown.value = [...this.shown.value.filter((notice) => notice.text !== text), { tone: 'danger', text }];
  }

  takeOffer(notice: Notice): void {
    this.dismiss(notice);
    notice.offer?.run();
  }

  dismiss(notice: Notice): void {
    this.shown.value = this.shown.value.filter((other) => other !== notice);
  }
}
