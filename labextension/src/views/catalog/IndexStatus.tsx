import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, Dialog } from '../common/controls';
import { plural } from '../common/format';
import { useServerEvents } from '../common/hooks';
import { FileLink } from '../common/labels';
import { useIndexed } from './useIndexed';

/** Reading a few saved files is over before anyone could read a progress bar. */
const FEW_FILES = 20;

export interface Problem {
  file: string;
  reason: string;
}

/** How far the code index is, and the files that it could not use. `more` are the asking view's own. */
export function IndexStatus({ more = [] }: { more?: Problem[] }) {
  const { client } = useView();
  const [progress, setProgress] = useState<{ done: number; total: number }>();
  const [listing, setListing] = useState(false);
  useServerEvents(({ event, data }) => {
    if (event === 'index:progress') setProgress(data as typeof progress);
    if (event === 'components:updated' || event === 'connected') setProgress(undefined);
  });
  const { data: index, error } = useIndexed(() => client.call('index.state', {}), []);

  if (progress && progress.total > FEW_FILES) {
    return (
      <span class="at-index" role="status">
        <progress aria-label="Reading the code" max={progress.total} value={progress.done} />
        Reading {progress.done.toLocaleString()} of {plural(progress.total, 'file')}
      </span>
    );
  }
  if (!index) return error ? null : <span class="at-index">Reading the code…</span>;
  const known = new Set(index.problems.map(({ file }) => file));
  const problems = [...more.filter(({ file }) => !known.has(file)), ...index.problems];
  const unlisted = index.problemCount - index.problems.length;
  return (
    <span class="at-index">
      <span class="at-indexed">{plural(index.files ?? 0, 'file')} indexed</span>
      {problems.length > 0 && (
        <Button quiet icon="alert" onClick={() => setListing(true)}>
          {(problems.length + unlisted).toLocaleString()} with problems
        </Button>
      )}
      {listing && (
        <Dialog title="Files left out, or read only in part" onClose={() => setListing(false)}>
          <ul class="at-entries at-problems">
            {problems.map(({ file, reason }) => (
              <li key={file + reason}>
                <FileLink file={file} />
                <p class="at-hint">{reason}</p>
              </li>
            ))}
            {unlisted > 0 && <li class="at-hint">and {unlisted.toLocaleString()} more</li>}
          </ul>
        </Dialog>
      )}
    </span>
  );
}
