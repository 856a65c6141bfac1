import { useCommands, type Command } from '../common/commands';
import type { Scene } from './BlockView';
import type { Point } from './geometry';

const LONG_STEP = 10;
const ARROWS: Record<string, Point> = {
  arrowleft: { x: -1, y: 0 },
  arrowright: { x: 1, y: 0 },
  arrowup: { x: 0, y: -1 },
  arrowdown: { x: 0, y: 1 },
};

/** What the editor cannot do by itself. */
export interface Actions {
  split?: () => void;
  implement: false | (() => void);
  write: () => void;
  addPlaceholder: () => void;
  zoomBy: (factor: number) => void;
  fit: () => void;
}

export const ZOOM_STEP = 1.25;

export function useEditorCommands({ editor, dragging }: Scene, actions: Actions): void {
  const open = !editor.locked.value;
  const any = open && editor.standing().length > 0;
  // A key during a drag would change the blocks under it.
  const act = (possible: unknown, run: () => void): Command['run'] =>
    Boolean(possible) &&
    (() => {
      dragging.cancel?.();
      run();
    });
  const nudges = Object.entries(ARROWS).flatMap(([key, step]): Command[] => {
    const long = { x: step.x * LONG_STEP, y: step.y * LONG_STEP };
    const nudge = (run: () => void) => act(any, run);
    return [
      { keys: key, repeat: true, run: nudge(() => editor.move(step)) },
      { keys: `shift+${key}`, repeat: true, run: nudge(() => editor.move(long)) },
      { keys: `mod+${key}`, repeat: true, run: nudge(() => editor.grow(step)) },
      { keys: `mod+shift+${key}`, repeat: true, run: nudge(() => editor.grow(long)) },
    ];
  });
  const escape = (): void => (dragging.cancel ? dragging.cancel() : editor.select([]));
  useCommands('Wireframe', [
    { title: 'Implement this wireframe', run: actions.implement },
    { title: 'Select the next block', keys: 'j', repeat: true, run: () => editor.step(1, false) },
    { title: 'Select the previous block', keys: 'k', repeat: true, run: () => editor.step(-1, false) },
    { title: 'Add the next block to the selection', keys: 'shift+j', run: () => editor.step(1, true) },
    { keys: 'shift+k', run: () => editor.step(-1, true) },
    { title: 'Select all blocks', keys: 'mod+a', run: () => editor.selectAll() },
    { title: 'Select no block', keys: 'escape', run: escape },
    {
      title: 'Write a note on the block',
      keys: 'n',
      run: act(open && editor.selected.value.length === 1, actions.write),
    },
    { title: 'Split the block', keys: 's', run: act(actions.split, () => actions.split?.()) },
    { title: 'Duplicate the selection', keys: 'mod+d', run: act(any, () => editor.duplicate()) },
    { title: 'Delete the selection', keys: 'delete backspace', run: act(any, () => editor.delete()) },
    { title: 'Bring to the front', keys: ']', run: act(any, () => editor.restack('front')) },
    { title: 'Send to the back', keys: '[', run: act(any, () => editor.restack('back')) },
    { title: 'Add a placeholder', keys: 'b', run: act(open, actions.addPlaceholder) },
    { title: 'Undo in the sketch', keys: 'mod+z', repeat: true, run: act(open, () => editor.undo()) },
    { title: 'Redo in the sketch', keys: 'mod+shift+z mod+y', repeat: true, run: act(open, () => editor.redo()) },
    { title: 'Zoom in', keys: '+ =', run: act(true, () => actions.zoomBy(ZOOM_STEP)) },
    { title: 'Zoom out', keys: '-', run: act(true, () => actions.zoomBy(1 / ZOOM_STEP)) },
    { title: 'Fit the page', keys: '0', run: act(true, actions.fit) },
    ...nudges,
  ]);
}
