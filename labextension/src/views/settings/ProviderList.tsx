import { useId, useLayoutEffect, useState } from 'preact/hooks';
import type { Connection, ProviderState } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';
import { useView } from '../common/context';
import { Button, Failure, Loading } from '../common/controls';
import { useRemote } from '../common/hooks';
import { Markdown } from '../common/Markdown';
import type { ProviderId } from '../state/agents';
import { ModelChoice } from './choices';
import { ConnectionForm } from './ConnectionForm';
import { useProviders } from './providers';

const KINDS = { cli: 'Programs on the server', api: 'APIs, with your own key' };

function stateOf({ kind, ready, found, loggedIn }: ProviderState, failing: boolean): [string, Tone] {
  if (ready && failing && kind === 'api') return ['Check the connection', 'attention'];
  if (ready) return [kind === 'cli' && loggedIn == null ? 'Installed' : 'Ready', 'success'];
  if (kind === 'api') return ['Not set up', 'neutral'];
  return found ? ['Not logged in', 'attention'] : ['Not installed', 'neutral'];
}

interface SetupProps {
  provider: ProviderState;
  connection: Connection | undefined;
  onSaved: () => void;
  onFailing: (failing: boolean) => void;
  onLack?: (lack: string | null) => void;
}

function Setup({ provider: { id, hint, binPath, found, ready }, connection, onSaved, onFailing, onLack }: SetupProps) {
  const { workspace, notices } = useView();
  const [saves, setSaves] = useState(0);
  const models = workspace.agentSettings.now.value?.models ?? {};
  const [unsaved, setUnsaved] = useState(false);
  const needsModel = connection?.needsModel && !models[id] && workspace.agentSettings.now.value?.providerId === id;
  const lack = unsaved
    ? 'Save the connection first.'
    : needsModel
      ? `It needs ${ready ? 'a model' : 'its connection'}.`
      : null;
  useLayoutEffect(() => {
    onLack?.(lack);
    return () => onLack?.(null);
  }, [lack]);
  const setModel = (model: string): void => {
    const chosen = Object.entries({ ...models, [id]: model }).filter(([, name]) => name);
    workspace.agentSettings
      .change({ models: Object.fromEntries(chosen) })
      .catch((error) => notices.failed('Not saved', error));
  };
  const saved = (): void => {
    setSaves(saves + 1);
    onSaved();
  };
  const ownDefault = connection?.defaultModel ? `Default (${connection.defaultModel})` : 'Its own default';
  return (
    <div class="at-provider-setup at-stack">
      {hint && <Markdown text={hint.replace(' in Settings', ' here')} />}
      {binPath && <span class="at-path at-hint">{binPath}</span>}
      {connection && <ConnectionForm connection={connection} onSaved={saved} onUnsaved={setUnsaved} />}
      {(connection ? ready : found) && (
        <ModelChoice
          providerId={id}
          value={models[id] ?? ''}
          none={connection?.needsModel ? 'Choose a model' : ownDefault}
          version={saves}
          onChange={setModel}
          onFailing={onFailing}
        />
      )}
    </div>
  );
}

/** The nine, to choose from and to set up. `onLack` hears what the open one still needs before a run. */
export function ProviderList({ onLack }: Pick<SetupProps, 'onLack'>) {
  const { client, workspace, notices } = useView();
  const providers = useProviders();
  const connections = useRemote(
    () => client.call('agents.connections', {}),
    [],
    ({ event }) => event === 'settings:updated',
  );
  const group = useId();
  const chosen = workspace.agentSettings.now.value?.providerId;
  const [opened, setOpened] = useState<ProviderId | null>();
  const [failing, setFailing] = useState<Partial<Record<ProviderId, boolean>>>({});
  const open = opened === undefined ? chosen : opened;
  const choose = (providerId: ProviderId): void => {
    setOpened(providerId);
    workspace.agentSettings.change({ providerId }).catch((error) => notices.failed('Not saved', error));
  };
  const onSaved = (): void => {
    connections.reload();
    providers.reload();
  };
  const row = (provider: ProviderState) => {
    const { id, label, version } = provider;
    const [state, tone] = stateOf(provider, failing[id] ?? false);
    return (
      <div key={id} class="at-provider" role="group" aria-label={label} data-chosen={id === chosen}>
        <header>
          <label class="at-choice">
            <input type="radio" name={group} checked={id === chosen} onChange={() => choose(id)} />
            {label}
          </label>
          <span class="at-hint">{version}</span>
          <span class="at-badge" data-tone={tone}>
            {state}
          </span>
          <Button
            quiet
            icon={id === open ? 'up' : 'down'}
            title={id === open ? `Fold ${label}` : `Set up ${label}`}
            onClick={() => setOpened(id === open ? null : id)}
          />
        </header>
        {id === open && (
          <Setup
            provider={provider}
            connection={connections.data?.connections.find(({ providerId }) => providerId === id)}
            onSaved={onSaved}
            onFailing={(fails) => setFailing((now) => ({ ...now, [id]: fails }))}
            onLack={onLack}
          />
        )}
      </div>
    );
  };
  return (
    <div class="at-stack">
      <Failure error={providers.error} retry={providers.reload} />
      <Failure error={connections.error} retry={connections.reload} />
      {!providers.data && !providers.error && <Loading>Looking for agents…</Loading>}
      {providers.data &&
        Object.entries(KINDS).map(([kind, title]) => (
          <div key={kind}>
            <div class="at-provider-kind">
              <span class="at-hint">{title}</span>
              {kind === 'cli' && (
                <Button quiet icon="reload" busy={providers.busy} onClick={providers.reload}>
                  Look again
                </Button>
              )}
            </div>
            <div class="at-card">{providers.data?.filter((provider) => provider.kind === kind).map(row)}</div>
          </div>
        ))}
    </div>
  );
}
