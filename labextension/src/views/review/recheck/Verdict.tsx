import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../api/client';
import type { Recheck, Review, Task } from '../../../api/generated';
import type { Tone } from '../../../bridge/protocol';
import { hasPython, RELOADER_MS } from '../../app/reloading';
import { useView } from '../../common/context';
import { Button, Callout, Failure } from '../../common/controls';
import { plural } from '../../common/format';
import { useLatest } from '../../common/hooks';
import { FileLink, Time } from '../../common/labels';
import { addStyles } from '../../styles';
import css from '../../styles/verdict.css';
import { useAppStarts } from '../useAppStarts';
import { CHECKERS } from './checkers';

addStyles(css);

const PARTS_SHOWN = 20;
const STATES: Record<Recheck['state'], { tone: Tone; word: string }> = {
  gone: { tone: 'success', word: 'done' },
  still_there: { tone: 'danger', word: 'not done' },
  unchecked: { tone: 'attention', word: 'not checked' },
};

export function VerdictResult({ recheck, action }: { recheck: Recheck; action?: ComponentChildren }) {
  const { state, title, message, at, changedSince, laterEdits, parts = [], new: fresh = [] } = recheck;
  const isStale = changedSince && state !== 'unchecked';
  const shown = parts.toSorted((a, b) => Number(a.state === 'gone') - Number(b.state === 'gone')).slice(0, PARTS_SHOWN);
  return (
    <>
      <Callout
        tone={isStale ? 'neutral' : STATES[state].tone}
        title={isStale ? `${title}, but the files have changed since` : title}
        action={action}
        below={
          shown.length > 0 && (
            <ul class="at-verdict-parts">
              {shown.map((part, index) => (
                <li key={index}>
                  <span class="at-badge" data-tone={STATES[part.state].tone}>
                    {STATES[part.state].word}
                  </span>
                  <span>
                    <code>{part.label}</code> <span class="at-hint">{part.detail}</span>
                  </span>
                </li>
              ))}
              {parts.length > shown.length && <li class="at-hint">and {parts.length - shown.length} more</li>}
            </ul>
          )
        }
      >
        <p>
          {message} <Time at={at} />
        </p>
        {laterEdits && state !== 'unchecked' && <p class="at-hint">It saw changes that were made after this round.</p>}
      </Callout>
      {fresh.length > 0 && (
        <Callout tone="attention" title={`${plural(fresh.length, 'new finding')} since the task was made`}>
          <ul class="at-verdict-new">
            {fresh.map((found) => (
              <li key={found.key}>
                {found.title} {found.file && <FileLink file={found.file} line={found.line} />}
              </li>
            ))}
          </ul>
        </Callout>
      )}
    </>
  );
}

/** The last round's verdict. Opening the review gets one, unless the files already have theirs. */
export function Verdict({ task, review }: { task: Task; review: Review }) {
  const { client } = useView();
  // A notebook has no page to look at: Verify is its check.
  const checker = task.cell ? undefined : CHECKERS[task.type];
  const round = review.rounds.at(-1);
  const recheck = round?.recheck;
  const possible = Boolean(checker && round?.endedAt) && task.status === 'review' && !task.archivedAt;
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const [requests, setRequests] = useState(0);
  const again = (): void => setRequests((count) => count + 1);
  const hasVerdict = Boolean(recheck && recheck.state !== 'unchecked');
  const isUndone = review.undone.length > 0;
  // A restart may be all that the fix needed.
  useAppStarts(task, possible && !isUndone && (!hasVerdict || recheck?.state === 'still_there') && again);

  const latest = useLatest(task);
  const served = useRef(0);
  useEffect(() => {
    // After an undo the page no longer shows what the round did.
    const isDue = !isUndone && (!hasVerdict || Boolean(recheck?.changedSince));
    const busy = possible && (isDue || requests > served.current);
    served.current = requests;
    setState({ busy });
    if (!busy || !checker || !round) return;
    const cancel = new AbortController();
    const { signal } = cancel;
    const delayMs = hasPython(review.files) ? RELOADER_MS - Math.max(0, Date.now() - (round.endedAt ?? 0)) : 0;
    void (async () => {
      try {
        const [{ observe }] = await Promise.all([import('./observe'), new Promise((go) => setTimeout(go, delayMs))]);
        const seen = await observe(client, latest.current, checker, signal);
        if (signal.aborted) return;
        await client.call('review.add_recheck', { ...seen, task_id: task.id, round: round.number });
        if (!signal.aborted) setState({});
      } catch (error) {
        if (!signal.aborted) setState({ error: messageOf(error) });
      }
    })();
    return () => cancel.abort();
  }, [possible, round?.number, isUndone, requests]);

  if (!recheck && !possible) return null;
  const button = possible && (
    <Button icon="reload" onClick={again}>
      {recheck ? 'Check again' : 'Check'}
    </Button>
  );
  return (
    <section class="at-stack at-verdict" aria-label="Verdict" aria-live="polite" aria-busy={state.busy}>
      {state.busy ? (
        <Callout tone="active" busy title="Checking the page…" />
      ) : recheck ? (
        <VerdictResult recheck={recheck} action={button} />
      ) : (
        <Callout tone="neutral" action={button}>
          The page has not been checked for this round.
        </Callout>
      )}
      {!state.busy && recheck?.state === 'still_there' && possible && hasPython(review.files) && (
        <p class="at-hint">Python changed. If the app does not reload its code, restart it.</p>
      )}
      <Failure title="The verdict was not saved" error={state.error} />
    </section>
  );
}
