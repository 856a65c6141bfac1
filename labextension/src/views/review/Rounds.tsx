import { useState } from 'preact/hooks';
import type { Round } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Loading, Section } from '../common/controls';
import { plural } from '../common/format';
import { useRemote } from '../common/hooks';
import { Time } from '../common/labels';
import { Markdown, Quote } from '../common/Markdown';
import { VerificationResult } from './cells/Verify';
import { CHECK_STATES, CheckResult } from './Check';
import { Files } from './Files';
import { Screenshot } from './Pictures';
import { VerdictResult } from './recheck/Verdict';

const OUTCOMES: Record<string, string> = {
  review: 'submitted',
  applied: 'applied',
  needs_info: 'asked a question',
  blocked: 'blocked',
  denied: 'stopped',
  pending: 'released',
};

const VERDICTS = {
  passed: 'verified',
  differs: 'other outputs when verified',
  failed: 'failed verification',
  cancelled: '',
};

function RoundEvidence({ taskId, round }: { taskId: string; round: Round }) {
  const { client } = useView();
  const { data, error, reload } = useRemote(
    () => client.call('review.get', { task_id: taskId, round: round.number }),
    [],
  );
  return (
    <>
      {round.recheck && <VerdictResult recheck={round.recheck} />}
      {round.check && <CheckResult check={round.check} />}
      {round.verification && <VerificationResult result={round.verification} />}
      {round.picture && <Screenshot filename={round.picture.filename} label={`After round ${round.number}`} />}
      <Failure error={error} retry={reload} />
      {data ? (
        <Files files={data.files} cells={{ taskId, round: round.number }} />
      ) : (
        !error && <Loading>Loading…</Loading>
      )}
    </>
  );
}

function RoundEntry({ taskId, round }: { taskId: string; round: Round }) {
  const [open, setOpen] = useState(false);
  const { number, agent, outcome, paths, resolution, feedback } = round;
  const facts = [
    // The name that a client of the MCP library has when it gives none.
    agent !== 'mcp' && agent,
    outcome ? (OUTCOMES[outcome] ?? outcome) : 'in progress',
    paths.length ? plural(paths.length, 'file') : 'no changes',
    round.recheck?.title.toLowerCase(),
    round.check && CHECK_STATES[round.check.state].title.toLowerCase(),
    round.verification && VERDICTS[round.verification.state],
  ];
  return (
    <li class="at-round">
      <header>
        <strong>Round {number}</strong>
        <span class="at-hint">{facts.filter(Boolean).join(' · ')}</span>
        <Time at={round.endedAt ?? round.startedAt} />
        <span class="at-grow" />
        {(paths.length > 0 || round.picture || round.verification || round.check || round.recheck) && (
          <Button quiet onClick={() => setOpen(!open)}>
            {open ? 'Hide changes' : 'Show changes'}
          </Button>
        )}
      </header>
      {resolution && <Markdown text={resolution} />}
      {feedback && <Quote tone="danger" title="Feedback" text={feedback} />}
      {open && <RoundEvidence taskId={taskId} round={round} />}
    </li>
  );
}

/** Every round, newest first. A single round is already the whole card, and is not repeated. */
export function Rounds({ taskId, rounds }: { taskId: string; rounds: Round[] }) {
  if (rounds.length < 2) return null;
  return (
    <Section title="Rounds">
      <ol class="at-rounds">
        {rounds.toReversed().map((round) => (
          <RoundEntry key={round.number} taskId={taskId} round={round} />
        ))}
      </ol>
    </Section>
  );
}
