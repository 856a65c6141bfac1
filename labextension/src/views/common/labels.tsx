import type { Task } from '../../api/generated';
import { useView } from './context';
import { Spinner } from './controls';
import { ago, fileAndLine } from './format';
import { useClock } from './hooks';

export function StatusBadge({ task }: { task: Task }) {
  const { tasks, runs } = useView().workspace;
  const { label, tone } = tasks.standing(task);
  const run = runs.states.value.get(task.id);
  return (
    <span class="at-badge" data-tone={tone}>
      {(run === 'running' || run === 'checking') && <Spinner />}
      {label}
    </span>
  );
}

export function Time({ at }: { at: number }) {
  useClock();
  return (
    <time class="at-time" title={new Date(at).toLocaleString()}>
      {ago(at)}
    </time>
  );
}

interface FileLinkProps {
  file: string;
  line?: number | null;
  /** Opens on the line without naming it. */
  bare?: boolean;
}

/** `file:line`, which opens the editor where the host has one. */
export function FileLink({ file, line, bare }: FileLinkProps) {
  const {
    host: { openFile },
    notices,
  } = useView();
  const text = bare ? file : fileAndLine(file, line);
  if (!openFile) return <span class="at-path">{text}</span>;
  const open = (): void => {
    openFile(file, line || undefined).catch((error) => notices.failed(`${file} could not be opened`, error));
  };
  return (
    <button type="button" class="at-path at-link" title="Open in the editor" onClick={open}>
      {text}
    </button>
  );
}

interface CellLinkProps {
  path: string;
  cellId: string;
  text: string;
  /** The task whose target is to be marked. */
  taskId?: string;
}

/** A cell's name, which opens its notebook there where the host can. */
export function CellLink({ path, cellId, text, taskId }: CellLinkProps) {
  const {
    host: { openCell },
    notices,
  } = useView();
  if (!openCell) return <span>{text}</span>;
  const open = (): void => {
    openCell(path, cellId, taskId).catch((error) => notices.failed(`${path} could not be opened`, error));
  };
  return (
    <button type="button" class="at-link" title="Show in the notebook" onClick={open}>
      {text}
    </button>
  );
}

/** Whether a line is known to be where the element is written. */
export function Precision({
  precision,
  note,
}: {
  precision: 'exact' | 'approximate' | 'edited';
  note?: string | null;
}) {
  const exact = precision === 'exact';
  return (
    <span
      class="at-badge at-precision"
      data-tone={precision === 'approximate' ? 'attention' : undefined}
      title={exact ? 'The element is written on this line' : (note ?? undefined)}
    >
      {precision}
    </span>
  );
}
