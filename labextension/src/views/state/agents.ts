/** How this project runs its agents, and what the choices are called. */
import { signal } from '@preact/signals';
import { messageOf, type Client } from '../../api/client';
import type { AgentSettings, Run, StartRun } from '../../api/generated';

export type { Run };
export type ProviderId = Run['providerId'];
export type Mode = Run['mode'];
export type Effort = NonNullable<AgentSettings['effort']>;
export type Choices = Pick<StartRun, 'providerId' | 'model' | 'effort' | 'mode' | 'worktree'>;
export type Settings = Required<AgentSettings>;

/** From the fewest rights to the most. */
export const MODES: Record<Mode, { label: string; allows: string }> = {
  plan: { label: 'Plan', allows: 'Reads and answers. It edits no file or cell, and runs no cell.' },
  default: {
    label: 'Default',
    allows: "Edits this project's files and cells, and runs cells if you allow that. Some agents also run commands.",
  },
  bypass: { label: 'Bypass', allows: 'Runs any command as you, with no sandbox, and asks nothing.' },
};

export const EFFORTS: Record<Effort, string> = {
  auto: 'Automatic',
  minimal: 'Minimal',
  low: 'Low',
  medium: 'Medium',
  high: 'High',
};

export class LiveSettings {
  readonly now = signal<Settings | undefined>(undefined);
  readonly error = signal<string | null>(null);
  /** Settles when the latest change has been answered. */
  saved: Promise<unknown> = Promise.resolve();
  private asked = 0;

  constructor(private readonly client: Client) {}

  async reload(): Promise<void> {
    await this.take(this.saved.then(() => this.client.call('agents.settings', {}))).catch(
      (error) => (this.error.value = messageOf(error)),
    );
  }

  async hasProvider(): Promise<boolean> {
    return Boolean((this.now.peek() ?? (await this.client.call('agents.settings', {}))).providerId);
  }

  async change(changes: Partial<Settings>): Promise<void> {
    const before = this.now.peek();
    // Shown at once, so that a switch does not spring back while the server answers.
    this.now.value = before && { ...before, ...changes };
    // In turn, so that the server ends on the last choice.
    const change = this.take(this.saved.then(() => this.client.call('agents.set_settings', { changes })));
    this.saved = change.catch(() => {
      this.now.value = before;
    });
    await change;
  }

  /** The later of two requests has the last word. */
  private async take(answer: Promise<AgentSettings>): Promise<void> {
    const turn = ++this.asked;
    const settings = await answer;
    if (turn !== this.asked) return;
    this.now.value = settings as Settings;
    this.error.value = null;
  }
}
