import { useId, useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { addStyles } from '../styles';
import css from '../styles/themes.css';
import { Sample } from './Sample';
import { ThemeEditor } from './ThemeEditor';
import {
  allThemes,
  AUTOMATIC,
  chooseTheme,
  chosenTheme,
  customThemes,
  DARK,
  LIGHT,
  setCustomThemes,
  type Theme,
} from './themes';

addStyles(css);

function isDarkNow(): boolean {
  const { jpThemeLight } = document.body.dataset;
  return jpThemeLight ? jpThemeLight === 'false' : matchMedia('(prefers-color-scheme: dark)').matches;
}

export function ThemeChoice() {
  const { notices } = useView();
  const group = useId();
  const [editing, setEditing] = useState<{ start: Theme; replaces?: string }>();
  const chosen = chosenTheme.value;
  const own = customThemes.value.find((theme) => theme === chosen);
  const others = (name: string | undefined): Theme[] => customThemes.value.filter((theme) => theme.name !== name);
  const save = (theme: Theme, replaces = theme.name): void => {
    setCustomThemes([...others(replaces), theme]);
    chooseTheme(theme.name);
  };
  const remove = (theme: Theme): void => {
    setCustomThemes(others(theme.name));
    notices.done(`Deleted the theme “${theme.name}”.`, { label: 'Bring it back', run: () => save(theme) });
  };
  const card = (name: string, ...samples: Theme[]) => (
    <label key={name} class="at-theme">
      <span class="at-theme-samples">
        {samples.map((theme) => (
          <Sample key={theme.name} theme={theme} />
        ))}
      </span>
      <span class="at-choice">
        <input
          type="radio"
          name={group}
          checked={name === (chosen?.name ?? AUTOMATIC)}
          onChange={() => chooseTheme(name)}
        />
        {name}
      </span>
    </label>
  );
  return (
    <div class="at-stack at-theme-choice">
      <div class="at-themes" role="radiogroup" aria-label="Theme">
        {card(AUTOMATIC, LIGHT, DARK)}
        {allThemes.value.map((theme) => card(theme.name, theme))}
      </div>
      <div class="at-buttons">
        <span class="at-hint at-theme-hint">
          Automatic follows JupyterLab, and your system outside it. This browser keeps your choice.
        </span>
        {own && (
          <>
            <Button icon="trash" title="Delete this theme" quiet onClick={() => remove(own)} />
            <Button icon="edit" onClick={() => setEditing({ start: own, replaces: own.name })}>
              Edit
            </Button>
          </>
        )}
        <Button
          icon="plus"
          onClick={() => setEditing({ start: { ...(chosen ?? (isDarkNow() ? DARK : LIGHT)), name: '' } })}
        >
          New theme
        </Button>
      </div>
      {editing && (
        <ThemeEditor
          {...editing}
          onSave={(theme) => save(theme, editing.replaces)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </div>
  );
}
