import { useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import { contrast } from '../../bridge/colors';
import { Button, Dialog, Failure, Form } from '../common/controls';
import { Contrast } from '../tokens/Contrast';
import { allThemes, AUTOMATIC, COLOR_NAMES, themeFrom, type Theme } from './themes';
import { propertiesOf } from './wearing';

/** Below this, the way back to another theme could not be read. */
const LEAST_CONTRAST = 4.5;
const BADGES = {
  active: 'In progress',
  review: 'Review',
  success: 'Accepted',
  attention: 'Question',
  danger: 'Failed',
};

interface Props {
  start: Theme;
  /** The name of the theme being changed. */
  replaces?: string;
  onSave: (theme: Theme) => void;
  onClose: () => void;
}

function checked(draft: unknown, replaces: string | undefined): Theme {
  const theme = themeFrom(draft);
  const taken = [AUTOMATIC, ...allThemes.value.map(({ name }) => name)].filter((name) => name !== replaces);
  if (taken.includes(theme.name)) throw new Error(`There is already a theme named “${theme.name}”.`);
  if ((contrast(theme.colors.text, theme.colors.background) ?? 0) < LEAST_CONTRAST)
    throw new Error(`The text would be hard to read. It needs a contrast of ${LEAST_CONTRAST} with the background.`);
  return theme;
}

export function ThemeEditor({ start, replaces, onSave, onClose }: Props) {
  const [theme, setTheme] = useState(start);
  /** What is in the JSON box, while that differs from the theme. */
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const { colors } = theme;
  const attempt = (work: () => void): void => {
    try {
      work();
      setError(undefined);
    } catch (failure) {
      setError(messageOf(failure));
    }
  };
  const change = (part: Partial<Theme>): void => {
    setTheme({ ...theme, ...part });
    setTyped(undefined);
    setError(undefined);
  };
  const type = (text: string): void => {
    setTyped(text);
    attempt(() => {
      const data = JSON.parse(text.trim()) as Partial<Theme> | null;
      // The name may come last.
      setTheme(data?.name === '' ? { ...themeFrom({ ...data, name: 'Unnamed' }), name: '' } : themeFrom(data));
    });
  };
  const save = (): void =>
    attempt(() => {
      onSave(checked(typed === undefined ? theme : JSON.parse(typed.trim()), replaces));
      onClose();
    });
  return (
    <Dialog title={replaces ? 'Edit the theme' : 'New theme'} onClose={onClose}>
      <Form class="at-stack at-theme-editor" label="Theme" onSubmit={save}>
        <label class="at-field">
          <span>Name</span>
          <input
            class="at-input"
            autofocus
            maxLength={40}
            value={theme.name}
            onInput={({ currentTarget }) => change({ name: currentTarget.value })}
          />
        </label>
        <div class="at-theme-colors">
          {COLOR_NAMES.map((name) => (
            <div key={name}>
              <label class="at-choice at-grow">
                <input
                  type="color"
                  value={colors[name]}
                  onInput={({ currentTarget }) => change({ colors: { ...colors, [name]: currentTarget.value } })}
                />
                {name}
              </label>
              {(name === 'text' || name === 'accent') && (
                <Contrast text={colors[name]} background={colors.background} />
              )}
            </div>
          ))}
        </div>
        <label class="at-choice">
          <input type="checkbox" checked={theme.strong} onChange={() => change({ strong: !theme.strong })} />
          Strong lines and hints
        </label>
        <div class="at-themed at-theme-preview" style={propertiesOf(theme)} role="img" aria-label="Preview">
          <strong>Make the heading shorter</strong>
          <span class="at-hint">
            5 min ago · <span class="at-link">templates/home.html:12</span>
          </span>
          <span>
            {Object.entries(BADGES).map(([tone, label]) => (
              <span key={tone} class="at-badge" data-tone={tone}>
                {label}
              </span>
            ))}
          </span>
        </div>
        <details>
          <summary>Copy or paste it as JSON</summary>
          <textarea
            class="at-input at-mono"
            aria-label="Theme as JSON"
            spellcheck={false}
            value={typed ?? JSON.stringify(theme, null, 2)}
            onInput={({ currentTarget }) => type(currentTarget.value)}
          />
        </details>
        <Failure error={error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" submit>
            Save
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
