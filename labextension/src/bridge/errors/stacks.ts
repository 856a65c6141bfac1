/** From a stack as the browser writes it to calls in the source, as far as the page can tell. */
import { originalPositionFor, sourceContentFor, type TraceMap } from '@jridgewell/trace-mapping';
import type { StackCall } from '../../api/generated';
import { fileOf, LIBRARY, mapIn } from '../source/maps';
import { clip } from '../text';

const CALL = /^\s*(?:at (?:async )?)?(?:(.*?)(?: \(|@))??([a-z][\w-]*:\/\/.+):(\d+):(\d+)\)?$/;
const OURS = '/__annotask_bridge__/';
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const STAMPS = / data-annotask-[\w-]+="[^"]*"/g;
const LAST_STAMP = /.*data-annotask-file="([^"]+)"[^>]*? data-annotask-line="(\d+)"/;
const NEAR_OFFSETS = [-3, -2, -1, 1, 2, 3];
const CALL_LIMIT = 20;
const CODE_LIMIT = 300;

interface Position {
  url: string;
  line: number;
  column: number;
  name?: string;
}

interface Script {
  lines: string[];
  map?: TraceMap;
}

function positionsIn(stack: string): Position[] {
  const positions = new Map<string, Position>();
  for (const text of stack.split('\n')) {
    const [, name, url, line, column] = CALL.exec(text) ?? [];
    const key = `${url}:${line}:${column}`;
    if (!url || !URL.canParse(url) || url.includes(OURS) || url.includes('<anonymous>') || positions.has(key)) continue;
    positions.set(key, { url, line: Number(line), column: Number(column) - 1, name: name && clip(name, 200) });
  }
  return [...positions.values()].slice(0, CALL_LIMIT);
}

function isThisPage(url: string): boolean {
  const loaded = performance.getEntriesByType('navigation')[0]?.name;
  return [location.href, loaded].some((address) => address?.split('#')[0] === url.split('#')[0]);
}

async function read(address: string | URL): Promise<string> {
  // The copy that ran, if the browser still has it.
  const response = await fetch(address, { cache: 'force-cache' });
  return response.text();
}

export class Stacks {
  private readonly scripts = new Map<string, Promise<Script>>();

  constructor(private readonly redact: (text: string) => string) {}

  callsIn(stack: string): Promise<StackCall[]> {
    const calls = positionsIn(stack).map(async (position) => {
      const { url, line, name } = position;
      const isForeign = url.startsWith('http') && new URL(url).origin !== location.origin;
      const source = isForeign ? url.replace(/[?#].*/, '') : new URL(url).pathname;
      const known = isForeign ? undefined : await this.explain(position).catch(() => undefined);
      const call = { source, line, function: name, ...known };
      return { ...call, source: clip(call.source, 1000) };
    });
    return Promise.all(calls);
  }

  private async explain(position: Position): Promise<Partial<StackCall>> {
    const { url, line } = position;
    const source = fileOf(url);
    if (!url.startsWith('http') || LIBRARY.test(url)) return { source };
    if (isThisPage(url)) return this.inPage(position);
    // Asking for another page could change the app's data.
    if (!SCRIPT.test(source) && ![...document.scripts].some(({ src }) => src === url)) return { source };
    const { lines, map } = await this.script(url);
    const original = map && originalPositionFor(map, position);
    if (!map || !original?.source) return { source, ...(!map && this.textAt(lines, line)) };
    const written = sourceContentFor(map, original.source)?.split('\n') ?? [];
    return { source: fileOf(original.source), line: original.line, ...this.textAt(written, original.line) };
  }

  private async inPage({ url, line, column }: Position): Promise<Partial<StackCall>> {
    const { lines } = await this.script(url);
    const text = lines[line - 1] ?? '';
    const code = text.replace(/^.*<script[^>]*>|<\/script>.*/gis, '').trim();
    // The page may have come out another way this time.
    if (code && [...document.scripts].some((script) => script.text.includes(code))) {
      return { ...this.textAt(lines, line), code: this.safe(code), inline: true };
    }
    const [, file, stamped] = (/ on\w+=/.test(text) && LAST_STAMP.exec(text.slice(0, column + 200))) || [];
    return file ? { source: file, line: Number(stamped) } : {};
  }

  private script(url: string): Promise<Script> {
    const load = async (): Promise<Script> => {
      const text = await read(url);
      const map = isThisPage(url) ? undefined : await mapIn(text, url, read).catch(() => undefined);
      return { lines: text.split('\n'), map };
    };
    const script = this.scripts.get(url) ?? load();
    this.scripts.set(url, script);
    return script;
  }

  private textAt(lines: string[], line: number): Partial<StackCall> {
    const near = NEAR_OFFSETS.map((offset) => this.safe(lines[line - 1 + offset]));
    return { code: this.safe(lines[line - 1]) || undefined, near };
  }

  private safe(text = ''): string {
    return clip(this.redact(text.replace(STAMPS, '').trim()), CODE_LIMIT);
  }
}
