import { useState } from 'preact/hooks';
import { Icon, Spinner } from '../common/controls';
import { textOf, type ToolUse } from './parts';

/** Field by field, so that code keeps its lines. */
function Input({ input }: { input: unknown }) {
  if (input == null) return null;
  const fields = typeof input === 'object' ? Object.entries(input) : [['input', input] as const];
  return (
    <>
      {fields.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{textOf(value)}</dd>
        </div>
      ))}
    </>
  );
}

/** One line, which unfolds into what went in and what came out. */
export function ToolCall({ call, live }: { call: ToolUse; live: boolean }) {
  const { name, summary, input, result } = call;
  const [open, setOpen] = useState(false);
  return (
    <details class="at-tool" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        <strong>{name.replaceAll('_', ' ')}</strong>
        <span class="at-path">{summary.slice(0, 200)}</span>
        {live && !result && <Spinner />}
        {result?.isError && (
          <span class="at-badge" data-tone="danger">
            failed
          </span>
        )}
      </summary>
      {open && (
        <dl>
          <Input input={input} />
          <div class="at-tool-result">
            <dt>result</dt>
            <dd>{result ? result.text || 'Nothing' : live ? 'Not there yet' : 'None was recorded'}</dd>
          </div>
        </dl>
      )}
    </details>
  );
}
