/** What the pointer is on, as a task will name it. */
import type { Cell, CodeCell } from '@jupyterlab/cells';
import type { IError } from '@jupyterlab/nbformat';
import type { Widget } from '@lumino/widgets';
import type { CellTarget } from '../../api/generated';
import { around, boxOf, inputOf, isCode, linesBox, outputOf, picturesIn, regionBox, regionIn } from './geometry';
import { Table } from './tables';

const LIBRARY_FRAME = /^File .*((site|dist)-packages|\.pyx:|\.pxi:).*/;
const LONGEST_TEXT = 2000;
const POINT_RADIUS = 9;
// eslint-disable-next-line no-control-regex -- a traceback's colour codes
const COLOURS = /\u001b\[[\d;]*m/g;

export interface Target {
  cell: Cell;
  stored: Omit<CellTarget, 'id'>;
  line?: number;
  /** In a few words, for the user. */
  label: string;
  /** What the screenshot shows. */
  subject: HTMLElement;
  box: () => DOMRect;
}

export interface Pointer {
  element: Element;
  x: number;
  y: number;
}

interface PlotlyPoint {
  curveNumber: number;
  pointNumber?: number | number[];
  x?: unknown;
  y?: unknown;
  z?: unknown;
  label?: unknown;
  value?: unknown;
  fullData?: { name?: string };
}

interface PlotlyPlot extends Element {
  on?: (event: string, listener: (data: { points: PlotlyPoint[] }) => void) => void;
}

interface WidgetView {
  el: HTMLElement;
  model: { get: (name: string) => unknown };
}

const hovered = new WeakMap<Element, PlotlyPoint | null>();

function shortened(text: string): string {
  return text.trim().slice(0, LONGEST_TEXT);
}

export function wholeCell(cell: Cell): Target {
  const subject = inputOf(cell);
  return { cell, stored: { kind: 'cell' }, label: 'Whole cell', subject, box: () => boxOf(subject) };
}

function lines(cell: Cell, from: number, to: number): Target {
  const [line, last] = [Math.min(from, to) + 1, Math.max(from, to) + 1];
  const text = cell.model.sharedModel
    .getSource()
    .split('\n')
    .slice(line - 1, last)
    .join('\n');
  return {
    ...wholeCell(cell),
    stored: { kind: 'lines', end_line: last, text: text.slice(0, LONGEST_TEXT) },
    line,
    label: line === last ? `Line ${line}` : `Lines ${line}–${last}`,
    box: () => linesBox(cell, line, last),
  };
}

export function selectedLines(cell: Cell): Target | null {
  const { editor } = cell;
  if (!editor?.host.offsetHeight) return null;
  const { start, end } = editor.getSelection();
  if (start.line === end.line && start.column === end.column) return null;
  const [first, last] = start.line <= end.line ? [start, end] : [end, start];
  // A selection that ends at the start of a line holds none of it.
  return lines(cell, first.line, last.line > first.line && last.column === 0 ? last.line - 1 : last.line);
}

export function errorIn(cell: CodeCell, output: number): Target | null {
  const [model, subject] = [cell.model.outputs.get(output), outputOf(cell, output)];
  if (model?.type !== 'error' || !subject) return null;
  const { ename, evalue, traceback } = model.toJSON() as IError;
  // A library's source would crowd out the user's own frames.
  const frames = traceback.map((frame) => frame.replace(COLOURS, ''));
  const text = frames.map((frame) => LIBRARY_FRAME.exec(frame)?.[0] ?? frame).join('\n');
  // IPython's first frame is the cell itself.
  const line = Number(/^\s*Cell In\s?\[\d*\], line (\d+)/m.exec(text)?.[1]) || undefined;
  const label = `${ename}: ${String(evalue).replace(COLOURS, '').split('\n')[0]}`.slice(0, 300);
  const stored = { kind: 'error', output, text: text.slice(-LONGEST_TEXT) } as const;
  return { cell, stored, line, label, subject, box: () => boxOf(subject) };
}

/** Plotly says which point the pointer is near, once we have asked it to. */
function pointIn(plot: PlotlyPlot): PlotlyPoint | null {
  if (!hovered.has(plot) && plot.on) {
    hovered.set(plot, null);
    plot.on('plotly_hover', ({ points }) => hovered.set(plot, points[0] ?? null));
    plot.on('plotly_unhover', () => hovered.set(plot, null));
  }
  return hovered.get(plot) ?? null;
}

function onPicture(whole: Target, picture: Element, from: Pointer, to?: Pointer): Target {
  const { output } = whole.stored;
  if (to) {
    const region = regionIn(picture, around([new DOMRect(from.x, from.y), new DOMRect(to.x, to.y)]));
    const stored = { kind: 'region', output, region: { ...region } } as const;
    return { ...whole, stored, label: 'Region', box: () => regionBox(picture, region) };
  }
  const near = pointIn(picture);
  if (!near) return { ...whole, label: 'Picture', box: () => boxOf(picture) };
  const size = 2 * POINT_RADIUS;
  const region = regionIn(picture, new DOMRect(from.x - POINT_RADIUS, from.y - POINT_RADIUS, size, size));
  const [x, y] = [near.x ?? near.label, near.y ?? near.value];
  const point = { trace: near.curveNumber, trace_name: near.fullData?.name, index: near.pointNumber, x, y, z: near.z };
  const stored = { kind: 'point', output, point, region: { ...region } } as const;
  return { ...whole, stored, label: `Point ${String(x)}, ${String(y)}`, box: () => regionBox(picture, region) };
}

function onTable(whole: Target, element: Element): Target | null {
  const [cell, table] = [element.closest<HTMLTableCellElement>('td, th'), element.closest('table')];
  const found = cell && table && whole.subject.contains(table) && new Table(table).at(cell);
  if (!found) return null;
  const { row, column } = found.place;
  const label = row == null ? `Column ${column}` : column == null ? `Row ${row}` : `Row ${row}, ${column}`;
  const stored = { kind: 'table', output: whole.stored.output, table: { ...found.place } } as const;
  return { ...whole, stored, label, box: () => boxOf(...found.cells) };
}

/** The innermost ipywidget around `element`. Each one's Lumino widget keeps its view. */
function viewAround(widget: Widget, element: Element): WidgetView | undefined {
  const child = [...widget.children()].find(({ node }) => node.contains(element));
  return (child && viewAround(child, element)) ?? (widget as { _view?: WidgetView })._view;
}

function onWidget(whole: Target, area: Widget, element: Element): Target | null {
  const view = viewAround(area, element);
  if (!view) return null;
  const name = String(view.model.get('_model_name')).replace(/Model$/, '');
  const description = (view.model.get('description') as string | undefined) ?? '';
  const stored = { kind: 'widget', output: whole.stored.output, widget: { class_name: name, description } } as const;
  return { ...whole, stored, label: `${name} ${description}`.trim(), box: () => boxOf(view.el) };
}

function onMarkdown(whole: Target, element: Element): Target {
  const inner = element.closest('p, li, h1, h2, h3, h4, h5, h6, pre, tr');
  const block = inner && whole.subject.contains(inner) ? inner : whole.subject;
  const text = shortened(block.textContent).replace(/¶$/, '');
  // The first line of the source that has the block's first words, whatever markup is between them.
  const letters = (value: string): string => value.replace(/\]\([^)]*\)|^\s*\d+\.\s|[^\p{L}\p{N}]/gu, '');
  const start = letters(text.split('\n')[0] ?? '').slice(0, 30);
  const source = whole.cell.model.sharedModel.getSource().split('\n');
  const line = (start && source.findIndex((one) => letters(one).includes(start)) + 1) || undefined;
  return { ...whole, stored: { kind: 'markdown', text }, line, label: 'Text', box: () => boxOf(block) };
}

