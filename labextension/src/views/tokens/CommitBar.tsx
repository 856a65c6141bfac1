import { createOnPage } from '../app/evidence';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Failure, Form } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useDraft } from '../common/hooks';
import { problemOf, settled, type Edit } from './edits';

interface Props {
  /** Not committed yet, in all themes. */
  edits: Edit[];
  onCommitted: (edits: Edit[]) => void;
  onDiscard: () => void;
}

export function CommitBar({ edits, onCommitted, onDiscard }: Props) {
  const view = useView();
  const { client, highlights, host, notices } = view;
  const [note, setNote] = useDraft('tokens:note');
  const action = useAction();
  const invalid = edits.find(problemOf);
  const themes = [...new Set(edits.map(({ theme_variant }) => theme_variant))];

  const commit = (): void =>
    action.run(async () => {
      const fields = { description: note, edits: edits.map((edit) => ({ ...settled(edit), before: undefined })) };
      const create = (all: typeof fields) => client.call('design.commit_tokens', all);
      const frame = highlights?.frame.peek();
      const task = await (frame ? createOnPage(view, frame, fields, undefined, create) : create(fields));
      onCommitted(edits);
      setNote(undefined);
      notices.done('Task created.', { label: 'Open task', run: () => host.openAnnotate?.(task.id) });
    });
  useCommands('Tokens', [
    { title: 'Commit the token edits', keys: 'mod+enter', whileTyping: true, run: !invalid && commit },
    { title: 'Discard the token edits', run: onDiscard },
  ]);

  return (
    <Form class="at-token-commit" label="Commit token edits" onSubmit={() => invalid || commit()}>
      <Failure title="The task was not made" error={action.error} />
      <input
        class="at-input"
        aria-label="Note for the agent"
        placeholder="A note for the agent (optional)"
        readOnly={action.busy}
        value={note}
        onInput={(event) => setNote(event.currentTarget.value)}
      />
      <div class="at-buttons">
        <span class="at-hint at-grow" role="status">
          {invalid
            ? `${invalid.role} (${invalid.theme_variant}) is not valid`
            : `Preview of ${plural(edits.length, 'edit')}${themes.length > 1 ? ` in ${themes.length} themes` : ''}`}
        </span>
        <Button quiet onClick={onDiscard}>
          Discard
        </Button>
        <Button submit kind="primary" title="Make one task of all the edits" disabled={!!invalid} busy={action.busy}>
          Commit
        </Button>
      </div>
    </Form>
  );
}
