import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { Button } from '../common/controls';
import { plural } from '../common/format';
import { useSize } from '../common/hooks';
import { piecesOf, type Block, type Line } from './parseDiff';

/** Below this, two columns of code are too narrow to read, and the lines go in one. */
const SIDE_BY_SIDE_WIDTH = 560;
const ROWS_AT_ONCE = 400;
const DEEPEST_HANG = 8;
const SIGNS = { removed: '−', added: '+', same: '' };

interface Cell {
  kind: keyof typeof SIGNS;
  line?: Line;
  /** The line that this one replaces, or is replaced by. */
  other?: Line;
}

function rowsOf(block: Block, split: boolean): Cell[][] {
  if (block.kind === 'gap') return [[]];
  if (block.kind === 'same')
    return [(split ? [block.before, block.after] : [block.after]).map((line) => ({ kind: 'same', line }))];
  const { removed, added } = block;
  const left = (index: number): Cell => ({ kind: 'removed', line: removed[index], other: added[index] });
  const right = (index: number): Cell => ({ kind: 'added', line: added[index], other: removed[index] });
  if (split)
    return Array.from({ length: Math.max(removed.length, added.length) }, (_, index) => [left(index), right(index)]);
  return [...removed.map((_, index) => [left(index)]), ...added.map((_, index) => [right(index)])];
}

/** The rest of a wrapped line hangs under its start, so that the code's shape stays readable. */
export function hangingIndent(text: string): Record<string, string> {
  return { '--hang': `${Math.min(text.length - text.trimStart().length, DEEPEST_HANG) + 1}ch` };
}

function drawCell({ kind, line, other }: Cell): VNode {
  if (!line) return <td class="at-diff-blank" colSpan={2} />;
  // A carriage return is drawn only where it is what changed.
  const pieces = piecesOf(line, other).map(({ text, changed }) =>
    changed ? <mark>{text.replaceAll('\r', '␍')}</mark> : text.replaceAll('\r', ''),
  );
  return (
    <>
      <td class="at-line-number" data-kind={kind}>
        {line.number}
      </td>
      <td
        class="at-diff-code"
        data-kind={kind}
        data-sign={SIGNS[kind]}
        title={kind === 'same' ? line.text.trim() : undefined}
        style={hangingIndent(line.text)}
      >
        {pieces}
        {line.noNewline && <span class="at-diff-note">no newline at the end</span>}
      </td>
    </>
  );
}

export function Diff({ blocks, oneSided }: { blocks: Block[]; oneSided: boolean }) {
  const frame = useRef<HTMLDivElement>(null);
  const split = useSize(frame).width >= SIDE_BY_SIDE_WIDTH && !oneSided;
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const rows = useMemo(() => blocks.flatMap((block) => rowsOf(block, split)), [blocks, split]);
  const body = useMemo(
    () =>
      rows.slice(0, limit).map((cells) => (
        <tr>
          {cells.length ? (
            cells.map(drawCell)
          ) : (
            <td class="at-diff-gap" colSpan={split ? 4 : 2}>
              ⋯
            </td>
          )}
        </tr>
      )),
    [rows, limit],
  );
  return (
    <div ref={frame}>
      <table class="at-diff" data-split={split}>
        <colgroup>
          {Array.from({ length: split ? 2 : 1 }, () => (
            <>
              <col class="at-number-column" />
              <col />
            </>
          ))}
        </colgroup>
        <tbody>{body}</tbody>
      </table>
      {rows.length > limit && (
        <Button quiet icon="down" onClick={() => setLimit(limit * 4)}>
          Show more ({plural(rows.length - limit, 'line')} left)
        </Button>
      )}
    </div>
  );
}
