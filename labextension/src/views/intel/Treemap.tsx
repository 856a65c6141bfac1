import { useId, useMemo, useRef } from 'preact/hooks';
import type { FileEdits } from '../../api/generated';
import { plural } from '../common/format';
import { useSize } from '../common/hooks';
import { HEADING_HEIGHT, nameOf, tile, type Box } from './tiling';

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

interface Props {
  /** The most edited first. */
  files: FileEdits[];
  chosen?: string;
  /** The files that change with the chosen one. */
  partners: string[];
  onChoose: (path: string | undefined) => void;
  onFolder: (path: string) => void;
}

const inPixels = (box: Box): Record<string, string> =>
  Object.fromEntries(Object.entries(box).map(([side, length]) => [side, `${length}px`]));
const middle = ({ left, top, width, height }: Box): [number, number] => [left + width / 2, top + height / 2];

function Arc({ from, to }: { from: Box; to: Box }) {
  const [[x1, y1], [x2, y2]] = [middle(from), middle(to)];
  const bend = `${(x1 + x2) / 2 + (y2 - y1) / 5} ${(y1 + y2) / 2 - (x2 - x1) / 5}`;
  return (
    <>
      <path d={`M${x1} ${y1}Q${bend} ${x2} ${y2}`} />
      <circle cx={x2} cy={y2} r="3" />
    </>
  );
}

/** Edits by folder and file. For the keyboard and screen readers it is a list, the most edited first. */
export function Treemap({ files, chosen, partners, onChoose, onFolder }: Props) {
  const map = useRef<HTMLDivElement>(null);
  const id = useId();
  const { width, height } = useSize(map);
  const folders = useMemo(() => (width ? tile(files, width, height) : []), [files, width, height]);
  const boxes = new Map(folders.flatMap(({ tiles }) => tiles.map(({ file, box }) => [file.path, box])));
  const index = files.findIndex(({ path }) => path === chosen);
  const chosenBox = boxes.get(chosen ?? '');
  const most = files[0]?.edits ?? 1;

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    const next = step ? Math.max(index + step, 0) : { Home: 0, End: files.length - 1, Escape: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    onChoose(files[Math.min(next, files.length - 1)]?.path);
  };
  return (
    <div ref={map} class="at-intel-map">
      {folders.map(
        ({ path, box, hasHeading }) =>
          hasHeading && (
            <div
              key={path}
              class="at-intel-folder"
              style={inPixels({ ...box, height: HEADING_HEIGHT })}
              title={path ? `Show only ${path}` : undefined}
              aria-hidden="true"
              onClick={() => path && onFolder(path)}
            >
              {path.replace(/^.*\/([^/]+\/[^/]+\/)$/, '…/$1') || './'}
            </div>
          ),
      )}
      <div
        role="listbox"
        aria-label="Edits by file"
        aria-activedescendant={chosenBox && `${id}-${index}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {files.map(({ path, edits }, at) => {
          const box = boxes.get(path);
          const label = `${path}, ${plural(edits, 'edit')}`;
          return (
            box && (
              <div
                key={path}
                id={`${id}-${at}`}
                role="option"
                aria-selected={path === chosen}
                aria-label={label}
                title={label}
                data-partner={partners.includes(path)}
                style={{ ...inPixels(box), '--at-heat': `${Math.round(10 + 32 * Math.sqrt(edits / most))}%` }}
                onClick={() => onChoose(path === chosen ? undefined : path)}
              >
                {box.width > 44 && box.height > 22 && <span>{nameOf(path)}</span>}
                {box.width > 44 && box.height > 42 && <b> {edits.toLocaleString()}</b>}
              </div>
            )
          );
        })}
      </div>
      <svg aria-hidden="true">
        {partners.map((path) => {
          const box = boxes.get(path);
          return chosenBox && box && <Arc key={path} from={chosenBox} to={box} />;
        })}
      </svg>
    </div>
  );
}
