/** Loads a probe, one of the bundles of `probes/`, when the view first asks something of it. */
import { kitFor, type Kit } from './kit';
import type { Overlay } from './overlay';
import type { FromBridge, ToBridge } from './protocol';

type Methods = Record<string, (...args: unknown[]) => unknown>;

export class Probes {
  private readonly started = new Map<string, Methods | Promise<Methods>>();

  constructor(
    private readonly scriptUrl: string,
    private readonly overlay: Overlay,
    private readonly tell: (message: FromBridge) => void,
  ) {}

  async answer({ request, probe, method, args }: Extract<ToBridge, { type: 'ask' }>): Promise<void> {
    try {
      const methods = await (this.started.get(probe) ?? this.start(probe));
      this.tell({ type: 'answer', request, result: await methods[method]?.(...args) });
    } catch (error) {
      this.tell({ type: 'failed', request, reason: error instanceof Error ? error.message : String(error) });
    }
  }

  private start(probe: string): Promise<Methods> {
    const kit = kitFor(this.overlay, (event) => this.tell({ type: 'probe', probe, event }));
    const loading = import(new URL(`bridge-${probe}.js`, this.scriptUrl).href).then(
      ({ start }: { start: (kit: Kit<unknown>) => Methods }) => start(kit),
    );
    this.started.set(probe, loading);
    loading.catch(() => this.started.delete(probe));
    return loading;
  }
}
