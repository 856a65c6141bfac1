import type { SessionEntry } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';
import { Button } from '../common/controls';
import { FileLink } from '../common/labels';

const OUTCOMES: Partial<Record<SessionEntry['live']['status'], { label: string; tone: Tone }>> = {
  written: { label: 'Written', tone: 'success' },
  failed: { label: 'Not found', tone: 'attention' },
};

export function describe({ change }: SessionEntry): string {
  const { description, type } = change as { type: string; description?: unknown };
  return typeof description === 'string' && description ? description : type.replaceAll('_', ' ');
}

export function EntryRow({ entry, onRemove }: { entry: SessionEntry; onRemove?: () => void }) {
  const { anchor, live } = entry;
  const outcome = OUTCOMES[live.status];
  return (
    <li class="at-session-row">
      <div class="at-grow">
        <p>{describe(entry)}</p>
        {anchor.file && <FileLink file={anchor.file} line={anchor.line} />}
        {live.error && <p class="at-hint">{live.error}</p>}
      </div>
      {outcome && (
        <span class="at-badge" data-tone={outcome.tone}>
          {outcome.label}
        </span>
      )}
      {onRemove && <Button icon="close" title={`Remove: ${describe(entry)}`} quiet onClick={onRemove} />}
    </li>
  );
}
