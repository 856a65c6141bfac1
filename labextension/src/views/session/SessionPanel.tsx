/** What waits to be applied, what agents have applied, and the ways back. */
import { useState } from 'preact/hooks';
import type { Input } from '../../api/client';
import type { AppliedBatch, SessionEntry } from '../../api/generated';
import { createOnPage } from '../app/evidence';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Loading, Section } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { readableRoute } from '../common/routes';
import { editsIn, targetOf } from '../inspector/edits';
import { addStyles } from '../styles';
import css from '../styles/session.css';
import { BatchCard } from './BatchCard';
import { DiscardDialog } from './DiscardDialog';
import { EntryRow } from './EntryRow';
import { useDesign } from './state';

addStyles(css);

const STALE_AFTER = ['session:updated', 'wireframe:updated', 'batches:updated', 'review:updated', 'tasks:reset'];

function isEdit({ change, instanceId }: SessionEntry): boolean {
  return change.type !== 'wireframe_direction' && !instanceId;
}

function Waiting({ edits }: { edits: SessionEntry[] }) {
  const view = useView();
  const { host, notices, highlights } = view;
  const design = useDesign();
  const action = useAction();
  const apply = async (): Promise<void> => {
    const frame = highlights?.frame.peek();
    const route = edits[0]?.route ?? '/';
    const send = (page: Partial<Input<'tasks.create'>>): Promise<AppliedBatch> =>
      design.apply({ route, only: 'edits', viewport: page.viewport, visual: page.visual, screenshot: page.screenshot });
    // The frame may show another app by now.
    const [{ app, appFingerprint } = {}] = editsIn(edits, 'pending').map(({ subject }) => targetOf(subject));
    const page = { route, visual: app ? { target: { app, appFingerprint } } : undefined };
    const { taskId } = await (frame ? createOnPage(view, frame, page, undefined, send) : send(page));
    notices.done('Task made.', host.openAnnotate && { label: 'Open', run: () => host.openAnnotate?.(taskId) });
  };
  const remove = (entry: SessionEntry): void => {
    const without = (entries: SessionEntry[]): SessionEntry[] => entries.filter(({ id }) => id !== entry.id);
    design.session.change(without);
    notices.done('Edit removed.', {
      label: 'Undo',
      run: () => design.session.change((all) => [...without(all), entry]),
    });
  };
  return (
    <Section
      title="Waiting"
      aside={
        <Button kind="primary" title="Make one task of them" busy={action.busy} onClick={() => action.run(apply)}>
          Apply {plural(edits.length, 'edit')}
        </Button>
      }
    >
      <Failure error={action.error} />
      <ul class="at-card">
        {edits.map((entry) => (
          <EntryRow key={entry.id} entry={entry} onRemove={() => remove(entry)} />
        ))}
      </ul>
    </Section>
  );
}

export function SessionPanel() {
  const { client, isShowing } = useView();
  const { session, wireframes } = useDesign();
  const [isDiscarding, setDiscarding] = useState(false);
  // Nothing announces an edit to a source file, so it looks again when it comes to the front.
  const showing = isShowing?.() !== false;
  const applied = useRemote(
    () => client.call('design_session.snapshots', {}),
    [showing],
    ({ event }) => showing && STALE_AFTER.includes(event),
  );
  const error = session.error.value ?? wireframes.error.value ?? applied.error;
  const retry = (): void => {
    void Promise.allSettled([session.refresh(), wireframes.refresh()]);
    applied.reload();
  };
  const { batches = [], files = {} } = applied.data ?? {};
  const entries = session.entries.value;
  const waiting = entries.filter((entry) => isEdit(entry) && ['pending', 'failed'].includes(entry.live.status));
  const sketches = wireframes.doc.value?.routes.filter(({ canvas }) => canvas) ?? [];
  const isRunning = batches.some(({ status }) => status === 'running');
  const isEmpty = !entries.length && !sketches.length && !batches.length;

  if (!error && !(session.doc.value && wireframes.doc.value && applied.data)) return <Loading>Loading…</Loading>;
  if (!error && isEmpty) {
    return (
      <EmptyState icon="log" title="No design changes yet">
        <p>Edits from the Inspector and your wireframes gather here, until you accept the task that builds them.</p>
      </EmptyState>
    );
  }
  return (
    <div class="at-session">
      <Failure error={error} retry={retry} />
      {waiting.length > 0 && <Waiting edits={waiting} />}
      {sketches.length > 0 && (
        <Section title="Sketches">
          <ul class="at-card">
            {sketches.map(({ route, canvas }) => (
              <li key={route} class="at-session-row">
                <span class="at-path at-grow">{readableRoute(route)}</span>
                <span class="at-hint">{canvas?.status === 'building' ? 'In a task' : 'Not applied'}</span>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {batches.length > 0 && (
        <Section title="Applied">
          <ul class="at-stack">
            {[...batches].reverse().map((batch, index) => (
              <BatchCard
                key={batch.id}
                batch={batch}
                entries={entries.filter((entry) => entry.taskId === batch.taskId && !waiting.includes(entry))}
                files={files}
                isNewest={index === 0}
                onChange={applied.reload}
              />
            ))}
          </ul>
        </Section>
      )}
      {!isEmpty && (
        <div class="at-buttons">
          {isRunning && <span class="at-hint at-grow">You can discard once no task is waiting or running.</span>}
          <Button icon="trash" quiet disabled={isRunning} onClick={() => setDiscarding(true)}>
            Discard session
          </Button>
        </div>
      )}
      {isDiscarding && (
        <DiscardDialog
          edits={entries.filter(isEdit).length}
          routes={sketches.map(({ route }) => route)}
          files={Object.keys(files)}
          onClose={() => setDiscarding(false)}
        />
      )}
    </div>
  );
}
