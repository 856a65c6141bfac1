/** Makes the changes that a sync asks for, and no others, so that cursors and live outputs stay. */
import type { ICellModel, ICodeCellModel } from '@jupyterlab/cells';
import type { IAttachments, IOutput } from '@jupyterlab/nbformat';
import type { INotebookModel } from '@jupyterlab/notebook';
import { JSONExt, type PartialJSONObject, type PartialJSONValue } from '@lumino/coreutils';
import { diffArrays } from 'diff';
import type { Synced, SyncedCell } from '../../api/generated';

function same(a: unknown, b: unknown): boolean {
  return JSONExt.deepEqual((a ?? null) as PartialJSONValue, (b ?? null) as PartialJSONValue);
}

export function setSource({ sharedModel }: ICellModel, text: string): void {
  // By code point: the shared text would corrupt a surrogate pair that is cut in two.
  const [old, next] = [[...sharedModel.getSource()], [...text]];
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === next[head]) head += 1;
  while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail += 1;
  const offset = (count: number): number => old.slice(0, count).join('').length;
  sharedModel.updateSource(offset(head), offset(old.length - tail), next.slice(head, next.length - tail).join(''));
}

function setOutputs(cell: ICodeCellModel, outputs: IOutput[], trusted: boolean): void {
  if (same(cell.sharedModel.getOutputs(), outputs)) return;
  // Emptied first: a change of trust draws again whatever the cell holds.
  cell.outputs.clear();
  cell.trusted = trusted || outputs.length === 0;
  // The server signs a saved notebook by this key, which Lab sets but never takes back.
  cell.setMetadata('trusted', cell.trusted);
  cell.outputs.fromJSON(outputs);
}

function update(cell: ICellModel, wanted: SyncedCell): void {
  const { sharedModel } = cell;
  if (wanted.source != null && wanted.source !== sharedModel.getSource()) setSource(cell, wanted.source);
  if (wanted.metadata) {
    const trusted = cell.metadata.trusted as boolean | undefined;
    sharedModel.setMetadata({ ...(wanted.metadata as PartialJSONObject), ...(trusted !== undefined && { trusted }) });
    if ('setAttachments' in sharedModel) {
      (sharedModel.setAttachments as (value?: IAttachments) => void)(wanted.attachments as IAttachments | undefined);
    }
  }
  if (wanted.outputs && cell.type === 'code') {
    setOutputs(cell as ICodeCellModel, wanted.outputs as IOutput[], wanted.trusted ?? false);
    (cell as ICodeCellModel).executionCount = wanted.executionCount ?? null;
  }
}

/** All that it takes to make a cell again, which is how Lab moves one. */
export function copyOf(cell: ICellModel, wanted: SyncedCell): SyncedCell {
  const { metadata, attachments, outputs, execution_count: executionCount } = cell.toJSON();
  const old = { metadata, attachments, outputs, executionCount, trusted: cell.trusted } as Partial<SyncedCell>;
  return { ...wanted, ...old, source: cell.sharedModel.getSource() };
}

/** Takes out the fewest cells that leave the rest in order, since one that is made again loses its cursor and its run. */
function liftMoved(model: INotebookModel, cells: SyncedCell[]): Map<string, SyncedCell> {
  const ids = model.sharedModel.cells.map((cell) => cell.getId());
  const wanted = new Map(cells.map((cell) => [cell.id, cell]));
  const leaving = diffArrays(ids, [...wanted.keys()]).flatMap(({ removed, value }) => (removed ? value : []));
  const lifted = new Map<string, SyncedCell>();
  for (const id of leaving.reverse()) {
    const [index, cell] = [ids.indexOf(id), wanted.get(id)];
    if (cell) lifted.set(id, copyOf(model.cells.get(index), cell));
    model.sharedModel.deleteCell(index);
  }
  return lifted;
}

export function applyCells(model: INotebookModel, { cells, base }: Pick<Synced, 'cells' | 'base'>): void {
  const { sharedModel } = model;
  const inFile = new Map(base.map(({ id, source }) => [id, source]));
  const types = new Map(cells.map(({ id, type }) => [id, type]));
  for (const [index, cell] of [...sharedModel.cells.entries()].reverse()) {
    if (types.get(cell.getId()) !== cell.cell_type) sharedModel.deleteCell(index);
  }
  const lifted = liftMoved(model, cells);
  cells.forEach((wanted, index) => {
    if (sharedModel.cells[index]?.getId() !== wanted.id) {
      const moved = lifted.get(wanted.id);
      // Outputs come later: in a notebook that the user has trusted, Lab trusts those that a new cell comes with.
      const source = wanted.source ?? moved?.source ?? '';
      const metadata = wanted.type === 'code' ? { trusted: true } : {};
      sharedModel.insertCell(index, { id: wanted.id, cell_type: wanted.type, source, metadata });
      if (moved) update(model.cells.get(index), moved);
    }
    const cell = model.cells.get(index);
    update(cell, wanted);
    // These outputs are of this text, so the prompt must not say "edited since it ran". Older Labs have no setter.
    if (wanted.outputs && cell.sharedModel.getSource() === inFile.get(wanted.id)) Reflect.set(cell, 'isDirty', false);
  });
  // Lab would add this cell itself, and call that an unsaved change.
  if (!cells.length) sharedModel.addCell({ cell_type: 'code', source: '', metadata: { trusted: true } });
}

/** Takes over the keys of the notebook's metadata that changed in the file. */
export function applyMetadata(model: INotebookModel, was: Record<string, unknown>, now: Record<string, unknown>): void {
  for (const key of Object.keys({ ...was, ...now })) {
    // A sync leaves the widgets' state out.
    if (key !== 'widgets' && !same(was[key], now[key])) model.setMetadata(key, now[key]);
  }
}
