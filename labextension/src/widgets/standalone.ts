/** The views for a page without the Lab extension. The kernel sends this bundle once per page. */
import { signal } from '@preact/signals';
import type { Client } from '../api/client';
import type { Painter, PainterName, Place } from '../views/host';
import { mountView, type ViewName } from '../views/mount';
import type { Comm } from './comm';

function isImage(result: unknown): result is { mimeType: string; data: string } {
  return typeof result === 'object' && result !== null && 'mimeType' in result && 'data' in result;
}

function commClient(comm: Comm): Client {
  async function call(name: string, input: object): Promise<unknown> {
    const result = await comm.request('call', { name, input });
    if (!isImage(result)) return result;
    return new Blob([Uint8Array.from(atob(result.data), (byte) => byte.charCodeAt(0))], { type: result.mimeType });
  }
  return {
    indirect: true,
    call: call as Client['call'],
    subscribe(listener) {
      comm.request('watch').then(
        () => listener({ event: 'connected' }),
        () => listener({ event: 'disconnected' }),
      );
      return comm.listen(listener);
    },
  };
}

export function mount(view: ViewName, element: HTMLElement, comm: Comm, place: Place): () => void {
  const painters: Partial<Record<PainterName, Promise<Painter>>> = {};
  const loadPainter = (name: PainterName) => (painters[name] ??= comm.importBundle<Painter>(name));
  return mountView(view, element, { client: commClient(comm), place: signal(place), host: { loadPainter } });
}
