/** The client that talks to the Jupyter server, over HTTP and a WebSocket. */
import { ApiError, type Client, type ErrorBody, type Listener, type ServerEvent } from './client';
import { routes } from './generated';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** How to reach the server with the user's credentials. */
export interface Connection {
  /** The absolute URL of `__annotask/`. */
  url: string;
  fetch(url: string, init: RequestInit): Promise<Response>;
  openSocket(url: URL): WebSocket;
}

async function errorOf(response: Response): Promise<ApiError> {
  const body = (await response.json().catch(() => null)) as { error?: ErrorBody } | null;
  if (body?.error?.message) return new ApiError(body.error);
  const hint = response.status === 404 ? ' Is the annotask_jupyter server extension enabled?' : '';
  return new ApiError({ code: 'http_error', message: `The Jupyter server answered ${response.status}.${hint}` });
}

export function httpClient(connection: Connection, project?: string): Client {
  const sockets = new Set<WebSocket>();

  function urlOf(path: string): URL {
    const url = new URL(path, connection.url);
    if (project !== undefined) url.searchParams.set('project', project);
    return url;
  }

  async function call(name: keyof typeof routes, input: object): Promise<unknown> {
    const { method, path } = routes[name];
    // An address has no way to say null.
    const isSent = (value: unknown): boolean => value !== undefined && (value !== null || method !== 'GET');
    const fields = new Map(Object.entries(input).filter(([, value]) => isSent(value)));
    const url = urlOf(
      path.replace(/\{(\w+)\}/g, (_, field: string) => {
        const value = String(fields.get(field));
        fields.delete(field);
        return encodeURIComponent(value);
      }),
    );
    const init: RequestInit = { method };
    if (method === 'GET' || method === 'DELETE') {
      for (const [field, value] of fields) url.searchParams.set(field, String(value));
    } else {
      init.body = JSON.stringify(Object.fromEntries(fields));
      init.headers = { 'Content-Type': 'application/json' };
    }
    const response = await connection.fetch(url.href, init).catch(() => {
      throw new ApiError({ code: 'server_unreachable', message: 'The Jupyter server cannot be reached.' });
    });
    if (!response.ok) throw await errorOf(response);
    if (response.status === 204) return { ok: true };
    const type = response.headers.get('Content-Type') ?? '';
    return type.startsWith('image/') ? response.blob() : type.startsWith('text/') ? response.text() : response.json();
  }

  function openSocket(path: string): WebSocket {
    const url = urlOf(path);
    url.protocol = url.protocol.replace('http', 'ws');
    return connection.openSocket(url);
  }

  function subscribe(listener: Listener): () => void {
    let socket: WebSocket;
    let retry = 0;
    let delay = FIRST_RETRY_MS;
    const connect = (): void => {
      socket = openSocket('ws?deltas=1');
      socket.onopen = () => {
        delay = FIRST_RETRY_MS;
        sockets.add(socket);
        listener({ event: 'connected' });
      };
      socket.onmessage = ({ data }: MessageEvent<string>) => listener(JSON.parse(data) as ServerEvent);
      socket.onclose = () => {
        sockets.delete(socket);
        retry = window.setTimeout(connect, delay);
        delay = Math.min(delay * 2, LONGEST_RETRY_MS);
        listener({ event: 'disconnected' });
      };
    };
    connect();
    return () => {
      clearTimeout(retry);
      sockets.delete(socket);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    };
  }

  const tell = (event: ServerEvent): void => [...sockets][0]?.send(JSON.stringify(event));
  return { call: call as Client['call'], subscribe, tell, openSocket, project };
}
