/** Charts as still pictures, which run nothing and can be compared like any other. */
import { useView } from '../../common/context';
import { useRemote } from '../../common/hooks';
import type { Painter, PainterName } from '../../host';
import { reachesOut } from './chartValues';
import type { Chart } from './shown';

function importPainter(name: PainterName): Promise<Painter> {
  return name === 'chart-vega' ? import('./chart-vega.js') : import('./chart-plotly.js');
}

/** Charts are drawn on the page's thread, which one with 100,000 points would hold for seconds. */
const LARGEST_SPEC = 1_000_000;

export const isTooLarge = ({ spec }: Chart): boolean => spec.length > LARGEST_SPEC;
export const isPlotly = ({ mime }: Chart): boolean => mime.includes('plotly');

/** A picture of the chart. One that cannot be drawn falls back on the still that its output has, if any. */
export function usePainted(chart: Chart) {
  const load = useView().host.loadPainter ?? importPainter;
  async function paint(): Promise<string> {
    try {
      if (isTooLarge(chart)) throw new Error('it holds over 1 MB of data');
      // Vega is given a loader that refuses. Plotly has no such hook.
      if (isPlotly(chart) && reachesOut(chart.spec)) throw new Error('it loads data or pictures from elsewhere');
      return await (await load(isPlotly(chart) ? 'chart-plotly' : 'chart-vega')).paint(chart.spec, chart.mime);
    } catch (error) {
      if (chart.url) return chart.url;
      throw error;
    }
  }
  return useRemote(paint, [chart.spec, chart.url]);
}
