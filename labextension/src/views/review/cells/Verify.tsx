import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { DifferingCell, Progress, Review, Task, Verification } from '../../../api/generated';
import type { Tone } from '../../../bridge/protocol';
import { useView } from '../../common/context';
import { Button, Callout, Failure } from '../../common/controls';
import { isNotebook, plural } from '../../common/format';
import { aboutTask, useAction, useServerEvents } from '../../common/hooks';
import { CellLink, Time } from '../../common/labels';
import { Guard } from '../../common/ViewFrame';
import { Outputs, Traceback } from './Outputs';
import { WhenNear } from './WhenNear';

const DIFFERING_AT_ONCE = 5;

function verdictOf({ state, total, failure, differing = [], path }: Verification): [Tone, string, string] {
  switch (state) {
    case 'passed':
      return [
        'success',
        'Verified',
        `${plural(total, 'cell')} of ${path} ran in a fresh kernel, with the same outputs.`,
      ];
    case 'differs':
      return [
        'attention',
        `A fresh kernel gives other outputs in ${plural(differing.length, 'cell')}`,
        `${path} runs from the top, but not to what it shows.`,
      ];
    case 'failed':
      return ['danger', failure ? `Cell ${failure.index + 1} fails in a fresh kernel` : 'It could not be run', ''];
    case 'cancelled':
      return ['neutral', 'Verification was cancelled', ''];
  }
}

function Differing({ path, cell: { id, index, saved, fresh } }: { path: string; cell: DifferingCell }) {
  return (
    <div class="at-card at-cell" role="group" aria-label={`Cell ${index + 1} in a fresh kernel`}>
      <header>
        <strong>
          <CellLink path={path} cellId={id} text={`Cell ${index + 1}`} />
        </strong>
        <span class="at-badge" data-tone="attention">
          Differs
        </span>
      </header>
      {saved && fresh ? (
        <WhenNear>
          <Guard>
            <Outputs before={saved} after={fresh} labels={['Saved', 'Fresh']} />
          </Guard>
        </WhenNear>
      ) : (
        <p class="at-file-note">Its outputs were too large to keep.</p>
      )}
    </div>
  );
}

function ExpectedErrors({ path, ids }: { path: string; ids: string[] }) {
  const [first] = ids;
  if (!first) return null;
  return (
    <p>
      <CellLink path={path} cellId={first} text={plural(ids.length, 'cell')} /> raised an error, which the tag{' '}
      <code>raises-exception</code> allows.
    </p>
  );
}

export function VerificationResult({ result, action }: { result: Verification; action?: ComponentChildren }) {
  const [limit, setLimit] = useState(DIFFERING_AT_ONCE);
  const { path, failure, message, differing = [], expectedErrors = [] } = result;
  const [tone, title, text] = verdictOf(result);
  return (
    <>
      <Callout tone={tone} title={title} action={action}>
        {text || (!failure?.traceback && message)}{' '}
        {failure && <CellLink path={path} cellId={failure.id} text={`${path}, cell ${failure.index + 1}`} />}{' '}
        <Time at={result.at} />
        <ExpectedErrors path={path} ids={expectedErrors} />
        {failure?.traceback && <Traceback text={failure.traceback} />}
      </Callout>
      {differing.slice(0, limit).map((cell) => (
        <Differing key={cell.id} path={path} cell={cell} />
      ))}
      {differing.length > limit && (
        <Button quiet icon="down" onClick={() => setLimit(limit * 4)}>
          Show more ({plural(differing.length - limit, 'cell')} left)
        </Button>
      )}
    </>
  );
}

/** The Verify button, its progress, and the last round's result. */
export function Verify({ task, review }: { task: Task; review: Review }) {
  const { client } = useView();
  const action = useAction();
  const [progress, setProgress] = useState(review.verifying);
  useLayoutEffect(() => setProgress(review.verifying), [review]);
  useServerEvents((event) => aboutTask('verify:progress', task.id)(event) && setProgress(event.data as Progress));

  const round = review.rounds.at(-1);
  // A panel that talks to the kernel hears no progress from the server, only the result.
  const latest = `${review.rounds.length} ${round?.verification?.at}`;
  const [startedAfter, setStartedAfter] = useState<string>();
  useLayoutEffect(() => setStartedAfter((start) => (start === latest ? start : undefined)), [latest, startedAfter]);

  const changed = review.files.filter(({ status }) => status !== 'deleted').map(({ path }) => path);
  const paths = [...new Set([task.file ?? '', ...changed])].filter(isNotebook);
  if (!round?.endedAt || paths.length === 0) return null;
  const result = round.verification;
  const start = (path: string): void =>
    action.run(() =>
      client.call('review.verify', { task_id: task.id, path, wait: false }).then(() => setStartedAfter(latest)),
    );
  const buttons = !task.archivedAt && (
    <span class="at-buttons">
      {paths.map((path) => (
        <Button key={path} icon="play" busy={action.busy} onClick={() => start(path)}>
          {paths.length > 1 ? `Verify ${path}` : result ? 'Verify again' : 'Verify'}
        </Button>
      ))}
    </span>
  );
  if (!buttons && !result) return null;
  const cancel = (): void =>
    action.run(() => client.call('review.cancel_verify', { task_id: task.id }).then(() => setStartedAfter(undefined)));
  return (
    <section class="at-stack at-verify" aria-label="Verification">
      {progress || startedAfter === latest ? (
        <Callout tone="active" title="Running in a fresh kernel…" action={<Button onClick={cancel}>Cancel</Button>}>
          <span class="at-progress">
            <progress aria-label="Cells run" {...(progress && { value: progress.done, max: progress.total })} />
            {progress && `${progress.done} of ${plural(progress.total, 'cell')}`}
          </span>
        </Callout>
      ) : result ? (
        <VerificationResult result={result} action={buttons} />
      ) : (
        <div class="at-verify-offer">
          <span class="at-hint">Does it run from the top? Verify runs a copy in a fresh kernel.</span>
          {buttons}
        </div>
      )}
      <Failure title="Not verified" error={action.error} />
    </section>
  );
}
