import { useLayoutEffect, useState } from 'preact/hooks';
import type { GitStatus, PullRequest } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Form, Section, TextArea } from '../common/controls';
import { FormFooter } from '../common/FormFooter';
import { useAction, useDraft, useRemote } from '../common/hooks';

interface Props {
  status: GitStatus;
  base: string;
  onDone: () => void;
}

const BADGES = {
  open: { tone: 'success', label: 'Open' },
  merged: { tone: 'review', label: 'Merged' },
  closed: { tone: 'neutral', label: 'Closed' },
};

interface SectionProps extends Props {
  round: number;
  /** Gets the base of an open pull request, which is the branch to sync with. */
  onOpenInto: (base: string | undefined) => void;
}

/** GitHub is asked again for each new `round`, and not at each event. */
export function PullRequestSection({ round, onOpenInto, ...props }: SectionProps) {
  const { client } = useView();
  const id = props.status.worktreeId;
  const { data: found, error } = useRemote(() => client.call('git.pull_request', { tentacle_id: id }), [id, round]);
  useLayoutEffect(() => onOpenInto(found?.status === 'open' ? (found.baseRef ?? undefined) : undefined), [found]);
  const badge = found?.status && found.status !== 'none' ? BADGES[found.status] : undefined;
  const aside = badge && (
    <span class="at-badge" data-tone={badge.tone}>
      {found?.isDraft ? 'Draft' : badge.label}
    </span>
  );
  return (
    <Section title="Pull request" aside={aside}>
      {error && <Callout tone="attention">{error}</Callout>}
      {!found && !error && <p class="at-hint">Asking GitHub…</p>}
      {found?.url && (
        <p>
          <a href={/^https?:/.test(found.url) ? found.url : undefined} target="_blank" rel="noreferrer">
            #{found.number} {found.title}
          </a>{' '}
          <span class="at-hint">into {found.baseRef}</span>
        </p>
      )}
      {found && (found.status === 'open' ? <Merge found={found} {...props} /> : <Create {...props} />)}
    </Section>
  );
}

function Merge({ found, status, onDone }: Props & { found: PullRequest }) {
  const { client } = useView();
  const action = useAction();
  const [asking, setAsking] = useState(false);
  const merge = (): void =>
    action.run(() => client.call('git.merge_pull_request', { tentacle_id: status.worktreeId }).then(onDone));
  if (found.isDraft) return <p class="at-hint">Mark it ready on GitHub to merge it.</p>;
  if (found.mergeable === 'CONFLICTING')
    return <Callout tone="attention">It conflicts with {found.baseRef}. Sync, resolve the conflict and push.</Callout>;
  return (
    <>
      {(status.isDirty || status.aheadCount > 0) && (
        <Callout tone="attention">Some work is not in it yet. Commit and push before you merge.</Callout>
      )}
      <Failure title="Not merged" error={action.error} />
      <div class="at-buttons">
        {asking && (
          <Button quiet onClick={() => setAsking(false)}>
            Cancel
          </Button>
        )}
        <Button
          key="merge"
          kind={asking ? 'accept' : undefined}
          busy={action.busy}
          onClick={asking ? merge : () => setAsking(true)}
        >
          {asking ? `Squash and merge into ${found.baseRef}` : 'Merge…'}
        </Button>
      </div>
    </>
  );
}

function Create({ status: { worktreeId }, base, onDone }: Props) {
  const { client } = useView();
  const action = useAction();
  const [open, setOpen] = useState(false);
  const [title, setTitle] = useDraft(`pull-title:${worktreeId}`);
  const [body, setBody] = useDraft(`pull-body:${worktreeId}`);
  const create = async (): Promise<void> => {
    await client.call('git.create_pull_request', { tentacle_id: worktreeId, title, body, baseRef: base || null });
    setTitle(undefined);
    setBody(undefined);
    onDone();
  };
  if (!open)
    return (
      <div class="at-buttons">
        <Button icon="plus" onClick={() => setOpen(true)}>
          New pull request…
        </Button>
      </div>
    );
  return (
    <Form class="at-stack" label="New pull request" onSubmit={() => title.trim() && action.run(create)}>
      <TextArea label="Title" placeholder="Title" rows={1} focus value={title} onChange={setTitle} />
      {/* Enter starts a line here: it must not publish half a description. */}
      <textarea
        class="at-input"
        aria-label="Description"
        placeholder="Description (optional)"
        style={{ '--rows': 3 }}
        value={body}
        onInput={(event) => setBody(event.currentTarget.value)}
      />
      <FormFooter action={action} failure="Not created" disabled={!title.trim()} onCancel={() => setOpen(false)}>
        Push and create
      </FormFooter>
    </Form>
  );
}
