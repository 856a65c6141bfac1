import { useState } from 'preact/hooks';
import type { InitState } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Section } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { providerName } from '../common/providers';
import { CATEGORIES, type Spec } from '../tokens/spec';
import { Facts } from './Facts';
import { Sample } from '../tokens/Sample';

const SHOWN_COLOURS = 28;

function Saved({ spec }: { spec: Spec }) {
  const total = Object.values(CATEGORIES).reduce((sum, { of }) => sum + of(spec).length, 0);
  return (
    <Section title="What agents are told now" aside={<span class="at-hint">{plural(total, 'token')}</span>}>
      <Facts spec={spec} />
      {spec.colors.length > 0 &&
        spec.themes.map(({ id, name }) => (
          <div key={id} class="at-init-palette">
            <span>{spec.themes[1] ? (name ?? id) : 'Colours'}</span>
            <div>
              {spec.colors.slice(0, SHOWN_COLOURS).map(({ role, values }, index) => (
                <span key={index} title={`${role}: ${values[id] ?? 'not set'}`}>
                  <Sample category="colors" value={String(values[id] ?? '')} />
                </span>
              ))}
            </div>
          </div>
        ))}
    </Section>
  );
}

interface Props {
  state: InitState;
  onStarted: () => void;
  /** Returns to a draft that is still waiting. */
  onBack?: () => void;
}

export function Start({ state, onStarted, onBack }: Props) {
  const { client, go } = useView();
  const saved = useRemote(
    () => client.call('design.spec', {}),
    [],
    ({ event }) => event === 'designspec:updated',
  );
  const settings = useRemote(
    () => client.call('agents.settings', {}),
    [],
    ({ event }) => event === 'settings:updated',
  );
  const [wantsAgent, setWantsAgent] = useState(false);
  const starting = useAction();
  const provider = settings.data?.providerId;
  const hasAgent = !!provider;
  const skip = !(wantsAgent && hasAgent);
  const start = (): void =>
    starting.run(() => client.call('init.start', { skipAgentScan: skip, skipAgentConfigs: skip }).then(onStarted));
  const isSetUp = !!saved.data?.themes.length;
  return (
    <>
      {state.result === 'success' && isSetUp && (
        <Callout tone="success" title="Saved" action={go && <Button onClick={() => go('annotate')}>Annotate</Button>}>
          Agents use it from their next task on.
        </Callout>
      )}
      {state.result === 'cancelled' && !onBack && <Callout tone="neutral">The scan was cancelled.</Callout>}
      <Failure title="The scan did not finish" error={starting.error ?? state.error} />
      <Failure title="The saved design spec could not be read" error={saved.error} retry={saved.reload} />
      {isSetUp && <Saved spec={saved.data as unknown as Spec} />}
      <div class="at-card at-pad at-stack">
        <p>
          The scan reads your style sheets, Tailwind’s and Streamlit’s themes and your list of dependencies. It runs
          none of your code, and you review everything before it is saved.
        </p>
        <div>
          <label class="at-choice">
            <input type="checkbox" disabled={!hasAgent} checked={!skip} onChange={() => setWantsAgent(!wantsAgent)} />
            Let an agent refine the tokens, draft a style guide and suggest directions for each persona
          </label>
          <p class="at-hint at-init-indent">
            {provider
              ? `${providerName(provider)} reads the project in plan mode, so it can change nothing. `
              : 'No agent is chosen yet. '}
            {go && (
              <button type="button" class="at-link" onClick={() => go('settings')}>
                {hasAgent ? 'Change it in Settings' : 'Choose one in Settings'}
              </button>
            )}
          </p>
        </div>
        <div class="at-buttons">
          {onBack && <Button onClick={onBack}>Back to the draft</Button>}
          <Button kind="primary" icon="search" busy={starting.busy} onClick={start}>
            {isSetUp || onBack ? 'Scan again' : 'Scan the project'}
          </Button>
        </div>
      </div>
    </>
  );
}