/** The target of a click at `from`, or of a drag from there to `to`. */
export function targetAt(cell: Cell, from: Pointer, to?: Pointer): Target {
  const { element } = from;
  const output = isCode(cell) ? cell.outputArea.widgets.findIndex(({ node }) => node.contains(element)) : -1;
  const subject = outputOf(cell, output);
  const whole: Target = subject
    ? { cell, stored: { kind: 'cell', output }, label: 'Output', subject, box: () => boxOf(subject) }
    : wholeCell(cell);
  const picture = picturesIn(whole.subject).find((one) => one.contains(element));
  if (picture) return onPicture(whole, picture, from, to);
  if (subject && isCode(cell)) {
    const special = errorIn(cell, output) ?? onTable(whole, element) ?? onWidget(whole, cell.outputArea, element);
    return special ?? { ...whole, stored: { ...whole.stored, text: shortened(subject.innerText) || undefined } };
  }
  if (element.closest('.jp-MarkdownOutput')) return onMarkdown(whole, element);
  const lineAt = ({ x, y }: Pointer): number =>
    cell.editor?.getPositionForCoordinate({ left: x, right: x, top: y, bottom: y })?.line ?? 0;
  return to && cell.editor?.host.contains(element) ? lines(cell, lineAt(from), lineAt(to)) : whole;
}
