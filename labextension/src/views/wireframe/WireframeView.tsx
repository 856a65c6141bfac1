import { computed } from '@preact/signals';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { App } from '../../api/generated';
import { AddressBar } from '../annotate/AddressBar';
import { fingerprintOf } from '../app/scene';
import { useView } from '../common/context';
import { Button, Dialog, EmptyState, Failure, Loading } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';
import { readableRoute } from '../common/routes';
import { useRemembered } from '../common/useRemembered';
import { capturePage } from '../palette/capture';
import { useDesign } from '../session/state';
import { addStyles } from '../styles';
import type { Canvas } from './blocks';
import { Editor } from './editor';
import { Sketch } from './Sketch';
import styles from './wireframe.css';

addStyles(styles);

const USUAL_SCREEN = { width: 1280, height: 800 };

/** The app that the sketch is of, or else the one that Annotate shows, or else the newest that runs. */
function useRunningApp(canvas: Canvas | undefined): App | undefined {
  const { client, highlights } = useView();
  const { data } = useRemote(
    () => client.call('apps.list', {}),
    [],
    ({ event }) => event === 'apps:updated',
  );
  const running = data?.apps.filter(({ state }) => state === 'running') ?? [];
  const own = running.filter((app) => fingerprintOf(app) === canvas?.appFingerprint);
  const apps = own.length ? own : running;
  return apps.find(({ id }) => id === highlights?.frame.value?.mounting.appId) ?? apps.at(-1);
}

/** The route being sketched. It follows the app when the reviewer has gone to another page there. */
function useRoute(): [string, (route: string) => void] {
  const { client, highlights, page } = useView();
  const [route, setRoute] = useRemembered(`wireframe-route:${client.project ?? ''}`, '/');
  const frame = highlights?.frame.value;
  const inApp = frame?.connected.value && frame.route.value ? frame.safeRoute : undefined;
  const followed = useRef<string>(undefined);
  const isInFront = page?.value === 'wireframe';
  useLayoutEffect(() => {
    if (!isInFront || inApp === undefined || inApp === followed.current) return;
    followed.current = inApp;
    setRoute(inApp);
  }, [isInFront]);
  return [route, setRoute];
}

function OtherSketches({ routes, onOpen }: { routes: string[]; onOpen: (route: string) => void }) {
  if (routes.length === 0) return null;
  return (
    <select
      class="at-input at-wf-routes"
      aria-label="Other sketches"
      value=""
      onChange={({ currentTarget }) => {
        onOpen(currentTarget.value);
        currentTarget.value = '';
      }}
    >
      <option value="" hidden>
        Other sketches
      </option>
      {routes.map((route) => (
        <option key={route} value={route}>
          {readableRoute(route)}
        </option>
      ))}
    </select>
  );
}

/** A page of the app as blocks to rearrange. Each route keeps its own sketch. */
export function WireframeView() {
  const { client, go, notices } = useView();
  const { wireframes } = useDesign();
  const [route, setRoute] = useRoute();
  const capturing = useAction();
  const [asking, setAsking] = useState<'capture' | 'discard'>();
  const [editors] = useState(() => new Map<string, Editor>());
  const [leaving] = useState(() => new AbortController());
  useLayoutEffect(() => () => leaving.abort(), []);

  const doc = wireframes.doc.value;
  const canvas = wireframes.canvas(route);
  const app = useRunningApp(canvas);
  const capture = (): void =>
    capturing.run(async () => {
      if (!app) return;
      const captured = await capturePage(client, app, route, USUAL_SCREEN, leaving.signal);
      // Another tab may have begun a sketch here meanwhile, and nobody was asked about that one.
      wireframes.change(route, (now) => (now && now.capturedAt !== canvas?.capturedAt ? now : captured));
    });
  const discard = (): void => wireframes.change(route, () => undefined);
  const others = doc?.routes.filter((one) => one.canvas && one.route !== route).map((one) => one.route) ?? [];
  const address = (
    <>
      <AddressBar route={route} onOpen={setRoute} />
      <OtherSketches routes={others} onOpen={setRoute} />
    </>
  );
  const banners = (
    <>
      <Failure error={wireframes.error.value} />
      <Failure title="The page was not captured" error={capturing.error} />
    </>
  );

  // Edits to a sketch that is about to be replaced would be lost.
  if (!canvas || capturing.busy) {
    return (
      <section class="at-wf" aria-label="Wireframe" data-saved={wireframes.isSaved}>
        <div class="at-toolbar">{address}</div>
        <div class="at-banners">{banners}</div>
        {!doc && !wireframes.error.value && <Loading>Loading…</Loading>}
        {doc && (
          <EmptyState icon="layout" title={`Sketch a new layout for ${readableRoute(route)}`}>
            <p>The page is cut into blocks that know their source. Rearrange them, and an agent gets the difference.</p>
            {!app && <p>No app is running. Start one first{go ? '.' : ', with wb.apps.start or annotask run.'}</p>}
            {app && (
              <Button kind="primary" busy={capturing.busy} onClick={capture}>
                Capture the page
              </Button>
            )}
            {!app && go && <Button onClick={() => go('annotate')}>Start an app</Button>}
          </EmptyState>
        )}
      </section>
    );
  }

  // An editor outlasts a visit to another route, and so does what it can undo.
  const key = `${canvas.capturedAt} ${route}`;
  const editor =
    editors.get(key) ??
    new Editor(
      computed(() => wireframes.canvas(route)),
      (change) => wireframes.change(route, (now) => now && change(now)),
      (reason) => notices.failed('Nothing was added', reason),
    );
  editors.set(key, editor);
  const locked = editor.locked.value;
  const isEdited = canvas.blocks.some(
    ({ updatedAt, kind, duplicateOf }) => updatedAt || kind !== 'captured' || duplicateOf,
  );
  const actions = { capture, discard };
  const ask = (action: keyof typeof actions): void => (isEdited ? setAsking(action) : actions[action]());
  const controls = (
    <>
      {address}
      <div class="at-wf-group">
        <Button
          icon="reload"
          title="Capture the page again"
          quiet
          disabled={locked || !app}
          busy={capturing.busy}
          onClick={() => ask('capture')}
        />
        <Button icon="trash" title="Discard the sketch" quiet disabled={locked} onClick={() => ask('discard')} />
      </div>
    </>
  );
  return (
    <section class="at-wf" aria-label="Wireframe" data-saved={wireframes.isSaved}>
      <Sketch key={key} {...{ route, canvas, editor, app, controls, banners }} signal={leaving.signal} />
      {asking && (
        <Dialog
          title={asking === 'capture' ? 'Capture the page again?' : 'Discard the sketch?'}
          onClose={() => setAsking(undefined)}
        >
          <div class="at-stack">
            <p>Your changes to the sketch of {readableRoute(route)} will be lost.</p>
            <div class="at-buttons">
              <Button onClick={() => setAsking(undefined)}>Keep them</Button>
              <Button
                kind="danger"
                onClick={() => {
                  setAsking(undefined);
                  actions[asking]();
                }}
              >
                {asking === 'capture' ? 'Capture again' : 'Discard'}
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </section>
  );
}
