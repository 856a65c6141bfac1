/** All that a view knows of the backend. The host picks the transport behind it. */
import type { Operations } from './generated';

export type OperationName = keyof Operations;
export type Input<Name extends OperationName> = Operations[Name]['input'];
export type Output<Name extends OperationName> = Operations[Name]['output'];

/** One of the server's events, or the transport's own `connected` and `disconnected`. */
export interface ServerEvent {
  event: string;
  data?: unknown;
}

export type Listener = (event: ServerEvent) => void;

export interface Client {
  /** The project's folder as the server is told it. Missing for the default project. */
  readonly project?: string;
  /** It hears of changes to the store, but not of what only the server knows, such as runs. */
  readonly indirect?: boolean;
  call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
  /** Events before a `connected` may have been missed, so read again after each. Returns the way to stop. */
  subscribe(listener: Listener): () => void;
  /** Sends an event over a subscription's socket. With none open it is dropped, so send it again on `connected`. */
  tell?(event: ServerEvent): void;
  /** Opens a WebSocket at a path under `__annotask/`. An indirect client has none. */
  openSocket?(path: string): WebSocket;
}

export interface ErrorBody {
  code: string;
  message: string;
}

export class ApiError extends Error {
  readonly code: string;

  constructor({ code, message }: ErrorBody) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
