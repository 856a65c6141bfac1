import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Terminal } from '../../api/generated';
import { Splitter } from '../annotate/Splitter';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Loading } from '../common/controls';
import { useServerEvents, useSize } from '../common/hooks';
import { addStyles } from '../styles';
import styles from '../styles/agents.css';
import { Columns, type Column } from './Columns';
import { Graph } from './Graph';
import { isSame, Layout } from './layout';
import { NewTerminalDialog, type NewTerminal } from './NewTerminalDialog';
import { Toolbar } from './Toolbar';
import type { Make } from './upkeep';
import { useTentacles } from './useTentacles';

addStyles(styles);

/** Below this, the page shows the graph or one column. */
const NARROW_WIDTH = 700;
const NARROWEST_GRAPH = 240;
const ROOM_FOR_A_COLUMN = 360;

function Welcome({ make }: { make: Make }) {
  return (
    <EmptyState icon="graph" title="Run agents side by side">
      <p>
        Each coding agent gets a terminal, and a worktree of its own if you like. This page shows which are working and
        which wait for you.
      </p>
      <div class="at-buttons">
        <Button icon="play" kind="primary" onClick={() => make({})}>
          Start an agent
        </Button>
        <Button onClick={() => make({ promptTemplate: 'tentacle-planner', name: 'Plan tentacles' })}>
          Have one plan the work
        </Button>
      </div>
    </EmptyState>
  );
}

/** The graph of tentacles and terminals, beside a column for each one that is open. */
export function AgentsView() {
  const view = useView();
  const live = view.workspace.terminals;
  const [layout] = useState(() => new Layout(view));
  const [making, make] = useState<NewTerminal>();
  const deck = useTentacles();
  const whole = useRef<HTMLDivElement>(null);
  const { width } = useSize(whole);
  const isNarrow = width < NARROW_WIDTH;
  useLayoutEffect(() => void layout.load(), []);
  // Its id may be given to another.
  useServerEvents(
    ({ event, data }) =>
      event === 'terminal-deleted' && layout.close({ kind: 'terminal', id: (data as Terminal).terminalId }),
  );

  const [terminals, tentacles] = [live.all.value ?? [], deck.data ?? []];
  const isReady = layout.loaded.value && !!live.all.value && !!(deck.data ?? deck.error);
  const place = view.place?.value;
  useLayoutEffect(() => {
    if (!isReady || !place?.terminal) return;
    if (live.get(place.terminal)) layout.open({ kind: 'terminal', id: place.terminal });
    else view.notices.failed(`Could not show ${place.terminal}`, 'it has been deleted or pruned.');
  }, [isReady, place]);

  const { canvasOpenTentacleIds, canvasOpenTerminalIds, isAgentsSidebarVisible, sidebarWidth } = layout.now.value;
  const open = [
    ...tentacles
      .filter(({ tentacleId }) => canvasOpenTentacleIds.includes(tentacleId))
      .map((tentacle): Column => ({ kind: 'tentacle', id: tentacle.tentacleId })),
    ...[...new Set(canvasOpenTerminalIds)].flatMap((id): Column[] => {
      const terminal = live.get(id);
      return terminal ? [{ kind: 'terminal', id, terminal }] : [];
    }),
  ];
  const columns = isNarrow ? open.filter((column) => isSame(column, layout.front.value)) : open;
  const hasColumns = columns.length > 0;
  const hasGraph = !hasColumns || (!isNarrow && isAgentsSidebarVisible);
  const toggleGraph = (): void =>
    isNarrow ? (layout.front.value = undefined) : layout.change({ isAgentsSidebarVisible: !isAgentsSidebarVisible });
  useCommands('Agents', [{ title: 'Show or hide the graph', keys: 'g', run: hasColumns && toggleGraph }]);
  const fitted = (wanted: number): number =>
    Math.round(Math.max(NARROWEST_GRAPH, Math.min(wanted, width - ROOM_FOR_A_COLUMN)));
  const graphWidth = fitted(sidebarWidth);
  const isEmpty = terminals.length + tentacles.length === 0;

  return (
    <div ref={whole} class="at-agents" data-small={isNarrow}>
      <Toolbar terminals={terminals} layout={layout} make={make}>
        {hasColumns && (
          <Button
            icon={isNarrow ? 'back' : 'graph'}
            title={isNarrow ? 'Back to the graph' : 'Graph'}
            shortcut="G"
            quiet
            pressed={isNarrow ? undefined : hasGraph}
            onClick={toggleGraph}
          />
        )}
        <h2>Agents</h2>
      </Toolbar>
      <div class="at-banners">
        <Failure error={live.error.value} title="The terminals could not be listed" retry={() => void live.reload()} />
        <Failure error={deck.error} title="The tentacles could not be listed" retry={deck.reload} />
      </div>
      {!isReady && !live.error.value && <Loading>Loading the agents…</Loading>}
      {isReady && isEmpty && <Welcome make={make} />}
      {isReady && !isEmpty && (
        <div class="at-agents-body">
          {hasGraph && (
            <div class="at-graph-pane" style={{ flex: hasColumns ? `0 0 ${graphWidth}px` : 1 }}>
              <Graph terminals={terminals} tentacles={tentacles} layout={layout} make={make} />
            </div>
          )}
          {hasGraph && hasColumns && (
            <Splitter
              label="Width of the graph"
              before
              size={graphWidth}
              room={width}
              stacked={false}
              onResize={(to) => layout.change({ sidebarWidth: fitted(to) }, true)}
            />
          )}
          {hasColumns && <Columns columns={columns} layout={layout} />}
        </div>
      )}
      {making && <NewTerminalDialog {...making} onClose={() => make(undefined)} />}
    </div>
  );
}
