/** What shows between a cell's input and its outputs: an agent's change to it, or a clash with the file. */
import type { Cell } from '@jupyterlab/cells';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CellChange, Review as TaskReview, Task } from '../../api/generated';
import { useView } from '../../views/common/context';
import { Button, Icon } from '../../views/common/controls';
import { titleOf } from '../../views/common/format';
import { aboutTask, useRemote } from '../../views/common/hooks';
import { CellActions } from '../../views/review/cells/CellActions';
import { CellDiff } from '../../views/review/cells/CellDiff';
import { TextDiff } from '../../views/review/cells/TextDiff';
import { setSource } from './apply';
import { InCell } from './InCell';
import type { OpenNotebook } from './OpenNotebook';

interface InReview {
  notebook: OpenNotebook;
  task: Task;
}

/** Reviews load one at a time, so that a hundred of them hold up neither a save nor the server. */
let lastLoad: Promise<unknown> = Promise.resolve();

function useReview({ notebook, task }: InReview): TaskReview | undefined {
  const { client } = useView();
  const newest = useRef(0);
  useLayoutEffect(() => () => void (newest.current += 1), []);
  const load = (): Promise<TaskReview | undefined> => {
    const turn = (newest.current += 1);
    const loading = lastLoad.then(() =>
      turn === newest.current ? client.call('review.get', { task_id: task.id }) : undefined,
    );
    lastLoad = loading.catch(() => undefined);
    return loading;
  };
  const isUpdate = aboutTask('review:updated', task.id);
  return useRemote(load, [task.updatedAt], (event) => isUpdate(event) || notebook.follower.isFileChange(event)).data;
}

function headingOf({ status, sourceChanged, outputsChanged }: CellChange): string {
  if (status === 'changed' && !sourceChanged && outputsChanged) return 'New output';
  return { added: 'Added', removed: 'Removed a cell', changed: 'Edited', moved: 'Moved' }[status];
}

function Change({ notebook, task, change }: InReview & { change: CellChange }) {
  const [comparing, setComparing] = useState(false);
  const isElsewhere = Boolean(task.worktree);
  const origin = { taskId: task.id, path: notebook.path };
  return (
    <section class="at-nb-card" data-tone={change.kept ? 'success' : 'review'} aria-label="Change to this cell">
      <header>
        <strong title={isElsewhere ? 'This notebook changes only with Accept' : undefined}>
          {headingOf(change)}
          {isElsewhere && ' in a worktree'}
        </strong>
        <button type="button" class="at-nb-task" title="Show the task" onClick={() => notebook.showTask(task.id)}>
          {titleOf(task)}
        </button>
        {change.outputsChanged && !change.kept && (
          <Button
            quiet
            title="Show the old and new outputs"
            pressed={comparing}
            onClick={() => setComparing(!comparing)}
          >
            Compare
          </Button>
        )}
        <CellActions {...origin} cell={change} />
      </header>
      {!change.kept && <CellDiff {...origin} cell={change} outputs={comparing} />}
    </section>
  );
}

function Stale({ cell }: { cell: Cell }) {
  // The server hears of the user's own run only at the next save.
  const [hasRun, setHasRun] = useState(false);
  useLayoutEffect(() => {
    const { stateChanged } = cell.model;
    const onState = (_: unknown, { name }: { name: string }): void => {
      if (name === 'executionState') setHasRun(true);
    };
    stateChanged.connect(onState);
    return () => void stateChanged.disconnect(onState);
  }, [cell]);
  return hasRun ? null : (
    <InCell cell={cell} order="3" class="at-nb-inline at-nb-stale-row">
      <p class="at-nb-stale" data-tone="attention">
        <Icon name="alert" />
        Stale: this cell has not run since the edit.
      </p>
    </InCell>
  );
}

function Review({ notebook, task }: InReview) {
  const data = useReview({ notebook, task });
  const { cells: changes = [], stale = [] } = data?.files.find(({ path }) => path === notebook.path)?.notebook ?? {};
  const cells = notebook.cells.value;
  const count = (status: string, before: number): number =>
    changes.filter((change) => change.status === status && change.index < before).length;
  const oldIndex = (index: number): number => index - count('added', index) + count('removed', index);
  const cellFor = ({ id, index, status }: CellChange): Cell | undefined => {
    const { widgets } = notebook.panel.content;
    // The notebook on screen lacks a worktree's new cells, and still has those that it removes.
    if (task.worktree) {
      const near = Math.max(0, oldIndex(index) - Number(status === 'added'));
      return cells.get(id) ?? (status === 'removed' ? undefined : (widgets[near] ?? widgets.at(-1)));
    }
    if (status !== 'removed') return cells.get(id);
    // Under the cell that came before it.
    return widgets[Math.max(0, index - 1 - count('removed', index) + count('added', index))] ?? widgets.at(-1);
  };
  return (
    <>
      {changes.map((change) => {
        const cell = cellFor(change);
        const inside = change.status === (task.worktree ? 'added' : 'removed') ? cell?.node : undefined;
        const order = `2 ${task.createdAt} ${task.id} ${change.index}`;
        return (
          cell && (
            <InCell key={change.id} cell={cell} inside={inside} order={order} class="at-nb-inline">
              <Change notebook={notebook} task={task} change={change} />
            </InCell>
          )
        );
      })}
      {(task.worktree ? [] : stale).map(([id]) => {
        const cell = cells.get(id);
        return cell && <Stale key={`stale ${id}`} cell={cell} />;
      })}
    </>
  );
}

function Conflict({ notebook, cell, theirs }: { notebook: OpenNotebook; cell: Cell; theirs: string | null }) {
  const isInFile = theirs !== null;
  const settle = (): void => notebook.follower.settle(cell.model.id);
  const take = (): void => {
    const { model, widgets } = notebook.panel.content;
    settle();
    if (isInFile) setSource(cell.model, theirs);
    else model?.sharedModel.deleteCell(widgets.indexOf(cell));
  };
  return (
    <InCell cell={cell} order="1" class="at-nb-inline">
      <section class="at-nb-card" data-tone="attention" aria-label="Clash with the file">
        <header>
          <strong>{isInFile ? 'Also changed in the file' : 'Removed from the file'}</strong>
          <span class="at-nb-task">Your unsaved text is kept.</span>
          <Button quiet onClick={settle}>
            Keep mine
          </Button>
          <Button quiet onClick={take}>
            {isInFile ? "Use the file's" : 'Remove the cell'}
          </Button>
        </header>
        {isInFile && (
          <div class="at-cell-diff">
            <TextDiff before={cell.model.sharedModel.getSource()} after={theirs} />
          </div>
        )}
      </section>
    </InCell>
  );
}

export function Changes({ notebook }: { notebook: OpenNotebook }) {
  const conflicts = notebook.follower.conflicts.value;
  const inReview = notebook.tasks.value.filter(({ status }) => status === 'review');
  return (
    <>
      {inReview.map((task) => (
        <Review key={task.id} notebook={notebook} task={task} />
      ))}
      {[...notebook.cells.value.values()].map((cell) => {
        const theirs = conflicts.get(cell.model.id);
        // After a revert, the two agree.
        const clashes = theirs !== undefined && theirs !== cell.model.sharedModel.getSource();
        return clashes && <Conflict key={cell} notebook={notebook} cell={cell} theirs={theirs} />;
      })}
    </>
  );
}
