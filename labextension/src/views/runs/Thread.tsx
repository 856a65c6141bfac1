import { Fragment, type ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Message, Round, Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure } from '../common/controls';
import { useAction, useServerEvents } from '../common/hooks';
import { Markdown } from '../common/Markdown';
import { Conversation } from '../state/conversation';
import { Bubble } from './Bubble';
import { useFollowing } from './useFollowing';

export function useConversation(taskId: string): Conversation {
  const { client } = useView();
  const conversation = useMemo(() => new Conversation(client, taskId), [client, taskId]);
  useServerEvents((event) => conversation.hear(event));
  useLayoutEffect(() => void conversation.reload(), [conversation]);
  return conversation;
}

function continues(message: Message, above: Message | undefined): boolean {
  return Boolean(message.runId) && message.runId === above?.runId && message.role === above?.role;
}

/** A denial is not in the thread, but the next run answers it. */
function Denials({ rounds, from, to }: { rounds: Round[]; from: number; to: number }) {
  const denied = rounds.filter(({ feedback, endedAt }) => feedback && endedAt && endedAt >= from && endedAt < to);
  return (
    <>
      {denied.map(({ feedback }) => (
        <li class="at-message" data-role="user">
          <header>
            <strong>Sent back</strong>
          </header>
          <Markdown text={feedback ?? ''} />
        </li>
      ))}
    </>
  );
}

interface Props {
  task: Task;
  rounds?: Round[];
  conversation: Conversation;
  /** What comes after the last message. */
  children?: ComponentChildren;
}

/** The messages, in a box that follows their end. */
export function Thread({ task, rounds = [], conversation, children }: Props) {
  const { runs } = useView().workspace;
  const { messages, following, hasEarlier, error, damage } = conversation;
  const scroller = useRef<HTMLDivElement>(null);
  const earlier = useAction();
  useFollowing(scroller, following);
  const entries = messages.value;

  const fromEnd = useRef<number | null>(null);
  const showEarlier = (): void =>
    earlier.run(async () => {
      following.value = false;
      fromEnd.current = scroller.current && scroller.current.scrollHeight - scroller.current.scrollTop;
      await conversation.showEarlier();
    });
  useLayoutEffect(() => {
    const node = scroller.current;
    if (node && fromEnd.current !== null) node.scrollTop = node.scrollHeight - fromEnd.current;
    fromEnd.current = null;
  }, [entries[0]]);

  const run = runs.of(task.id);
  const liveRun = run?.state === 'running' ? run.id : null;
  return (
    <div class="at-thread-frame">
      <div ref={scroller} class="at-thread-scroller" role="log" aria-label="Messages" aria-live="off" tabIndex={0}>
        <div class="at-stack">
          <Failure error={error.value} retry={() => void conversation.reload()} />
          <Failure title="Part of this thread cannot be read" error={damage.value} />
          <Failure error={earlier.error} />
          {hasEarlier.value && (
            <Button quiet busy={earlier.busy} onClick={showEarlier}>
              Show earlier messages
            </Button>
          )}
          <ol class="at-thread">
            {entries.map((entry, index) => {
              const message = entry.peek();
              return (
                <Fragment key={message.id}>
                  <Bubble
                    entry={entry}
                    continues={continues(message, entries[index - 1]?.peek())}
                    live={message.runId === liveRun}
                  />
                  <Denials rounds={rounds} from={message.ts} to={entries[index + 1]?.peek().ts ?? Infinity} />
                </Fragment>
              );
            })}
          </ol>
          {children}
        </div>
      </div>
      {!following.value && (
        <Button icon="down" onClick={() => (following.value = true)}>
          Latest
        </Button>
      )}
    </div>
  );
}
