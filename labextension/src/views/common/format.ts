import type { Task } from '../../api/generated';
import { readableRoute } from './routes';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const TITLE_LIMIT = 160;

export function ago(time: number): string {
  const elapsed = Date.now() - time;
  if (Number.isNaN(elapsed)) return '';
  if (elapsed < MINUTE) return 'just now';
  if (elapsed < HOUR) return `${Math.floor(elapsed / MINUTE)} min ago`;
  if (elapsed < DAY) return `${Math.floor(elapsed / HOUR)} h ago`;
  if (elapsed < 14 * DAY) return `${Math.floor(elapsed / DAY)} d ago`;
  return new Date(time).toLocaleDateString();
}

/** The reader's own, by a name that the server knows. */
export function timeZone(): string {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return zone === 'Etc/Unknown' ? 'UTC' : zone;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

export function shortHash(text: string): string {
  return [...text].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 16_777_213, 0).toString(36);
}

export function fileAndLine(file: string, line?: number | null): string {
  return line ? `${file}:${line}` : file;
}

export function isNotebook(path: string | null | undefined): boolean {
  return /\.ipynb$/i.test(path ?? '');
}

/** The first line, without the commonest Markdown marks. */
export function titleOf({ description }: Pick<Task, 'description'>): string {
  const [line = ''] = description.trimStart().slice(0, TITLE_LIMIT).split('\n');
  return line.replace(/^(#+|[-*>])\s+|\*\*|`/g, '') || 'No description';
}

/** Where a task points. `cellIndex` is where its cell is now, if that is known. */
export function placeOf({ file, line, cell, route }: Task, cellIndex = cell?.index): string {
  if (!file) return readableRoute(route ?? '');
  if (!cell) return fileAndLine(file, line);
  return cellIndex == null ? file : `${file}, cell ${cellIndex + 1}`;
}
