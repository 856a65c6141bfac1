import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useView } from '../../common/context';
import { Loading } from '../../common/controls';
import { plural } from '../../common/format';
import { changedValues, reachesOut } from './chartValues';
import { ImagePair } from './ImagePair';
import type { Chart } from './shown';
import { Sides, type Labels } from './Sides';
import { isPlotly, isTooLarge, usePainted } from './usePainted';

const VALUES_SHOWN = 50;

/** The host may have a renderer for a chart that we could not make a picture of, such as one in 3D. */
function Unpainted({ chart, reason }: { chart: Chart; reason: string }) {
  const { host } = useView();
  const { mime, spec } = chart;
  const frame = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState(true);
  useLayoutEffect(() => {
    const output = { output_type: 'display_data', data: { [mime]: JSON.parse(spec) as unknown }, metadata: {} };
    const rendered = isPlotly(chart) && !isTooLarge(chart) && !reachesOut(spec) ? host.renderOutput?.(output) : null;
    frame.current?.replaceChildren(...(rendered ? [rendered.node] : []));
    setDrawn(Boolean(rendered));
    return () => rendered?.dispose();
  }, [mime, spec]);
  return (
    <>
      <div ref={frame} class="at-chart" />
      {!drawn && <p class="at-hint">This chart cannot be drawn here: {reason}. Open the cell to see it.</p>}
    </>
  );
}

function Side({ chart, painted: { data, error } }: { chart: Chart; painted: ReturnType<typeof usePainted> }) {
  if (error) return <Unpainted chart={chart} reason={error} />;
  return data ? <img class="at-plot" src={data} alt="Chart" /> : <Loading>Drawing the chart…</Loading>;
}

export function ChartView({ chart }: { chart: Chart }) {
  return <Side chart={chart} painted={usePainted(chart)} />;
}

export function ChartPair({ labels, before, after }: { labels: Labels; before: Chart; after: Chart }) {
  const [old, now] = [usePainted(before), usePainted(after)];
  const missing = Boolean(old.error ?? now.error);
  const values = useMemo(() => changedValues(before.spec, after.spec, VALUES_SHOWN + 1), [before.spec, after.spec]);
  const count =
    values.length > VALUES_SHOWN ? `The first ${VALUES_SHOWN} changed values` : plural(values.length, 'changed value');
  return (
    <>
      {old.data && now.data && !missing ? (
        <ImagePair labels={labels} before={old.data} after={now.data} />
      ) : (
        <div class="at-charts">
          <Sides
            labels={labels}
            before={<Side chart={before} painted={old} />}
            after={<Side chart={after} painted={now} />}
          />
        </div>
      )}
      <details class="at-values" open={missing || values.length <= 3}>
        <summary>{count} in the chart</summary>
        <table>
          <thead>
            <tr>
              <th>Where</th>
              <th>{labels[0]}</th>
              <th>{labels[1]}</th>
            </tr>
          </thead>
          <tbody>
            {values.slice(0, VALUES_SHOWN).map((value) => (
              <tr key={value.place}>
                <td>{value.place}</td>
                <td data-tone="danger">{value.before}</td>
                <td data-tone="success">{value.after}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}
