import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, Section } from '../common/controls';
import { CATEGORIES, type Category, type Theme, type Token } from '../tokens/spec';
import { type Row } from './edits';
import { Sample } from '../tokens/Sample';

const FIRST_ROWS = 40;

function Origin({ row: { token, reason } }: { row: Row }) {
  const { host, notices } = useView();
  const { sourceFile: file, sourceLine: line } = token;
  const place = [file, line].filter(Boolean).join(':');
  const name = token.cssVar ?? (token.source === 'agent' ? 'Found by the agent' : token.source);
  const open = (): void => void host.openFile?.(file ?? '', line).catch((error) => notices.failed(place, error));
  return (
    <td class="at-token-origin" title={[name, place].filter(Boolean).join('\n')}>
      <div data-tone={reason && 'attention'}>{reason ?? name ?? 'From the saved spec'}</div>
      {file && host.openFile ? (
        <button type="button" class="at-link" onClick={open}>
          <bdi>{place}</bdi>
        </button>
      ) : (
        <div>
          <bdi>{place}</bdi>
        </div>
      )}
    </td>
  );
}

interface TokenRowProps {
  row: Row;
  /** The themes that each value column stands for. */
  columns: Theme[][];
  onChange: (rows: Row[]) => void;
}

function TokenRow({ row, columns, onChange }: TokenRowProps) {
  const { token, dropped, category } = row;
  const [name] = useState(token.role);
  const set = (change: Partial<Token>): void => onChange([{ ...row, token: { ...token, ...change } }]);
  return (
    <tr data-dropped={dropped || undefined}>
      <td>
        <input
          class="at-input"
          aria-label={`Role of ${name}`}
          aria-invalid={!token.role.trim()}
          spellcheck={false}
          disabled={dropped}
          value={token.role}
          onInput={(event) => set({ role: event.currentTarget.value })}
        />
      </td>
      {columns.map((themes) => {
        const ids = themes.map(({ id }) => id);
        const value = String(token.values[ids[0] ?? ''] ?? '');
        const setValue = (text: string): void =>
          set({ values: { ...token.values, ...Object.fromEntries(ids.map((id) => [id, text])) } });
        return (
          <td key={ids.join()}>
            <div class="at-token-value">
              <Sample category={category} value={value} />
              <input
                class="at-input at-mono"
                aria-label={`${name} in ${ids.join(' and ')}`}
                title={value}
                placeholder="not set"
                spellcheck={false}
                disabled={dropped}
                value={value}
                onInput={(event) => setValue(event.currentTarget.value)}
              />
            </div>
          </td>
        );
      })}
      <Origin row={row} />
      <td>
        <Button
          quiet
          icon={dropped ? 'undo' : 'trash'}
          title={`${dropped ? 'Keep' : 'Drop'} ${name}`}
          onClick={() => onChange([{ ...row, dropped: !dropped }])}
        />
      </td>
    </tr>
  );
}

interface TokenTableProps {
  category: Category;
  rows: Row[];
  themes: Theme[];
  onChange: (rows: Row[]) => void;
}

export function TokenTable({ category, rows, themes, onChange }: TokenTableProps) {
  const [showsAll, setShowsAll] = useState(rows.length <= FIRST_ROWS * 1.5);
  const [columns] = useState(() => {
    const varies = rows.some(({ token }) => new Set(themes.map(({ id }) => token.values[id])).size > 1);
    return varies || category === 'colors' ? themes.map((theme) => [theme]) : [themes];
  });
  const { title } = CATEGORIES[category];
  const kept = rows.filter(({ dropped }) => !dropped).length;
  const aside = (
    <span class="at-buttons">
      <span class="at-hint">{kept < rows.length ? `${kept} of ${rows.length} kept` : kept}</span>
      <Button quiet onClick={() => onChange(rows.map((row) => ({ ...row, dropped: kept > 0 })))}>
        {kept ? 'Drop all' : 'Keep all'}
      </Button>
    </span>
  );
  return (
    <Section title={title} aside={aside}>
      <div class="at-card at-tokens">
        <table style={{ '--columns': columns.length }}>
          <thead>
            <tr>
              <th>Role</th>
              {columns.map(([first, ...others]) => (
                <th key={first?.id}>
                  {others.length ? 'All themes' : themes[1] ? (first?.name ?? first?.id) : 'Value'}
                </th>
              ))}
              <th class="at-token-origin">Source</th>
              <th aria-label="Keep or drop" />
            </tr>
          </thead>
          <tbody>
            {rows
              .filter((row, index) => showsAll || index < FIRST_ROWS || row.reason)
              .map((row) => (
                <TokenRow key={row.id} row={row} columns={columns} onChange={onChange} />
              ))}
          </tbody>
        </table>
        {!showsAll && (
          <Button quiet icon="down" onClick={() => setShowsAll(true)}>
            Show all {rows.length}
          </Button>
        )}
      </div>
    </Section>
  );
}
