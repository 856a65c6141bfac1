import type { Client } from '../../api/client';
import { masked, maskedQuote, withMaskedEnd } from '../../bridge/masking';
import type { FromBridge, Quote } from '../../bridge/protocol';

const LIMIT = 50;
const TEXTS = ['text', 'words', 'accessible_name', 'detail', 'value', 'url', 'stack'];
const MARKUP = ['html', 'svg'];
/** Only these parts of markup, because a password may well be "password". */
const TEXT_OR_VALUE =
  /(?<=>)[^<]+|(?<= (?:value|title|alt|href|src|action|placeholder|(?:aria|data)-[\w-]{1,40})=")[^"]+/g;

/** For all of a client's frames: an after picture is taken in a frame into which nothing was typed. */
const typed = new WeakMap<Client, string[]>();

/** A page's bridge knows only what was typed into that page. This masks what earlier pages were given. */
export class EarlierPasswords {
  /** The parameters that hold, or may come to hold, a password. */
  private readonly names = new Set<string>();

  constructor(private readonly client: Client) {}

  /** A form that is sent with GET puts its password in the address. */
  screenRoute(route: string): string {
    return route.replace(/(?<=[?&#])([^=&#?]+)=[^&#]*/g, (pair: string, written: string) => {
      const [name = ''] = new URLSearchParams(written).keys();
      return this.names.has(name) ? `${written}=` : pair;
    });
  }

  screen(message: FromBridge): FromBridge {
    if ('secretNames' in message) for (const name of message.secretNames) this.names.add(name);
    const secrets = typed.get(this.client) ?? [];
    if (message.type === 'secret') typed.set(this.client, [...secrets, String(message.secret)].slice(-LIMIT));
    if (!secrets.length) return message;
    const mask = (text: string): string => masked(text, secrets);
    return JSON.parse(
      JSON.stringify(message, (key, value: unknown) => {
        if (key === 'quote' && value) return maskedQuote(value as Quote, mask);
        if (typeof value !== 'string') return value;
        if (TEXTS.includes(key)) return withMaskedEnd(mask(value), secrets);
        return MARKUP.includes(key) ? value.replace(TEXT_OR_VALUE, mask) : value;
      }),
    ) as FromBridge;
  }
}
