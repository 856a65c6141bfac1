import type { ShownWorker, Tentacle, Terminal } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Icon } from '../common/controls';
import { plural } from '../common/format';
import { useRemote } from '../common/hooks';
import { Menu } from '../common/Menu';
import { COLORS, Mascot, progressOf, TentacleStatus } from '../deck/parts';
import { isSwarmChange, WORKER_STATES } from '../deck/swarming';
import { Facts, StateBadge, StateDot } from '../terminals/labels';
import { useControls } from '../terminals/useControls';
import { standingOf } from '../terminals/words';
import type { Layout } from './layout';
import { projectUpkeep, tentacleUpkeep, type Make } from './upkeep';

interface Shared {
  terminals: Terminal[];
  layout: Layout;
  make: Make;
  /** Those of the tentacle's swarm. */
  workers?: ShownWorker[];
}

/** A worker's terminal is stopped once it has handed its task over. What became of the task says more. */
function Outcome({ terminal, workers }: { terminal: Terminal; workers?: ShownWorker[] }) {
  const state = workers?.find(({ terminalId }) => terminalId === terminal.terminalId)?.state;
  const isHandedOver = state === 'review' || state === 'accepted' || state === 'blocked';
  if (!isHandedOver || standingOf(terminal).kind !== 'ended') return <StateBadge terminal={terminal} />;
  const { label, tone } = WORKER_STATES[state];
  return (
    <span class="at-badge" data-tone={tone}>
      {label}
    </span>
  );
}

function TerminalNode({ terminal, ...shared }: Shared & { terminal: Terminal }) {
  const { terminalId: id, tentacleName } = terminal;
  const { layout, terminals } = shared;
  const open = (): void => layout.open({ kind: 'terminal', id });
  const controls = useControls(terminal, open);
  const { kind } = standingOf(terminal);
  const children = terminals.filter(({ parentTerminalId }) => parentTerminalId === id);
  return (
    <li>
      <div class="at-node" data-kind={kind} data-open={layout.isOpen({ kind: 'terminal', id })}>
        <button type="button" class="at-node-main" title={`${tentacleName} (${id})`} onClick={open}>
          <StateDot terminal={terminal} />
          <strong>{tentacleName}</strong>
          <Facts terminal={terminal} />
          <Outcome terminal={terminal} workers={shared.workers} />
        </button>
        {terminal.lifecycleState === 'stale' && (
          <Button
            icon="play"
            title={`Resume ${tentacleName}`}
            quiet
            busy={controls.doing === 'resume'}
            onClick={() => controls.act('resume')}
          />
        )}
        <Menu label={`Actions for ${tentacleName}`} groups={controls.menu} />
        {controls.dialog}
      </div>
      {children.length > 0 && (
        <ul class="at-twigs">
          {children.map((child) => (
            <TerminalNode key={child.terminalId} terminal={child} {...shared} />
          ))}
        </ul>
      )}
    </li>
  );
}

function TentacleNode({ tentacle, members, ...shared }: Shared & { tentacle: Tentacle; members: Terminal[] }) {
  const { tentacleId: id, displayName, description, color } = tentacle;
  const { layout, make } = shared;
  const { client } = useView();
  const hasTasks = shared.terminals.some(({ tentacleId, taskId }) => tentacleId === id && taskId);
  const { data: swarm } = useRemote(
    async () => (hasTasks ? client.call('swarms.get', { tentacle_id: id }) : undefined),
    [hasTasks],
    isSwarmChange,
  );
  const style = { '--at-own': color && CSS.supports('color', color) ? color : COLORS.Gold };
  const another = { label: 'New terminal…', icon: 'plus' as const, run: () => make({ tentacleId: id }) };
  return (
    <li class="at-limb" style={style}>
      <div class="at-node" data-kind="tentacle" data-open={layout.isOpen({ kind: 'tentacle', id })}>
        <button
          type="button"
          class="at-node-main"
          title={description || displayName}
          onClick={() => layout.open({ kind: 'tentacle', id })}
        >
          <Mascot color={color} />
          <strong>{displayName}</strong>
          <span class="at-terminal-facts">{progressOf(tentacle)}</span>
          <TentacleStatus tentacle={tentacle} />
        </button>
        <Menu label={`Actions for ${displayName}`} groups={[[another], tentacleUpkeep(make, id)]} />
      </div>
      {members.length > 0 && (
        <ul class="at-twigs">
          {members.map((terminal) => (
            <TerminalNode key={terminal.terminalId} terminal={terminal} {...shared} workers={swarm?.workers} />
          ))}
        </ul>
      )}
    </li>
  );
}

function moveByArrow(event: KeyboardEvent): void {
  const nodes = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('button.at-node-main')];
  const at = nodes.indexOf(event.target as HTMLElement);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: nodes.length - 1 }[event.key];
  if (at < 0 || next === undefined) return;
  event.preventDefault();
  nodes[next]?.focus();
}

/** The project, its tentacles and their terminals: across the page where there is room, else as an outline. */
export function Graph({ tentacles, ...shared }: Shared & { tentacles: Tentacle[] }) {
  const { terminals, make } = shared;
  const ids = new Set(terminals.map(({ terminalId }) => terminalId));
  const tops = terminals.filter(({ parentTerminalId }) => !ids.has(parentTerminalId ?? ''));
  const loose = tops.filter((one) => !tentacles.some(({ tentacleId }) => tentacleId === one.tentacleId));
  const another = { label: 'New terminal…', icon: 'plus' as const, run: () => make({}) };
  return (
    <div class="at-graph" role="group" aria-label="Tentacles and terminals" onKeyDown={moveByArrow}>
      <div>
        <div class="at-node" data-kind="project">
          <div class="at-node-main">
            <Icon name="folder" />
            <strong>Project</strong>
            <span class="at-terminal-facts">{plural(terminals.length, 'terminal')}</span>
          </div>
          <Menu label="Actions for the project" groups={[[another], projectUpkeep(make, tentacles.length > 0)]} />
        </div>
        <ul class="at-twigs">
          {tentacles.map((tentacle) => {
            const members = tops.filter(({ tentacleId }) => tentacleId === tentacle.tentacleId);
            return <TentacleNode key={`/${tentacle.tentacleId}`} tentacle={tentacle} members={members} {...shared} />;
          })}
          {loose.map((terminal) => (
            <TerminalNode key={terminal.terminalId} terminal={terminal} {...shared} />
          ))}
        </ul>
      </div>
    </div>
  );
}
