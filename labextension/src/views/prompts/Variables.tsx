import type { PromptVariable } from '../../api/generated';
import { useTentacles } from '../agents/useTentacles';
import { Section } from '../common/controls';

interface FieldProps {
  value: string;
  onChange: (value: string) => void;
}

function TentacleChoice({ value, onChange }: FieldProps) {
  const { data } = useTentacles();
  return (
    <select class="at-input" value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      <option value="">{data?.length === 0 ? 'Make a tentacle on the Deck page' : 'Choose a tentacle'}</option>
      {data?.map(({ tentacleId }) => (
        <option key={tentacleId}>{tentacleId}</option>
      ))}
    </select>
  );
}

/** A terminal gets its id only when it is made. */
export const SET_AT_START = 'terminalId';

export const isOfTentacle = ({ name }: PromptVariable): boolean => /^tentacle(Id|Name|ContextPath)$/.test(name);

/** The variables that take a value from the reviewer. Choosing a tentacle gives all that is known about it. */
export function asked(variables: PromptVariable[]): PromptVariable[] {
  const own = variables.filter((one) => !isOfTentacle(one) && one.name !== SET_AT_START);
  const ofTentacle = variables.filter(isOfTentacle);
  if (!ofTentacle.length) return own;
  return [{ name: 'tentacleId', value: ofTentacle.some(({ value }) => value === null) ? null : '' }, ...own];
}

interface Props {
  variables: PromptVariable[];
  given: Record<string, string>;
  onChange: (given: Record<string, string>) => void;
}

export function Variables({ variables, given, onChange }: Props) {
  if (!variables.length) return null;
  const values = new Map(Object.entries(given));
  const set = (name: string, value: string): void =>
    onChange(Object.fromEntries([...new Map(values).set(name, value)].filter(([, text]) => text)));
  return (
    <Section title="Variables">
      <div class="at-prompt-variables">
        {variables.map(({ name, value }) => (
          <label key={name} class="at-field">
            <span>{name}</span>
            {name === 'tentacleId' ? (
              <TentacleChoice value={values.get(name) ?? ''} onChange={(id) => set(name, id)} />
            ) : (
              <textarea
                class="at-input"
                rows={1}
                placeholder={value ?? 'Needs a value'}
                value={values.get(name) ?? ''}
                onInput={(event) => set(name, event.currentTarget.value)}
              />
            )}
          </label>
        ))}
      </div>
    </Section>
  );
}
