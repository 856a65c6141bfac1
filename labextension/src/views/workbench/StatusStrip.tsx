import type { Tone } from '../../bridge/protocol';
import { useView } from '../common/context';
import { Icon } from '../common/controls';
import { plural } from '../common/format';
import { useRemote } from '../common/hooks';
import { onDemand } from '../common/onDemand';
import { useSettled } from '../common/useSettled';
import type { Place } from '../host';

const CommitsChip = onDemand(async () => (await import('../github/CommitsChip')).CommitsChip);
const LimitsChip = onDemand(async () => (await import('../limits/LimitsChip')).LimitsChip);
const Ticker = onDemand(async () => (await import('../monitor/Ticker')).Ticker);

interface CountProps {
  /** A click opens the next of them each time. */
  places: Place[];
  text: string;
  tone: Tone;
}

function Count({ places, text, tone }: CountProps) {
  const { go, place } = useView();
  if (places.length === 0) return null;
  const openNext = (): void => {
    const at = places.findIndex(
      ({ task, terminal }) => task === place?.value.task && terminal === place?.value.terminal,
    );
    const next = places[(at + 1) % places.length];
    go?.(next?.terminal ? 'agents' : 'annotate', next);
  };
  return (
    <button type="button" class="at-chip-link at-strip-count" data-tone={tone} onClick={openNext}>
      {text}
    </button>
  );
}

/** What needs the reviewer, and what is under way. All of it is known already, so it asks the server nothing. */
function Counts() {
  const { grant, offline, tasks, terminals } = useView().workspace;
  const [review, stuck, working]: [Place[], Place[], Place[]] = [[], [], []];
  for (const task of tasks.sorted.value) {
    const { group, tone } = tasks.standing(task);
    const list = group === 'review' ? review : group === 'waiting' ? stuck : tone === 'active' && working;
    // These come first, so a long backlog costs nothing.
    if (!list) break;
    list.push({ task: task.id });
  }
  const waiting: Place[] = terminals.waiting.value.map(({ terminalId }) => ({ terminal: terminalId }));
  // Its question is above the list of tasks.
  if (grant.isAwaited.value) waiting.push({});
  const busy = (terminals.all.value ?? [])
    .filter(({ agentRuntimeState }) => agentRuntimeState === 'processing')
    .map(({ terminalId }) => ({ terminal: terminalId }));
  if (offline.value) return <span class="at-strip-note">Not connected</span>;
  const isQuiet = [review, stuck, working, waiting, busy].every(({ length }) => length === 0);
  return (
    <>
      {isQuiet && tasks.loaded.value && <span class="at-strip-note">Nothing needs you</span>}
      <Count places={review} tone="review" text={`${review.length} in review`} />
      <Count
        places={stuck}
        tone="attention"
        text={`${plural(stuck.length, 'task')} ${stuck.length === 1 ? 'needs' : 'need'} you`}
      />
      <Count places={waiting} tone="attention" text={`${plural(waiting.length, 'agent')} waiting`} />
      <Count places={working} tone="active" text={`${plural(working.length, 'task')} under way`} />
      <Count places={busy} tone="active" text={`${plural(busy.length, 'agent')} running`} />
    </>
  );
}

/** Its code is fetched only for those who have set the monitor up. */
function Posts() {
  const { client } = useView();
  const { data } = useRemote(
    () => client.call('monitor.config', {}),
    [],
    ({ event }) => event === 'monitor:configured',
  );
  return data?.providers.x.credentials.isConfigured ? <Ticker /> : null;
}

/** One line under every page. */
export function StatusStrip() {
  const { go, workspace } = useView();
  const chosen = workspace.preferences.now.value;
  const hasPosts = useSettled() && chosen.isBottomTelemetryVisible;
  if (!chosen.isRuntimeStatusStripVisible) return null;
  return (
    <section class="at-strip" aria-label="Status strip">
      <Counts />
      <div class="at-strip-middle">{hasPosts && <Posts />}</div>
      {chosen.isClaudeUsageVisible && <LimitsChip provider="claude" />}
      {chosen.isCodexUsageVisible && <LimitsChip provider="codex" />}
      {chosen.isCommitsVisible && <CommitsChip />}
      <button
        type="button"
        class="at-chip-link at-strip-customise"
        aria-label="Customise"
        title="Add plan limits or commits to this line, or hide it"
        onClick={() => go?.('settings', { tab: 'Interface' })}
      >
        <Icon name="settings" />
        <span class="at-strip-label">Customise</span>
      </button>
    </section>
  );
}
