/** What the user chose to see and hear. The project keeps it, for every window and host. */
import { computed, signal } from '@preact/signals';
import { messageOf, type Client, type ServerEvent } from '../../api/client';
import type { UiState } from '../../api/generated';

/** Whatever reads logs or runs a program is off until it is asked for. */
const DEFAULTS = {
  isRuntimeStatusStripVisible: true,
  isClaudeUsageVisible: false,
  isCodexUsageVisible: false,
  isCommitsVisible: false,
  isMonitorVisible: true,
  isBottomTelemetryVisible: true,
  terminalCompletionSound: 'soft-chime' as NonNullable<UiState['terminalCompletionSound']>,
};

export type Chosen = typeof DEFAULTS;

export class Preferences {
  readonly error = signal<string | undefined>(undefined);
  readonly now = computed<Chosen>(() => Object.assign({}, DEFAULTS, this.saved.value, ...this.unsaved.value) as Chosen);
  private readonly saved = signal<UiState | undefined>(undefined);
  /** They show at once, and are sent in order. */
  private readonly unsaved = signal<Partial<Chosen>[]>([]);
  private saving: Promise<unknown> = Promise.resolve();
  /** The states announced since the last change was sent. */
  private readonly heard = new Set<string>();

  constructor(private readonly client: Client) {}

  async reload(): Promise<void> {
    const before = this.saved.peek();
    try {
      const state = await this.client.call('ui_state.get', {});
      if (this.saved.peek() === before) this.saved.value = state;
      this.error.value = undefined;
    } catch (error) {
      this.error.value = messageOf(error);
    }
  }

  async change(changes: Partial<Chosen>): Promise<void> {
    this.unsaved.value = [...this.unsaved.peek(), changes];
    const saved = this.saving.then(async () => {
      this.heard.clear();
      const state = await this.client.call('ui_state.update', changes);
      // If its event came first, a later one may have too.
      if (!this.heard.has(JSON.stringify(state))) this.saved.value = state;
    });
    this.saving = saved.catch(() => undefined);
    try {
      await saved;
    } finally {
      this.unsaved.value = this.unsaved.peek().filter((one) => one !== changes);
    }
  }

  hear({ event, data }: ServerEvent): void {
    if (event === 'connected' && !this.client.indirect) void this.reload();
    if (event !== 'ui-state:updated') return;
    if (this.unsaved.peek().length) this.heard.add(JSON.stringify(data));
    this.saved.value = data as UiState;
  }
}
