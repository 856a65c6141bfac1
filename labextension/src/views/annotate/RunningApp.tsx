import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { App, Task } from '../../api/generated';
import type { FromBridge } from '../../bridge/protocol';
import { AppFrame } from '../app/frame';
import { useHighlightsIn } from '../app/highlights';
import { takeAskedRoute } from '../app/mounting';
import { MountButton, MountNotices } from '../app/MountNotices';
import { isSamePage } from '../app/scene';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Failure } from '../common/controls';
import { useLatest, useSize } from '../common/hooks';
import { ingestCalls } from '../endpoints/ingest';
import type { TaskBrowser } from '../tasks/browser';
import { tabsOf } from '../workbench/pages';
import { AddressBar } from './AddressBar';
import { AppLog } from './AppLog';
import { routeKeyOf } from './commands';
import { NoteBox } from './NoteBox';
import { Pinning } from './pinning';
import { POINTING_KEYS, ToolHint, Tools } from './Tools';
import { useEarlyLetters } from './useEarlyLetters';
import { useEditCount } from './useEditCount';
import { useMarks } from './useMarks';
import { fitIn, useViewport, ViewportChoice, ViewportSize } from './Viewport';

/** In a narrower pane, the tools get a row of their own. */
const ONE_ROW_WIDTH = 680;

interface Props {
  app: App;
  /** All of the project's. */
  apps: App[];
  browser: TaskBrowser;
  status: ComponentChildren;
  controls: ComponentChildren;
  onNoting: (noting: boolean) => void;
  /** Moves to the task's own app, if that is another one, and says whether it did. */
  showElsewhere: (task: Task) => boolean;
}

