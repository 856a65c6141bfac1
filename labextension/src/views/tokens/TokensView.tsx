import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Callout, Failure, Loading } from '../common/controls';
import { useDraft, useLatest } from '../common/hooks';
import { addStyles } from '../styles';
import css from '../styles/tokens.css';
import { CommitBar } from './CommitBar';
import { editsOf, keyOf, outstanding, rowsIn, slotOf, tokensByKey, type Edit, type Row } from './edits';
import { Group } from './Group';
import { pairsOf } from './pairs';
import { CATEGORY_NAMES, valueIn, type Spec } from './spec';
import { TokenRow } from './TokenRow';
import { usePreview } from './usePreview';
import { useSpec } from './useSpec';

addStyles(css);

/** Styles made by scripts arrive in bursts. */
const RESTYLE_PAUSE_MS = 500;

/** The edits that are not committed yet. One whose token or theme has left the spec waits for its return. */
function useOwnEdits(spec: Spec): [Edit[], (change: (edits: Edit[]) => Edit[]) => void] {
  const [stored, store] = useDraft('tokens:edits', '[]');
  const latest = useLatest(stored);
  const edits = useMemo(() => {
    const tokens = tokensByKey(spec);
    return (JSON.parse(stored) as Edit[]).flatMap((edit) => {
      const token = tokens.get(keyOf(edit));
      if (!spec.themes.some(({ id }) => id === edit.theme_variant) || !(token ?? edit.isNew)) return [];
      return { ...edit, before: token && valueIn(spec, token, edit.theme_variant) };
    });
  }, [stored, spec]);
  return [edits, (change) => store((latest.current = JSON.stringify(change(JSON.parse(latest.current) as Edit[]))))];
}

