/** The `_esm` of every panel. It travels with each instance, so it only finds the views and mounts one. */
import type { AnyModel, RenderProps } from '@anywidget/types';
import { messageOf } from '../api/client';
import type { ViewName } from '../views/mount';
import { Comm } from './comm';
import { page } from './handover';

interface State {
  view: ViewName;
  root: string;
  app: string;
  terminal: string;
  height: string;
  _views_version: string;
}

type Views = typeof import('./standalone');

async function mount(model: AnyModel<State>, element: HTMLElement, comm: Comm): Promise<() => void> {
  const view = model.get('view');
  const place = { app: model.get('app') || undefined, terminal: model.get('terminal') || undefined };
  const direct = await page.annotaskLabViews?.mount(view, element, model.get('root'), place);
  if (direct) return direct;
  element.textContent = 'Waiting for the kernel…';
  // Only a finished load is shared: another panel's kernel may be busy, or gone.
  const loaded = (page.annotaskWidgetViews ??= new Map<string, Views>());
  const views = loaded.get(model.get('_views_version')) ?? (await comm.importBundle<Views>());
  loaded.set(model.get('_views_version'), views);
  element.textContent = '';
  return views.mount(view, element, comm, place);
}

/** A panel in a tab that was never opened must not read logs or attach to a terminal. */
function whenShown(element: HTMLElement, removed: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const observer = new ResizeObserver(() => {
      if (element.offsetWidth === 0) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(element);
    removed.addEventListener('abort', () => observer.disconnect());
  });
}

function render({ model, el }: RenderProps<State>): () => void {
  const element = el.appendChild(document.createElement('div'));
  // Otherwise the notebook takes A, D, J and K for its own commands.
  element.dataset.lmSuppressShortcuts = 'true';
  Object.assign(element.style, {
    border: '1px solid var(--jp-border-color2, #d8dbe0)',
    borderRadius: '8px',
    boxSizing: 'border-box',
  });
  const resize = (): void => void (element.style.height = model.get('height'));
  resize();
  model.on('change:height', resize);

  const comm = new Comm(model);
  const removal = new AbortController();
  const mounted = whenShown(element, removal.signal)
    .then(() => mount(model, element, comm))
    .catch((error) => {
      element.textContent = `Annotask could not show this panel: ${messageOf(error)}`;
    });
  return () => {
    model.off('change:height', resize);
    removal.abort();
    void mounted.then((unmount) => unmount?.());
    comm.close();
  };
}

export default { render };