export function RunningApp({ app, apps, browser, status, controls, onNoting, showElsewhere }: Props) {
  const { client, go, highlights, notices, page, root, workspace } = useView();
  const stage = useRef<HTMLDivElement>(null);
  const holder = useRef<HTMLDivElement>(null);
  const stageSize = useSize(stage);
  const [error, setError] = useState<string>();
  const [logOpen, setLogOpen] = useState(false);
  const pinning = useMemo(() => new Pinning(client, notices, app), []);
  const hot = useRef(false);
  const viewport = useViewport();
  const fit = fitIn(stageSize, viewport.size);
  const early = useEarlyLetters(pinning);

  const onMessage = useLatest((message: FromBridge): void => {
    switch (message.type) {
      case 'page':
        hot.current = message.hot;
        return pinning.history.visited(frame.route.peek());
      case 'acted':
        return pinning.history.acted(message.action);
      case 'network':
        return ingestCalls(client, message.calls);
      case 'picked':
        pinning.pick(message.picked, frame);
        return early.picked();
      case 'resolved':
        return pinning.resolved(message.id, message.sources);
      case 'typed':
        return early.typed(String(message.letter));
      case 'key':
        return pinning.press(message.key);
      case 'lit':
        return highlights?.hear(message);
      case 'mark-clicked':
        if (document.activeElement !== frame.element) return;
        browser.select(message.id);
        go?.('annotate');
        root.focus({ preventScroll: true });
    }
  });
  const frame: AppFrame = useMemo(() => new AppFrame(client, app, (message) => onMessage.current(message)), []);
  useHighlightsIn(frame);
  const watch = (loading: Promise<void>): void =>
    void loading.then(
      () => setError(undefined),
      (failure) => setError(messageOf(failure)),
    );
  const reload = (): void => watch(frame.reload());

  // A restarted app is a new one, and opens on the page that the old one showed.
  const routeKey = routeKeyOf(app);
  useLayoutEffect(() => {
    frame.route.value = takeAskedRoute(app.id) ?? workspace.drafts.get(routeKey) ?? '/';
    frame.element.title = 'Your app';
    holder.current?.append(frame.element);
    return () => {
      pinning.cancel();
      frame.dispose();
    };
  }, []);

  const [route, load] = [frame.route.value, frame.load.value];
  useLayoutEffect(() => {
    const now = frame.route.peek();
    workspace.drafts.set(routeKey, now, frame.passwords.screenRoute(now));
  }, [route, load]);
  const [tool, frozen, pin] = [pinning.tool.value, pinning.frozen.value, pinning.pin.value];
  useLayoutEffect(() => onNoting(pin !== null), [pin]);
  // Beside Design or Audit, the open task's outline would pass for theirs.
  const selected = page && tabsOf(page.value) ? undefined : browser.selectedId.value;
  const marks = useMarks(app, apps, frame.safeRoute, load, hot, selected);
  useLayoutEffect(() => {
    if (frame.connected.value)
      frame.send({ type: 'state', state: { tool, frozen, zoom: 1 / fit.scale, marks, selected: selected ?? null } });
  }, [load, frame.connected.value, tool, frozen, fit.scale, marks, selected]);

  // The first load, and one after each edit or restart. It waits for a note, whose element it would remove.
  const version = `${useEditCount(hot)} ${app.state}`;
  const shownVersion = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (pin || app.state !== 'running' || shownVersion.current === version) return;
    shownVersion.current = version;
    reload();
  }, [version, pin]);

  const revealing = useRef<string>(undefined);
  useLayoutEffect(() => void (revealing.current = selected), [selected]);
  useLayoutEffect(() => {
    const id = revealing.current;
    if (!id || !frame.connected.value || frame.loading.value || !marks.some((mark) => mark.id === id)) return;
    frame.send({ type: 'reveal', id });
    revealing.current = undefined;
  });
  const elsewhere = useLatest(showElsewhere);
  useLayoutEffect(() => {
    browser.showInApp.value = (task) => {
      if (elsewhere.current(task)) return;
      revealing.current = task.id;
      if (task.route && !isSamePage(task.route, frame.route.value)) watch(frame.open(task.route));
      else frame.send({ type: 'reveal', id: task.id });
    };
    return () => void (browser.showInApp.value = undefined);
  }, []);

  // The pane is hidden beside a notebook's task.
  const press = (key: string): void => void (stage.current?.checkVisibility() && pinning.press(key));
  useCommands('App', [
    ...POINTING_KEYS.map(({ title, key }) => ({ title, keys: key, run: !pin && (() => press(key)) })),
    { keys: 'escape', first: true, run: Boolean(tool ?? pinning.countdown.value) && (() => pinning.cancel()) },
    { title: 'Reload the app', run: reload },
    {
      title: 'Go to a page of the app',
      run: () => root.querySelector<HTMLInputElement>('.at-address input')?.select(),
    },
    { title: logOpen ? "Hide the app's log" : "Show the app's log", run: app.command && (() => setLogOpen(!logOpen)) },
  ]);

  const ended = app.state === 'failed' || app.state === 'exited';
  const canPick = frame.connected.value || frame.loading.value;
  return (
    <>
      <div class="at-toolbar at-app-toolbar" data-narrow={stageSize.width > 0 && stageSize.width < ONE_ROW_WIDTH}>
        <Button icon="reload" title="Reload the app" quiet onClick={reload} />
        <AddressBar route={route} onOpen={(to) => watch(frame.open(to))} />
        <div class="at-pointing">
          <Tools pinning={pinning} />
          <ViewportChoice viewport={viewport} stage={stageSize} />
        </div>
        {app.command && (
          <Button icon="log" title="Show the app's log" quiet pressed={logOpen} onClick={() => setLogOpen(!logOpen)} />
        )}
        <MountButton frame={frame} />
        {controls}
      </div>
      <div class="at-app-status">
        {status}
        <Failure title="The app cannot be shown" error={error} retry={reload} />
      </div>
      <MountNotices frame={frame} />
      <ViewportSize viewport={viewport} scale={fit.scale} />
      <div
        ref={stage}
        class="at-stage"
        data-picking={tool !== null}
        data-sized={Boolean(viewport.size)}
        aria-busy={frame.loading.value && !error}
      >
        <div
          ref={holder}
          class="at-frame"
          style={
            viewport.size && {
              width: `${viewport.size.width}px`,
              height: `${viewport.size.height}px`,
              transform: `translate(${fit.x}px, ${fit.y}px) scale(${fit.scale})`,
            }
          }
        />
        <ToolHint pinning={pinning} canPick={canPick} />
        {pin && <NoteBox pin={pin} pinning={pinning} stage={stageSize} fit={fit} />}
      </div>
      {(logOpen || ended) && app.command && (
        <div class="at-log-drawer">
          <AppLog app={app} />
        </div>
      )}
    </>
  );
}
