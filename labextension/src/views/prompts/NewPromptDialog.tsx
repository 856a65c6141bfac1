import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, Dialog, Failure, Form } from '../common/controls';
import { useAction } from '../common/hooks';

interface Props {
  /** What it starts with. */
  content: string;
  taken: string[];
  onMade: (name: string, isForAgent: boolean) => void;
  onClose: () => void;
}

export function NewPromptDialog({ content, taken, onMade, onClose }: Props) {
  const { client } = useView();
  const [typed, setTyped] = useState('');
  const { run, busy, error } = useAction();
  const name = typed.trim().replace(/\.md$/i, '').replaceAll(/\s+/g, '-');
  const isTaken = taken.includes(name);
  const make = (isForAgent: boolean): void => {
    if (!name || isTaken) return;
    run(async () => {
      const made = await client.call('prompts.save', { prompt_id: name, content, expected: '' });
      onMade(made.name, isForAgent);
    });
  };
  return (
    <Dialog title={content ? 'Copy the prompt' : 'New prompt'} onClose={onClose}>
      <Form class="at-prompt-dialog" label="New prompt" onSubmit={() => make(false)}>
        <label class="at-field">
          <span>Name</span>
          <input
            class="at-input"
            autofocus
            placeholder="review-notebook"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <Failure error={isTaken && !busy ? `There is a prompt named ${name}. Choose another name.` : error} />
        <div class="at-buttons">
          {!content && (
            <Button disabled={!name || isTaken} onClick={() => make(true)}>
              Draft it with an agent
            </Button>
          )}
          <Button submit kind="primary" disabled={!name || isTaken} busy={busy}>
            {content ? 'Copy' : 'Write it myself'}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
