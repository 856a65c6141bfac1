/** Knows what was typed into password fields, so that it can be kept out of everything that a task records. */
import { MASK, masked } from './masking';
import { listenEverywhere, selectEverywhere, targetOf } from './roots';

const SECRET_FIELDS = `input:is([type=password i], [autocomplete*=password i], [autocomplete*=one-time-code i],
  [autocomplete*=cc-number i], [autocomplete*=cc-csc i])`;

/** Each field that has ever been a password field, and the last thing in it. "Show password" changes only its type. */
const fields = new Map<HTMLInputElement, string>();
/** Some toggles put a new field in the old one's place. */
const names = new Set<string>();
const earlier = new Set<string>();

function remember(field: HTMLInputElement): void {
  fields.set(field, field.value || (fields.get(field) ?? ''));
  // Floating labels give every field a space for its placeholder.
  for (const name of [field.name, field.id, field.placeholder]) if (name.trim()) names.add(name);
}

export function isSecretField(element: Element): element is HTMLInputElement {
  if (element.localName !== 'input') return false;
  const field = element as HTMLInputElement;
  const isDotted = /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
  const known = fields.has(field) || [field.name, field.id, field.placeholder].some((name) => names.has(name));
  return known || isDotted || field.matches(SECRET_FIELDS);
}

/** Call before anything is recorded. */
export function findSecrets(): void {
  for (const [field, value] of fields) {
    if (field.isConnected) continue;
    earlier.add(value);
    fields.delete(field);
  }
  for (const field of selectEverywhere('input:not([type=checkbox], [type=radio], [type=submit], [type=button])')) {
    if (isSecretField(field)) remember(field);
  }
}

/** `onEntered` gets each finished secret, since the next page may repeat it. */
export function watchSecrets(onEntered: (secret: string) => void): void {
  // Ahead of whatever could work a toggle.
  listenEverywhere(['pointerdown', 'focusin'], findSecrets);
  listenEverywhere(['input', 'change'], (event) => {
    const field = targetOf(event);
    if (!field || !isSecretField(field)) return;
    remember(field);
    if (event.type !== 'change') return;
    earlier.add(field.value);
    onEntered(field.value);
  });
}

/** The parameters of this address that hold a secret, and those that a form sent with GET would put in the next. */
export function secretNames(): string[] {
  const parameters = [location.search, location.hash.replace(/^#(.*\?)?/, '')].flatMap((query) => [
    ...new URLSearchParams(query),
  ]);
  const inAddress = parameters.filter(([, value]) => redact(value) === MASK).map(([name]) => name);
  return [...[...fields.keys()].map(({ name }) => name), ...inAddress].filter(Boolean);
}

export function redact(text: string): string {
  return masked(text, [...earlier, ...fields.values()]);
}
