import { useLayoutEffect } from 'preact/hooks';
import { useView } from '../common/context';
import { Callout, Failure, TextArea } from '../common/controls';
import { useRemote } from '../common/hooks';
import { isOfTentacle, SET_AT_START } from '../prompts/Variables';

export interface FirstPrompt {
  /** Empty for the user's own `text`. */
  template: string;
  variables: Record<string, string>;
  text: string;
}

interface Props {
  value: FirstPrompt;
  tentacleId: string;
  onChange: (value: FirstPrompt) => void;
  /** Tells whether the template is about a tentacle, and none is chosen. */
  onLacksTentacle: (lacks: boolean) => void;
}

/** The user's own words, or a template with the variables that have no default. */
export function PromptChoice({ value, tentacleId, onChange, onLacksTentacle }: Props) {
  const { client } = useView();
  const { template, variables, text } = value;
  const library = useRemote(() => client.call('prompts.library', {}), []);
  const content = library.data?.find(({ name }) => name === template)?.content;
  const known: Record<string, string> = tentacleId ? { tentacleId } : {};
  const preview = async (given: Record<string, string>) =>
    content ? client.call('prompts.preview', { content, variables: { ...known, ...given } }) : undefined;
  const bare = useRemote(() => preview({}), [content, tentacleId]);
  const filled = useRemote(() => preview(variables), [content, tentacleId, JSON.stringify(variables)]);
  const unset = bare.data?.variables.filter(({ name, value }) => value === null && name !== SET_AT_START) ?? [];
  const open = unset.filter((one) => !isOfTentacle(one));
  const lacksTentacle = !!template && !tentacleId && open.length < unset.length;
  useLayoutEffect(() => onLacksTentacle(lacksTentacle), [lacksTentacle]);
  const names = library.data?.map(({ name }) => name) ?? [];
  return (
    <div class="at-stack">
      <label class="at-field">
        <span>First prompt</span>
        <select
          class="at-input"
          value={template}
          onChange={({ currentTarget }) => onChange({ ...value, template: currentTarget.value, variables: {} })}
        >
          <option value="">Write my own</option>
          {[...new Set(template ? [...names, template] : names)].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {!template && (
        <TextArea
          label="Prompt"
          placeholder="What should it do? Leave this empty to type in the terminal."
          rows={3}
          value={text}
          onChange={(text) => onChange({ ...value, text })}
        />
      )}
      {lacksTentacle && (
        <Callout tone="attention">
          This prompt is about a tentacle. Choose one above, or make one on the Deck page.
        </Callout>
      )}
      {template && open.length > 0 && (
        <div class="at-terminal-pair">
          {open.map(({ name }) => (
            <label key={name} class="at-field">
              <code>{name}</code>
              <input
                class="at-input"
                value={variables[name] ?? ''}
                onInput={({ currentTarget }) =>
                  onChange({ ...value, variables: { ...variables, [name]: currentTarget.value } })
                }
              />
            </label>
          ))}
        </div>
      )}
      {template && filled.data && (
        <pre role="region" aria-label="The prompt" tabIndex={0}>
          {filled.data.prompt}
        </pre>
      )}
      <Failure error={library.error ?? (template && filled.error)} />
    </div>
  );
}
