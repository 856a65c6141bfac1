import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Omission, SetupOffer } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Dialog, Failure, Form, Loading } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { Field, optionsOf } from '../settings/fields';
import { addStyles } from '../styles';
import css from './isolation.css';

addStyles(css);

type How = Omission['how'];

const HOWS: Record<How, string> = { copy: 'Copy', link: 'Link', skip: 'Leave out' };
const KINDS: Record<Omission['kind'], string> = {
  python: 'Python environment',
  packages: 'packages',
  settings: 'may hold secrets',
  data: 'ignored or large',
  output: 'probably generated',
};

interface FormProps {
  offer: SetupOffer;
  verb: string;
  cancel?: ComponentChildren;
  onConfirmed: () => void;
}

function SetupForm({ offer, verb, cancel, onConfirmed }: FormProps) {
  const { client } = useView();
  const action = useAction();
  const [changed, setChanged] = useState(new Map<string, How>());
  const [command, setCommand] = useState(offer.command);
  const rows = offer.omitted.map((one) => ({ ...one, how: changed.get(one.path) ?? one.how }));
  const confirm = (): void =>
    action.run(async () => {
      const paths = Object.fromEntries(rows.map(({ path, how }) => [path, how]));
      await client.call('isolation.confirm_setup', { paths, command });
      onConfirmed();
    });
  return (
    <Form class="at-setup" label="Worktree set-up" onSubmit={confirm}>
      <p>
        A worktree starts with your files as they are now, uncommitted work included.{' '}
        {rows.length ? 'It lacks these, unless you bring them. They never enter a diff.' : 'It lacks none of them.'}
      </p>
      {rows.length > 0 && (
        <ul class="at-setup-paths">
          {rows.map(({ path, kind, count, how }) => (
            <li key={path}>
              <span class="at-grow">
                <span class="at-path">{path}</span>{' '}
                <span class="at-hint">
                  {count > 1 && `${plural(count, 'file')}, `}
                  {KINDS[kind]}
                </span>
              </span>
              <select
                class="at-input"
                aria-label={path}
                value={how}
                onChange={(event) => setChanged(new Map(changed).set(path, event.currentTarget.value as How))}
              >
                {optionsOf(HOWS).map(([value, text]) => (
                  <option key={value} value={value}>
                    {text}
                  </option>
                ))}
              </select>
            </li>
          ))}
        </ul>
      )}
      {rows.some(({ how }) => how === 'link') && (
        <p class="at-hint">A link is shared with your folder: what is written through it changes your files at once.</p>
      )}
      <Field label="Then run (optional)" hint="In each new worktree, as you. $ANNOTASK_SOURCE names your own folder.">
        {(named) => (
          <input
            {...named}
            class="at-input at-mono"
            placeholder="npm ci"
            spellcheck={false}
            value={command}
            onInput={(event) => setCommand(event.currentTarget.value)}
          />
        )}
      </Field>
      <Failure title="Not saved" error={action.error} />
      <div class="at-buttons">
        {cancel}
        <Button submit kind="primary" busy={action.busy}>
          {verb}
        </Button>
      </div>
    </Form>
  );
}

interface DialogProps {
  /** The main button's label. */
  verb: string;
  onConfirmed: () => void;
  onClose: () => void;
}

export function SetupDialog({ verb, onConfirmed, onClose }: DialogProps) {
  const { client } = useView();
  const { data, error, reload } = useRemote(() => client.call('isolation.setup', {}), []);
  const confirmed = (): void => {
    onClose();
    onConfirmed();
  };
  const cancel = (
    <Button quiet onClick={onClose}>
      Cancel
    </Button>
  );
  return (
    <Dialog title="Set up this project's worktrees" onClose={onClose}>
      <Failure error={error ?? data?.unavailable} retry={reload} />
      {!data && !error && <Loading>Looking at the project…</Loading>}
      {data && !data.unavailable && <SetupForm offer={data} verb={verb} cancel={cancel} onConfirmed={confirmed} />}
    </Dialog>
  );
}
