import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Tone } from '../../bridge/protocol';
import { appsOf } from '../app/scene';
import { useView } from '../common/context';
import { Button, Icon } from '../common/controls';
import { StatusBadge } from '../common/labels';
import { addStyles } from '../styles';
import css from '../styles/findings.css';
import { findingKeyOf, makeFixTask, type Fixable } from './fixing';

addStyles(css);

/** "Fix this", or the way to the task that the finding has already. */
function FixButton({ finding }: { finding: Fixable }) {
  const view = useView();
  const { host, notices, workspace, highlights } = view;
  const [busy, setBusy] = useState(false);
  const frame = highlights?.frame.value;
  const task = workspace.tasks.sorted.value.find(
    (each) =>
      each.type === finding.type &&
      findingKeyOf(each) === finding.key &&
      (!frame || appsOf(each, [frame.app])?.length !== 0),
  );
  const make = (): void => {
    if (!frame) return;
    setBusy(true);
    makeFixTask(view, frame, finding)
      .then(
        ({ task: { id }, created }) =>
          notices.done(created ? 'Task made.' : 'It has a task already.', {
            label: 'Open',
            run: () => host.openAnnotate?.(id),
          }),
        (error) => notices.failed('The task was not made', error),
      )
      .finally(() => setBusy(false));
  };
  // One button for both, so that it keeps the focus.
  return (
    <span class="at-fix">
      {task && <StatusBadge task={task} />}
      <Button
        quiet={Boolean(task)}
        busy={busy}
        disabled={!task && !frame}
        onClick={task ? () => host.openAnnotate?.(task.id) : make}
      >
        {task ? 'Open task' : 'Fix this'}
      </Button>
    </span>
  );
}

interface Props {
  tone: Tone;
  /** A word for how bad it is. */
  level: string;
  title: string;
  /** Under the title: where it is, and how often. */
  facts?: ComponentChildren;
  finding?: Fixable;
  open: boolean;
  onToggle: (open: boolean) => void;
  /** Shown while it is open. */
  children?: ComponentChildren;
}

/** One `li` of a `ul.at-findings`. */
export function FindingRow({ tone, level, title, facts, finding, open, onToggle, children }: Props) {
  return (
    <li class="at-finding" data-open={open}>
      <button type="button" class="at-finding-title" aria-expanded={open} onClick={() => onToggle(!open)}>
        <Icon name="chevron" />
        <span>{title}</span>
      </button>
      <div class="at-finding-facts">
        <span class="at-badge" data-tone={tone}>
          {level}
        </span>
        {facts}
        {finding && <FixButton finding={finding} />}
      </div>
      {open && <div class="at-finding-body at-stack">{children}</div>}
    </li>
  );
}
