import { useEffect, useState } from 'preact/hooks';
import type { LibraryPrompt } from '../../api/generated';
import { useCommands } from '../common/commands';
import { Confirm } from '../common/Confirm';
import { useView } from '../common/context';
import { Button, Callout, Failure, Section } from '../common/controls';
import { useAction, useDraft, useRemote } from '../common/hooks';
import { Proposal } from './Proposal';
import { useEdit } from './useEdit';
import { asked, Variables } from './Variables';

const PREVIEW_DELAY_MS = 120;

interface Props {
  prompt: LibraryPrompt;
  onChanged: () => void;
  onStart: (variables: Record<string, string>) => void;
  onDraft: () => void;
  onCopy: (content: string) => void;
}

/** `value`, once typing has paused. */
function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PREVIEW_DELAY_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function Removal({ prompt, onDone, onClose }: { prompt: LibraryPrompt; onDone: () => void; onClose: () => void }) {
  const { client } = useView();
  const hidesBuiltin = prompt.builtinContent != null;
  return (
    <Confirm
      title={hidesBuiltin ? `Restore the built-in ${prompt.name}?` : `Delete ${prompt.name}?`}
      verb={hidesBuiltin ? 'Delete my version' : 'Delete'}
      work={() => client.call('prompts.delete', { prompt_id: prompt.name }).then(onDone)}
      onClose={onClose}
    >
      Your text is deleted for good. Terminals that have had it are not affected.
    </Confirm>
  );
}

/** One template: its editor, the values of its variables, and what an agent would get. */
export function PromptDetail({ prompt, onChanged, onStart, onDraft, onCopy }: Props) {
  const { client } = useView();
  const edit = useEdit(prompt);
  const { run, busy, error } = useAction();
  const [isRemoving, setRemoving] = useState(false);
  const [values, setValues] = useDraft(`prompt-values:${prompt.name}`, '{}');
  const given = JSON.parse(values) as Record<string, string>;
  const content = useSettled(edit.text);
  const preview = useRemote(
    () => client.call('prompts.preview', { content, variables: given }),
    [content, useSettled(values)],
    ({ event }) => event === 'deck:updated',
  );
  const variables = asked(preview.data?.variables ?? []);
  const missing = variables.filter(({ value }) => value === null).map(({ name }) => name);

  const saving = (save: () => Promise<void>, then?: () => void): void =>
    run(() => save().finally(onChanged).then(then));
  const afterSaving = (then: () => void) => (): void => (edit.isUnsaved ? saving(edit.save, then) : then());
  const save = (): void => void (edit.isUnsaved && saving(edit.save));
  const used = Object.entries(given).filter(([name]) => variables.some((one) => one.name === name));
  const start = Boolean(edit.text.trim()) && afterSaving(() => onStart(Object.fromEntries(used)));
  useCommands('Prompts', [
    { title: 'Save the prompt', keys: 'mod+s', whileTyping: true, run: save },
    { title: 'Start a terminal with the prompt', keys: 'mod+enter', whileTyping: true, run: start },
  ]);

  return (
    <>
      <div class="at-detail-body" tabIndex={-1}>
        <Failure title="Its file cannot be read" error={prompt.problem} />
        <Proposal prompt={prompt} onChanged={onChanged} />
        {edit.isOvertaken && !busy ? (
          <Callout
            tone="attention"
            title="The file has changed since you began"
            action={
              <div class="at-buttons">
                <Button onClick={edit.discard}>Use the file's text</Button>
                <Button onClick={() => saving(edit.overwrite)}>Save mine over it</Button>
              </div>
            }
            below={
              <pre class="at-prompt-text" tabIndex={0}>
                {prompt.content}
              </pre>
            }
          />
        ) : (
          <Failure error={edit.isUnsaved ? error : undefined} />
        )}
        <Section
          title="Template"
          aside={
            <div class="at-buttons">
              <Button quiet icon="edit" onClick={afterSaving(onDraft)}>
                Ask an agent
              </Button>
              <Button quiet icon="copy" title="Copy under another name" onClick={() => onCopy(edit.text)} />
              {prompt.source === 'user' && (
                <Button
                  quiet
                  icon={prompt.builtinContent == null ? 'trash' : 'undo'}
                  title={prompt.builtinContent == null ? 'Delete the prompt' : 'Restore the built-in'}
                  onClick={() => setRemoving(true)}
                />
              )}
            </div>
          }
        >
          <textarea
            class="at-input at-prompt-editor"
            aria-label="Text of the template"
            placeholder="Say what the agent should do. The first line is shown in the list."
            rows={12}
            readOnly={Boolean(prompt.problem)}
            value={edit.text}
            onInput={(event) => edit.type(event.currentTarget.value)}
          />
          <p class="at-hint">
            A word in double braces, such as <code>{'{{file}}'}</code>, is a variable.
            {prompt.source === 'builtin' && ' If you save a change, your version is used everywhere in this project.'}
          </p>
        </Section>
        <Variables variables={variables} given={given} onChange={(now) => setValues(JSON.stringify(now))} />
        <Failure title="There is no preview" error={preview.error} retry={preview.reload} />
        {preview.data && preview.data.variables.length > 0 && (
          <Section title="Preview">
            <pre class="at-prompt-text" tabIndex={0}>
              {preview.data.prompt}
            </pre>
          </Section>
        )}
      </div>
      <div class="at-actions at-buttons">
        <span class="at-hint at-grow">{missing.length > 0 && `No value yet for ${missing.join(', ')}`}</span>
        {edit.isUnsaved && (
          <Button quiet onClick={edit.discard}>
            Discard
          </Button>
        )}
        {edit.isUnsaved && (
          <Button busy={busy} onClick={save}>
            Save
          </Button>
        )}
        <Button kind="primary" icon="play" disabled={!start} onClick={start || undefined}>
          {edit.isUnsaved ? 'Save and start' : 'Start a terminal'}
        </Button>
      </div>
      {isRemoving && (
        <Removal
          prompt={prompt}
          onClose={() => setRemoving(false)}
          onDone={() => {
            setRemoving(false);
            edit.discard();
            onChanged();
          }}
        />
      )}
    </>
  );
}
