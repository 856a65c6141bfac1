import { signal } from '@preact/signals';
import type { Client } from '../../api/client';
import type { App } from '../../api/generated';
import { receive, send, type Capture, type FromBridge, type ToBridge } from '../../bridge/protocol';
import { FaultLog } from './faults';
import { Mounting } from './mounting';
import { EarlierPasswords } from './passwords';

/** Everything but navigating the page that frames the app. */
const SANDBOX =
  'allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox allow-downloads';
const ANSWER_LIMIT_MS = 30_000;
const GONE = 'The page went away before it answered.';

type CaptureTarget = Extract<ToBridge, { type: 'capture' }>['target'];
type Question = { type: 'capture'; target: CaptureTarget } | Omit<Extract<ToBridge, { type: 'ask' }>, 'request'>;

/** An iframe that shows an app through its proxy, and the line to the bridge inside it. */
export class AppFrame {
  readonly element = document.createElement('iframe');
  /** The last route that was asked for or reported. */
  readonly route = signal('/');
  /** Whether the page now in the frame has a bridge. An error page or another site has none. */
  readonly connected = signal(false);
  readonly loading = signal(true);
  /** Changes with each page load that has a bridge; 0 before the first. */
  readonly load = signal(0);
  /** The HTTP status of that page, or 0 where the browser does not tell. */
  status = 0;
  readonly faults = new FaultLog();
  readonly mounting: Mounting;
  readonly passwords: EarlierPasswords;
  private origin = '';
  private opened = 0;
  private requests = 0;
  private readonly waiting = new Map<number, (result: unknown, failure?: string) => void>();
  private readonly listeners = new Set<(message: FromBridge) => void>();
  private readonly listening = new AbortController();

  constructor(
    client: Client,
    readonly app: App,
    onMessage?: (message: FromBridge) => void,
  ) {
    if (onMessage) this.listen(onMessage);
    const { signal } = this.listening;
    this.mounting = new Mounting(client, app.id);
    this.passwords = new EarlierPasswords(client);
    this.element.setAttribute('sandbox', SANDBOX);
    this.element.referrerPolicy = 'no-referrer';
    this.element.addEventListener('load', () => this.onLoad(), { signal });
    addEventListener('message', (event) => this.onEvent(event), { signal });
  }

  /** The route as it may be stored. */
  get safeRoute(): string {
    return this.passwords.screenRoute(this.route.value);
  }

  async open(route: string): Promise<void> {
    const turn = ++this.opened;
    const address = await this.mounting.enter(route);
    if (this.listening.signal.aborted) return this.mounting.dispose();
    if (turn !== this.opened) return;
    this.origin = address?.origin ?? '';
    this.loading.value = true;
    this.route.value = route;
    if (!address) this.connected.value = false;
    // Not `src`: the browser would come back to the spent ticket, with Back or when the frame is moved.
    this.element.contentWindow?.location.replace(address ?? 'about:blank');
  }

  /** Through the bridge where there is one, which keeps the scroll position. */
  async reload(): Promise<void> {
    if (!this.connected.peek()) return this.open(this.route.peek());
    this.loading.value = true;
    this.send({ type: 'reload' });
  }

  send(message: ToBridge): void {
    if (this.origin && this.element.contentWindow) send(this.element.contentWindow, this.origin, message);
  }

  capture(target?: CaptureTarget): Promise<Capture> {
    return this.request({ type: 'capture', target });
  }

  request<Answer>(question: Question): Promise<Answer> {
    // Or it would wait out the limit, and hold up the frames whose turn is next.
    if (this.listening.signal.aborted) return Promise.reject(new Error(GONE));
    const request = ++this.requests;
    return new Promise((resolve, reject) => {
      const settle = (result: unknown, failure?: string): void => {
        clearTimeout(timer);
        this.waiting.delete(request);
        if (failure === undefined) resolve(result as Answer);
        else reject(new Error(failure));
      };
      const timer = setTimeout(() => settle(null, 'The page did not answer in time.'), ANSWER_LIMIT_MS);
      this.waiting.set(request, settle);
      this.send({ ...question, request });
    });
  }

  /** Returns the way to stop. */
  listen(hear: (message: FromBridge) => void): () => void {
    this.listeners.add(hear);
    return () => void this.listeners.delete(hear);
  }

  dispose(): void {
    this.listening.abort();
    this.mounting.dispose();
    this.element.remove();
    this.abandonRequests();
  }

  private abandonRequests(): void {
    for (const settle of this.waiting.values()) settle(null, GONE);
  }

  private onLoad(): void {
    if (!this.origin) return;
    this.connected.value = false;
    this.loading.value = false;
    // Moving a frame in the page blanks it.
    if (this.element.contentDocument?.URL === 'about:blank') this.open(this.route.peek()).catch(reportError);
    else this.send({ type: 'hello' });
  }

  private onEvent(event: MessageEvent): void {
    const received = receive<FromBridge>(event, this.element.contentWindow, this.origin);
    if (!received) return;
    const message = this.passwords.screen(received);
    if (message.type === 'page') {
      if (message.load !== this.load.peek()) this.abandonRequests();
      this.status = Number(message.status) || 0;
      this.load.value = message.load;
      this.route.value = String(message.route).replace(this.mounting.prefix, '');
      this.connected.value = true;
    }
    if (message.type === 'faults') {
      this.faults.add(message.batch, message.load, (route) =>
        this.passwords.screenRoute(route.replace(this.mounting.prefix, '')),
      );
    }
    if (message.type === 'answer') this.waiting.get(message.request)?.(message.result);
    if (message.type === 'failed') this.waiting.get(message.request)?.(null, String(message.reason));
    for (const hear of this.listeners) hear(message);
  }
}
