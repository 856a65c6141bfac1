import { useState } from 'preact/hooks';
import type { Review, Task, TaskWorktree } from '../../api/generated';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Callout, Failure, Icon } from '../common/controls';
import { copyText } from '../common/copy';
import { isNotebook, plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { FileLink } from '../common/labels';
import { onDemand } from '../common/onDemand';
import { CheckOutput } from '../review/Check';
import { addStyles } from '../styles';
import { Conflicts } from './Conflicts';
import { SetupDialog } from './gate';
import { InWorktree } from './InWorktree';
import css from './isolation.css';

addStyles(css);

const TryDialog = onDemand(async () => (await import('./TryDialog')).TryDialog);
const STRAYS_SHOWN = 20;

function SetupState({ task, onSetUp }: { task: Task; onSetUp: () => void }) {
  const { client } = useView();
  const { data } = useRemote(
    () => client.call('isolation.readiness', { task_id: task.id }),
    [],
    ({ event }) => event === 'worktree:setup',
  );
  if (data?.isUnderWay) return <Callout tone="active" busy title="Setting the worktree up…" />;
  const failed = data?.command?.state === 'passed' ? null : data?.command;
  if (!data || (!failed && data.problems.length === 0 && data.isCurrent)) return null;
  const button = task.status !== 'in_progress' && (
    <Button onClick={onSetUp}>{data.isCurrent ? 'Set up again' : 'Set it up'}</Button>
  );
  if (!failed && data.problems.length === 0) {
    return (
      <Callout tone="neutral" action={button}>
        It may lack environments or data: it has not had the project's present set-up.
      </Callout>
    );
  }
  return (
    <Callout
      tone="attention"
      title="The set-up did not finish"
      action={button}
      below={failed?.output && <CheckOutput text={failed.output} open />}
    >
      {data.problems.map((problem) => (
        <p key={problem}>{problem}</p>
      ))}
      {failed && (
        <p>
          <code>{failed.command}</code> failed{failed.exitCode ? ` with exit code ${failed.exitCode}` : ''}.{' '}
          {failed.message}
        </p>
      )}
    </Callout>
  );
}

function Strays({ task, paths }: { task: Task; paths: string[] }) {
  const { client, notices } = useView();
  const action = useAction();
  const include = (chosen?: string[]): void =>
    action.run(async () => {
      const added = await client.call('isolation.include', { task_id: task.id, paths: chosen });
      notices.done(`Added ${plural(added.paths.length, 'file')} to the task's changes.`);
    });
  return (
    <Callout
      tone="attention"
      title="Changed in the worktree outside the rounds"
      action={
        paths.length > 1 && (
          <Button busy={action.busy} onClick={() => include()}>
            Include all
          </Button>
        )
      }
      below={
        <ul class="at-worktree-files">
          {paths.slice(0, STRAYS_SHOWN).map((path) => (
            <li key={path}>
              <span class="at-grow">
                <FileLink file={path} />
              </span>
              <Button title={`Add ${path} to the diff`} disabled={action.busy} onClick={() => include([path])}>
                Include
              </Button>
            </li>
          ))}
          {paths.length > STRAYS_SHOWN && <li class="at-hint">and {paths.length - STRAYS_SHOWN} more</li>}
        </ul>
      }
    >
      <p>By you, the app or the check. Accept leaves these changes out, unless you include them.</p>
      <Failure error={action.error} />
    </Callout>
  );
}

function IgnoredFiles({ task, review }: { task: Task; review: Review }) {
  const { client } = useView();
  const { data, error } = useRemote(() => client.call('isolation.ignored', { task_id: task.id }), [review]);
  if (!data?.total) return <Failure error={error} title="The worktree's ignored files could not be listed" />;
  const { paths, total } = data;
  return (
    <Callout
      tone="attention"
      title={`Accept will not bring ${plural(total, 'ignored file')}`}
      below={
        <ul class="at-worktree-files">
          {paths.map((path) => (
            <li key={path}>
              <FileLink file={path} />
            </li>
          ))}
          {total > paths.length && <li class="at-hint">and {(total - paths.length).toLocaleString()} more</li>}
        </ul>
      }
    >
      What git ignores stays out of your folder. After Accept, it is kept as recovered work under Agents › Worktrees.
    </Callout>
  );
}

interface Props {
  task: Task;
  worktree: TaskWorktree;
  review?: Review;
  onChanged: () => void;
}

/** Where a task's changes are until it is accepted, and the ways to try them there. */
export function WorktreeCard({ task, worktree, review, onChanged }: Props) {
  const { client, host, notices, root } = useView();
  const action = useAction();
  const [open, setOpen] = useState<'try' | 'setup'>();
  const close = (): void => setOpen(undefined);
  const state = review?.worktree;
  const files = host.worktree?.(worktree);
  const [isThere, isIdle] = [!state?.isMissing, task.status !== 'in_progress'];
  const { file, cell } = task;
  const notebook = file && isNotebook(file) ? file : undefined;

  const openNotebook =
    files && notebook && (() => (cell ? files.openCell(notebook, cell.shown_in ?? cell.id) : files.openFile(notebook)));
  const tryIt = isThere && (openNotebook ? () => action.run(openNotebook) : !notebook && (() => setOpen('try')));
  const browse = isThere && files && (() => action.run(files.browse));
  const copyPath = (): void =>
    action.run(async () => {
      await copyText(worktree.folder, root);
      notices.done("Copied the worktree's path.");
    });
  const change = (name: 'isolation.set_up' | 'isolation.create'): void =>
    action.run(() => client.call(name, { task_id: task.id }).finally(onChanged));
  const setUp = isThere && isIdle && (() => setOpen('setup'));
  useCommands('This task', [
    { title: 'Try the result in its worktree', keys: 'y', run: tryIt },
    { title: "Open the worktree's files", run: browse },
    { title: 'Set the worktree up again', run: setUp },
  ]);

  return (
    <section class="at-stack" aria-label="Worktree">
      <div class="at-worktree-bar">
        <Icon name="branch" />
        <span class="at-grow" title={`${worktree.branch}\n${worktree.folder}`}>
          <strong>In a worktree.</strong> <span class="at-hint">Your folder changes only with Accept.</span>
        </span>
        <span class="at-buttons">
          {tryIt && (
            <Button icon="play" shortcut="Y" onClick={tryIt}>
              Try it
            </Button>
          )}
          {browse && (
            <Button icon="folder" onClick={browse}>
              Open files
            </Button>
          )}
          {isThere && <Button quiet icon="copy" title="Copy the worktree's path" onClick={copyPath} />}
          {setUp && <Button quiet icon="settings" title="Set the worktree up again" onClick={setUp} />}
        </span>
      </div>
      <Failure error={action.error} />
      {isThere ? (
        <SetupState task={task} onSetUp={() => setOpen('setup')} />
      ) : (
        <Callout
          tone="attention"
          title="The worktree's folder is gone"
          action={
            <Button busy={action.busy} onClick={() => change('isolation.create')}>
              Make it again
            </Button>
          }
        >
          The task's changes are safe, and can still be accepted.
        </Callout>
      )}
      {state && isIdle && <Conflicts task={task} reasons={state.conflicts} onChanged={onChanged} />}
      {state && state.strays.length > 0 && review.rounds.length > 0 && (
        <InWorktree task={task}>
          <Strays task={task} paths={state.strays} />
        </InWorktree>
      )}
      {state && isIdle && review.rounds.length > 0 && (
        <InWorktree task={task}>
          <IgnoredFiles task={task} review={review} />
        </InWorktree>
      )}
      {open === 'try' && <TryDialog task={task} onClose={close} />}
      {open === 'setup' && (
        <SetupDialog verb="Confirm and set up" onConfirmed={() => change('isolation.set_up')} onClose={close} />
      )}
    </section>
  );
}
