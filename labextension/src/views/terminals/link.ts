/** The way to one terminal: its WebSocket, or else its operations. A link that has closed stays closed. */
import { messageOf, type Client } from '../../api/client';

/** Short, because a kernel cannot exit while a read waits in one of its threads. */
const WAIT_SECONDS = 2;

export interface Sink {
  /** Resolves once `data` is on the screen. With `isReplay` it replaces what was there. */
  show: (data: string, isReplay: boolean) => Promise<void>;
  onClose: (error?: string) => void;
}

export interface Link {
  type: (data: string) => void;
  resize: (cols: number, rows: number) => void;
  close: () => void;
}

function socketLink(socket: WebSocket, sink: Sink): Link {
  const early: string[] = [];
  const send = (frame: object): void => {
    if (socket.readyState === WebSocket.CONNECTING) early.push(JSON.stringify(frame));
    else if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
  };
  let isFirst = true;
  socket.onopen = () => early.splice(0).forEach((frame) => socket.send(frame));
  socket.onclose = () => sink.onClose();
  socket.onmessage = async (message: MessageEvent<string>) => {
    const { type, data } = JSON.parse(message.data) as { type: string; data?: string };
    const isReplay = isFirst || type === 'history';
    isFirst = false;
    if (data || isReplay) await sink.show(data ?? '', isReplay);
    // The server sends no faster than this answer comes.
    send({ type: 'ack' });
  };
  return {
    type: (data) => send({ type: 'input', data }),
    resize: (cols, rows) => send({ type: 'resize', cols, rows }),
    close() {
      socket.onopen = socket.onclose = socket.onmessage = null;
      socket.close();
    },
  };
}

function operationLink(client: Client, terminal_id: string, sink: Sink): Link {
  let isOpen = true;
  let unsent = '';
  let turn: Promise<unknown> = Promise.resolve();
  const finish = (error?: unknown): void => {
    if (isOpen) sink.onClose(error ? messageOf(error) : undefined);
    isOpen = false;
  };
  // One request at a time, so that keys arrive in the order they were typed.
  const inTurn = (work: () => Promise<unknown>): void => void (turn = turn.then(work).catch(() => undefined));
  const follow = async (): Promise<void> => {
    // The first resize starts a terminal that has never run.
    await Promise.resolve().then(() => turn);
    for (let [since, start] = [0, '']; isOpen;) {
      const output = await client.call('terminals.read', { terminal_id, since, start, wait: WAIT_SECONDS });
      if (!isOpen) return;
      await sink.show(output.data, !start || !output.isWhole);
      if (!output.isRunning) return;
      [since, start] = [output.end, output.start];
    }
  };
  follow().then(finish, finish);
  return {
    type(data) {
      const isQueued = unsent !== '';
      unsent += data;
      if (isQueued) return;
      inTurn(async () => {
        const data = unsent;
        unsent = '';
        if (isOpen) await client.call('terminals.send', { terminal_id, data }).catch(finish);
      });
    },
    resize: (cols, rows) => inTurn(() => client.call('terminals.resize', { terminal_id, cols, rows })),
    close: () => void (isOpen = false),
  };
}

export function openLink(client: Client, terminalId: string, sink: Sink): Link {
  const socket = client.openSocket?.(`api/terminals/${encodeURIComponent(terminalId)}/ws?acks=1`);
  return socket ? socketLink(socket, sink) : operationLink(client, terminalId, sink);
}
