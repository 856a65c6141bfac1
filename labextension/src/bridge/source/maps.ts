/** The page's scripts, read again for their source maps. */
import { TraceMap } from '@jridgewell/trace-mapping';

export const LIBRARY = /\/node_modules\/|\/\.vite\/deps\//;
const MARK = 'sourceMappingURL=';

export type Read = (address: string | URL) => Promise<string>;

/** Undefined for a script that names none. */
export async function mapIn(script: string, url: string, read: Read): Promise<TraceMap | undefined> {
  if (!script.includes(MARK)) return undefined;
  const address = script.slice(script.lastIndexOf(MARK) + MARK.length).trim();
  // A strict policy forbids fetching even a data address.
  const [, inline] = /^data:[^,]*;base64,(.*)/.exec(address) ?? [];
  const bytes = inline && Uint8Array.from(atob(inline), (letter) => letter.charCodeAt(0));
  return new TraceMap(bytes ? new TextDecoder().decode(bytes) : await read(new URL(address, url)), url);
}

export function fileOf(url: string): string {
  return decodeURIComponent(new URL(url).pathname).replace(/^\/@fs/, '');
}
