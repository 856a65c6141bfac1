import { useView } from '../common/context';
import { Failure, Loading, Section } from '../common/controls';
import { SetupSummary } from '../isolation/SetupSummary';
import { EFFORTS, type Settings } from '../state/agents';
import { optionsOf, Select, TextSetting, useSaving } from './fields';
import { ModeChoice } from './ModeChoice';
import { Personas } from './Personas';
import { ProviderList } from './ProviderList';
import { useProviders } from './providers';

const DAY_SECONDS = 86_400;
const SIDE_BY_SIDE = { '1': 'One at a time', '2': 'Up to 2', '3': 'Up to 3', '4': 'Up to 4' };
const RETRIES = { '0': 'Never', '1': 'Once', '2': 'Twice', '3': '3 times', '4': '4 times', '5': '5 times' };

interface SecondsProps {
  name: 'idleSeconds' | 'totalSeconds' | 'checkSeconds';
  label: string;
  hint?: string;
}

function Seconds({ name, label, hint }: SecondsProps) {
  const { agentSettings } = useView().workspace;
  const save = async (text: string): Promise<void> => {
    const seconds = Number(text);
    if (!Number.isInteger(seconds) || seconds < 1 || seconds > DAY_SECONDS)
      throw new Error(`Give a whole number of seconds, from 1 to ${DAY_SECONDS}.`);
    await agentSettings.change({ [name]: seconds });
  };
  return (
    <TextSetting
      kind="number"
      label={label}
      hint={hint}
      value={String(agentSettings.now.value?.[name])}
      onSave={save}
    />
  );
}

function Runs({ settings }: { settings: Settings }) {
  const save = useSaving();
  const provider = useProviders().data?.find(({ id }) => id === settings.providerId);
  return (
    <Section title="Runs">
      <ModeChoice value={settings.mode} scope="every run" provider={provider} onChange={(mode) => save({ mode })} />
      <label class="at-choice">
        <input
          type="checkbox"
          role="switch"
          checked={settings.autoRun}
          disabled={!settings.providerId && !settings.autoRun}
          onChange={() => save({ autoRun: !settings.autoRun })}
        />
        <span>
          <strong>Auto-run</strong> a task when you make it, deny it or answer its question
        </span>
      </label>
      <div class="at-settings-row">
        <Select
          label="Effort"
          hint="More thinking costs time and tokens."
          value={settings.effort}
          options={optionsOf(EFFORTS)}
          onChange={(effort) => save({ effort })}
        />
        <Select<string>
          label="Runs side by side"
          hint="In your own folder, where their changes cannot be told apart."
          value={String(settings.sideBySide)}
          options={optionsOf(SIDE_BY_SIDE)}
          onChange={(count) => save({ sideBySide: Number(count) })}
        />
      </div>
      <div class="at-settings-row">
        <Seconds name="idleSeconds" label="Seconds of silence" hint="A run that says nothing for this long is ended." />
        <Seconds name="totalSeconds" label="Seconds in all" hint="So is one that takes longer than this." />
      </div>
    </Section>
  );
}

function Check({ settings }: { settings: Settings }) {
  const { agentSettings } = useView().workspace;
  const save = useSaving();
  return (
    <Section title="Check">
      <TextSetting
        kind="code"
        label="Check command"
        placeholder="pytest -q"
        hint="It runs in the project's folder, or the task's worktree, after each round, as you, and so runs the code that the agent wrote. Its result shows on the review card."
        value={settings.checkCommand}
        onSave={(text) => agentSettings.change({ checkCommand: text.trim() })}
      />
      <div class="at-settings-row">
        <Select<string>
          label="Send a failure back to the agent"
          value={String(settings.checkRetries)}
          options={optionsOf(RETRIES)}
          onChange={(count) => save({ checkRetries: Number(count) })}
        />
        <Seconds name="checkSeconds" label="Seconds for the check" />
      </div>
    </Section>
  );
}

export function AgentSettings() {
  const { agentSettings } = useView().workspace;
  const settings = agentSettings.now.value;
  const error = agentSettings.error.value;
  return (
    <div class="at-settings">
      <Failure title="The settings cannot be read" error={error} retry={() => void agentSettings.reload()} />
      {!settings && !error && <Loading>Loading the settings…</Loading>}
      {settings && (
        <>
          <Section title="Provider">
            <ProviderList />
          </Section>
          <Runs settings={settings} />
          <Check settings={settings} />
          <SetupSummary />
          <Section title="Personas">
            <p class="at-hint">Each task goes to one of these. What you set here is in .annotask/agents.json.</p>
            <Personas />
          </Section>
        </>
      )}
    </div>
  );
}
