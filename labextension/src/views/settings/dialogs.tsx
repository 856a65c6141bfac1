/** The settings where they are needed at once, or where the host has no page for them. */
import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, Dialog } from '../common/controls';
import { onDemand } from '../common/onDemand';

const ProviderList = onDemand(async () => (await import('./ProviderList')).ProviderList);
const AgentSettings = onDemand(async () => (await import('./AgentSettings')).AgentSettings);

interface Props {
  /** What the reviewer was about to do. */
  verb: string;
  onChosen: () => void;
  onClose: () => void;
}

export function ChooseProvider({ verb, onChosen, onClose }: Props) {
  const { agentSettings } = useView().workspace;
  const [lack, setLack] = useState<string | null>(null);
  const proceed = async (): Promise<void> => {
    await agentSettings.saved;
    onClose();
    onChosen();
  };
  return (
    <Dialog title="Choose the agent for this project" onClose={onClose}>
      <div class="at-settings">
        <ProviderList onLack={setLack} />
      </div>
      <div class="at-buttons at-dialog-footer">
        <span class="at-hint at-grow">{lack ?? 'You can change it in Settings.'}</span>
        <Button
          kind="primary"
          disabled={!agentSettings.now.value?.providerId || lack !== null}
          onClick={() => void proceed()}
        >
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}

export function SettingsButton() {
  const { go } = useView();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon="settings" title="Agent settings" quiet onClick={() => (go ? go('settings') : setOpen(true))} />
      {open && (
        <Dialog title="Settings" onClose={() => setOpen(false)}>
          <AgentSettings />
        </Dialog>
      )}
    </>
  );
}
