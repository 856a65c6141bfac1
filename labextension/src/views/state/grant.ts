/** Whether agents may run this project's cells, and whether one is waiting to hear it. */
import { computed, signal } from '@preact/signals';
import { messageOf, type Client, type ServerEvent } from '../../api/client';
import type { Grant } from '../../api/generated';

export class LiveGrant {
  readonly now = signal<Grant | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  readonly isAwaited = computed(() => Boolean(this.now.value?.requestedFor) && this.now.value?.allow == null);
  private asked = 0;

  constructor(private readonly client: Client) {}

  async reload(): Promise<void> {
    const turn = ++this.asked;
    try {
      const grant = await this.client.call('notebooks.grant', {});
      if (turn !== this.asked) return;
      this.now.value = grant;
      this.error.value = undefined;
    } catch (error) {
      if (turn === this.asked) this.error.value = messageOf(error);
    }
  }

  hear({ event }: ServerEvent): void {
    if (event === 'connected' || event === 'grant:updated') void this.reload();
  }
}
