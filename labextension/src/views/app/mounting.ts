/** Chooses how a frame reaches its app: on the app's own port if the browser can, else under Jupyter's address. */
import { signal } from '@preact/signals';
import type { Client, Input } from '../../api/client';
import type { Ways } from '../../api/generated';
import { receive } from '../../bridge/protocol';
import { heldScriptsChannel, SETUP_PATH, type SetupResult } from '../../mount/protocol';

/** A closed port refuses at once. Only a busy server, or a firewall that drops packets, takes this long. */
const PROBE_LIMIT_MS = 15_000;
const SETUP_LIMIT_MS = 30_000;
const NEEDS_HTTPS =
  "This browser cannot reach the app's own port, and showing the app through Jupyter takes a service worker, " +
  'which browsers allow only over https or on localhost. Open Jupyter over https, or through an SSH tunnel to localhost.';

function isLocal(): boolean {
  return location.protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);
}

async function reachesPort({ port, probe }: Ways): Promise<boolean> {
  const options: RequestInit = { credentials: 'omit', signal: AbortSignal.timeout(PROBE_LIMIT_MS) };
  return fetch(`http://${location.hostname}:${port}/__annotask_probe__`, options)
    .then(async (response) => (await response.text()) === probe)
    .catch(() => false);
}

async function installWorker(origin: string, prefix: string): Promise<void> {
  const frame = Object.assign(document.createElement('iframe'), { hidden: true, src: origin + prefix + SETUP_PATH });
  const listening = new AbortController();
  const silence = { failure: `${origin} did not answer. It must lead to this Jupyter server.` };
  const { failure } = await new Promise<SetupResult>((resolve) => {
    const onMessage = (event: MessageEvent): void => {
      const result = receive<SetupResult>(event, frame.contentWindow, origin);
      if (result) resolve(result);
    };
    addEventListener('message', onMessage, { signal: listening.signal });
    setTimeout(resolve, SETUP_LIMIT_MS, silence);
    document.body.append(frame);
  });
  listening.abort();
  frame.remove();
  if (failure) throw new Error(`The service worker that shows the app could not start. ${failure}`);
}

/** As the server keeps it: a policy names no query, and gives some signs a meaning of its own. */
function scriptName(address: string): string {
  const { origin, pathname } = new URL(address);
  return origin + pathname.replace(/[,;'|^[\]]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

export class Mounting {
  /** Set while the app runs on Jupyter's own origin, or would if the reviewer agreed. */
  readonly shared = signal<Ways | undefined>(undefined);
  /** Scripts from other hosts that the app has tried to run. */
  readonly held = signal<string[]>([]);
  /** Whether a view is there to ask for the reviewer's consent. */
  canAsk = false;
  prefix = '';
  private isOnPort = false;
  private channel?: BroadcastChannel;

  constructor(
    private readonly client: Client,
    readonly appId: string,
  ) {}

  /** A single-use address that leads to `route`. Nothing, while the reviewer is being asked. */
  async enter(route: string): Promise<URL | undefined> {
    const request = { app_id: this.appId, origin: location.origin, route };
    // The ticket is asked for at once, so that it is here by the time the port has answered.
    const mayUsePort = isLocal() && !this.prefix;
    const asking = this.isOnPort ? undefined : this.client.call('apps.mount', { app_id: this.appId });
    const [ways, isReached, ticket] = await Promise.all([
      asking,
      mayUsePort && (asking?.then(reachesPort) ?? true),
      mayUsePort ? this.client.call('apps.ticket', request) : undefined,
    ]);
    if (ticket && isReached) {
      this.isOnPort = true;
      this.shared.value = undefined;
      return new URL(`http://${location.hostname}:${ticket.port}${ticket.path}`);
    }
    return ways && this.enterUnderJupyter(ways, request);
  }

  private async enterUnderJupyter(ways: Ways, request: Input<'apps.ticket'>): Promise<URL | undefined> {
    if (!isSecureContext) throw new Error(NEEDS_HTTPS);
    this.shared.value = ways.appOrigin ? undefined : ways;
    if (!ways.appOrigin && !ways.allowed) {
      if (this.canAsk) return undefined;
      throw new Error('The app may not run through Jupyter yet. Open it in Annotask, which asks you.');
    }
    const origin = ways.appOrigin ?? location.origin;
    const { path, prefix = '' } = await this.client.call('apps.ticket', { ...request, mount: 'prefix' });
    await installWorker(origin, prefix);
    this.listen(prefix);
    return new URL(origin + path);
  }

  dispose(): void {
    this.channel?.close();
  }

  private listen(prefix: string): void {
    if (prefix === this.prefix) return;
    this.prefix = prefix;
    this.channel?.close();
    this.channel = heldScriptsChannel(prefix);
    this.channel.onmessage = ({ data }) => {
      this.held.value = [...new Set([...this.held.peek(), scriptName(String(data))])];
    };
  }
}

/** The route that an app's "Open in Annotask" button has put in the shell's address. It counts once. */
export function takeAskedRoute(appId: string): string | undefined {
  const url = new URL(location.href);
  const route = url.searchParams.get('route');
  if (route === null || url.searchParams.get('app') !== appId) return undefined;
  url.searchParams.delete('route');
  history.replaceState(history.state, '', url);
  return route;
}
