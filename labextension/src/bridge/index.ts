/** The script the proxy puts first in every page of the app. It talks only to the view that frames it. */
import { watchActions } from './actions';
import { describe, resolveSources } from './describe';
import { watchFaults } from './faults';
import { Freezer } from './freeze';
import { Marks } from './marks';
import { observeNetwork, type ObservedCall } from './network';
import { Overlay } from './overlay';
import { currentRoute, pageStatus, reloadsItself } from './page';
import { wrapMethod } from './patching';
import { Picker } from './picker';
import { figureOf, subjectOf, type Placed } from './placing';
import { Probes } from './probing';
import { receive, send, type FaultBatch, type FromBridge, type Point, type ToBridge } from './protocol';
import { restage } from './restage';
import { allRoots, lineageOf } from './roots';
import { findSecrets, redact, secretNames, watchSecrets } from './secrets';
import { watchKeys } from './shortcuts';
import { Spotlight } from './spotlight';

type CaptureRequest = Extract<ToBridge, { type: 'capture' }>;

/** How the bridge of a frame inside the app hands its requests and faults to the bridge around it. */
const CALLS_EVENT = 'annotask:calls';
const FAULTS_EVENT = 'annotask:faults';

function start(shellOrigin: string, scriptUrl: string): void {
  const tell = (message: FromBridge): void => send(parent, shellOrigin, message);
  const announce = (): void =>
    tell({
      type: 'page',
      route: currentRoute(),
      load: performance.timeOrigin,
      hot: reloadsItself(),
      secretNames: secretNames(),
      status: pageStatus(),
    });
  const tellCalls = (calls: ObservedCall[]): void =>
    tell({ type: 'network', calls: calls.map((call) => ({ ...call, url: redact(call.url) })) });
  const tellFaults = (batch: FaultBatch): void => tell({ type: 'faults', batch, load: performance.timeOrigin });
  let picks = 0;
  let picking = false;

  // In the order in which they must hear an event: each can keep it from those after it.
  watchSecrets((secret) => tell({ type: 'secret', secret }));
  const overlay = new Overlay();
  const picker = new Picker(overlay, onPick);
  const freezer = new Freezer();
  const marks = new Marks(overlay, (id) => tell({ type: 'mark-clicked', id }));
  const spotlight = new Spotlight(overlay, (request, lit) => tell({ type: 'lit', request, lit }));
  const probes = new Probes(scriptUrl, overlay, tell);
  watchKeys(() => (picker.picked ? 'noting' : picking ? 'aiming' : 'idle'), tell);
  watchActions((action) => tell({ type: 'acted', action, secretNames: secretNames() }));
  observeNetwork(tellCalls, watchFaults(tellFaults));
  addEventListener(FAULTS_EVENT, (event) => tellFaults((event as CustomEvent<FaultBatch>).detail));
  addEventListener(CALLS_EVENT, (event) => tellCalls((event as CustomEvent<ObservedCall[]>).detail));
  allRoots();
  // Browsers keep 250, and a development server sends more modules than that.
  performance.setResourceTimingBufferSize(5000);

  function onPick(placed: Placed | null, point: Point): void {
    const id = ++picks;
    tell({ type: 'picked', picked: placed && describe(id, placed, point, freezer.hovered) });
    if (placed) void resolveSources(placed).then((sources) => tell({ type: 'resolved', id, sources }));
  }

  async function capture({ request, target }: CaptureRequest): Promise<void> {
    const putBack = overlay.previewing.lift();
    try {
      const placed = target ? await restage(target) : picker.picked;
      const library = (await import(new URL('bridge-capture.js', scriptUrl).href)) as typeof import('./capture');
      const figure = placed ? figureOf(placed) : {};
      const rect = placed && subjectOf(placed);
      findSecrets();
      const page = await library.capture(new Set(placed?.elements.flatMap(lineageOf)), redact);
      tell({ type: 'answer', request, result: { ...page, figure, rect, status: pageStatus() } });
    } catch (error) {
      tell({ type: 'failed', request, reason: error instanceof Error ? error.message : String(error) });
    } finally {
      putBack();
    }
  }

  addEventListener('message', (event) => {
    const message = receive<ToBridge>(event, parent, shellOrigin);
    if (!message) return;
    event.stopImmediatePropagation();
    switch (message.type) {
      case 'hello':
        return announce();
      case 'state': {
        const { tool, frozen, zoom, selected } = message.state;
        picking = tool !== null;
        overlay.setZoom(zoom);
        // Before the glass takes the pointer away.
        freezer.setMode(picking, frozen);
        picker.setTool(tool);
        return marks.show(message.state.marks, selected);
      }
      case 'reveal':
        return marks.reveal(message.id);
      case 'spotlight':
        return spotlight.show(message.request, message.sought);
      case 'spotlight-next':
        return spotlight.next();
      case 'reload':
        return location.reload();
      case 'capture':
        return void capture(message);
      case 'ask':
        return void probes.answer(message);
    }
  });

  for (const type of ['DOMContentLoaded', 'popstate', 'hashchange']) addEventListener(type, announce);
  for (const method of ['pushState', 'replaceState'] as const) {
    wrapMethod(history, method, (proceed, _, args) => {
      proceed(...args);
      announce();
    });
  }
}

/** The app's top window. Its `frameElement` is null, on either mount. */
function outermost(view: Window): Window {
  return view.frameElement ? outermost(view.parent) : view;
}

const script = document.currentScript;
// Outside a frame there is no view to talk to, and the page is left as it is.
if (script instanceof HTMLScriptElement && script.dataset.shellOrigin && parent !== window) {
  const outer = outermost(window);
  const handOver = (type: string) => (detail: unknown) => void outer.dispatchEvent(new CustomEvent(type, { detail }));
  if (outer === window) start(script.dataset.shellOrigin, script.src);
  else observeNetwork(handOver(CALLS_EVENT), watchFaults(handOver(FAULTS_EVENT)));
}
