import { useEffect, useRef } from 'preact/hooks';
import { useView } from '../common/context';
import { useServerEvents } from '../common/hooks';
import type { Spec } from '../tokens/spec';
import { reportedChangeOf, type Edit } from './edits';

/** A value that is being typed or dragged is reported once it rests. */
const REST_MS = 150;

/** Keeps the server's live report equal to the edits that are not yet sent. */
export function useLiveReport(edits: Edit[], spec: Spec | undefined): void {
  const { client } = useView();
  const hasReported = useRef(false);
  const report = (): void => {
    const last = edits.at(-1);
    if (last) {
      const { name = 'unknown', styling = [] } = spec?.framework ?? {};
      const project = { framework: name, styling, root: client.project ?? '' };
      const data = {
        version: '1.0',
        project,
        viewport: last.subject.task.viewport,
        changes: edits.map(reportedChangeOf),
      };
      client.tell?.({ event: 'report:updated', data });
    } else if (hasReported.current) client.tell?.({ event: 'changes:cleared', data: {} });
    hasReported.current ||= Boolean(last);
  };
  useServerEvents(({ event }) => event === 'connected' && report());
  useEffect(() => {
    const timer = setTimeout(report, REST_MS);
    return () => clearTimeout(timer);
  }, [edits, spec]);
}
