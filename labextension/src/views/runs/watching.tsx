/** A task that has been run has two sides: its evidence, and its conversation. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Round, Task } from '../../api/generated';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Section } from '../common/controls';
import { Guard } from '../common/ViewFrame';
import type { Run } from '../state/agents';
import type { Conversation } from '../state/conversation';
import { isActive, isPlanReady } from '../state/runs';
import { hasFailed } from '../state/status';
import { OpenQuestions } from '../tasks/Questions';
import { Standing } from '../tasks/Standing';
import { Problem } from './Problem';
import { Reply } from './Reply';
import { RunStatus, Tokens } from './RunStatus';
import { Thread, useConversation } from './Thread';

export interface Watching {
  run: Run | undefined;
  conversation: Conversation;
  /** Whether the conversation fills the card. */
  on: boolean;
  set: (on: boolean) => void;
}

/** The card turns to the conversation when a run starts, and back when there is work to review. */
export function useWatching(task: Task): Watching {
  const { workspace, root } = useView();
  const run = workspace.runs.of(task.id);
  const conversation = useConversation(task.id);
  const working = isActive(run?.state);
  const asks = run !== undefined && (task.status === 'needs_info' || task.status === 'blocked');
  const hasNews = working || asks || hasFailed(task, run?.state) || isPlanReady(task, run);
  const ready = !working && task.status === 'review' && run?.state === 'done';
  const [on, set] = useState(hasNews);
  const box = (): HTMLTextAreaElement | null => root.querySelector('.at-reply textarea');

  useLayoutEffect(() => {
    if (hasNews && !root.querySelector('.at-detail-body textarea:focus')) set(true);
  }, [hasNews, run?.id]);
  useLayoutEffect(() => {
    const writing = box()?.matches(':focus') === true || Boolean(box()?.value);
    if (ready && !writing && conversation.following.peek()) set(false);
  }, [ready]);

  const wantsBox = useRef(false);
  useLayoutEffect(() => {
    if (wantsBox.current) box()?.focus();
    wantsBox.current = false;
  }, [on]);
  const reply = (): void => {
    if (!run || on) return box()?.focus();
    wantsBox.current = true;
    set(true);
  };
  useCommands('This task', [
    { title: 'Reply, or follow up', keys: 'r', run: reply },
    { title: 'Turn between the conversation and the evidence', keys: 'c', run: run && (() => set(!on)) },
  ]);
  return { run, conversation, on: on && run !== undefined, set };
}

export function Sides({ task, watching: { on, set } }: { task: Task; watching: Watching }) {
  return (
    <div class="at-sides-bar">
      <div role="tablist" aria-label="Side of the task">
        <button type="button" role="tab" aria-selected={!on} onClick={() => set(false)}>
          {task.status === 'review' ? 'Evidence' : 'Details'}
        </button>
        <button type="button" role="tab" aria-selected={on} aria-keyshortcuts="C" onClick={() => set(true)}>
          Conversation
        </button>
      </div>
      <Tokens usage={task.tokenUsage} />
    </div>
  );
}

/** For a failure that the thread does not hold, as when it could not be written. */
function UntoldProblem({ run, conversation }: { run: Run; conversation: Conversation }) {
  const told = conversation.messages.value.some((entry) => {
    const { runId, problem } = entry.peek();
    return problem && runId === run.id;
  });
  if (!run.problem || told || !conversation.loaded.value) return null;
  return <Problem {...run.problem} />;
}

interface SideProps {
  task: Task;
  run: Run;
  rounds: Round[] | undefined;
  conversation: Conversation;
}

export function ConversationSide({ task, run, rounds, conversation }: SideProps) {
  return (
    <section class="at-conversation" aria-label="Conversation">
      <Thread task={task} rounds={rounds} conversation={conversation}>
        <UntoldProblem run={run} conversation={conversation} />
        <RunStatus run={run} />
        <Guard>
          {task.status === 'blocked' && <Standing task={task} />}
          <OpenQuestions task={task} />
        </Guard>
      </Thread>
      {!task.archivedAt && <Reply task={task} onSent={() => conversation.toEnd()} />}
    </section>
  );
}

/** Under the evidence, for a task that only outside agents have had. */
export function ThreadSection({ task, conversation }: { task: Task; conversation: Conversation }) {
  const { messages, error, damage } = conversation;
  const empty = messages.value.length === 0 && !error.value && !damage.value;
  if (task.archivedAt && empty) return null;
  return (
    <Section title="Thread" aside={<Tokens usage={task.tokenUsage} />}>
      {!empty && <Thread task={task} conversation={conversation} />}
      {!task.archivedAt && <Reply task={task} onSent={() => conversation.toEnd()} />}
    </Section>
  );
}
