import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Measurement, PerfSnapshot } from '../../api/generated';
import type { AppFrame } from '../app/frame';
import { NoApp } from '../app/NoApp';
import { withUnseenCopy } from '../app/unseen';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Callout, EmptyState, Failure, Loading } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { Time } from '../common/labels';
import { readableRoute } from '../common/routes';
import { addStyles } from '../styles';
import css from '../styles/audit.css';
import { measureLoad, Recorder } from './recorder';
import { Report } from './Report';

addStyles(css);

/** Any program may store a snapshot, in any shape. */
function ours(stored: object | null | undefined): PerfSnapshot | undefined {
  return stored && ['findings', 'packages', 'mode'].every((key) => key in stored)
    ? (stored as PerfSnapshot)
    : undefined;
}

export function PerformanceView() {
  const { client, highlights, isShowing } = useView();
  const frame = highlights?.frame.value;
  const stored = useRemote(() => client.call('design.performance', {}), []);
  const [result, setResult] = useState<{ snapshot: PerfSnapshot; measured: Measurement }>();
  const [recorder, setRecorder] = useState<Recorder>();
  const [scanning, saving] = [useAction(), useAction()];
  const leaving = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => () => leaving.abort(), []);
  useLayoutEffect(() => () => recorder?.dispose(), [recorder]);

  const [unassessed, setUnassessed] = useState<Measurement>();
  const assess = async (measured: Measurement): Promise<void> => {
    setResult({ measured, snapshot: await client.call('performance.assess', measured) });
    setUnassessed(undefined);
  };
  const scanIn = async (fresh: AppFrame): Promise<Measurement> => {
    if (fresh.status >= 400) throw new Error(`The page answered with HTTP ${fresh.status}.`);
    return measureLoad(fresh);
  };
  const isFree = frame?.connected.value && !recorder && !scanning.busy;
  const scan = isFree && (() => scanning.run(() => withUnseenCopy(client, frame, leaving.signal, scanIn).then(assess)));
  const record = isFree && (() => setRecorder(new Recorder(frame)));
  const stop =
    recorder &&
    (() =>
      saving.run(async () => {
        const measured = await recorder.finish('recording');
        setRecorder(undefined);
        setUnassessed(measured);
        await assess(measured);
      }));
  // What the other tabs do in the page would be counted as the app's work.
  const isInFront = isShowing?.() !== false;
  useLayoutEffect(() => void (isInFront || stop?.()), [isInFront]);
  useCommands('Performance', [
    { title: "Scan the page's load", keys: 'r', run: scan },
    { title: 'Record performance', keys: 'c', run: record },
    { title: 'Stop recording', keys: 'c', run: stop },
  ]);

  const snapshot = result?.snapshot ?? ours(stored.data);
  const error = scanning.error ?? saving.error ?? (result ? undefined : stored.error);
  const isBlank = !snapshot && !recorder && !scanning.busy;
  return (
    <div class="at-audit">
      <div class="at-toolbar">
        <span class="at-grow at-audit-summary" role="status">
          {snapshot && (
            <>
              {snapshot.mode === 'scan' ? 'Scan of' : 'Recording from'} <code>{readableRoute(snapshot.route)}</code>{' '}
              <Time at={snapshot.timestamp} />
            </>
          )}
        </span>
        <Button
          icon={recorder ? 'stop' : 'play'}
          kind={recorder && 'danger'}
          title={recorder ? undefined : 'Measure while you use the app'}
          busy={saving.busy}
          disabled={!record && !stop && !saving.busy}
          onClick={stop ?? (record || undefined)}
        >
          {recorder ? 'Stop' : 'Record'}
        </Button>
        <Button
          icon="gauge"
          title="Measure a fresh load of this page"
          busy={scanning.busy}
          disabled={!scan && !scanning.busy}
          onClick={scan || undefined}
        >
          Scan
        </Button>
      </div>
      <div class="at-audit-body" tabIndex={0} role="group" aria-label="Performance results">
        {(recorder ?? error) && (
          <div class="at-audit-sections">
            {recorder && (
              <Callout tone="active" busy title="Recording">
                Use the app, then press Stop. {plural(recorder.steps.value, 'step')} so far.
              </Callout>
            )}
            <Failure
              title="The page was not measured"
              error={error}
              retry={unassessed && (() => saving.run(() => assess(unassessed)))}
            />
          </div>
        )}
        {snapshot && !recorder && <Report key={snapshot.timestamp} snapshot={snapshot} measured={result?.measured} />}
        {!snapshot && scanning.busy && <Loading>Measuring a fresh load…</Loading>}
        {isBlank && !frame && <NoApp>Its speed and weight are measured here.</NoApp>}
        {isBlank && frame && (
          <EmptyState icon="gauge" title="How fast is this page?">
            <p>Scan measures a fresh load, out of sight. Record measures what happens while you use the app.</p>
            {scan && (
              <Button kind="primary" icon="gauge" onClick={scan}>
                Measure this page
              </Button>
            )}
          </EmptyState>
        )}
      </div>
    </div>
  );
}
