import { play, SOUNDS, type Sound } from '../agents/sounds';
import { useView } from '../common/context';
import { Failure, Section } from '../common/controls';
import type { Chosen } from '../state/preferences';
import { Select } from './fields';

const SOUND_OPTIONS = Object.entries(SOUNDS).map(([sound, { label }]): [Sound, string] => [sound as Sound, label]);

function useChanging(): (changes: Partial<Chosen>) => Promise<void> {
  const { notices, workspace } = useView();
  return (changes) =>
    workspace.preferences.change(changes).catch((error) => notices.failed('The setting could not be saved', error));
}

interface SwitchProps {
  name: Exclude<keyof Chosen, 'terminalCompletionSound'>;
  label: string;
  hint: string;
  disabled?: boolean;
}

function Switch({ name, label, hint, disabled }: SwitchProps) {
  const isOn = useView().workspace.preferences.now.value[name];
  const change = useChanging();
  return (
    <label class="at-choice">
      <input
        type="checkbox"
        role="switch"
        checked={isOn}
        disabled={disabled}
        onChange={() => void change({ [name]: !isOn })}
      />
      <span>
        <strong>{label}</strong> {hint}
      </span>
    </label>
  );
}

export function InterfaceSettings() {
  const { preferences } = useView().workspace;
  const { isRuntimeStatusStripVisible: hasStrip, terminalCompletionSound: sound } = preferences.now.value;
  const change = useChanging();
  return (
    <Section title="Interface">
      <Failure
        title="These choices cannot be read"
        error={preferences.error.value}
        retry={() => void preferences.reload()}
      />
      <Switch name="isRuntimeStatusStripVisible" label="Status strip" hint="under every page, with what needs you" />
      <div class="at-settings-nested" role="group" aria-label="In the strip">
        <Switch
          name="isClaudeUsageVisible"
          label="Claude's plan limits"
          hint="as its terminals report them"
          disabled={!hasStrip}
        />
        <Switch
          name="isCodexUsageVisible"
          label="Codex's plan limits"
          hint="from its session logs"
          disabled={!hasStrip}
        />
        <Switch name="isCommitsVisible" label="Commits" hint="of the last 30 days" disabled={!hasStrip} />
        <Switch
          name="isBottomTelemetryVisible"
          label="Ticker"
          hint="of posts, once the monitor is set up"
          disabled={!hasStrip}
        />
        <p class="at-hint">Each appears once it has something to show.</p>
      </div>
      <Switch name="isMonitorVisible" label="Monitor page" hint="in the navigation" />
      <div class="at-settings-row">
        <Select<Sound>
          label="Completion sound"
          hint="When an agent in a terminal ends its turn, unless you are in that terminal."
          value={sound}
          options={SOUND_OPTIONS}
          onChange={(chosen) => {
            play(chosen);
            void change({ terminalCompletionSound: chosen });
          }}
        />
      </div>
    </Section>
  );
}
