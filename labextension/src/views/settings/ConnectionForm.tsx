import { useLayoutEffect, useState } from 'preact/hooks';
import type { Connection, SetConnection } from '../../api/generated';
import { isComposing } from '../../bridge/keys';
import { useView } from '../common/context';
import { Button, Failure, Form } from '../common/controls';
import { useAction } from '../common/hooks';
import { Field } from './fields';

type Changes = Partial<Record<'key' | 'baseUrl' | 'companyId', string>>;

// A password manager must not fill in Jupyter's own password.
const SECRET = { type: 'password', autocomplete: 'new-password' } as const;
const PLAIN = { type: 'text', autocomplete: 'off' } as const;

function aboutKey({ keySource, keyVariable, needsKey }: Connection): { placeholder: string; hint: string } {
  if (keySource === 'saved') return { placeholder: 'Saved. Type to replace it', hint: 'It is never shown again.' };
  if (keySource) return { placeholder: `From ${keyVariable}`, hint: 'A key that you save here comes first.' };
  const hint = `It stays on the server, outside the project.${keyVariable ? ` ${keyVariable} works too.` : ''}`;
  return { placeholder: needsKey ? 'Paste the key' : 'If the server needs one', hint };
}

interface Props {
  connection: Connection;
  onSaved: () => void;
  onUnsaved: (unsaved: boolean) => void;
}

/** A key goes to the server, and never comes back. */
export function ConnectionForm({ connection, onSaved, onUnsaved }: Props) {
  const { client } = useView();
  const [changes, setChanges] = useState<Changes>({});
  const action = useAction();
  const { providerId, label, baseUrl, defaultBaseUrl, companyId, keySource, note } = connection;
  const stored = { key: '', baseUrl, companyId: companyId ?? '' };
  const changed = Object.entries(changes).filter(([name, text]) => text.trim() !== stored[name as keyof Changes]);
  const unsaved = changed.length > 0;
  useLayoutEffect(() => onUnsaved(unsaved), [unsaved]);

  const send = (fields: Partial<SetConnection>): void =>
    action.run(async () => {
      await client.call('agents.set_connection', { ...fields, providerId });
      setChanges({});
      onSaved();
    });
  const save = (): void => {
    if (unsaved) send(Object.fromEntries(changed.map(([name, text]) => [name, text.trim()])));
  };
  // In a notebook's output, Enter does not submit a form by itself.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || isComposing(event)) return;
    event.preventDefault();
    save();
  };
  const field = (name: keyof Changes, title: string, placeholder: string, hint?: string) => (
    <Field label={title} hint={hint}>
      {(named) => (
        <input
          {...named}
          class="at-input"
          {...(name === 'key' ? SECRET : PLAIN)}
          spellcheck={false}
          placeholder={placeholder}
          value={changes[name] ?? stored[name]}
          onKeyDown={onKeyDown}
          onInput={(event) => setChanges({ ...changes, [name]: event.currentTarget.value })}
        />
      )}
    </Field>
  );
  const key = aboutKey(connection);
  const forgetsKey = keySource === 'saved' && !changes.key && changed.some(([name]) => name === 'baseUrl');
  return (
    <Form class="at-stack" label={`Connection to ${label}`} onSubmit={save}>
      <div class="at-settings-row">
        {field(
          'baseUrl',
          'Base URL',
          defaultBaseUrl || 'http://localhost:8000/v1',
          forgetsKey ? 'A new address needs the key again.' : undefined,
        )}
        {field('key', 'API key', key.placeholder, note ?? key.hint)}
        {providerId === 'paperclip' && field('companyId', 'Company id', '')}
      </div>
      <Failure title="Not saved" error={action.error} />
      {(unsaved || keySource === 'saved') && (
        <div class="at-buttons">
          {keySource === 'saved' && (
            <Button quiet icon="trash" onClick={() => send({ key: '' })}>
              Remove the key
            </Button>
          )}
          {unsaved && (
            <Button submit kind="primary" busy={action.busy}>
              Save
            </Button>
          )}
        </div>
      )}
    </Form>
  );
}
