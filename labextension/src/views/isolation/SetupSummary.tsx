import { useState } from 'preact/hooks';
import type { Omission, SetupOffer } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Section } from '../common/controls';
import { useRemote } from '../common/hooks';
import { SetupDialog } from './gate';

const NAMED = 5;

function summaryOf({ omitted, command, isConfirmed }: SetupOffer): string {
  if (!isConfirmed) return 'Not set up yet. You are asked when a task first needs one.';
  const part = (verb: string, wanted: Omission['how']): string => {
    const names = omitted.filter(({ how }) => how === wanted).map(({ path }) => path);
    const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : '';
    return names.length ? `${verb} ${names.slice(0, NAMED).join(', ')}${more}.` : '';
  };
  const parts = [part('Copies', 'copy'), part('Links', 'link'), command && `Runs ${command}`];
  return parts.filter(Boolean).join(' ') || 'They get nothing beyond your files.';
}

/** In the settings. */
export function SetupSummary() {
  const { client, notices } = useView();
  const [open, setOpen] = useState(false);
  const { data, error, reload } = useRemote(() => client.call('isolation.setup', {}), []);
  const saved = (): void => {
    notices.done('Saved.');
    reload();
  };
  return (
    <Section title="Worktrees">
      <p class="at-hint">A task in a worktree works on a copy of your files, and reaches your folder with Accept.</p>
      <Failure error={error} retry={reload} />
      {data && (
        <div class="at-verify-offer">
          <span class="at-grow">{data.unavailable ?? summaryOf(data)}</span>
          {!data.unavailable && <Button onClick={() => setOpen(true)}>Change the set-up</Button>}
        </div>
      )}
      {open && <SetupDialog verb="Save" onConfirmed={saved} onClose={() => setOpen(false)} />}
    </Section>
  );
}
