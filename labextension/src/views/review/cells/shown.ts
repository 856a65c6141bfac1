/** What a notebook output shows: the richest of its types that can be drawn without trusting it. */

export type RawOutput = Record<string, unknown>;

export interface Chart {
  kind: 'chart';
  mime: string;
  /** As JSON, so that a chart that was read again is not drawn again. */
  spec: string;
  /** A still picture of it, if the output has one. */
  url?: string;
}

export type Shown =
  | Chart
  | { kind: 'image'; url: string }
  | { kind: 'html' | 'markdown' | 'error'; text: string }
  | { kind: 'text'; text: string; stderr?: boolean };

const BITMAPS = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const CHART = /^application\/vnd\.(plotly|vega|vegalite)\.v\d+[+.]json$/;
/** Altair's default output is a script, with the chart as its last call's first argument. */
const ALTAIR_CALL = /^\s*\}\)\((\{.*\})\);$/m;
// eslint-disable-next-line no-control-regex
const COLOUR_CODES = /\u001b\[[0-9;]*[A-Za-z]/g;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, null, 1) ?? '');
}

function plain(value: unknown): string {
  return textOf(value).replace(COLOUR_CODES, '').replace(/\n$/, '');
}

/** SVG goes in an <img> too, where it can run nothing and load nothing. */
function pictureOf(data: RawOutput): string | undefined {
  const bitmap = BITMAPS.find((mime) => data[mime]);
  if (bitmap) return `data:${bitmap};base64,${textOf(data[bitmap])}`;
  if (!data['image/svg+xml']) return undefined;
  const svg = textOf(data['image/svg+xml']).replace(/<svg(?![^>]*\sxmlns=)/, '<svg xmlns="http://www.w3.org/2000/svg"');
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function altairSpec(html: string): string | undefined {
  const call = html.includes('vegaEmbed') ? ALTAIR_CALL.exec(html)?.[1] : undefined;
  try {
    return call && JSON.stringify((JSON.parse(`[${call}]`) as unknown[])[0]);
  } catch {
    return undefined;
  }
}

function shownOf(output: RawOutput): Shown {
  const { output_type: type, traceback } = output;
  if (type === 'stream') return { kind: 'text', text: plain(output.text), stderr: output.name === 'stderr' };
  if (type === 'error') {
    const trace = Array.isArray(traceback) ? traceback.join('\n') : '';
    return { kind: 'error', text: plain(trace || `${textOf(output.ename)}: ${textOf(output.evalue)}`) };
  }
  const data = isObject(output.data) ? output.data : {};
  const [url, html] = [pictureOf(data), textOf(data['text/html'])];
  const mime = Object.keys(data).find((name) => CHART.test(name));
  if (mime) return { kind: 'chart', mime, spec: JSON.stringify(data[mime]), url };
  if (url) return { kind: 'image', url };
  const spec = altairSpec(html);
  if (spec) return { kind: 'chart', mime: 'application/vnd.vegalite.v5+json', spec };
  if (html) return { kind: 'html', text: html };
  if (data['text/markdown']) return { kind: 'markdown', text: textOf(data['text/markdown']) };
  const text = data['application/json'] ?? data['text/plain'] ?? data['text/latex'];
  return { kind: 'text', text: plain(text ?? `(${Object.keys(data).join(', ') || 'empty'})`) };
}

export type Pair = [Shown | undefined, Shown | undefined];

/** Each new output with the next old one of its kind. What is left of the old comes first. */
export function paired(before: RawOutput[], after: RawOutput[]): Pair[] {
  const left = before.map(shownOf);
  const pairs = after.map(shownOf).map((shown): Pair => {
    const index = left.findIndex(({ kind }) => kind === shown.kind);
    return [index < 0 ? undefined : left.splice(index, 1)[0], shown];
  });
  // An error that became a plot, say, is still a before and an after.
  for (const pair of pairs) pair[0] ??= left.shift();
  return [...left.map((shown): Pair => [shown, undefined]), ...pairs];
}