function Editor({ spec, reload }: { spec: Spec; reload: () => void }) {
  const { go, notices, workspace } = useView();
  const [own, change] = useOwnEdits(spec);
  const [chosen, choose] = useState<string>();
  const [search, setSearch] = useState('');
  const [against, setAgainst] = useState('');
  const searchBox = useRef<HTMLInputElement>(null);
  const tasks = workspace.tasks.sorted.value;
  const asked = useMemo(() => {
    const open = tasks.filter(({ type }) => type === 'theme_update').sort((a, b) => a.createdAt - b.createdAt);
    return outstanding(
      spec,
      open.flatMap((task) => editsOf(task, spec.defaultTheme)),
    );
  }, [spec, tasks]);
  const edits = useMemo(() => outstanding(spec, [...asked, ...own]), [spec, asked, own]);
  const preview = usePreview(spec, edits, chosen);
  const restyled = preview.showing?.restyled;
  useEffect(() => {
    // At 0 too: a sheet may have changed between our reading and the probe's start.
    const timer = restyled === undefined ? undefined : setTimeout(reload, RESTYLE_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [restyled]);
  const ids = spec.themes.map(({ id }) => id);
  const theme = [chosen, preview.showing?.theme].find((id) => id && ids.includes(id)) ?? spec.defaultTheme;
  const rows = rowsIn(spec, edits, theme);
  const colors = rows.filter(({ category }) => category === 'colors');
  const pairs = pairsOf(
    colors,
    colors.find(({ key }) => key === against),
  );
  const wanted = search.trim().toLowerCase();
  const found = rows.filter(({ token, saved, value }) =>
    `${token.role} ${token.cssVar ?? ''} ${saved} ${value}`.toLowerCase().includes(wanted),
  );
  useCommands('Tokens', [{ title: 'Search the tokens', keys: '/', run: () => searchBox.current?.focus() }]);

  const set = ({ category, token: { role, cssVar }, saved, edit: shown }: Row, after: string | undefined): void => {
    const edit = { category, role, cssVar, theme_variant: theme, after: after ?? '', isNew: shown?.isNew };
    const others = own.filter((other) => slotOf(other) !== slotOf(edit));
    // The source's own value is an edit only where another edit would take its place.
    const beneath = rowsIn(spec, [...asked, ...others], theme).find(({ key }) => key === keyOf(edit))?.edit?.after;
    // A new token has no value in the source, so emptying its field must not take it back.
    const unedited = beneath ?? (edit.isNew && !saved ? undefined : saved);
    const kept = after === undefined || after === unedited ? [] : [edit];
    change((all) => [...all.filter((other) => slotOf(other) !== slotOf(edit)), ...kept]);
  };
  const discard = (): void => {
    change(() => []);
    notices.done('The edits were discarded.', { label: 'Undo', run: () => change((later) => [...own, ...later]) });
  };
  const forget = (sent: Edit[]): void =>
    change((all) =>
      all.filter((edit) => !sent.some((one) => slotOf(one) === slotOf(edit) && one.after === edit.after)),
    );

  const contrastChoice = colors.length > 1 && (
    <select
      class="at-input"
      aria-label="Contrast against"
      value={against}
      onChange={(event) => setAgainst(event.currentTarget.value)}
    >
      <option value="">Contrast: usual pairs</option>
      {colors.map(({ key, token }) => (
        <option key={key} value={key}>
          Contrast on {token.role}
        </option>
      ))}
    </select>
  );
  return (
    <>
      <div class="at-token-bar">
        <input
          ref={searchBox}
          type="search"
          class="at-input"
          aria-label="Search tokens"
          placeholder="Search tokens"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        {ids.length > 1 && (
          <div role="group" aria-label="Theme of the app">
            {spec.themes.map(({ id, name }) => (
              <Button key={id} quiet pressed={id === theme} onClick={() => choose(id)}>
                {name ?? id}
                {edits.some(({ theme_variant }) => theme_variant === id) && <i title="It has previews" />}
              </Button>
            ))}
          </div>
        )}
      </div>
      <div class="at-token-groups">
        <Failure title="The page cannot show the preview" error={preview.error} />
        {preview.showing?.isImitated && (
          <Callout tone="neutral">
            The page did not switch to this theme, so it is shown with its variables only.
          </Callout>
        )}
        {!rows.length && (
          <Callout tone="neutral" title="No tokens were found">
            Tokens are CSS, Sass or Less variables, and Tailwind's or Streamlit's theme. Add a first one here, or let an
            agent look for others in Set up.
          </Callout>
        )}
        {rows.length > 0 && !found.length && <p class="at-hint">No token matches.</p>}
        {CATEGORY_NAMES.map((category) => {
          const listed = found.filter((row) => row.category === category);
          if (wanted && !listed.length) return null;
          return (
            <Group
              key={category}
              category={category}
              rows={listed}
              theme={theme}
              aside={category === 'colors' && contrastChoice}
              isTaken={(name) => rows.some(({ token }) => token.cssVar === name)}
              onAdd={(edit) => change((all) => [...all, edit])}
            >
              {(row) => (
                <TokenRow
                  key={row.key}
                  row={row}
                  theme={theme}
                  pair={pairs.get(row.key)}
                  onChange={(value) => set(row, value)}
                />
              )}
            </Group>
          );
        })}
        {spec.scanned && go && (
          <p class="at-hint">
            These are read from your source.{' '}
            <button type="button" class="at-link" onClick={() => go('init')}>
              Name them and save them for agents
            </button>
          </p>
        )}
      </div>
      {own.length > 0 && <CommitBar edits={own} onCommitted={forget} onDiscard={discard} />}
    </>
  );
}

export function TokensView() {
  const { data: spec, error, reload } = useSpec();
  return (
    <div class="at-token-editor">
      <Failure title="The tokens could not be read" error={error} retry={reload} />
      {spec ? <Editor spec={spec} reload={reload} /> : !error && <Loading>Looking for tokens…</Loading>}
    </div>
  );
}
