import { useState } from 'preact/hooks';
import type { Measurement, PerfFinding, PerfSnapshot, Vital } from '../../api/generated';
import { pageOf } from '../app/scene';
import { Callout, Section } from '../common/controls';
import { plural } from '../common/format';
import { FileLink } from '../common/labels';
import { FindingRow } from '../findings/FindingRow';
import type { Fix } from '../findings/fixing';
import { amountOf, RATINGS, size, time } from './amounts';
import { Timeline } from './Timeline';

const ROWS = 8;
const STEP_LIMIT = 50;
const MEANINGS: Record<Vital['name'], string> = {
  LCP: 'Main content',
  CLS: 'Layout shift',
  INP: 'Reaction',
  FCP: 'First paint',
  TTFB: 'First byte',
};

interface Props {
  snapshot: PerfSnapshot;
  /** Only for a result of this visit: the stored snapshot has no timeline. */
  measured?: Measurement;
}

function fixOf(
  { title, element, ...finding }: PerfFinding,
  { findings, ...metrics }: PerfSnapshot,
  measured?: Measurement,
): Fix {
  const steps = measured?.events?.filter(({ kind }) => kind === 'action' || kind === 'navigation').slice(0, STEP_LIMIT);
  return {
    description: `Improve performance: ${title} (${amountOf(finding)})`,
    route: metrics.route,
    file: element?.file,
    line: element?.line,
    context: {
      ...finding,
      element: element?.text,
      metrics,
      steps: steps?.length ? steps.map(({ text }) => text) : undefined,
    },
    // A recording did not see what a load of the page has.
    known: metrics.mode === 'scan' ? findings.map(({ findingId }) => findingId) : undefined,
  };
}

function Findings({ snapshot, measured }: Props) {
  const [opened, setOpened] = useState<string>();
  return (
    <ul class="at-findings" aria-label="Findings">
      {snapshot.findings.map((finding) => {
        const { findingId, severity, title, detail, element, resources } = finding;
        return (
          <FindingRow
            key={findingId}
            tone={RATINGS[severity].tone}
            level={RATINGS[severity].word}
            title={title}
            facts={
              <>
                <span class="at-hint">{amountOf(finding)}</span>
                {element?.file && <FileLink file={element.file} line={element.line} />}
              </>
            }
            finding={{
              type: 'perf_fix',
              key: `${findingId} ${pageOf(snapshot.route)}`,
              fix: () => fixOf(finding, snapshot, measured),
            }}
            open={opened === findingId}
            onToggle={(open) => setOpened(open ? findingId : undefined)}
          >
            <p>{detail}</p>
            {element && !resources && <code>{element.text}</code>}
            {resources && <Bars rows={resources.map((file) => ({ ...file, note: time(file.duration) }))} />}
          </FindingRow>
        );
      })}
    </ul>
  );
}

function Bars({ rows }: { rows: { name: string; note: string; size?: number | null }[] }) {
  const [shown, setShown] = useState(ROWS);
  const largest = Math.max(1, ...rows.map((row) => row.size ?? 0));
  return (
    <ul class="at-weights">
      {rows.slice(0, shown).map((row, index) => (
        <li key={index} style={{ '--share': `${((row.size ?? 0) / largest) * 100}%` }}>
          <span title={row.name}>
            <bdi>{row.name}</bdi>
          </span>
          <span class="at-hint">{row.note}</span>
          <span>{row.size == null ? 'unknown' : size(row.size)}</span>
        </li>
      ))}
      {rows.length > shown && (
        <li>
          <button type="button" class="at-link" onClick={() => setShown(shown * ROWS)}>
            Show more of {rows.length.toLocaleString()}
          </button>
        </li>
      )}
    </ul>
  );
}

export function Report({ snapshot, measured }: Props) {
  const { vitals, findings, resourceSummary, packages, longTaskCount, totalBlockingTime } = snapshot;
  const rowsOf = (groups: PerfSnapshot['packages']) =>
    Object.entries(groups).map(([name, group]) => ({ name, note: plural(group.count, 'file'), size: group.size }));
  const requests = measured?.resources?.toSorted((a, b) => (b.size ?? 0) - (a.size ?? 0)) ?? [];
  const blocking = findings.find(({ metric }) => metric === 'TBT')?.severity ?? 'good';
  const tiles = [
    ...vitals.map(({ name, value, rating }) => {
      return { name, meaning: MEANINGS[name], rating, text: name === 'CLS' ? String(value) : time(value) };
    }),
    ...(longTaskCount || measured?.observed?.includes('long-task')
      ? [{ name: 'TBT', meaning: 'Blocking', rating: blocking, text: time(totalBlockingTime) }]
      : []),
  ];
  return (
    <>
      <dl class="at-vitals">
        {tiles.map(({ name, meaning, rating, text }) => (
          <div key={name} data-tone={RATINGS[rating].tone}>
            <dt>
              {meaning} · {name}
            </dt>
            <dd>
              <strong>{text}</strong> {RATINGS[rating].word}
            </dd>
          </div>
        ))}
      </dl>
      {findings.length > 0 && <Findings snapshot={snapshot} measured={measured} />}
      <div class="at-audit-sections">
        {measured?.blank ? (
          <Callout tone="attention">The page stayed blank, so these figures say little.</Callout>
        ) : (
          !findings.length && <Callout tone="success">Nothing was too slow or too heavy.</Callout>
        )}
        {measured?.cut && <Callout tone="attention">Only the first 5,000 events and requests were kept.</Callout>}
        {measured && <Timeline measured={measured} />}
        {resourceSummary.totalRequests > 0 && (
          <Section title="Weight" aside={<span class="at-hint">{size(resourceSummary.totalTransferSize)}</span>}>
            <Bars rows={rowsOf(resourceSummary.byType)} />
          </Section>
        )}
        {Object.keys(packages).length > 0 && (
          <Section title="Packages">
            <Bars rows={rowsOf(packages)} />
          </Section>
        )}
        {requests.length > 0 && (
          <Section title="Requests">
            <Bars rows={requests.map((each) => ({ ...each, name: each.url, note: time(each.duration) }))} />
          </Section>
        )}
      </div>
      <p class="at-hint at-audit-note">
        Measured in this browser, on a development server, with sizes uncompressed. A production build will differ.
      </p>
    </>
  );
}
