/** Freshly loaded pages of an app, in frames that the reviewer never sees. */
import type { Client } from '../../api/client';
import type { App, Task } from '../../api/generated';
import { UNSEEN_NAME } from '../../bridge/protocol';
import { runningCopy, worktreeOf } from '../isolation/copies';
import { AppFrame } from './frame';
import { appsOf, isSamePage, sceneOf, stageOf, type Scene } from './scene';

/** An app that restarts after an edit is away for a moment, so a page with no bridge is loaded again. */
const RETRY_MS = 1500;
const LOAD_LIMIT_MS = 20_000;
const LOGIN_PAGE = /log[_-]?in|sign[_-]?(?:in|up)|register|\bauth\b|[?&]next=/i;

type Screen = Pick<Scene, 'width' | 'height'> & { prefersDark?: boolean };

/** The size and colour scheme in which a frame shows its app. */
export function screenOf({ element }: AppFrame): Required<Screen> {
  const { colorScheme } = getComputedStyle(element);
  return {
    // A narrow panel hides the app behind its pane.
    width: element.clientWidth || 1024,
    height: element.clientHeight || 768,
    prefersDark: colorScheme === 'dark',
  };
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** One at a time: taking a picture would spoil a measurement, and loading a page would add to the app's log. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const turn = lastTurn.then(work);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

export async function load(frame: AppFrame, route: string, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + LOAD_LIMIT_MS;
  const ready = (): boolean => frame.connected.value && !frame.loading.value;
  await frame.open(route);
  for (let silentSince = Date.now(); !ready(); await new Promise((resolve) => setTimeout(resolve, 50))) {
    signal.throwIfAborted();
    if (Date.now() > deadline) throw new Error(`The app did not show a page at ${route}.`);
    if (frame.loading.value) silentSince = Date.now();
    else if (Date.now() - silentSince > RETRY_MS) await frame.open(route);
  }
}

function adviceOn(from: string, to: string): string {
  if (LOGIN_PAGE.test(to)) return 'If it wants a login, log in and try again.';
  if (LOGIN_PAGE.test(from)) return 'If that page is for visitors who have not logged in, log out and try again.';
  return 'Open the page to see for yourself.';
}

/** Lends `work` a frame with `route` loaded. It fails if the app leaves that page, as it does for a login. */
export async function withUnseen<Result>(
  client: Client,
  app: App,
  route: string,
  { width, height, prefersDark }: Screen,
  signal: AbortSignal,
  work: (frame: AppFrame) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const frame = new AppFrame(client, app);
  // Browsers do not lay out or animate a hidden frame, nor time the paints of one that is wholly transparent.
  frame.element.style.cssText = 'position:fixed;inset:0;z-index:-1;max-width:none;border:0;opacity:0.004';
  Object.assign(frame.element, { inert: true, ariaHidden: 'true', name: UNSEEN_NAME });
  Object.assign(frame.element.style, {
    width: `${width}px`,
    height: `${height}px`,
    colorScheme: prefersDark ? 'dark' : 'light',
  });
  const dispose = (): void => frame.dispose();
  signal.addEventListener('abort', dispose);
  try {
    document.body.append(frame.element);
    await load(frame, route, signal);
    const result = await work(frame);
    if (!isSamePage(frame.route.value, route)) {
      throw new Error(`The app went from ${route} to ${frame.safeRoute}. ${adviceOn(route, frame.safeRoute)}`);
    }
    return result;
  } finally {
    signal.removeEventListener('abort', dispose);
    dispose();
  }
}

/** Lends `work` a fresh load of the page that `shown` has, at the same size. */
export function withUnseenCopy<Result>(
  client: Client,
  shown: AppFrame,
  signal: AbortSignal,
  work: (frame: AppFrame) => Promise<Result>,
): Promise<Result> {
  const [route, screen] = [shown.route.peek(), screenOf(shown)];
  return inTurn(() => withUnseen(client, shown.app, route, screen, signal, work));
}

/** Its message is for the reviewer; `purpose` ends it, as in "the picture is taken". */
export async function findApp(
  client: Client,
  task: Task,
  route: string,
  signal: AbortSignal,
  purpose: string,
): Promise<{ app: App; scene: Scene }> {
  if (worktreeOf(task)) {
    const [app, code] = await Promise.all([
      runningCopy(client, task, signal, purpose),
      client.call('code.context', { task_id: task.id }).catch(() => undefined),
    ]);
    const anchor = code?.anchor ? { taskId: task.id, file: code.file, line: code.line, state: code.anchor } : undefined;
    return { app, scene: sceneOf(task, anchor) };
  }
  const [{ apps }, { anchors }] = await Promise.all([
    client.call('apps.list', {}),
    client.call('code.anchors', { route }),
  ]);
  const anchor = anchors.find(({ taskId }) => taskId === task.id);
  const running = apps.filter(({ state }) => state === 'running');
  const own = appsOf(task, running);
  const certain = own ? own.at(-1) : running.length === 1 ? running[0] : undefined;
  if (certain) return { app: certain, scene: sceneOf(task, anchor) };
  // Another command may start the same app. It has to prove that, by showing the task's own element.
  const scene = sceneOf(task, anchor, true);
  for (const app of running.toReversed()) {
    const proof = withUnseen(client, app, route, scene, signal, (frame) => frame.capture(stageOf(scene)));
    if ((await proof.catch(() => undefined))?.rect) return { app, scene };
    signal.throwIfAborted();
  }
  const others = running.length ? " No running app shows the task's element." : '';
  throw new Error(`The app is not running.${others} Start it, and ${purpose}.`);
}
