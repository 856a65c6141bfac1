import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CodeIntel } from '../../api/generated';
import { useView } from '../common/context';
import { Failure } from '../common/controls';
import { plural } from '../common/format';
import { useRemote } from '../common/hooks';
import { FileDetail } from './FileDetail';
import { Pairs, PathButton } from './tables';
import { Treemap } from './Treemap';

const FILES_LISTED = 12;
const TASKS_AT_FIRST = 20;
const PARTNERS = 5;

interface Props {
  intel: CodeIntel;
  days?: number;
  onFolder: (path: string) => void;
}

/** The map, the chosen file, and the files that change together. */
export function Edits({ intel, days, onFolder }: Props) {
  const { client } = useView();
  const { files, totalFiles, edits, sessions, coupling } = intel;
  const [chosen, setChosen] = useState<string>();
  const [tasks, setTasks] = useState(TASKS_AT_FIRST);
  const side = useRef<HTMLElement>(null);
  const { data, error, reload } = useRemote(
    async () => (chosen ? client.call('intel.file', { path: chosen, days, tasks, pairs: PARTNERS }) : null),
    [chosen, tasks, intel],
  );
  const file = chosen ? data : null;
  useLayoutEffect(() => side.current?.scrollTo(0, 0), [file?.path]);
  // The button that was pressed goes away, or is out of sight of the answer.
  const open = (path?: string): void => {
    setChosen(path);
    side.current?.focus();
  };
  return (
    <>
      <section class="at-card" aria-label="Edits">
        <header>
          <h3>Edits</h3>
          <span class="at-hint">
            {plural(edits, 'edit')} of {plural(totalFiles, 'file')} in {plural(sessions, 'session')}
            {totalFiles > files.length && `; the map has the ${files.length} most edited`}
          </span>
        </header>
        <div class="at-intel-edits">
          <Treemap
            files={files}
            chosen={chosen}
            partners={file && file.path === chosen ? file.coupling.map(({ other }) => other) : []}
            onChoose={setChosen}
            onFolder={onFolder}
          />
          <section ref={side} class="at-intel-side" aria-label={file ? 'The chosen file' : 'Most edited'} tabIndex={-1}>
            <Failure title="The file cannot be looked up" error={error} retry={reload} />
            {file ? (
              <FileDetail file={file} onChoose={open} onMore={() => setTasks(tasks * 4)} onClose={() => open()} />
            ) : (
              <>
                <h3>Most edited</h3>
                <ul>
                  {files.slice(0, FILES_LISTED).map(({ path, edits }) => (
                    <li key={path}>
                      <PathButton path={path} onChoose={open} />
                      <span class="at-hint">{edits.toLocaleString()}</span>
                    </li>
                  ))}
                </ul>
                <p class="at-hint">Choose a file to see its tasks.</p>
              </>
            )}
          </section>
        </div>
      </section>
      <section class="at-card" aria-label="Files that change together">
        <header>
          <h3>Files that change together</h3>
          <span class="at-hint">A session is a task, or a conversation in a terminal</span>
        </header>
        {coupling.length ? (
          <Pairs pairs={coupling} onChoose={open} />
        ) : (
          <p class="at-hint">No two files have changed together more than once.</p>
        )}
      </section>
    </>
  );
}
