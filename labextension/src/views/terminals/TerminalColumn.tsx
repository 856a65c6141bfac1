import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Terminal } from '../../api/generated';
import { Button, Icon } from '../common/controls';
import { Menu, type MenuItem } from '../common/Menu';
import { hasEnded } from '../state/terminals';
import { addStyles } from '../styles';
import styles from '../styles/terminals.css';
import { Channel, useChannel } from './Channel';
import { Facts, StateBadge, StateDot } from './labels';
import { forScreenReader, Screen, setForScreenReader } from './Screen';
import { useControls } from './useControls';
import { standingOf, whyEnded } from './words';

addStyles(styles);

interface Props {
  terminal: Terminal;
  /** The terminal takes the keys whenever this changes to a truthy value. */
  focus?: unknown;
  /** More items for its menu. */
  items?: (MenuItem | false)[];
  /** Goes at the end of its head. */
  children?: ComponentChildren;
}

/** One terminal, with its state, its controls and its channel. */
export function TerminalColumn({ terminal, focus, items = [], children }: Props) {
  const { terminalId, tentacleName, agentProvider, worktreeId, folder } = terminal;
  const head = useRef<HTMLDivElement>(null);
  const [turn, setTurn] = useState(0);
  const takeKeys = (): void => setTurn((count) => count + 1);
  useLayoutEffect(() => void (focus && takeKeys()), [focus]);
  const controls = useControls(terminal, takeKeys);
  const channel = useChannel(terminalId);
  const [isChannelOpen, setChannelOpen] = useState(false);
  const waiting = channel.data?.filter(({ delivered }) => !delivered).length ?? 0;
  const isRead = forScreenReader.value;
  const reading = { label: 'Screen reader mode', checked: isRead, run: () => setForScreenReader(!isRead) };
  return (
    <section class="at-column" aria-label={tentacleName} data-kind={standingOf(terminal).kind}>
      <div ref={head} class="at-column-head">
        <StateDot terminal={terminal} />
        <div class="at-column-title" title={`${terminalId}, in ${folder}`} onDblClick={() => controls.open('rename')}>
          <h2>{tentacleName}</h2>
          <Facts terminal={terminal} />
        </div>
        <span role="status">
          <StateBadge terminal={terminal} />
        </span>
        {worktreeId && <Button icon="branch" title="Worktree" quiet onClick={() => controls.open('worktree')} />}
        <button
          type="button"
          class="at-button at-quiet at-square at-counted"
          title="Messages"
          aria-label={waiting ? `Messages, ${waiting} waiting` : 'Messages'}
          aria-pressed={isChannelOpen}
          onClick={() => setChannelOpen(!isChannelOpen)}
        >
          <Icon name="message" />
          {waiting > 0 && <span class="at-rail-count">{waiting}</span>}
        </button>
        <Menu label="Terminal actions" groups={[...controls.menu, [...items, reading]]} />
        {children}
      </div>
      <Screen terminal={terminal} focus={turn} onLeave={() => head.current?.querySelector('button')?.focus()} />
      {hasEnded(terminal) && (
        <div class="at-column-foot">
          <span class="at-grow">
            {whyEnded(terminal)}{' '}
            <span class="at-hint">
              {agentProvider === 'shell' ? 'Resume starts a new shell.' : 'Resume goes on with its conversation.'}
            </span>
          </span>
          <Button icon="play" kind="primary" busy={controls.doing === 'resume'} onClick={() => controls.act('resume')}>
            Resume
          </Button>
        </div>
      )}
      {isChannelOpen && <Channel terminal={terminal} channel={channel} />}
      {controls.dialog}
    </section>
  );
}
