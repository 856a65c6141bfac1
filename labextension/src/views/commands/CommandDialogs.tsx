import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Dialog } from '../common/controls';
import { onDemand } from '../common/onDemand';
// Not on demand: what is typed while it loaded would run as shortcuts.
import { CommandPalette } from './CommandPalette';

const KeysSheet = onDemand(async () => (await import('./KeysSheet')).KeysSheet);
const ThemeChoice = onDemand(async () => (await import('../themes/ThemeChoice')).ThemeChoice);

/** The dialogs that every view has. */
export function CommandDialogs() {
  const { dialog } = useView();
  const open = dialog.value;
  // A command may have opened the next one already.
  const close = (): void => {
    if (dialog.peek() === open) dialog.value = undefined;
  };
  useCommands('Everywhere', [
    {
      title: 'Find a command',
      keys: 'mod+k',
      whileTyping: true,
      run: open !== 'commands' && (() => (dialog.value = 'commands')),
    },
    { title: 'Show the keyboard shortcuts', keys: '?', run: () => (dialog.value = 'keys') },
    { title: 'Choose or make a theme', run: () => (dialog.value = 'themes') },
  ]);
  if (open === 'commands') return <CommandPalette onClose={close} />;
  if (!open) return null;
  return (
    <Dialog key={open} title={open === 'keys' ? 'Keyboard shortcuts' : 'Theme'} onClose={close}>
      {open === 'keys' ? <KeysSheet /> : <ThemeChoice />}
    </Dialog>
  );
}
