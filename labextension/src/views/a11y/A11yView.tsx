import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { Shown } from '../../bridge/probes/a11y';
import type { AppFrame } from '../app/frame';
import { NoApp } from '../app/NoApp';
import { pageOf } from '../app/scene';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Loading } from '../common/controls';
import { plural } from '../common/format';
import { addStyles } from '../styles';
import css from '../styles/audit.css';
import { IMPACTS, RuleRow } from './RuleRow';
import { probeIn, type A11yProbe, type Scan } from './scanning';

addStyles(css);

/** A page that keeps changing is not scanned for ever: each scan holds it up. */
const FOLLOWED_CHANGES = 5;

interface Scanned {
  /** The load and the route that it is of. */
  page?: string;
  request?: number;
  scan?: Scan;
  error?: string;
  isStale?: boolean;
}

/** Scans each page while the tab is in front, and again when it changes and on request. */
function useScan(probe: A11yProbe, isActive: boolean) {
  const { load, route } = probe.frame;
  const page = `${load.value} ${pageOf(route.value)}`;
  const [scanned, setScanned] = useState<Scanned>({});
  const [request, setRequest] = useState(0);
  const busy = isActive && (scanned.page !== page || scanned.request !== request);
  useLayoutEffect(() => probe.listen(() => setScanned((last) => ({ ...last, isStale: true }))), [probe]);
  useEffect(() => {
    if (!busy) return;
    let current = true;
    probe.ask('scan').then(
      (scan) => current && setScanned({ page, request, scan }),
      (error) => current && setScanned({ page, request, error: messageOf(error) }),
    );
    return () => void (current = false);
  }, [isActive, page, request]);
  const followed = useMemo(() => ({ count: 0 }), [page]);
  useEffect(() => {
    if (isActive && scanned.isStale && followed.count++ < FOLLOWED_CHANGES) setRequest(request + 1);
  }, [isActive, scanned.isStale]);
  const again = (): void => {
    followed.count = 0;
    setRequest(request + 1);
  };
  return { ...(scanned.page === page ? scanned : {}), busy, again };
}

function Caveats({ scan: { undecided, frames } }: { scan: Scan }) {
  return (
    <p class="at-hint at-audit-note">
      Automatic checks find only some barriers, and only in what is showing.
      {undecided > 0 && ` axe could not judge ${plural(undecided, 'element')}, as with text over a picture.`}
      {frames > 0 && ` It did not look inside ${plural(frames, 'frame')}.`}
    </p>
  );
}

function PageAudit({ frame }: { frame: AppFrame }) {
  const { isShowing } = useView();
  const probe = useMemo(() => probeIn(frame), [frame]);
  const isInFront = isShowing?.() !== false;
  const isReady = frame.connected.value && !frame.loading.value;
  const { scan, error, isStale, busy, again } = useScan(probe, isInFront && isReady);
  const [chosen, setShown] = useState<Shown>({});
  const impacts = Object.keys(IMPACTS);
  const findings = scan?.findings.toSorted((a, b) => impacts.indexOf(a.impact) - impacts.indexOf(b.impact)) ?? [];
  const shown: Shown = findings.some(({ rule }) => rule === chosen.rule) ? chosen : { tabOrder: chosen.tabOrder };
  const [hovered, setHovered] = useState<string>();
  const choose = (rule: string, index?: number): void => {
    setShown({ rule, index });
    probe.ask('reveal', rule, index ?? 0).catch(() => undefined);
  };
  const hover = ({ currentTarget, target }: MouseEvent): void => {
    const rows = [...(currentTarget as Element).children];
    setHovered(findings[rows.findIndex((row) => row.contains(target as Node))]?.rule);
  };
  const toggleTabOrder = (): void => setShown({ tabOrder: !shown.tabOrder });

  useEffect(() => {
    if (!scan || !isInFront) return;
    // Either fails only when the page has gone, and its outlines with it.
    probe
      .ask('show', hovered && hovered !== shown.rule && !shown.tabOrder ? { rule: hovered } : shown)
      .catch(() => undefined);
    return () => void probe.ask('show', null).catch(() => undefined);
  }, [scan, isInFront, chosen, hovered]);
  useCommands('Accessibility', [
    { title: 'Scan the page for accessibility', keys: 'r', run: again },
    { title: `${shown.tabOrder ? 'Hide' : 'Show'} the tab order`, keys: 't', run: toggleTabOrder },
  ]);

  return (
    <div class="at-audit">
      <div class="at-toolbar">
        <span class="at-grow at-audit-summary" role="status">
          {scan && (shown.tabOrder ? plural(scan.stops, 'tab stop') : plural(findings.length, 'finding'))}
          {isStale && !busy && <span class="at-hint"> · page changed</span>}
        </span>
        <Button icon="keys" title="Number the stops of Tab" pressed={Boolean(shown.tabOrder)} onClick={toggleTabOrder}>
          Tab order
        </Button>
        <Button icon="reload" title="Scan the page as it is now" busy={busy} disabled={!isReady} onClick={again}>
          Scan
        </Button>
      </div>
      <div class="at-audit-body">
        {error && (
          <div class="at-pad">
            <Failure title="The page could not be scanned" error={error} retry={again} />
          </div>
        )}
        {!scan && !error && (isReady || frame.loading.value) && <Loading>Scanning the page…</Loading>}
        {!scan && !isReady && !frame.loading.value && <EmptyState icon="app" title="The app is not showing a page" />}
        {scan && !findings.length && <EmptyState icon="check" title="No findings on this page" />}
        {scan && findings.length > 0 && (
          <ul class="at-findings" aria-label="Findings" onMouseOver={hover} onMouseLeave={() => setHovered(undefined)}>
            {findings.map((finding) => (
              <RuleRow
                key={finding.rule}
                {...{ probe, scan, finding }}
                index={shown.index}
                open={finding.rule === shown.rule}
                onToggle={(open) => (open ? choose(finding.rule) : setShown({}))}
                onChoose={(index) => choose(finding.rule, index)}
              />
            ))}
          </ul>
        )}
        {scan && <Caveats scan={scan} />}
      </div>
    </div>
  );
}

export function A11yView() {
  const frame = useView().highlights?.frame.value;
  if (frame) return <PageAudit key={frame} frame={frame} />;
  return <NoApp>Its accessibility findings appear here, with their source lines.</NoApp>;
}
