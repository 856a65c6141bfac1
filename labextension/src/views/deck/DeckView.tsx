import { useRef, useState } from 'preact/hooks';
import type { Tentacle } from '../../api/generated';
import { NewTerminalDialog, type NewTerminal } from '../agents/NewTerminalDialog';
import { projectUpkeep } from '../agents/upkeep';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Loading } from '../common/controls';
import { useRemote, useSize } from '../common/hooks';
import { Menu } from '../common/Menu';
import { isDeckOrTaskChange, useChosenTentacle } from './following';
import { NewTentacle } from './NewTentacle';
import { Mascot, progressOf, TentacleStatus } from './parts';
import { TentaclePanel } from './TentaclePanel';

const TWO_COLUMNS_WIDTH = 700;

function Card({ tentacle, isChosen, onChoose }: { tentacle: Tentacle; isChosen: boolean; onChoose: () => void }) {
  const { color, displayName, description, todoDone, todoTotal } = tentacle;
  return (
    <button type="button" class="at-tentacle-card" aria-current={isChosen} onClick={onChoose}>
      <Mascot color={color} />
      <span class="at-grow">
        <span class="at-row-head">
          <strong class="at-row-title">{displayName}</strong>
          <TentacleStatus tentacle={tentacle} />
        </span>
        {description && <span class="at-hint at-tentacle-about">{description}</span>}
        <span class="at-row-head">
          {todoTotal > 0 && (
            <span class="at-todo-bar" style={{ color: color ?? undefined }}>
              <span style={{ width: `${(100 * todoDone) / todoTotal}%` }} />
            </span>
          )}
          <span class="at-hint at-nowrap">{progressOf(tentacle)}</span>
        </span>
      </span>
    </button>
  );
}

export function DeckView() {
  const { client } = useView();
  const list = useRemote(() => client.call('deck.list', { brief: true }), [], isDeckOrTaskChange);
  const [chosen, choose] = useChosenTentacle();
  const [creating, setCreating] = useState(false);
  const [terminal, setTerminal] = useState<NewTerminal>();
  const whole = useRef<HTMLDivElement>(null);
  const isWide = useSize(whole).width >= TWO_COLUMNS_WIDTH;
  const tentacles = list.data ?? [];
  const find = (id?: string): Tentacle | undefined => tentacles.find(({ tentacleId }) => tentacleId === id);
  // An agent's new tentacle may come first in the list, and must not take the place of the one in view.
  const lastShown = useRef<string>(undefined);
  const shown = find(chosen) ?? (isWide ? (find(lastShown.current) ?? tentacles[0]) : undefined);
  lastShown.current = shown?.tentacleId;
  const create = (): void => setCreating(true);
  const plan = (): void => setTerminal({ promptTemplate: 'tentacle-planner', name: 'Plan tentacles' });
  const back = (): void => choose(undefined);
  const step = (by: number) => (): void =>
    choose((tentacles[(shown ? tentacles.indexOf(shown) : -1) + by] ?? shown)?.tentacleId);
  useCommands('Deck', [
    { title: 'Make a tentacle', keys: 'n', run: create },
    { title: 'Go to the next tentacle', keys: 'j', repeat: true, run: tentacles.length > 0 && step(1) },
    { title: 'Go to the previous tentacle', keys: 'k', repeat: true, run: tentacles.length > 0 && step(-1) },
    { keys: 'escape', run: !isWide && shown && back },
  ]);

  return (
    <div ref={whole} class="at-deck" data-wide={isWide}>
      {!list.data && !list.error && <Loading>Loading the deck…</Loading>}
      {list.error && (
        <div class="at-pad at-grow">
          <Failure title="The deck cannot be read" error={list.error} retry={list.reload} />
        </div>
      )}
      {!list.error && list.data?.length === 0 && (
        <EmptyState icon="octopus" title="No tentacles yet">
          <p>
            A tentacle is one area of your project: a page of context that agents read first, notes, and a list of todos
            to hand out. It is a folder of Markdown that you and your agents both edit.
          </p>
          <div class="at-buttons">
            <Button icon="log" onClick={plan}>
              Let an agent propose some
            </Button>
            <Button icon="plus" kind="primary" shortcut="N" onClick={create}>
              New tentacle
            </Button>
          </div>
        </EmptyState>
      )}
      {!list.error && tentacles.length > 0 && (isWide || !shown) && (
        <div class="at-deck-list">
          <header class="at-toolbar">
            <h2 class="at-grow">Deck</h2>
            <Button icon="plus" shortcut="N" onClick={create}>
              New tentacle
            </Button>
            <Menu label="More for the deck" groups={[projectUpkeep(setTerminal, true)]} />
          </header>
          <ul aria-label="Tentacles">
            {tentacles.map((one) => (
              <li key={one.tentacleId}>
                <Card tentacle={one} isChosen={one === shown} onChoose={() => choose(one.tentacleId)} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {!list.error && shown && <TentaclePanel id={shown.tentacleId} onBack={isWide ? undefined : back} />}
      {terminal && <NewTerminalDialog {...terminal} onClose={() => setTerminal(undefined)} />}
      {creating && <NewTentacle count={tentacles.length} onMade={choose} onClose={() => setCreating(false)} />}
    </div>
  );
}
