import { useMemo, useState } from 'preact/hooks';
import type { ConversationHit, ConversationSummary } from '../../api/generated';
import { Catalog, type Entry } from '../catalog/Catalog';
import { Toggle, useFilters } from '../catalog/filters';
import { useView } from '../common/context';
import { Button, EmptyState, Failure } from '../common/controls';
import { plural } from '../common/format';
import { useRemote } from '../common/hooks';
import { Menu } from '../common/Menu';
import { addStyles } from '../styles';
import css from '../styles/conversations.css';
import { DeleteDialog } from './DeleteDialog';
import { isThread, Marked, useChanges, When } from './parts';
import { Transcript } from './Transcript';

addStyles(css);

const HITS_AT_ONCE = 100;

type Row = Entry & { sessionId: string; hit?: ConversationHit };

function plain(text: string): string {
  return text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

function summaryRow(one: ConversationSummary): Row {
  return {
    id: one.sessionId,
    sessionId: one.sessionId,
    title: one.title || one.sessionId,
    note: isThread(one.sessionId) ? 'Task' : one.sessionId,
    subtitle: one.problem ?? one.lastAssistantTurnPreview ?? one.lastUserTurnPreview ?? '',
    after: <When at={one.lastEventAt} />,
  };
}

function hitRow(hit: ConversationHit): Row {
  // A row is narrow, so the match comes near its start.
  const start = Math.max(0, hit.snippet.indexOf(hit.match) - 16);
  return {
    id: `${hit.sessionId}/${hit.turnId}`,
    sessionId: hit.sessionId,
    hit,
    title: hit.title || hit.sessionId,
    note: isThread(hit.sessionId) ? 'Task' : hit.sessionId,
    subtitle: <Marked text={(start ? '…' : '') + hit.snippet.slice(start)} match={hit.match} />,
    after: <When at={hit.turnStartedAt} />,
  };
}

/** What was said in terminals and in tasks' threads. */
export function ConversationsView() {
  const { client } = useView();
  const filters = useFilters();
  const q = filters.values.search?.trim() ?? '';
  const threads = !filters.values.terminalsOnly;
  const [wanted, setWanted] = useState({ q, limit: HITS_AT_ONCE });
  const limit = wanted.q === q ? wanted.limit : HITS_AT_ONCE;
  const found = useRemote(async () => {
    const [all, said] = await Promise.all([
      client.call('conversations.list', { threads }),
      q ? client.call('conversations.search', { q, threads, limit }) : undefined,
    ]);
    if (!said) return { rows: all.map(summaryRow) };
    const withHit = new Set(said.hits.map((hit) => hit.sessionId));
    const named = all.filter(
      ({ sessionId, title }) => !withHit.has(sessionId) && plain(title ?? '').includes(plain(q)),
    );
    const rows = [...said.hits.map(hitRow), ...named.map(summaryRow)];
    return { rows, hasMore: said.nextOffset != null, problem: said.problems[0] };
  }, [q, threads, limit]);
  useChanges(found.reload);
  const entries = useMemo(() => ({ ...found, data: found.data?.rows }), [found.data, found.error]);
  const [deleting, setDeleting] = useState<{ sessionId?: string }>();

  return (
    <div class="at-conversations">
      <Catalog
        noun="conversation"
        entries={entries}
        filters={filters}
        counted={q ? plural(entries.data?.length ?? 0, 'result') : undefined}
        choices={
          <>
            <Toggle filters={filters} name="terminalsOnly" label="Terminals only" />
            <Failure title="Some could not be searched" error={found.data?.problem} />
          </>
        }
        empty={
          <EmptyState icon="message" title="No conversations yet">
            <p>What you say to Claude Code or Codex on the Agents page is kept here, beside the threads of tasks.</p>
          </EmptyState>
        }
        status={
          !!found.data?.hasMore && (
            <Button quiet onClick={() => setWanted({ q, limit: limit + HITS_AT_ONCE })}>
              Show more
            </Button>
          )
        }
        actions={
          <Menu
            label="More for all conversations"
            groups={[[{ label: 'Delete all…', icon: 'trash', danger: true, run: () => setDeleting({}) }]]}
          />
        }
        detail={({ sessionId, hit }) => (
          <Transcript sessionId={sessionId} hit={hit} onDelete={() => setDeleting({ sessionId })} />
        )}
      />
      {deleting && <DeleteDialog {...deleting} onDeleted={found.reload} onClose={() => setDeleting(undefined)} />}
    </div>
  );
}
