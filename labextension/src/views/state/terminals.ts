/** A project's terminals, kept current by the events of the workspace's one subscription. */
import { computed, signal } from '@preact/signals';
import { messageOf, type Client, type ServerEvent } from '../../api/client';
import type { Terminal } from '../../api/generated';

type Change = Pick<Terminal, 'terminalId' | 'agentRuntimeState' | 'toolName'> & { snapshot: Terminal };

export function hasEnded({ state }: Terminal): boolean {
  return state !== 'live';
}

export function isWaiting({ agentRuntimeState: state }: Terminal): boolean {
  return state === 'waiting_for_permission' || state === 'waiting_for_user';
}

export class LiveTerminals {
  /** Oldest first. Undefined until they have been listed. */
  readonly all = signal<Terminal[] | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  readonly waiting = computed(() => this.all.value?.filter(isWaiting) ?? []);
  /** The elements that show a terminal. One may be in a hidden tab. */
  readonly screens = signal<{ element: HTMLElement; terminalId: string }[]>([]);
  /** What has been heard since the latest listing was asked for, which may be newer than its answer. */
  private heard: ServerEvent[] | undefined;

  constructor(private readonly client: Client) {}

  get(terminalId: string | undefined): Terminal | undefined {
    return this.all.value?.find((one) => one.terminalId === terminalId);
  }

  async reload(): Promise<void> {
    const heard: ServerEvent[] = (this.heard = []);
    try {
      const listed = await this.client.call('terminals.list', {});
      if (heard !== this.heard) return;
      this.all.value = heard.reduce(applied, listed);
      this.error.value = undefined;
    } catch (error) {
      if (heard === this.heard) this.error.value = messageOf(error);
    } finally {
      if (heard === this.heard) this.heard = undefined;
    }
  }

  hear(event: ServerEvent): void {
    if (event.event === 'connected' && !this.client.indirect) void this.reload();
    if (!event.event.startsWith('terminal-')) return;
    this.heard?.push(event);
    const known = this.all.peek();
    if (known) this.all.value = applied(known, event);
  }

  /** Returns the way to say that it has gone. */
  showScreen(element: HTMLElement, terminalId: string): () => void {
    this.screens.value = [...this.screens.peek(), { element, terminalId }];
    return () => void (this.screens.value = this.screens.peek().filter((screen) => screen.element !== element));
  }
}

function applied(known: Terminal[], { event, data }: ServerEvent): Terminal[] {
  const { terminalId, agentRuntimeState, toolName, snapshot } = data as Change;
  switch (event) {
    case 'terminal-created':
    case 'terminal-updated': {
      const index = known.findIndex((one) => one.terminalId === snapshot.terminalId);
      return index < 0 ? [...known, snapshot] : known.map((one, at) => (at === index ? snapshot : one));
    }
    case 'terminal-state-changed':
      return known.map((one) => (one.terminalId === terminalId ? { ...one, agentRuntimeState, toolName } : one));
    case 'terminal-deleted':
      return known.filter((one) => one.terminalId !== terminalId);
    default:
      return known;
  }
}
