import { signal } from '@preact/signals';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { Terminal } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure } from '../common/controls';
import { useLatest, useServerEvents } from '../common/hooks';
import { memorise, recall } from '../state/remembered';
import { hasEnded } from '../state/terminals';
import type { Emulator } from './Emulator';
import { openLink } from './link';

export const forScreenReader = signal(recall('terminal-screen-reader') === 'true');

export function setForScreenReader(wanted: boolean): void {
  memorise('terminal-screen-reader', String((forScreenReader.value = wanted)));
}

interface Props {
  terminal: Terminal;
  /** Takes the focus whenever this changes to a truthy value. */
  focus?: unknown;
  onLeave: () => void;
}

/** A terminal's output and input. It connects again only for a new start, a new connection or a click. */
export function Screen({ terminal, focus, onLeave }: Props) {
  const { client, workspace } = useView();
  const { terminalId, tentacleName, startedAt } = terminal;
  const element = useRef<HTMLDivElement>(null);
  const leave = useLatest(onLeave);
  const [emulator, setEmulator] = useState<Emulator>();
  const [loadError, setLoadError] = useState<string>();
  const [closed, setClosed] = useState<{ startedAt: typeof startedAt; error?: string }>();
  const [attempt, setAttempt] = useState(0);
  const reconnect = (): void => setAttempt((count) => count + 1);

  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    const options = { isAgent: terminal.agentProvider !== 'shell', onLeave: () => leave.current() };
    let made: Emulator | undefined;
    import('./Emulator')
      .then(({ Emulator }) => element.current && setEmulator((made = new Emulator(node, options))))
      .catch((error) => setLoadError(messageOf(error)));
    const hide = workspace.terminals.showScreen(node, terminalId);
    return () => {
      hide();
      made?.dispose();
    };
  }, []);

  useLayoutEffect(() => {
    if (!emulator) return;
    setClosed(undefined);
    const link = openLink(client, terminalId, {
      show: (data, isReplay) => emulator.show(data, isReplay),
      onClose(error) {
        setClosed({ startedAt, error });
        if (client.indirect) void workspace.terminals.reload();
      },
    });
    emulator.attach(link);
    return link.close;
  }, [emulator, attempt]);

  const hasRestarted = closed && !hasEnded(terminal) && closed.startedAt !== startedAt;
  useLayoutEffect(() => void (hasRestarted && reconnect()), [hasRestarted]);
  useServerEvents(({ event }) => event === 'connected' && closed && !hasEnded(terminal) && reconnect());
  useLayoutEffect(() => void (focus && emulator?.focus()), [emulator, focus]);
  const isRead = forScreenReader.value;
  useLayoutEffect(() => emulator?.describe(tentacleName, isRead), [emulator, tentacleName, isRead]);

  return (
    <>
      <Failure error={loadError} title="The terminal could not be loaded. Reload the page." />
      <div class="at-screen" data-lm-suppress-shortcuts="true">
        <div ref={element} />
      </div>
      {closed && !hasEnded(terminal) && !workspace.offline.value && (
        <div class="at-column-foot at-late" role="status">
          <span class="at-grow">{closed.error ?? 'Not connected.'}</span>
          <Button icon="reload" onClick={reconnect}>
            Try again
          </Button>
        </div>
      )}
    </>
  );
}
