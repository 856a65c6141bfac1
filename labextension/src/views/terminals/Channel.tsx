import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ChannelMessage, Terminal } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Form, TextArea } from '../common/controls';
import { ago, plural } from '../common/format';
import { useAction, useClock, useDraft, useRemote, type Remote } from '../common/hooks';
import { hasEnded } from '../state/terminals';

export function useChannel(terminalId: string): Remote<ChannelMessage[]> {
  const { client, workspace } = useView();
  return useRemote(
    async () => (await client.call('channels.list', { terminal_id: terminalId })).messages,
    // An indirect client hears no terminal's events, and asks again with each listing.
    [terminalId, client.indirect && workspace.terminals.all.value],
    ({ event, data }) => event === 'terminal-channel-changed' && (data as Terminal).terminalId === terminalId,
  );
}

function whenDelivered(terminal: Terminal): string {
  if (terminal.agentProvider === 'shell') return 'A shell would run a message, so its messages stay here.';
  if (hasEnded(terminal)) return 'Messages wait until it is resumed.';
  if (!terminal.agentRuntimeState) return 'This agent has not said that it is idle. Deliver when you see its prompt.';
  return 'Messages are delivered when the agent is idle and its prompt is empty.';
}

/** The messages that you and other agents have sent to one terminal. */
export function Channel({ terminal, channel }: { terminal: Terminal; channel: Remote<ChannelMessage[]> }) {
  const { client, workspace } = useView();
  const terminal_id = terminal.terminalId;
  const [content, setContent] = useDraft(`channel:${terminal_id}`);
  const [sending, delivering] = [useAction(), useAction()];
  const list = useRef<HTMLOListElement>(null);
  const messages = channel.data ?? [];
  const waiting = messages.filter(({ delivered }) => !delivered).length;
  useClock();
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [messages.at(-1)?.messageId]);
  const send = (): void =>
    sending.run(async () => {
      if (!content.trim()) return;
      await client.call('channels.send', { terminal_id, content });
      setContent(undefined);
      channel.reload();
    });
  const deliver = (): void =>
    delivering.run(() => client.call('channels.deliver', { terminal_id }).then(channel.reload));
  const senderOf = (id: string): string => (id === 'user' ? 'You' : (workspace.terminals.get(id)?.tentacleName ?? id));
  return (
    <div class="at-channel" role="group" aria-label="Messages">
      {messages.length > 0 && (
        <ol ref={list} tabIndex={0} aria-label="Sent to this terminal">
          {messages.map(({ messageId, fromTerminalId, content, timestamp, delivered }) => (
            <li key={messageId}>
              <strong>{senderOf(fromTerminalId)}</strong>
              <span class="at-time at-grow">{ago(Date.parse(timestamp))}</span>
              <span class="at-badge" data-tone={delivered ? 'success' : 'attention'}>
                {delivered ? 'Delivered' : 'Waiting'}
              </span>
              <p>{content}</p>
            </li>
          ))}
        </ol>
      )}
      <Failure error={channel.error ?? sending.error ?? (waiting ? delivering.error : undefined)} />
      <div class="at-channel-row">
        <p class="at-hint at-grow">{whenDelivered(terminal)}</p>
        {waiting > 0 && terminal.agentProvider !== 'shell' && !hasEnded(terminal) && (
          <Button title={`Paste ${plural(waiting, 'message')} now`} busy={delivering.busy} onClick={deliver}>
            Deliver
          </Button>
        )}
      </div>
      <Form class="at-channel-row" label="Send a message" onSubmit={send}>
        <TextArea
          label="Message"
          placeholder="Write a message"
          rows={1}
          value={content}
          locked={sending.busy}
          focus
          onChange={setContent}
        />
        <Button submit disabled={!content.trim()} busy={sending.busy}>
          Send
        </Button>
      </Form>
    </div>
  );
}
