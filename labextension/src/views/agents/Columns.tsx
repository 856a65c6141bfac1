import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Terminal } from '../../api/generated';
import { Splitter } from '../annotate/Splitter';
import { Button } from '../common/controls';
import { useSize } from '../common/hooks';
import { Guard } from '../common/ViewFrame';
import { TentaclePanel } from '../deck/TentaclePanel';
import { TerminalColumn } from '../terminals/TerminalColumn';
import { isSame, type ColumnRef, type Layout } from './layout';

const NARROWEST = 300;
const WIDEST = 2400;

export type Column = ColumnRef & ({ kind: 'terminal'; terminal: Terminal } | { kind: 'tentacle' });

interface SlotProps {
  column: Column;
  layout: Layout;
  /** The last one takes the room that is left. */
  isLast: boolean;
  children: ComponentChildren;
}

function Slot({ column, layout, isLast, children }: SlotProps) {
  const slot = useRef<HTMLDivElement>(null);
  const { width } = useSize(slot);
  const { terminalWidths } = layout.now.value;
  const isSized = column.kind === 'terminal' && !isLast;
  const wanted = isSized && Object.hasOwn(terminalWidths, column.id) ? terminalWidths[column.id] : undefined;
  const request = isSame(column, layout.front.value) && layout.front.value;
  useLayoutEffect(() => {
    if (request) slot.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (request && column.kind === 'tentacle') slot.current?.focus({ preventScroll: true });
  }, [request]);
  const resize = (to: number): void => {
    const within = Math.round(Math.min(Math.max(to, NARROWEST), WIDEST));
    layout.change({ terminalWidths: { ...terminalWidths, [column.id]: within } }, true);
  };
  return (
    <>
      <div
        ref={slot}
        class="at-slot"
        data-kind={column.kind}
        tabIndex={-1}
        style={{ flex: wanted && `0 0 ${wanted}px` }}
      >
        <Guard>{children}</Guard>
      </div>
      {isSized && (
        <Splitter
          label={`Width of ${column.terminal.tentacleName}`}
          before
          size={wanted ?? width}
          room={WIDEST}
          stacked={false}
          onResize={resize}
        />
      )}
    </>
  );
}

interface Props {
  columns: Column[];
  layout: Layout;
}

export function Columns({ columns, layout }: Props) {
  const contentOf = (column: Column): ComponentChildren => {
    if (column.kind === 'terminal') {
      const alone = (): void => columns.forEach((other) => other !== column && layout.close(other));
      return (
        <TerminalColumn
          terminal={column.terminal}
          focus={isSame(column, layout.front.value) && layout.front.value}
          items={[columns.length > 1 && { label: 'Close the other columns', icon: 'layout', run: alone }]}
        >
          <Button
            icon="close"
            title="Close the column. Its program goes on."
            quiet
            onClick={() => layout.close(column)}
          />
        </TerminalColumn>
      );
    }
    return (
      <>
        <TentaclePanel id={column.id} />
        <Button icon="close" title="Close the column" quiet onClick={() => layout.close(column)} />
      </>
    );
  };
  return (
    <div class="at-slots">
      {columns.map((column) => (
        <Slot key={`${column.kind} ${column.id}`} column={column} layout={layout} isLast={column === columns.at(-1)}>
          {contentOf(column)}
        </Slot>
      ))}
    </div>
  );
}
