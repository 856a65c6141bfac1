/** Fields that save when the reviewer leaves them or presses Enter. */
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import { isComposing } from '../../bridge/keys';
import { useView } from '../common/context';
import { useLatest } from '../common/hooks';
import type { Settings } from '../state/agents';

/** Changes settings, and says so. */
export function useSaving(): (changes: Partial<Settings>) => void {
  const { workspace, notices } = useView();
  return (changes) => {
    workspace.agentSettings.change(changes).then(
      () => notices.done('Saved.'),
      (error) => notices.failed('Not saved', error),
    );
  };
}

interface FieldProps {
  label: string;
  hint?: ComponentChildren;
  error?: string;
  children: (attributes: { id: string; 'aria-describedby': string }) => ComponentChildren;
}

export function Field({ label, hint, error, children }: FieldProps) {
  const id = useId();
  return (
    <div class="at-setting">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': `${id}-hint` })}
      {error ? (
        <p id={`${id}-hint`} class="at-hint" data-tone="danger" role="alert">
          {error}
        </p>
      ) : (
        hint && (
          <p id={`${id}-hint`} class="at-hint">
            {hint}
          </p>
        )
      )}
    </div>
  );
}

interface TextProps {
  label: string;
  value: string;
  hint?: ComponentChildren;
  placeholder?: string;
  kind?: 'code' | 'number' | 'lines';
  onSave: (text: string) => Promise<unknown>;
}

/** Text that was refused stays, with the reason under it. */
export function TextSetting({ label, value, hint, placeholder, kind, onSave }: TextProps) {
  const { notices } = useView();
  const [draft, setDraft] = useState<string>();
  const [error, setError] = useState<string>();
  // Closing the settings saves this field too, and would take a refusal out of sight.
  const [isGone, refusal] = [useRef(false), useLatest(error)];
  const announce = (problem: unknown): void => notices.failed(`${label} was not saved`, problem);
  useLayoutEffect(
    () => () => {
      isGone.current = true;
      if (refusal.current) announce(refusal.current);
    },
    [],
  );
  const save = async (text: string): Promise<void> => {
    try {
      if (text !== value) await onSave(text).then(() => notices.done('Saved.'));
      setDraft((now) => (now === text ? undefined : now));
      setError(undefined);
    } catch (problem) {
      if (isGone.current) announce(problem);
      else setError(messageOf(problem));
    }
  };
  const textOf = (event: Event): string => (event.currentTarget as HTMLInputElement).value;
  const shared = {
    class: kind === 'code' ? 'at-input at-mono' : 'at-input',
    value: draft ?? value,
    placeholder,
    'aria-invalid': Boolean(error),
    onInput: (event: Event) => setDraft(textOf(event)),
    onBlur: (event: Event) => void (draft !== undefined && save(textOf(event))),
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !isComposing(event)) void save(textOf(event));
  };
  return (
    <Field label={label} hint={hint} error={error}>
      {(named) =>
        kind === 'lines' ? (
          <textarea {...named} {...shared} rows={3} style={{ '--rows': 3 }} />
        ) : (
          <input
            {...named}
            {...shared}
            inputMode={kind === 'number' ? 'numeric' : undefined}
            spellcheck={false}
            onKeyDown={onKeyDown}
          />
        )
      }
    </Field>
  );
}

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: [Value, string][];
  hint?: ComponentChildren;
  error?: string;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({ label, value, options, hint, error, onChange }: SelectProps<Value>) {
  return (
    <Field label={label} hint={hint} error={error}>
      {(named) => (
        <select
          {...named}
          class="at-input"
          value={value}
          onChange={(event) => onChange(event.currentTarget.value as Value)}
        >
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function optionsOf<Value extends string>(labels: Record<Value, string>): [Value, string][] {
  return Object.entries(labels) as [Value, string][];
}
