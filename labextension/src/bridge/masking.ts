import type { Quote } from './protocol';
import { clip } from './text';

export const MASK = '••••••••';
/** A shorter secret is masked only where it is the whole text: it could be part of any word. */
const DISTINCTIVE_LENGTH = 6;
/** The bridge cuts no text that it reports shorter than this. */
const SHORTEST_CUT = 40;

/** As it stands in text, in an address, in a sent form, and in markup. */
function spellingsOf(secret: string): string[] {
  const inMarkup = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const inForm = new URLSearchParams({ '': secret }).toString().slice(1);
  return [secret, encodeURIComponent(clip(secret, Infinity)), inForm, inMarkup, inMarkup.replaceAll('"', '&quot;')];
}

export function masked(text: string, known: Iterable<string>): string {
  const secrets = [...known].filter(Boolean).sort((a, b) => b.length - a.length);
  if (secrets.some((secret) => secret === text || secret === text.trim())) return MASK;
  return secrets
    .filter(({ length }) => length >= DISTINCTIVE_LENGTH)
    .flatMap(spellingsOf)
    .reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

/** For a text that was cut before it was masked, and so may end with the start of a secret. */
export function withMaskedEnd(text: string, secrets: string[]): string {
  if (text.length < SHORTEST_CUT) return text;
  for (const secret of secrets) {
    for (let length = secret.length - 1; length >= DISTINCTIVE_LENGTH; length--) {
      if (text.endsWith(secret.slice(0, length))) return text.slice(0, -length) + MASK;
    }
  }
  return text;
}

export function maskedQuote({ before, text, after }: Quote, mask: (text: string) => string): Quote {
  const whole = mask(before + text + after);
  const parts = { before: mask(before), text: mask(text), after: mask(after) };
  // A secret that the highlight cuts through is in neither part whole.
  return parts.before + parts.text + parts.after === whole ? parts : { before: '', text: whole, after: '' };
}
