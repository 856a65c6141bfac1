import type { LibraryPrompt } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure } from '../common/controls';
import { useAction } from '../common/hooks';

/** An agent's text for a template, which is not used until the reviewer takes it. */
export function Proposal({ prompt, onChanged }: { prompt: LibraryPrompt; onChanged: () => void }) {
  const { client } = useView();
  const { run, error } = useAction();
  const { name: prompt_id, content: expected, proposal: content } = prompt;
  if (content == null) return null;
  const dismiss = (): void => run(() => client.call('prompts.dismiss', { prompt_id }).finally(onChanged));
  const take = (): void => run(() => client.call('prompts.save', { prompt_id, content, expected }).finally(onChanged));
  return (
    <>
      <Callout
        tone="attention"
        title="An agent proposes this text"
        action={
          <div class="at-buttons">
            <Button onClick={dismiss}>Dismiss</Button>
            <Button kind="primary" onClick={take}>
              Use it
            </Button>
          </div>
        }
        below={
          <pre class="at-prompt-text" tabIndex={0}>
            {content}
          </pre>
        }
      />
      <Failure error={error} />
    </>
  );
}
