import { useState } from 'preact/hooks';
import type { Input } from '../../api/client';
import type { PlacedTodo } from '../../api/generated';
import { useView } from '../common/context';
import { Callout, Dialog, Form } from '../common/controls';
import { plural } from '../common/format';
import { FormFooter } from '../common/FormFooter';
import { useAction } from '../common/hooks';
import { Markdown } from '../common/Markdown';
import { PROVIDERS } from '../common/providers';
import { useRemembered } from '../common/useRemembered';
import { useSetupGate } from '../isolation/gate';
import { Select } from '../settings/fields';
import { ModeChoice } from '../settings/ModeChoice';
import { useProviders } from '../settings/providers';
import type { Mode } from '../state/agents';
import { Words } from './parts';

type Start = Required<Input<'swarms.start'>>;
type Agent = Start['agentProvider'];
type Workspace = Start['workspaceMode'];
/** A todo, and its index in the file. */
export type Offered = [number, Pick<PlacedTodo, 'key' | 'text'>];

const MAX_ITEMS = 100;
const AGENTS = {
  'claude-code': 'claude-local',
  codex: 'codex-local',
  opencode: 'opencode-local',
  copilot: 'copilot-local',
} as const;
const AGENT_OPTIONS = Object.entries(AGENTS).map(([agent, id]) => [agent, PROVIDERS[id]] as [Agent, string]);
const WORKSPACES: Record<Workspace, string> = {
  worktree: 'Your folder changes only when you accept.',
  shared: 'Edits land in your folder at once, and you can undo them.',
};
const AT_ONCE = ['1', '2', '3', '4', '6', '9', '16'].map((count) => [count, count] as [string, string]);

interface ListProps {
  todos: Offered[];
  chosen: Set<string>;
  onChange: (keys: Set<string>) => void;
}

function TodoChoice({ todos, chosen, onChange }: ListProps) {
  const toggle = (key: string): void =>
    onChange(new Set(chosen.has(key) ? [...chosen].filter((one) => one !== key) : [...chosen, key]));
  const isWhole = todos.every(([, { key }]) => chosen.has(key));
  return (
    <fieldset class="at-swarm-todos">
      <legend>
        Todos
        <button
          type="button"
          class="at-link"
          onClick={() => onChange(new Set(isWhole ? [] : todos.map(([, { key }]) => key)))}
        >
          {isWhole ? 'Select none' : 'Select all'}
        </button>
      </legend>
      <div>
        {todos.map(([, { key, text }]) => (
          <label key={key} class="at-choice">
            <input type="checkbox" checked={chosen.has(key)} onChange={() => toggle(key)} />
            <Words text={text} />
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface Props {
  tentacleId: string;
  todos: Offered[];
  /** For one todo, beside any swarm. */
  solo?: boolean;
  onClose: () => void;
}

export function SwarmDialog({ tentacleId, todos, solo, onClose }: Props) {
  const { client, workspace } = useView();
  const usual = AGENT_OPTIONS.find(([one]) => AGENTS[one] === workspace.agentSettings.now.value?.providerId);
  const [agent, setAgent] = useRemembered<Agent>('swarm:agent', usual?.[0] ?? 'claude-code');
  const [place, setPlace] = useState<Workspace>('worktree');
  const [atOnce, setAtOnce] = useRemembered('swarm:at-once', '4');
  const [mode, setMode] = useState<Mode>('default');
  const [undecided, setUndecided] = useState(false);
  // As they were when it opened, so that nothing joins or leaves the choice unseen.
  const [offered] = useState(todos.slice(0, MAX_ITEMS));
  const [keys, setKeys] = useState(() => new Set(offered.map(([, { key }]) => key)));
  const provider = useProviders().data?.find(({ id }) => id === AGENTS[agent]);
  const [action, gate] = [useAction(), useSetupGate()];
  const chosen = offered.filter(([, { key }]) => solo || keys.has(key));
  const [first] = chosen;

  const send = async ([itemIndex, { key }]: Offered): Promise<void> => {
    const common = {
      tentacle_id: tentacleId,
      agentProvider: agent,
      permissionMode: mode === 'bypass' ? mode : ('default' as const),
      workspaceMode: place,
    };
    await (solo
      ? client.call('swarms.solve', { ...common, itemIndex, expectedKey: key })
      : client.call('swarms.start', {
          ...common,
          todoItemIndices: chosen.map(([index]) => index),
          expectedKeys: chosen.map(([, todo]) => todo.key),
          maxWorkers: place === 'worktree' ? Number(atOnce) : null,
        }));
    onClose();
  };
  const submit = (): void => {
    if (undecided || !first) return;
    const start = (): Promise<void> => send(first);
    action.run(() => (place === 'worktree' ? gate.pass(start, () => action.run(start)) : start()));
  };
  const title = solo ? 'Give this todo to an agent' : 'Start a swarm';
  return (
    <>
      <Dialog title={title} onClose={onClose}>
        <Form class="at-run-options" label={title} onSubmit={submit}>
          {solo ? (
            <p>
              <Words text={first?.[1].text ?? ''} />
            </p>
          ) : (
            <TodoChoice todos={offered} chosen={keys} onChange={setKeys} />
          )}
          {todos.length > MAX_ITEMS && (
            <p class="at-hint">A swarm takes {MAX_ITEMS} todos. The rest can go to the next.</p>
          )}
          <div class="at-swarm-fields">
            <Select label="Agent" value={agent} options={AGENT_OPTIONS} onChange={setAgent} />
            <Select<Workspace>
              label="Where"
              value={place}
              options={[
                ['worktree', solo ? 'In a worktree' : 'Each in a worktree'],
                ['shared', 'In your folder'],
              ]}
              hint={WORKSPACES[place]}
              onChange={setPlace}
            />
            {!solo && place === 'worktree' && (
              <Select label="At once" value={atOnce} options={AT_ONCE} onChange={setAtOnce} />
            )}
          </div>
          {provider?.hint && (
            <Callout tone="attention">
              <Markdown text={provider.hint} />
            </Callout>
          )}
          <ModeChoice
            value={mode}
            without="plan"
            scope={solo ? 'this todo' : 'this swarm'}
            onChange={setMode}
            onAsking={setUndecided}
          />
          <FormFooter
            action={action}
            failure="Not started"
            icon="play"
            disabled={undecided || !first}
            onCancel={onClose}
          >
            {solo ? 'Start' : `Start on ${plural(chosen.length, 'todo')}`}
          </FormFooter>
        </Form>
      </Dialog>
      {gate.dialog}
    </>
  );
}
