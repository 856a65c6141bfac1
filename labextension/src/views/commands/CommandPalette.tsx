import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isComposing } from '../../bridge/keys';
import { useView, type View } from '../common/context';
import { Icon, useBackdrop } from '../common/controls';
import { addStyles } from '../styles';
import css from '../styles/commands.css';
import { allThemes, AUTOMATIC, chooseTheme } from '../themes/themes';
import { Keys } from './Keys';
import { offered, type Listed } from './offered';

addStyles(css);

const TASK_LIMIT = 8;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** Commands with all the words, those that begin with them first. Themes and tasks come only when asked for. */
function find({ go, workspace }: View, commands: Listed[], query: string): Listed[] {
  const phrase = query.trim().toLowerCase();
  if (!phrase) return commands;
  const words = phrase.split(/\s+/);
  const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const themes = [AUTOMATIC, ...allThemes.value.map(({ name }) => name)].map((name): Listed => ({
    group: 'Theme',
    title: name,
    run: () => chooseTheme(name),
  }));
  const rank = ({ title }: Listed): number => {
    const parts = title.toLowerCase().split(' › ');
    return parts.includes(phrase) ? 0 : parts.some((part) => part.startsWith(phrase)) ? 1 : 2;
  };
  const found = [...commands, ...themes].filter(({ group, title }) => has(`${group} ${title}`));
  const tasks = (go ? workspace.tasks.sorted.value : [])
    .filter(({ description, id }) => id === phrase || has(description))
    .slice(0, TASK_LIMIT)
    .map(({ description, id }): Listed => ({
      group: 'Open a task',
      title: description.slice(0, 200),
      run: () => go?.('annotate', { task: id }),
    }));
  return [...found.sort((one, other) => rank(one) - rank(other)), ...tasks];
}

export function CommandPalette({ onClose }: { onClose: () => void }) {
  const view = useView();
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const [query, setQuery] = useState('');
  // Nothing is chosen until asked for, so that a stray Enter accepts no task.
  const [index, setIndex] = useState(-1);
  const commands = offered(view).filter(({ run }) => run);
  const found = find(view, commands, query);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(
    () => dialog.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }),
    [index, query],
  );

  const choose = (command: Listed | undefined): void => {
    if (!command) return;
    // Closing gives the focus back, and the command may want to move it.
    dialog.current?.close();
    onClose();
    // The task in front may have changed since the list was drawn.
    const isOffered = commands.includes(command);
    const now = isOffered
      ? offered(view).find(({ group, title, run }) => run && group === command.group && title === command.title)
      : command;
    if (now?.run) now.run();
  };
  const backdrop = useBackdrop();
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (isComposing(event) || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setIndex((Math.max(index + step, -1) + found.length) % Math.max(1, found.length));
    else choose(found[index]);
  };
  return (
    <dialog
      ref={dialog}
      class="at-dialog at-commands"
      aria-label="Commands"
      // The event comes late, and must not close the next one that has been opened since.
      onClose={({ currentTarget }) => currentTarget.isConnected && onClose()}
      {...backdrop}
    >
      <div class="at-commands-query">
        <Icon name="search" />
        <input
          role="combobox"
          aria-label="Find a command"
          aria-expanded={found.length > 0}
          aria-controls={id}
          aria-activedescendant={found[index] && `${id}-${index}`}
          placeholder={view.go ? 'Find a command, a page, a theme or a task' : 'Find a command or a theme'}
          spellcheck={false}
          value={query}
          onKeyDown={onKeyDown}
          onInput={({ currentTarget }) => {
            setQuery(currentTarget.value);
            setIndex(currentTarget.value.trim() ? 0 : -1);
          }}
        />
      </div>
      <div id={id} role="listbox" aria-label="Commands" hidden={found.length === 0}>
        {found.map((command, place) => (
          <div
            key={place}
            id={`${id}-${place}`}
            role="option"
            aria-selected={place === index}
            onPointerMove={() => setIndex(place)}
            onClick={() => choose(command)}
          >
            <span class="at-hint">{command.group}</span>
            <span class="at-grow">{command.title}</span>
            {command.keys && <Keys keys={command.keys} />}
          </div>
        ))}
      </div>
      {found.length === 0 && (
        <p class="at-hint at-pad" role="status">
          Nothing here has all of those words.
        </p>
      )}
    </dialog>
  );
}
