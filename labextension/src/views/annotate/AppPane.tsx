import type { Signal } from '@preact/signals';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { App, AppList, Task } from '../../api/generated';
import { appsOf } from '../app/scene';
import { useView } from '../common/context';
import { Button, Callout, Failure, Loading } from '../common/controls';
import { useAction, type Remote } from '../common/hooks';
import { onDemand } from '../common/onDemand';
import type { TaskBrowser } from '../tasks/browser';
import { AppLog } from './AppLog';
import { commandLineOf, nameOf, routeKeyOf } from './commands';
import { useCommandMemory } from './lastCommand';
import { RunningApp } from './RunningApp';
import { COMMAND_DRAFT, StartApp } from './StartApp';
import { useShownApp } from './useShownApp';

const EndpointsView = onDemand(async () => (await import('../endpoints/EndpointsView')).EndpointsView);

interface Props {
  /** The app asked for. When there is no such app, the newest is shown. */
  appId: Signal<string | undefined>;
  list: Remote<AppList>;
  browser: TaskBrowser;
}

/** The app, in whichever state it is: not started, starting, running or ended. */
export function AppPane({ appId, list, browser }: Props) {
  const { client, workspace } = useView();
  const action = useAction();
  const apps = list.data?.apps ?? [];
  const [noting, setNoting] = useState(false);
  const [adding, setAdding] = useState(false);
  const [endpointsOpen, setEndpointsOpen] = useState(false);
  const [dismissed, setDismissed] = useState<string[]>([]);
  const app = useShownApp(list.data?.apps, appId, noting || action.busy);
  useCommandMemory(app);
  // With no app the box shows anyway, and must give way to one that is started from a terminal.
  useLayoutEffect(() => {
    if (!app) setAdding(false);
  }, [app]);
  // An app that has run keeps its frame while it restarts, so that a note being written survives.
  const [framed, setFramed] = useState<string>();
  useLayoutEffect(() => {
    if (app?.state === 'running') setFramed(app.id);
  }, [app?.id, app?.state]);

  const show = ({ id }: App): void => {
    appId.value = id;
    setAdding(false);
    list.reload();
  };
  if (!list.data) {
    return list.error ? (
      <div class="at-pad">
        <Failure error={list.error} retry={list.reload} />
      </div>
    ) : (
      <Loading>Loading…</Loading>
    );
  }
  if (!app || adding) return <StartApp onStarted={show} onCancel={app && (() => setAdding(false))} />;

  const stop = (): void =>
    action.run(async () => {
      if (app.command) workspace.drafts.set(COMMAND_DRAFT, commandLineOf(app.command));
      await client.call('apps.stop', { app_id: app.id });
      list.reload();
    });
  const change = (): void => {
    stop();
    setAdding(true);
  };
  const restart = (): void => action.run(async () => show(await client.call('apps.restart', { app_id: app.id })));
  const showElsewhere = (task: Task): boolean => {
    const own = appsOf(task, apps) ?? [];
    const other = own.findLast(({ state }) => state === 'running') ?? own.at(-1);
    if (!other || own.some(({ id }) => id === app.id)) return false;
    if (task.route) workspace.drafts.set(routeKeyOf(other), task.route);
    appId.value = other.id;
    return true;
  };
  const ended = app.state === 'failed' || app.state === 'exited';
  const notices = (app.notices ?? []).filter((notice) => !dismissed.includes(notice));
  const status = (
    <>
      {notices.length > 0 && (
        <Callout
          tone="attention"
          title="Source lines are approximate"
          action={
            <Button icon="close" title="Dismiss" quiet onClick={() => setDismissed([...dismissed, ...notices])} />
          }
        >
          {notices.map((notice) => (
            <p key={notice}>{notice}</p>
          ))}
        </Callout>
      )}
      {ended && (
        <Callout
          tone="danger"
          title={app.state === 'failed' ? 'The app failed' : 'The app has stopped'}
          action={
            <div class="at-buttons">
              <Button quiet onClick={change}>
                {app.command ? 'Change the command' : 'Change the port'}
              </Button>
              <Button icon="reload" busy={action.busy} onClick={restart}>
                {app.command ? 'Start again' : 'Try again'}
              </Button>
            </div>
          }
        >
          {app.error ?? `It exited with code ${app.exitCode}.`}
        </Callout>
      )}
      <Failure error={action.error ?? list.error} />
    </>
  );
  const controls = (
    <>
      {app.state === 'running' && (
        <Button
          icon="network"
          title="Show the app's requests"
          quiet
          pressed={endpointsOpen}
          onClick={() => setEndpointsOpen(!endpointsOpen)}
        />
      )}
      {apps.length > 1 && (
        <select
          class="at-input at-app-choice"
          aria-label="App"
          value={app.id}
          onChange={(event) => (appId.value = event.currentTarget.value)}
        >
          {apps.map((other) => (
            <option key={other.id} value={other.id}>
              {nameOf(other).replace(/^python[\d.]* (-m )?/, '')}
            </option>
          ))}
        </select>
      )}
      {!ended && (
        <Button icon="plus" title="Open another app" quiet disabled={noting} onClick={() => setAdding(true)} />
      )}
      {!ended && app.command && (
        <Button quiet title="Stop the app and run its command again" disabled={action.busy} onClick={restart}>
          Restart
        </Button>
      )}
      {!ended && (
        <Button
          icon="stop"
          title={app.command ? 'Stop the app' : 'Detach from the app'}
          quiet
          busy={action.busy}
          onClick={stop}
        />
      )}
    </>
  );

  if (app.state === 'running' || framed === app.id) {
    return (
      <>
        <RunningApp
          key={app.id}
          app={app}
          apps={apps}
          browser={browser}
          status={status}
          controls={controls}
          onNoting={setNoting}
          showElsewhere={showElsewhere}
        />
        {endpointsOpen && (
          <section class="at-endpoints-drawer" aria-label="Endpoints">
            <EndpointsView />
          </section>
        )}
      </>
    );
  }
  return (
    <>
      <div class="at-toolbar">
        <span class="at-path at-grow">{nameOf(app)}</span>
        {controls}
      </div>
      <div class="at-app-status">
        {!ended && <Loading>Waiting for the app to open a port…</Loading>}
        {status}
      </div>
      <AppLog key={app.id} app={app} />
    </>
  );
}
