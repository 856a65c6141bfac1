import { masked } from '../../bridge/masking';
import type { FromBridge } from '../../bridge/protocol';

const LIMIT = 50;
const TEXTS = ['text', 'quote', 'value', 'url', 'stack'];
const MARKUP = ['html', 'svg'];
/** Only these parts of markup, because a password may well be "password". */
const TEXT_OR_VALUE = /(?<=>)[^<]+|(?<= (?:value|title|alt|href|data-[\w-]{1,40})=")[^"]+/g;

/** A form that is sent with GET puts its password in the address. */
export function withoutSecrets(route: string, names: Set<string>): string {
  return route.replace(/(?<=[?&#])([^=&#?]+)=[^&#]*/g, (pair: string, written: string) => {
    const [name = ''] = new URLSearchParams(written).keys();
    return names.has(name) ? `${written}=` : pair;
  });
}

/** A page's bridge knows only what was typed into that page. This masks what earlier pages were given. */
export class EarlierPasswords {
  /** The parameters that hold, or may come to hold, a password. */
  readonly names = new Set<string>();
  private secrets: string[] = [];

  screen(message: FromBridge): FromBridge {
    if ('secretNames' in message) for (const name of message.secretNames) this.names.add(name);
    if (message.type === 'secret') this.secrets = [...this.secrets, String(message.secret)].slice(-LIMIT);
    if (!this.secrets.length) return message;
    const mask = (text: string): string => masked(text, this.secrets);
    return JSON.parse(JSON.stringify(message), (key, value: unknown) => {
      if (typeof value !== 'string') return value;
      return TEXTS.includes(key) ? mask(value) : MARKUP.includes(key) ? value.replace(TEXT_OR_VALUE, mask) : value;
    }) as FromBridge;
  }
}
