/** Provider, model and effort, as the settings, a persona and a single run choose them. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isComposing } from '../../bridge/keys';
import { useView } from '../common/context';
import { useRemote } from '../common/hooks';
import { PROVIDERS } from '../common/providers';
import { EFFORTS, type Choices, type Effort, type ProviderId } from '../state/agents';
import { Field, optionsOf, Select } from './fields';

/** No model has a line break in its name. */
const OTHER = '\n';

interface ModelProps {
  providerId: ProviderId;
  value: string;
  /** What no model means here. */
  none: string;
  /** The list is read again when this changes. */
  version?: unknown;
  onChange: (model: string) => void;
  /** Hears whether the provider failed to list its models. */
  onFailing?: (failing: boolean) => void;
}

function TypedModel({ onDone }: { onDone: (model: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || isComposing(event)) return;
    event.preventDefault();
    input.current?.blur();
  };
  return (
    <Field label="Model">
      {(named) => (
        <input
          {...named}
          ref={input}
          class="at-input"
          placeholder="The model's name"
          maxLength={200}
          spellcheck={false}
          onKeyDown={onKeyDown}
          onBlur={(event) => onDone(event.currentTarget.value.trim())}
        />
      )}
    </Field>
  );
}

export function ModelChoice({ providerId, value, none, version, onChange, onFailing }: ModelProps) {
  const { client } = useView();
  const [typing, setTyping] = useState(false);
  const { data, error } = useRemote(() => client.call('agents.models', { cli: providerId }), [providerId, version]);
  const listing = data?.cli === providerId ? data : undefined;
  const failure = error ?? listing?.error ?? undefined;
  useLayoutEffect(() => onFailing?.(failure !== undefined), [failure]);
  const models = new Map([['', none]]);
  if (value) models.set(value, value);
  for (const { id, label } of listing?.models ?? []) if (id) models.set(id, label);
  if (typing) {
    const done = (model: string): void => {
      setTyping(false);
      if (model) onChange(model);
    };
    return <TypedModel onDone={done} />;
  }
  return (
    <Select
      label="Model"
      value={value}
      options={[...models, [OTHER, 'Another…']]}
      hint={!listing && 'Listing the models…'}
      error={failure}
      onChange={(model) => (model === OTHER ? setTyping(true) : onChange(model))}
    />
  );
}

interface Props {
  value: Choices;
  /** What is unset in `changes` goes back to the usual. */
  onChange: (changes: Choices) => void;
}

export function AgentFields({ value: { providerId, model, effort }, onChange }: Props) {
  const usual = useView().workspace.agentSettings.now.value?.providerId;
  const provider = providerId ?? usual;
  return (
    <div class="at-settings-row">
      <Select<ProviderId | ''>
        label="Provider"
        value={providerId ?? ''}
        options={[['', 'As usual'], ...optionsOf(PROVIDERS)]}
        onChange={(to) => onChange({ providerId: to || undefined, model: undefined })}
      />
      {provider && (
        <ModelChoice
          providerId={provider}
          value={model ?? ''}
          none="As usual"
          // A model's name means something to one provider only.
          onChange={(to) => onChange(to ? { providerId: provider, model: to } : { model: undefined })}
        />
      )}
      <Select<Effort | ''>
        label="Effort"
        value={effort ?? ''}
        options={[['', 'As usual'], ...optionsOf(EFFORTS)]}
        onChange={(to) => onChange({ effort: to || undefined })}
      />
    </div>
  );
}
