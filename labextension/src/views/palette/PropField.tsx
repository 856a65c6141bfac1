/** The control for one prop. */
import { useState } from 'preact/hooks';
import type { Field } from './props';

interface PropFieldProps {
  field: Field;
  value: unknown;
  /** What the picture shows while there is no value. */
  standIn: unknown;
  /** Undefined takes the prop away. */
  onChange: (value: unknown) => void;
}

function textOf(value: unknown, kind: Field['kind']): string {
  return value === undefined ? '' : typeof value === 'string' && kind !== 'json' ? value : JSON.stringify(value);
}

function valueOf(text: string, { kind, isUntyped }: Field): unknown {
  if (!text) return undefined;
  if (kind === 'json' || (isUntyped && /^[[{]/.test(text))) return JSON.parse(text);
  return kind === 'number' ? Number(text) : text;
}

export function PropField({ field, value, standIn, onChange }: PropFieldProps) {
  const { name, kind, choices, required, fallback, description } = field;
  const [draft, setDraft] = useState<{ text: string; isInvalid?: boolean }>();
  if (kind === 'switch') {
    return (
      <label class="at-choice" title={description}>
        <input
          type="checkbox"
          checked={Boolean(value ?? standIn ?? /^true$/i.test(fallback ?? ''))}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
        {name}
      </label>
    );
  }
  const type = (text: string): void => {
    try {
      onChange(valueOf(text, field));
      setDraft({ text });
    } catch {
      setDraft({ text, isInvalid: true });
    }
  };
  const shown = {
    class: 'at-input',
    value: draft?.text ?? textOf(value, kind),
    'aria-invalid': draft?.isInvalid,
    onInput: (event: Event) => type((event.currentTarget as HTMLInputElement).value),
    onBlur: () => !draft?.isInvalid && setDraft(undefined),
  };
  const unset = textOf(standIn, kind) || fallback;
  return (
    <div>
      <label class="at-field" title={description}>
        <span>{name + (required ? ' (required)' : '')}</span>
        {choices ? (
          <select {...shown}>
            <option value="">{unset ? `Not set (${unset})` : 'Not set'}</option>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : kind === 'number' ? (
          <input {...shown} type="number" step="any" placeholder={unset} />
        ) : (
          <input {...shown} placeholder={unset} />
        )}
      </label>
      {draft?.isInvalid && (
        <p class="at-props-problem" data-tone="danger" role="alert">
          Write JSON, such as ["a", "b"] or {'{"id": 1}'}.
        </p>
      )}
    </div>
  );
}
