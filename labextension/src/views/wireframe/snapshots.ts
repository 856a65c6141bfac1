/** The pictures of a sketch's blocks, each fetched once. */
import { signal, type ReadonlySignal } from '@preact/signals';
import type { Client } from '../../api/client';
import { asDataUrl } from '../review/Pictures';

/** Undefined while it loads, and null if it cannot be had. */
type Address = string | null | undefined;

export class Snapshots {
  private readonly known = new Map<string, { address: ReadonlySignal<Address>; loaded: Promise<Address> }>();

  constructor(private readonly client: Client) {}

  of(filename: string): ReadonlySignal<Address> {
    return this.entry(filename).address;
  }

  /** One that failed is asked for again, so that a passing outage leaves no hole in what the agent sees. */
  load(filename: string): Promise<Address> {
    if (this.known.get(filename)?.address.peek() === null) this.known.delete(filename);
    return this.entry(filename).loaded;
  }

  private entry(filename: string) {
    const known = this.known.get(filename);
    if (known) return known;
    const address = signal<Address>(undefined);
    const loaded = this.client
      .call('wireframes.snapshot', { filename })
      .then(asDataUrl)
      .catch(() => null)
      .then((result) => (address.value = result));
    this.known.set(filename, { address, loaded });
    return { address, loaded };
  }
}
