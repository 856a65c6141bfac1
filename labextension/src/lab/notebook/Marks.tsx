/** A mark beside each cell that has tasks, and "Fix this" on each traceback. */
import type { Cell } from '@jupyterlab/cells';
import { Widget } from '@lumino/widgets';
import { useLayoutEffect } from 'preact/hooks';
import type { Task } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';
import { useView } from '../../views/common/context';
import { Button, Icon } from '../../views/common/controls';
import { titleOf } from '../../views/common/format';
import { useAction } from '../../views/common/hooks';
import type { IconName } from '../../views/common/icons';
import { statusOf } from '../../views/state/status';
import { InCell } from './InCell';
import type { OpenNotebook } from './OpenNotebook';
import type { Traceback } from './tracebacks';
import { pinOf } from './Pins';
import { errorIn } from './targets';

const TONE_ICONS: Partial<Record<Tone, IconName>> = {
  review: 'search',
  attention: 'info',
  danger: 'alert',
  active: 'edit',
};

/** It shows the status of the task that most needs the reviewer. Each click brings the cell's next task. */
function Mark({ notebook, cell, tasks }: { notebook: OpenNotebook; cell: Cell; tasks: Task[] }) {
  const [first] = tasks;
  if (!first) return null;
  const { tone, label } = statusOf(first);
  const summary = tasks.map((task) => `${statusOf(task).label}: ${titleOf(task).slice(0, 120)}`).join('\n');
  const open = (): void => {
    const next = tasks[tasks.findIndex(({ id }) => id === notebook.shownTask) + 1] ?? first;
    notebook.showTask(next.id);
    notebook.mark(cell, next.id);
  };
  return (
    <InCell cell={cell} inside={cell.node} class="at-nb-margin">
      <button type="button" class="at-nb-mark" data-tone={tone} title={summary} aria-label={summary} onClick={open}>
        <Icon name={TONE_ICONS[tone] ?? 'pin'} />
        <span>{label}</span>
        {tasks.length > 1 && <b>{tasks.length}</b>}
      </button>
    </InCell>
  );
}

function FixThis({ notebook, traceback: { cell, output, node } }: { notebook: OpenNotebook; traceback: Traceback }) {
  const { notices } = useView();
  const action = useAction();
  const fix = (): void =>
    action.run(async () => {
      const target = errorIn(cell, output);
      if (!target) return;
      // As code, so that Markdown leaves names such as __init__ alone.
      const description = `Fix \`${target.label.replaceAll('`', "'")}\``;
      await notebook.pins.save(pinOf(target), 'error_fix', description, notices).then(
        () => notices.done('Task added.'),
        (error) => notices.failed('The task was not saved', error),
      );
    });
  const wasPressed = notebook.pressed.value === node;
  useLayoutEffect(() => {
    if (!wasPressed) return;
    notebook.pressed.value = null;
    fix();
  }, [wasPressed]);
  return (
    <InCell cell={cell} inside={node} class="at-nb-fix">
      <Button icon="pin" title="Make a task of this error" busy={action.busy} onClick={fix}>
        Fix this
      </Button>
    </InCell>
  );
}

export function Marks({ notebook }: { notebook: OpenNotebook }) {
  const marked = notebook.marked.value;
  const { content } = notebook.panel;
  useLayoutEffect(() => {
    content.toggleClass('at-nb-marked', marked.size > 0);
    // The margin takes some of each cell's width, and Plotly fits itself only when told.
    const plots = content.widgets.filter(({ node }) => node.querySelector('.js-plotly-plot'));
    for (const cell of plots) cell.processMessage(Widget.ResizeMessage.UnknownSize);
    return () => content.removeClass('at-nb-marked');
  }, [marked.size > 0]);
  const isReported = ({ cell }: Traceback): boolean =>
    marked.get(cell)?.some(({ type }) => type === 'error_fix') ?? false;
  return (
    <>
      {[...marked].map(([cell, tasks]) => (
        <Mark key={cell} notebook={notebook} cell={cell} tasks={tasks} />
      ))}
      {notebook.tracebacks.value.map(
        (one) => !isReported(one) && <FixThis key={one.node} notebook={notebook} traceback={one} />,
      )}
    </>
  );
}
