/** The menu items that start an agent with one of the built-in upkeep prompts. */
import type { MenuItem } from '../common/Menu';
import type { NewTerminal } from './NewTerminalDialog';

const OF_ONE = {
  'tentacle-update-tentacle': 'Update its context',
  'tentacle-reorganize-todos': 'Reorganise its todos',
};
const OF_ALL = {
  'octoboss-reorganize-tentacles': 'Reorganise the tentacles',
  'octoboss-reorganize-todos': 'Reorganise all todos',
  'octoboss-clean-contexts': 'Clean up the contexts',
};
const PLANNER = { 'tentacle-planner': 'Plan tentacles' };

export type Make = (terminal: NewTerminal) => void;

function itemsOf(names: Record<string, string>, make: Make, tentacleId?: string): MenuItem[] {
  return Object.entries(names).map(([promptTemplate, name]) => ({
    label: `${name}…`,
    icon: 'log',
    run: () => make({ promptTemplate, name, tentacleId }),
  }));
}

export function tentacleUpkeep(make: Make, tentacleId: string): MenuItem[] {
  return itemsOf(OF_ONE, make, tentacleId);
}

export function projectUpkeep(make: Make, hasTentacles: boolean): MenuItem[] {
  return itemsOf({ ...PLANNER, ...(hasTentacles && OF_ALL) }, make);
}
