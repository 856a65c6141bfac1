// Bundles every entry point. jupyter-builder then turns lib/ into the prebuilt Lab extension.
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const STATIC = '../annotask_jupyter/static';
// Plotly names itself on the window, where it would replace the fuller one that a notebook's plots use.
const define = { 'window.Plotly': 'window.annotaskPlotly' };
const common = { bundle: true, minify: true, format: 'esm', target: 'es2022', metafile: true, logLevel: 'warning' };
// Views adopt their own style sheets, so that no host has to load CSS for them.
const views = { ...common, loader: { '.css': 'text', '.svg': 'text' } };
const split = { ...views, splitting: true, chunkNames: 'chunk-[hash]' };
// The shell and the widget share one copy of each chart library.
const CHARTS = ['chart-vega', 'chart-plotly'];
const withoutCharts = { external: ['./chart-*'] };

await Promise.all([STATIC, 'lib'].map((folder) => rm(folder, { recursive: true, force: true })));
const results = await Promise.all([
  build({ ...common, define, entryPoints: CHARTS.map((name) => `src/views/review/cells/${name}.ts`), outdir: STATIC }),
  build({
    ...split,
    ...withoutCharts,
    entryPoints: { shell: 'src/shell/index.ts' },
    inject: ['src/shell/firstScreen.ts'],
    outdir: STATIC,
  }),
  build({
    ...common,
    entryPoints: { shell: 'src/shell/theme.css', icon: 'src/shell/icon.svg' },
    loader: { '.svg': 'copy' },
    outdir: STATIC,
  }),
  // The widget's views travel over a comm as one text, so they cannot be split.
  build({
    ...views,
    ...withoutCharts,
    entryPoints: { widget: 'src/widgets/index.ts', 'widget-views': 'src/widgets/standalone.ts' },
    outdir: STATIC,
  }),
  build({
    ...common,
    format: 'iife',
    entryPoints: {
      bridge: 'src/bridge/index.ts',
      'bridge-outside': 'src/mount/outside.ts',
      'bridge-setup': 'src/mount/setup.ts',
      'bridge-shim': 'src/mount/shim.ts',
      'bridge-worker': 'src/mount/worker.ts',
    },
    outdir: STATIC,
  }),
  build({
    ...common,
    entryPoints: ['src/bridge/capture.ts', 'src/bridge/probes/*.ts'],
    entryNames: 'bridge-[name]',
    outdir: STATIC,
  }),
  build({
    ...split,
    define,
    entryPoints: { index: 'src/lab/index.ts' },
    outdir: 'lib',
    external: ['@jupyterlab/*', '@lumino/*'],
  }),
]);

// A probe with its own copy of one of these would find it empty. It must take them from bridge/kit.ts.
const STATEFUL = /^src\/bridge\/(network|secrets|source\/(index|react|python-streamlit))\.ts$/;
for (const { entryPoint = '', inputs } of results.flatMap(({ metafile }) => Object.values(metafile.outputs))) {
  const copied = entryPoint.includes('/probes/') && Object.keys(inputs).find((path) => STATEFUL.test(path));
  if (copied) throw new Error(`${entryPoint} imports ${copied}. Take it from the kit.`);
}

// The bundles hold other people's code, whose licences must travel with it.
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const licences = [...packages].sort().map(async (folder) => {
  const names = (await readdir(folder)).filter((name) => /^licen[cs]e/i.test(name));
  const texts = await Promise.all(names.map((name) => readFile(`${folder}/${name}`, 'utf8')));
  return [`# ${folder.replace('node_modules/', '')}`, ...texts].join('\n\n');
});
await writeFile(`${STATIC}/third-party-licenses.txt`, (await Promise.all(licences)).join('\n\n'));
