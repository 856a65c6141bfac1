import type { Signal } from '@preact/signals';
import type { Message } from '../../api/generated';
import { Icon, Spinner } from '../common/controls';
import { Time } from '../common/labels';
import { Markdown } from '../common/Markdown';
import { nameOf } from '../common/people';
import { providerName } from '../common/providers';
import { partsOf, type Part } from './parts';
import { Problem } from './Problem';
import { ToolCall } from './ToolCall';

const SPEAKERS: Record<string, string> = { user: 'Reviewer', assistant: 'Agent', system: 'System', tool: 'Tool' };

/** The role is the writer's own choice; `by` is the server's record. */
function speakerOf({ role, by }: Message): string {
  if (role !== 'user') return SPEAKERS[role] ?? role;
  return by?.role === 'agent' ? 'Agent, for the reviewer' : (nameOf(by) ?? 'Reviewer');
}

function Heading({ message }: { message: Message }) {
  const { role, ts, providerId, model, isPartial, runId, by, editedBy } = message;
  const poster = role !== 'user' && nameOf(by);
  const editor = editedBy && (nameOf(editedBy) ?? (editedBy.role === 'agent' ? 'an agent' : 'a reviewer'));
  const provider = providerId && providerName(providerId);
  const facts = [provider, model, poster && `posted by ${poster}`, editor && `edited by ${editor}`];
  return (
    <header>
      <strong>{speakerOf(message)}</strong>
      <span class="at-hint">{facts.filter(Boolean).join(' · ')}</span>
      <Time at={ts} />
      {isPartial && !runId && <Spinner />}
    </header>
  );
}

function Piece({ part, live }: { part: Part; live: boolean }) {
  if (part.kind === 'text') return <Markdown text={part.text} />;
  if (part.kind === 'tool') return <ToolCall call={part} live={live} />;
  return (
    <div class="at-quote" data-tone="attention">
      <div class="at-hint">Asked</div>
      {part.questions.map((text) => (
        <p>{text}</p>
      ))}
    </div>
  );
}

interface Props {
  entry: Signal<Message>;
  /** It carries on from the message above, under the same heading. */
  continues: boolean;
  /** The run that is at work, if it wrote this message. */
  live: boolean;
}

export function Bubble({ entry, continues, live }: Props) {
  const message = entry.value;
  const { role, content, problem, notice, editedBy } = message;
  if (role === 'system' && problem) {
    return (
      <li>
        <Problem cause={problem.cause} message={content} />
      </li>
    );
  }
  if (role === 'system' && notice) {
    return (
      <li class="at-aside">
        <Icon name="info" />
        <span>{content}</span>
      </li>
    );
  }
  return (
    <li class="at-message" data-role={role} data-continues={continues}>
      {(!continues || editedBy) && <Heading message={message} />}
      {partsOf(message).map((part) => (
        <Piece part={part} live={live} />
      ))}
    </li>
  );
}
