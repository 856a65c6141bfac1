/** What a view can do, said once for its keys, the command palette and the shortcuts sheet. */
import { useLayoutEffect } from 'preact/hooks';
import { isComposing, isTextBox } from '../../bridge/keys';
import { useView } from './context';
import { useLatest } from './hooks';

export interface Command {
  /** Starts with a verb. A command with no title is only a key, and is listed nowhere. */
  title?: string;
  /** Falsy while it cannot be done: its key is then left alone, and the palette leaves it out. */
  run: (() => void) | false | null | undefined;
  /** Lower-case `KeyboardEvent.key` names with spaces between, after `mod+` (Ctrl or ⌘) and `shift+`: `mod+shift+z mod+y`. */
  keys?: string;
  /** A held key acts again. */
  repeat?: boolean;
  /** Its key wins over other users of the same key. */
  first?: boolean;
  /** Its key also acts in a text box. */
  whileTyping?: boolean;
  group?: string;
}

/** The names that a key press answers to, the most exact first. Shift may be what makes the sign, as in `?`. */
function namesOf({ key = '', ctrlKey, metaKey, shiftKey }: KeyboardEvent): string[] {
  const name = key === ' ' ? 'space' : key.toLowerCase();
  const mod = ctrlKey || metaKey ? 'mod+' : '';
  if (!shiftKey) return [mod + name];
  return mod ? [`mod+shift+${name}`] : [`shift+${name}`, name];
}

/** Offers `commands`, under the heading `group`, while this part of the view is in front. */
export function useCommands(group: string, commands: Command[]): void {
  const { root, isShowing, commands: offers } = useView();
  const latest = useLatest(commands);
  useLayoutEffect(() => {
    const offer = (): Command[] => (isShowing?.() === false ? [] : latest.current.map((one) => ({ group, ...one })));
    const onKey = (event: KeyboardEvent, capturing: boolean): void => {
      if (event.defaultPrevented || event.altKey || isComposing(event)) return;
      const typing = isTextBox(event.composedPath()[0]);
      const ready = offer().filter(
        ({ run, first = false, whileTyping }) => run && first === capturing && (whileTyping || !typing),
      );
      const [command] = namesOf(event).flatMap((name) => ready.filter(({ keys }) => keys?.split(' ').includes(name)));
      if (!command?.run || root.querySelector('dialog[open]')) return;
      event.preventDefault();
      event.stopPropagation();
      if (command.repeat || !event.repeat) command.run();
    };
    const listening = new AbortController();
    for (const capture of [true, false])
      root.addEventListener('keydown', (event) => onKey(event, capture), { capture, signal: listening.signal });
    offers.add(offer);
    return () => {
      listening.abort();
      offers.delete(offer);
    };
  }, [root, isShowing, group]);
}
