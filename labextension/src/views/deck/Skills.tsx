import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Tentacle } from '../../api/generated';
import { useView } from '../common/context';
import { Failure, Section } from '../common/controls';
import { useRemote } from '../common/hooks';

export function Skills({ tentacle: { tentacleId, suggestedSkills } }: { tentacle: Tentacle }) {
  const { client, notices, isShowing } = useView();
  // Nothing announces a new skill, so they are read again on each return to the page.
  const found = useRemote(() => client.call('deck.skills', {}), [isShowing?.()]);
  const [wanted, setWanted] = useState<string[]>();
  const saved = suggestedSkills.join('\n');
  const [unsent, setUnsent] = useState(0);
  useLayoutEffect(() => (unsent ? undefined : setWanted(undefined)), [saved]);
  const chosen = wanted ?? suggestedSkills;
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const toggle = (name: string): void => {
    const next = chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name];
    setWanted(next);
    setUnsent((count) => count + 1);
    sending.current = sending.current
      .then(() => client.call('deck.setSkills', { tentacle_id: tentacleId, suggestedSkills: next }))
      .catch((error) => {
        setWanted(undefined);
        notices.failed('The skills were not changed', error);
      })
      .finally(() => setUnsent((count) => count - 1));
  };
  const skills = new Map(found.data?.map(({ name, description }) => [name, description]));
  for (const name of suggestedSkills) if (!skills.has(name)) skills.set(name, found.data ? 'Not in this project' : '');
  return (
    <Section title="Suggested skills">
      <Failure error={found.error} retry={found.reload} />
      {found.data && skills.size === 0 && (
        <p class="at-hint">
          Skills in <code>.claude/skills/</code> appear here. Those that you tick are listed in CONTEXT.md.
        </p>
      )}
      <div>
        {[...skills].map(([name, description]) => (
          <label key={name} class="at-choice at-skill" title={description}>
            <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
            <span>{name}</span>
            <span class="at-hint">{description}</span>
          </label>
        ))}
      </div>
    </Section>
  );
}
