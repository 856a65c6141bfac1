import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Tentacle } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Form, Section } from '../common/controls';
import { useAction, useDraft } from '../common/hooks';
import { CONTEXT, VaultFile } from './VaultFile';

function NewFile({ tentacleId, onDone }: { tentacleId: string; onDone: (filename?: string) => void }) {
  const { client } = useView();
  const action = useAction();
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  const create = (): void =>
    action.run(async () => {
      const title = (box.current?.value ?? '').trim().replace(/\.md$/i, '');
      const filename = `${title}.md`.normalize();
      await client.call('deck.writeFile', { tentacle_id: tentacleId, filename, content: `# ${title}\n\n` });
      onDone(filename);
    });
  return (
    <>
      <Form class="at-todo-form" label="New file" onSubmit={create} onCancel={() => onDone()}>
        <input ref={box} class="at-input" aria-label="File name" placeholder="decisions.md" required />
        <Button submit kind="primary" busy={action.busy}>
          Create
        </Button>
        <Button icon="close" title="Cancel" quiet onClick={() => onDone()} />
      </Form>
      <Failure error={action.error} />
    </>
  );
}

export function Vault({ tentacle }: { tentacle: Tentacle }) {
  const { tentacleId, vaultFiles } = tentacle;
  const [chosen, choose] = useDraft(`deck:file:${tentacleId}`, CONTEXT);
  const [creating, setCreating] = useState(false);
  const names = [CONTEXT, ...vaultFiles];
  const { drafts } = useView().workspace;
  const draftKey = (name: string): string => `deck:text:${tentacleId}/${name}`;
  // What is being typed stays in view when an agent deletes its file.
  const shown = names.includes(chosen) || drafts.get(draftKey(chosen)) ? chosen : CONTEXT;
  const finish = (filename?: string): void => {
    setCreating(false);
    if (filename) choose(filename);
  };
  return (
    <Section
      title="Files"
      aside={
        <Button icon="plus" quiet onClick={() => setCreating(true)}>
          New file
        </Button>
      }
    >
      {creating && <NewFile tentacleId={tentacleId} onDone={finish} />}
      <div class="at-card">
        <div class="at-filters at-vault-names" role="group" aria-label="Files">
          {names.map((name) => (
            <button key={name} type="button" aria-pressed={name === shown} onClick={() => choose(name)}>
              {name}
              {drafts.get(draftKey(name)) && <span title="Being edited">•</span>}
            </button>
          ))}
        </div>
        <VaultFile key={shown} tentacle={tentacle} filename={shown} draftKey={draftKey(shown)} />
      </div>
    </Section>
  );
}
