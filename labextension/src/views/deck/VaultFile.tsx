import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Tentacle, VaultFile as Saved } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Form } from '../common/controls';
import { useAction, useDraft, useRemote } from '../common/hooks';
import { Markdown } from '../common/Markdown';
import { isDeckChange } from './following';

export const CONTEXT = 'CONTEXT.md';
const SKILLS_MARKER = /^<!-- octogent:suggested-skills:\w+ -->$/gm;

interface EditorProps {
  /** The typed text, with the revision that it began from. */
  draft: Saved;
  onDisk: Saved | undefined;
  write: (file: Saved) => Promise<unknown>;
  onChange: (draft: Saved | undefined) => void;
}

function Editor({ draft, onDisk, write, onChange }: EditorProps) {
  const action = useAction();
  const area = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => area.current?.focus({ preventScroll: true }), []);
  const overtakenBy = onDisk && onDisk.revision !== draft.revision && !action.busy ? onDisk : undefined;
  const save = (revision: string): void =>
    action.run(() => write({ ...draft, revision }).then(() => onChange(undefined)));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || !['s', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    save(draft.revision);
  };
  return (
    <Form class="at-stack at-vault-editor" label="Edit the file" onSubmit={() => save((overtakenBy ?? draft).revision)}>
      <textarea
        ref={area}
        class="at-input at-mono"
        aria-label="Markdown"
        data-lm-suppress-shortcuts
        value={draft.content}
        readOnly={action.busy}
        onInput={(event) => onChange({ ...draft, content: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      {overtakenBy ? (
        <Callout tone="attention" title="The file has changed since you began">
          <details>
            <summary>What it holds now</summary>
            <pre class="at-plain">{overtakenBy.content}</pre>
          </details>
        </Callout>
      ) : null}
      <Failure error={action.error} />
      <div class="at-buttons">
        <Button onClick={() => onChange(undefined)}>{overtakenBy ? 'Discard mine' : 'Cancel'}</Button>
        <Button submit kind={overtakenBy ? 'danger' : 'primary'} busy={action.busy}>
          {overtakenBy ? 'Replace it with mine' : 'Save'}
        </Button>
      </div>
    </Form>
  );
}

export function VaultFile({
  tentacle,
  filename,
  draftKey,
}: {
  tentacle: Tentacle;
  filename: string;
  draftKey: string;
}) {
  const { client } = useView();
  const action = useAction();
  const which = { tentacle_id: tentacle.tentacleId, filename };
  const { data, error, reload } = useRemote(() => client.call('deck.readFile', which), [], isDeckChange);
  const [stored, store] = useDraft(draftKey);
  const [deleting, setDeleting] = useState(false);
  const setDraft = (draft: Saved | undefined): void => store(draft && JSON.stringify(draft));
  const write = (file: Saved): Promise<unknown> => client.call('deck.writeFile', { ...which, ...file }).finally(reload);
  if (stored) return <Editor draft={JSON.parse(stored) as Saved} onDisk={data} write={write} onChange={setDraft} />;
  return (
    <>
      <div class="at-vault-text" role="region" aria-label={filename} tabIndex={0}>
        <Failure error={error ?? action.error} retry={error ? reload : undefined} />
        {data && <Markdown under={3} text={data.content.replace(SKILLS_MARKER, '')} />}
      </div>
      <footer class="at-vault-foot">
        {deleting ? (
          <>
            <span class="at-grow">Delete {filename} for good?</span>
            <Button onClick={() => setDeleting(false)}>Keep</Button>
            <Button
              key="confirm"
              kind="danger"
              busy={action.busy}
              onClick={() => action.run(() => client.call('deck.deleteFile', which))}
            >
              Delete
            </Button>
          </>
        ) : (
          <>
            <span class="at-path at-hint at-grow">{`${tentacle.path}/${filename}`}</span>
            <Button icon="edit" title={`Edit ${filename}`} quiet disabled={!data} onClick={() => setDraft(data)} />
            {filename !== CONTEXT && (
              <Button icon="trash" title={`Delete ${filename}`} quiet onClick={() => setDeleting(true)} />
            )}
          </>
        )}
      </footer>
    </>
  );
}
