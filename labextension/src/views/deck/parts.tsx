/** What a tentacle's card and its panel both show. */
import type { Tentacle } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';
import { Icon } from '../common/controls';
import { addStyles } from '../styles';
import css from '../styles/deck.css';

addStyles(css);

export const COLORS = {
  Gold: '#d4a017',
  Coral: '#e5573f',
  Pink: '#d6409f',
  Violet: '#8b5cf6',
  Blue: '#3b82f6',
  Teal: '#12a594',
  Green: '#46a758',
};

const STATUSES: Record<string, [string, Tone] | undefined> = {
  active: ['Active', 'active'],
  blocked: ['Needs you', 'attention'],
  'needs-review': ['To review', 'review'],
};

/** An imported colour is any text, so it is used only as a `color`, which can load nothing. */
export function Mascot({ color }: { color: string | null }) {
  return (
    <span class="at-mascot" style={{ color: color ?? COLORS.Gold }}>
      <Icon name="octopus" />
    </span>
  );
}

export function TentacleStatus({ tentacle }: { tentacle: Tentacle }) {
  const [label, tone] = tentacle.problem ? ['Unreadable', 'danger'] : (STATUSES[tentacle.status] ?? []);
  return label ? (
    <span class="at-badge" data-tone={tone}>
      {label}
    </span>
  ) : null;
}

export function progressOf({ todoDone, todoTotal }: Tentacle): string {
  return todoTotal ? `${todoDone.toLocaleString()} of ${todoTotal.toLocaleString()} done` : 'No todos';
}

export function ColorChoice({ value, onChange }: { value: string | null; onChange: (color: string) => void }) {
  return (
    <div class="at-colors" role="group" aria-label="Colour">
      {Object.entries(COLORS).map(([name, color]) => (
        <button
          key={name}
          type="button"
          title={name}
          aria-label={name}
          aria-pressed={color === value}
          style={{ color }}
          onClick={() => onChange(color)}
        />
      ))}
    </div>
  );
}

/** A todo's text, with its code spans. */
export function Words({ text }: { text: string }) {
  return <span>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</span>;
}
