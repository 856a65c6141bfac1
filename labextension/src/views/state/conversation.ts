import { batch, signal, type Signal } from '@preact/signals';
import { messageOf, type Client, type ServerEvent } from '../../api/client';
import type { Message } from '../../api/generated';

const PAGE = 30;
/** While the reader follows the end, older messages leave the page again. */
const MOST_KEPT = 4 * PAGE;

/** The end of a task's thread. Each message is a signal of its own, so that a delta draws that message alone. */
export class Conversation {
  readonly messages = signal<Signal<Message>[]>([]);
  readonly hasEarlier = signal(false);
  readonly loaded = signal(false);
  readonly error = signal<string | null>(null);
  readonly damage = signal<string | undefined>(undefined);
  /** False once the reader has scrolled up. */
  readonly following = signal(true);

  /** Changes that arrive while a listing is on its way. */
  private held: Message[] | null = null;

  constructor(
    private readonly client: Client,
    private readonly taskId: string,
  ) {}

  hear({ event, data }: ServerEvent): void {
    if (event === 'connected') return void this.reload();
    const change = data as { taskId?: string; messages?: Message[] } | undefined;
    if (event !== 'messages:updated' || change?.taskId !== this.taskId) return;
    if (change.messages && !this.error.peek()) this.upsert(change.messages);
    else void this.reload();
  }

  async reload(): Promise<void> {
    const held: Message[] = (this.held = []);
    try {
      const page = await this.read(Math.max(PAGE, this.messages.peek().length));
      if (this.held !== held) return;
      this.held = null;
      batch(() => {
        const known = new Map(this.messages.peek().map((entry) => [entry.peek().id, entry]));
        this.messages.value = page.messages.map((message) => {
          const entry = known.get(message.id) ?? signal(message);
          if (JSON.stringify(entry.peek()) !== JSON.stringify(message)) entry.value = message;
          return entry;
        });
        this.hasEarlier.value = Boolean(page.earlier);
        this.damage.value = page.damage?.join('\n');
        this.loaded.value = true;
        this.error.value = null;
        this.upsert(held);
      });
    } catch (error) {
      if (this.held !== held) return;
      this.held = null;
      this.error.value = messageOf(error);
    }
  }

  /** After the reader has written. A client that is offline, or indirect, would hear of it late. */
  toEnd(): void {
    this.following.value = true;
    void this.reload();
  }

  async showEarlier(): Promise<void> {
    const [first] = this.messages.peek();
    const page = await this.read(PAGE, first?.peek().id);
    if (this.messages.peek()[0] !== first) return;
    batch(() => {
      this.messages.value = [...page.messages.map((message) => signal(message)), ...this.messages.peek()];
      this.hasEarlier.value = Boolean(page.earlier);
    });
  }

  private upsert(changed: Message[]): void {
    if (this.held) return void this.held.push(...changed);
    batch(() => {
      for (const message of changed) {
        const entries = this.messages.peek();
        const entry = entries.findLast((other) => other.peek().id === message.id);
        const isEarlier = this.hasEarlier.peek() && message.ts < (entries[0]?.peek().ts ?? 0);
        if (entry) entry.value = message;
        else if (!isEarlier) this.append(message);
      }
    });
  }

  private append(message: Message): void {
    const entries = [...this.messages.peek(), signal(message)];
    const tooMany = this.following.peek() && entries.length > MOST_KEPT;
    this.messages.value = tooMany ? entries.slice(-MOST_KEPT) : entries;
    if (tooMany) this.hasEarlier.value = true;
  }

  private read(last: number, before?: string) {
    return this.client.call('messages.list', { task_id: this.taskId, last, before });
  }
}
