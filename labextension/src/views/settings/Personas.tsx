import { useState } from 'preact/hooks';
import type { Persona, SetConfig } from '../../api/generated';
import { useView } from '../common/context';
import { Failure, Icon } from '../common/controls';
import { useRemote } from '../common/hooks';
import { PROVIDERS } from '../common/providers';
import { EFFORTS, type Choices } from '../state/agents';
import { AgentFields } from './choices';
import { TextSetting } from './fields';

function PersonaCard({ persona, onSaved }: { persona: Persona; onSaved: () => Promise<void> }) {
  const { client, notices } = useView();
  const [seen, setSeen] = useState(false);
  const { id, name, takes, role, projectDirections, providerId, model, effort } = persona;
  const save = async (changes: Partial<SetConfig>): Promise<void> => {
    await client.call('agents.set_config', { ...changes, persona_id: id });
    await onSaved();
  };
  const pin = (changes: Choices): void => {
    save(Object.fromEntries(Object.entries(changes).map(([field, value]) => [field, value ?? '']))).then(
      () => notices.done('Saved.'),
      (error) => notices.failed('Not saved', error),
    );
  };
  const pins = [
    projectDirections && 'Directions',
    providerId && PROVIDERS[providerId],
    model,
    effort && EFFORTS[effort],
  ];
  return (
    <details class="at-persona" aria-label={name} onToggle={() => setSeen(true)}>
      <summary>
        <Icon name="chevron" />
        <span class="at-grow">
          <strong>{name}</strong> <span class="at-hint">{takes}</span>
        </span>
        {pins.some(Boolean) && <span class="at-hint">{pins.filter(Boolean).join(' · ')}</span>}
      </summary>
      {seen && (
        <div class="at-stack">
          <p class="at-hint">It is told: “{role}”</p>
          <TextSetting
            kind="lines"
            label="Project directions"
            placeholder="What it should know here: conventions, where things live, what to leave alone"
            value={projectDirections}
            onSave={(text) => save({ projectDirections: text })}
          />
          <AgentFields value={{ providerId, model, effort }} onChange={pin} />
        </div>
      )}
    </details>
  );
}

export function Personas() {
  const { client } = useView();
  const [personas, setPersonas] = useState<Persona[]>([]);
  const load = async (): Promise<void> => setPersonas((await client.call('agents.personas', {})).personas);
  const { error, reload } = useRemote(load, [], ({ event }) => event === 'personas:updated');
  return (
    <>
      <Failure error={error} retry={reload} />
      <div class="at-card">
        {personas.map((persona) => (
          <PersonaCard key={persona.id} persona={persona} onSaved={load} />
        ))}
      </div>
    </>
  );
}
