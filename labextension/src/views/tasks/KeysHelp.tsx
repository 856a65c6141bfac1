import { Dialog } from '../common/controls';

const KEYS = [
  ['P', 'Pin something in the app'],
  ['W', 'Draw an arrow between two elements'],
  ['H', 'Highlight text'],
  ['S', 'Screenshot a region'],
  ['M', 'Select several elements'],
  ['F', 'Freeze the page, to hold a hover menu open'],
  ['N', 'Open the next task to review'],
  ['J K', 'Open the next or the previous task in the list'],
  ['G', 'Run the task, or retry'],
  ['O', 'Run it with other options'],
  ['X', 'Stop its run'],
  ['C', 'Turn between its conversation and its evidence'],
  ['A', 'Accept'],
  ['D', 'Deny, with feedback'],
  ['U', 'Undo, after choosing the files'],
  ['R', 'Reply, or follow up'],
  ['/', 'Search'],
  ['Esc', 'Cancel, or go back to the list'],
] as const;

export function KeysHelp({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="at-keys">
        {KEYS.map(([keys, meaning]) => (
          <div key={keys}>
            <dt>
              {keys.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
