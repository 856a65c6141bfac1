import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { App, Task } from '../../api/generated';
import { AddressBar } from '../annotate/AddressBar';
import { AppLog } from '../annotate/AppLog';
import { CommandForm } from '../annotate/CommandForm';
import { commandLineOf } from '../annotate/commands';
import { useLastCommand } from '../annotate/lastCommand';
import { hasEnded } from '../annotate/useShownApp';
import { AppFrame } from '../app/frame';
import { MountNotices } from '../app/MountNotices';
import { useView } from '../common/context';
import { Button, Callout, Dialog, Failure, Loading } from '../common/controls';
import { titleOf } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { startCopy } from './copies';

function Page({ app, route, onLog, logOpen }: { app: App; route: string; logOpen: boolean; onLog: () => void }) {
  const { client } = useView();
  const holder = useRef<HTMLDivElement>(null);
  const frame = useMemo(() => new AppFrame(client, app), []);
  const [error, setError] = useState<string>();
  const watch = (loading: Promise<void>): void =>
    void loading.then(
      () => setError(undefined),
      (failure) => setError(messageOf(failure)),
    );
  useLayoutEffect(() => {
    frame.element.title = "The worktree's app";
    holder.current?.append(frame.element);
    watch(frame.open(route));
    return () => frame.dispose();
  }, []);
  const reload = (): void => watch(frame.reload());
  return (
    <>
      <div class="at-toolbar">
        <Button icon="reload" title="Reload the page" quiet onClick={reload} />
        <AddressBar route={frame.route.value} onOpen={(to) => watch(frame.open(to))} />
        <Button icon="log" title="Show the app's log" quiet pressed={logOpen} onClick={onLog} />
      </div>
      <Failure title="The app cannot be shown" error={error} retry={reload} />
      <MountNotices frame={frame} />
      <div class="at-stage" aria-busy={frame.loading.value && !error}>
        <div ref={holder} class="at-frame" />
      </div>
    </>
  );
}

function CommandBox({ app, busy, onStart }: { app?: App; busy: boolean; onStart: (command: string[]) => void }) {
  const { client } = useView();
  const [typed, setTyped] = useState<string>();
  const last = useLastCommand();
  const suggested = useRemote(() => client.call('apps.suggest', {}), []).data?.suggestions[0]?.command;
  const line = typed ?? (app?.command ? commandLineOf(app.command) : (last ?? suggested ?? ''));
  return (
    <CommandForm
      label="Start the app in the worktree"
      folder="the worktree"
      line={line}
      busy={busy}
      onChange={setTyped}
      onStart={onStart}
    />
  );
}

/** The app as the task has made it, while the user's own goes on untouched. */
export function TryDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const { client } = useView();
  const action = useAction();
  const [asked, setAsked] = useState(false);
  const [logOpen, setLogOpen] = useState(false);
  const list = useRemote(
    async () => (asked ? client.call('apps.list', { taskId: task.id }) : undefined),
    [asked],
    ({ event }) => event === 'apps:updated',
  );
  const app = list.data?.apps.at(-1);
  const run = (work: () => Promise<unknown>): void =>
    action.run(() =>
      work().finally(() => {
        setAsked(true);
        list.reload();
      }),
    );
  useLayoutEffect(() => run(() => startCopy(client, task)), []);
  const restart = (): void => run(async () => app && client.call('apps.restart', { app_id: app.id }));
  const stop = (): void => run(async () => app && client.call('apps.stop', { app_id: app.id }));
  const start = (command: string[]): void =>
    app?.command && commandLineOf(app.command) === commandLineOf(command)
      ? restart()
      : run(() => startCopy(client, task, command));

  const isOver = app && hasEnded(app);
  const controls = app && !isOver && (
    <>
      <Button quiet title="Stop the app and run its command again" disabled={action.busy} onClick={restart}>
        Restart
      </Button>
      <Button quiet icon="stop" title="Stop the worktree's app" disabled={action.busy} onClick={stop} />
    </>
  );
  return (
    <Dialog title={`Try: ${titleOf(task)}`} aside={controls} onClose={onClose}>
      <div class="at-trial" data-empty={list.data && !app}>
        <p class="at-hint">This runs from the task's worktree. Your own app and files stay as they are.</p>
        <Failure title="Not started" error={action.error ?? list.error} />
        {isOver && (
          <Callout tone="danger" title={app.state === 'failed' ? 'The app failed' : 'The app has stopped'}>
            {app.error ?? `It exited with code ${app.exitCode}.`}
          </Callout>
        )}
        {list.data && (!app || isOver) && <CommandBox app={app} busy={action.busy} onStart={start} />}
        {(!list.data || app?.state === 'starting') && !list.error && <Loading>Starting the app…</Loading>}
        {app?.state === 'running' && (
          <Page key={app.id} app={app} route={task.route ?? '/'} logOpen={logOpen} onLog={() => setLogOpen(!logOpen)} />
        )}
        {app && (app.state !== 'running' || logOpen) && <AppLog key={`log ${app.id}`} app={app} />}
      </div>
    </Dialog>
  );
}
