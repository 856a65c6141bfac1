import { Fragment } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ConversationHit, ConversationTurn } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Loading } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { Markdown } from '../common/Markdown';
import { Menu } from '../common/Menu';
import { providerName } from '../common/providers';
import { isThread, Marked, useChanges, When } from './parts';

const PAGE_TURNS = 50;
const FORMATS = { ipynb: 'As a notebook', md: 'As Markdown', json: 'As JSON' };
const SPEAKERS = { user: 'You', assistant: 'Agent', system: 'System', tool: 'Tool' };
const TERMINAL_AGENTS: Record<string, string> = { 'claude-code': 'Claude Code', codex: 'Codex', shell: 'Agent' };

function speakerOf({ role, agentProvider: id }: ConversationTurn): string {
  return role === 'assistant' && id ? (TERMINAL_AGENTS[id] ?? providerName(id)) : SPEAKERS[role];
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

interface Props {
  sessionId: string;
  /** It opens at this turn. */
  hit?: ConversationHit;
  onDelete: () => void;
}

export function Transcript({ sessionId, hit, onDelete }: Props) {
  const { client, host, workspace, go } = useView();
  const [offset, setOffset] = useState(Math.floor((hit?.turnIndex ?? 0) / PAGE_TURNS) * PAGE_TURNS);
  const { data, error, reload } = useRemote(
    () => client.call('conversations.get', { session_id: sessionId, offset, limit: PAGE_TURNS }),
    [offset],
  );
  useChanges(reload, sessionId);
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const node = body.current;
    if (!node) return;
    // The turns above it take their final height only once their Markdown is drawn.
    const place = (): void => {
      const mark = node.querySelector('mark');
      const top = mark && mark.getBoundingClientRect().top - node.getBoundingClientRect().top + node.scrollTop;
      node.scrollTop = top ? top - node.clientHeight / 3 : 0;
    };
    const sizes = new ResizeObserver(place);
    for (const turn of node.querySelectorAll('.at-turn:has(~ [aria-current=true])')) sizes.observe(turn);
    place();
    return () => sizes.disconnect();
  }, [data?.turns[0]?.turnId, hit?.match]);
  const action = useAction();
  const exports = Object.entries(FORMATS).map(([format, label]) => ({
    label,
    run: () =>
      action.run(async () => {
        const input = { session_id: sessionId, format: format as keyof typeof FORMATS };
        const made = await client.call('conversations.export', input);
        const text = typeof made === 'string' ? made : JSON.stringify(made, null, 1);
        download(`${sessionId.replace(':', '-')}.${format}`, text);
      }),
  }));
  const [count, taskId] = [data?.turnCount ?? 0, data?.taskId];
  const last = Math.max(0, Math.ceil(count / PAGE_TURNS) - 1) * PAGE_TURNS;

  return (
    <>
      <div class="at-toolbar at-conversation-tools">
        <span class="at-hint at-grow">
          {last ? `Turns ${offset + 1}–${Math.min(count, offset + PAGE_TURNS)} of ${count}` : plural(count, 'turn')}
          {!!data?.skippedRows && ` · ${plural(data.skippedRows, 'log row')} skipped`}
        </span>
        {last > 0 && (
          <>
            <Button quiet disabled={!offset} onClick={() => setOffset(offset - PAGE_TURNS)}>
              Earlier
            </Button>
            <Button quiet disabled={offset >= last} onClick={() => setOffset(offset + PAGE_TURNS)}>
              Later
            </Button>
            <Button quiet onClick={() => setOffset(offset >= last ? 0 : last)}>
              {offset >= last ? 'First' : 'Latest'}
            </Button>
          </>
        )}
        {taskId && go && (
          <Button
            icon="pin"
            quiet
            onClick={() => go('annotate', { task: taskId, archived: !workspace.tasks.get(taskId) })}
          >
            Open its task
          </Button>
        )}
        {workspace.terminals.get(sessionId) && host.openTerminal && (
          <Button quiet onClick={() => host.openTerminal?.(sessionId)}>
            Open terminal
          </Button>
        )}
        <Menu label="Download this conversation" icon="down" groups={[exports]}>
          Export
        </Menu>
        {!isThread(sessionId) && <Button icon="trash" title="Delete this conversation" quiet onClick={onDelete} />}
      </div>
      <div ref={body} class="at-detail-body" tabIndex={0} role="group" aria-label="Turns">
        <Failure error={error} retry={reload} />
        <Failure error={action.error ?? data?.problem} />
        {!data && !error && <Loading>Reading the conversation…</Loading>}
        {data?.turns.map((turn, index, turns) => {
          const isHit = turn.turnId === hit?.turnId;
          return (
            <Fragment key={turn.turnId}>
              {index > 0 && turn.agentSession !== turns[index - 1]?.agentSession && (
                <p class="at-turn-break">Another session</p>
              )}
              <div class="at-turn" data-role={turn.role} aria-current={isHit}>
                <div class="at-turn-head">
                  <strong>{speakerOf(turn)}</strong> <When at={turn.startedAt} />
                </div>
                {isHit ? (
                  <div class="at-turn-plain">
                    <Marked text={turn.content} match={hit.match} />
                  </div>
                ) : turn.role === 'user' && !isThread(sessionId) ? (
                  // What is typed in a terminal is not Markdown: __init__.py keeps its marks.
                  <div class="at-turn-plain">{turn.content}</div>
                ) : (
                  <Markdown text={turn.content} />
                )}
              </div>
            </Fragment>
          );
        })}
      </div>
    </>
  );
}
