import { useId } from 'preact/hooks';
import { hexOf, rgbaOf } from '../../bridge/colors';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { FileLink } from '../common/labels';
import { nudged } from '../inspector/values';
import { Contrast } from './Contrast';
import { problemOf, propertyOf, type Row } from './edits';
import { inNotationOf } from './notation';
import type { Pair } from './pairs';
import { Sample } from './Sample';

interface Props {
  row: Row;
  theme: string;
  pair?: Pair;
  /** `undefined` takes the edit back. */
  onChange: (value: string | undefined) => void;
}

export function TokenRow({ row: { category, token, saved, edit, value }, theme, pair, onChange }: Props) {
  const { host } = useView();
  const noteId = useId();
  const { role } = token;
  const isColor = category === 'colors';
  const leader = !edit && value !== saved && token.follows?.[theme];
  const typed = edit?.after ?? (leader ? value : saved);
  const problem = edit && problemOf(edit);
  const isOwn = edit && !edit.taskId && edit.theme_variant === theme;
  const { sourceFile, sourceLine } = token.themeSources?.[theme] ?? token;
  const rgba = isColor ? rgbaOf(value) : undefined;
  const pick = (hex: string): void => {
    const alpha = rgba && rgba[3] > 0 && rgba[3] < 1 ? (256 + Math.round(rgba[3] * 255)).toString(16).slice(1) : '';
    onChange(inNotationOf(saved, hex + alpha));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = nudged(propertyOf({ category }), typed, event);
    if (next === undefined) return;
    event.preventDefault();
    onChange(next);
  };
  return (
    <li class="at-token" aria-label={role} data-edited={Boolean(edit)}>
      <span class="at-token-sample">
        <Sample category={category} value={value} />
        {isColor && (
          <input
            type="color"
            aria-label={`Choose ${role}`}
            value={hexOf(rgba ?? [0, 0, 0, 1])}
            onInput={(event) => pick(event.currentTarget.value)}
          />
        )}
      </span>
      <div class="at-token-name">
        <strong title={token.cssVar ?? token.source}>{role}</strong>
        <span class="at-hint" title={sourceFile}>
          {sourceFile ? <FileLink file={sourceFile} line={sourceLine} /> : <code>{token.cssVar ?? token.source}</code>}
        </span>
      </div>
      {isColor && (
        <span class="at-token-contrast">
          {pair && (
            <Contrast
              text={pair.text.value}
              background={pair.background.value}
              names={[pair.text.token.role, pair.background.token.role]}
            />
          )}
        </span>
      )}
      <input
        class="at-input at-mono"
        aria-label={`Value of ${role}`}
        aria-invalid={Boolean(problem)}
        aria-describedby={edit && noteId}
        title={typed}
        placeholder="not set"
        spellcheck={false}
        maxLength={500}
        value={typed}
        onInput={(event) => onChange(event.currentTarget.value)}
        onBlur={() => isOwn && isColor && onChange(inNotationOf(saved, typed))}
        onKeyDown={onKeyDown}
      />
      {leader && (
        <div class="at-token-note">
          <span class="at-badge" data-tone="attention">
            Preview
          </span>
          <span class="at-hint">It follows {leader}</span>
        </div>
      )}
      {edit && (
        <div class="at-token-note">
          <span class="at-badge" data-tone={problem ? 'danger' : 'attention'}>
            {problem ? 'Not valid' : 'Preview'}
          </span>
          <span id={noteId} class="at-hint at-grow">
            {problem ?? (saved ? `The source has ${saved}` : 'The source does not have it')}
            {edit.theme_variant !== theme && `. Edited in the ${edit.theme_variant} theme`}
            {!problem && !token.cssVar && '. Previewed wherever the page has that value'}
          </span>
          {isOwn && <Button quiet icon="undo" title={`Reset ${role}`} onClick={() => onChange(undefined)} />}
          {edit.taskId && (
            <Button quiet onClick={() => host.openAnnotate?.(edit.taskId)}>
              Open task
            </Button>
          )}
        </div>
      )}
    </li>
  );
}
