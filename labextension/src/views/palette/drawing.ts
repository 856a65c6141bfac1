/** Has the app draw a palette block. */
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { messageOf, type Client } from '../../api/client';
import type { App, BlockComponent, WireframeBlock } from '../../api/generated';
import type { Drawable } from '../../bridge/probes/render';
import type { Framework } from '../../bridge/render/modules';
import type { AppFrame } from '../app/frame';
import { Probe } from '../app/probe';
import { withUnseen } from '../app/unseen';
import { useView } from '../common/context';
import { HTML, LAYOUT } from './items';
import { Sheet } from './pictures';

const SCREEN = { width: 1280, height: 800 };
const FIRST_WIDTH = { element: 320, component: 320, layout: 480 };
const FRAMEWORKS: Framework[] = ['react', 'vue', 'svelte'];
/** A page that is kept for longer would run unseen for nothing, and fall behind the source. */
const IDLE_MS = 15_000;
const RELOAD_WAIT_MS = 500;

export function canBeLive({ framework, library }: BlockComponent): boolean {
  return library === HTML || library === LAYOUT || !framework || FRAMEWORKS.some((known) => known === framework);
}

function drawableOf(component: BlockComponent): Drawable {
  const { tag, componentName, library, module, sourceFile, framework } = component;
  if (library === LAYOUT) return { kind: 'layout' };
  if (library === HTML || !componentName) return { kind: 'element', tag };
  if (!canBeLive(component)) throw new Error('Only React, Vue and Svelte components can be drawn.');
  return {
    kind: 'component',
    name: componentName,
    module: module ?? '',
    file: sourceFile ?? undefined,
    framework: FRAMEWORKS.find((known) => known === framework),
  };
}

/** Keeps one unseen page open while drawings follow each other. */
class Painter {
  private page?: { frame: Promise<AppFrame>; closing: AbortController };
  private idle?: number;
  private drawing = 0;
  private isReleased = false;

  constructor(
    private readonly client: Client,
    private readonly app: App | undefined,
    private readonly route: string,
  ) {}

  /** What changes in the block. One that cannot be drawn becomes a placeholder, with the reason. */
  async draw({ component, rect, image }: WireframeBlock): Promise<Partial<WireframeBlock>> {
    clearTimeout(this.idle);
    this.drawing++;
    try {
      if (!component) throw new Error('It is not from the palette.');
      const item = drawableOf(component);
      const props = { ...component.previewProps, ...component.props };
      const { svg, w, h, isInApp } = await this.ask(item, props, image ? rect.width : FIRST_WIDTH[item.kind]);
      const sheet = await Sheet.of(svg, { x: 0, y: 0, w, h });
      return {
        image: await sheet.store(this.client),
        rect: { ...rect, width: w, height: h },
        fidelity: isInApp ? 'live' : 'isolated-preview',
        captureError: undefined,
      };
    } catch (error) {
      return { image: undefined, fidelity: 'placeholder', captureError: messageOf(error).slice(0, 300) };
    } finally {
      if (!--this.drawing) this.idle = window.setTimeout(() => this.close(), this.isReleased ? 0 : IDLE_MS);
    }
  }

  /** Drawings that are under way are finished first. */
  release(): void {
    this.isReleased = true;
    if (!this.drawing) this.close();
  }

  private async ask(item: Drawable, props: Record<string, unknown>, width: number) {
    const frame = await this.open();
    const probe = new Probe<typeof import('../../bridge/probes/render')>(frame, 'render');
    const load = frame.load.peek();
    return probe.ask('draw', item, props, width).catch(async (error: unknown) => {
      // Vite reloads its pages when it meets a library for the first time.
      if (item.kind === 'component' && !item.file) await new Promise((done) => setTimeout(done, RELOAD_WAIT_MS));
      if (frame.load.peek() === load) throw error;
      return probe.ask('draw', item, props, width);
    });
  }

  private open(): Promise<AppFrame> {
    const { client, app, route } = this;
    if (app?.state !== 'running') throw new Error('The app is not running, so nothing can draw it.');
    if (this.page) return this.page.frame;
    const closing = new AbortController();
    const closed = new Promise((resolve) => closing.signal.addEventListener('abort', resolve));
    const frame = new Promise<AppFrame>((resolve, reject) => {
      const lend = (opened: AppFrame): Promise<unknown> => (resolve(opened), closed);
      withUnseen(client, app, route, SCREEN, closing.signal, lend).catch(reject);
    });
    this.page = { frame, closing };
    frame.catch(() => this.close());
    return frame;
  }

  private close(): void {
    clearTimeout(this.idle);
    this.page?.closing.abort();
    this.page = undefined;
  }
}

export function usePainter(app: App | undefined, route: string): Painter {
  const { client } = useView();
  const painter = useMemo(() => new Painter(client, app, route), [client, app?.id, app?.state, route]);
  useLayoutEffect(() => () => painter.release(), [painter]);
  return painter;
}
