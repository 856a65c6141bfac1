/** The written parts of a draft: the style guide and the personas' directions. */
import { useState } from 'preact/hooks';
import type { Persona, StyleGuide } from '../../api/generated';
import { Button, Section } from '../common/controls';
import { Markdown } from '../common/Markdown';
import type { Edits } from './edits';

interface Props {
  edits: Edits;
  onChange: (change: Partial<Edits>) => void;
}

export function Guide({ edits, onChange, saved }: Props & { saved: StyleGuide }) {
  const [previews, setPreviews] = useState(false);
  const keepsSaved = saved.exists && !edits.replaceGuide;
  const toggle = !keepsSaved && (
    <Button quiet pressed={previews} onClick={() => setPreviews(!previews)}>
      Preview
    </Button>
  );
  return (
    <Section title="Style guide" aside={toggle}>
      {saved.exists && (
        <div class="at-init-choices" role="radiogroup" aria-label="Which style guide">
          {['Keep the saved guide', 'Replace it with the draft'].map((label, index) => (
            <label key={label} class="at-choice">
              <input
                type="radio"
                checked={edits.replaceGuide === !!index}
                onChange={() => onChange({ replaceGuide: !!index })}
              />
              {label}
            </label>
          ))}
        </div>
      )}
      {keepsSaved || previews ? (
        <div class="at-card at-pad">
          <Markdown text={keepsSaved ? saved.content : edits.guide} />
        </div>
      ) : (
        <textarea
          class="at-input at-mono at-init-text"
          aria-label="Style guide"
          placeholder="Conventions that agents should follow, in Markdown. Left empty, no guide is saved."
          rows={8}
          style={{ '--rows': 6 }}
          value={edits.guide}
          onInput={(event) => onChange({ guide: event.currentTarget.value })}
        />
      )}
    </Section>
  );
}

export function Directions({ edits: { directions }, onChange, personas }: Props & { personas: Persona[] }) {
  if (!Object.keys(directions).length) return null;
  return (
    <Section title="Directions for personas">
      {personas.map(({ id, name, projectDirections }) => {
        const entry = directions[id];
        if (!entry) return null;
        const set = (change: Partial<typeof entry>): void =>
          onChange({ directions: { ...directions, [id]: { ...entry, ...change } } });
        return (
          <div key={id} class="at-field">
            <label class="at-choice">
              <input type="checkbox" checked={entry.wanted} onChange={() => set({ wanted: !entry.wanted })} />
              {projectDirections ? `Replace the directions for ${name}` : `Save for ${name}`}
            </label>
            {projectDirections && <span class="at-plain">Now: {projectDirections}</span>}
            <textarea
              class="at-input at-init-text"
              aria-label={`Directions for ${name}`}
              style={{ '--rows': 2 }}
              value={entry.text}
              onInput={(event) => set({ text: event.currentTarget.value })}
            />
          </div>
        );
      })}
    </Section>
  );
}
