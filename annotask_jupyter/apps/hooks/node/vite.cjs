// Points Vite's dev server at a config of ours, which loads the user's and puts our plugins before theirs.
'use strict';
const { accessSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const rendering = require('./rendering.cjs');
const { SOURCES, stamp, start } = require('./stamper.cjs');
const { describe, requireMajor } = require('./tools.cjs');

const SWITCHES =
  /^(?:-[hv]|--(?:no-.*|help|version|cors|force|strict-?port|clear-?screen|bypass-lock|experimental-?bundle))$/i;
const OURS = /** @type {const} */ ({ '-c': 'config', '--config': 'config', '--configLoader': 'loader' });

/**
 * Reads a command line as Vite does: any option but a switch takes the next word.
 * @param {string[]} words
 */
function readArguments(words) {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  /** @type {{ config?: string, loader?: string }} */
  const taken = {};
  const kept = [];
  const positional = [];
  for (let index = 0; index < end; index++) {
    const first = index;
    if (words[index].startsWith('-')) {
      let [name, value] = words[index].split(/=(.*)/s);
      const next = words[index + 1] ?? '-';
      if (value === undefined && (SWITCHES.test(name) ? /^(?:true|false)$/ : /^[^-]/).test(next))
        value = words[++index];
      if (name in OURS) {
        taken[OURS[/** @type {keyof OURS} */ (name)]] = value;
        continue;
      }
    } else {
      positional.push(words[index]);
    }
    kept.push(...words.slice(first, index + 1));
  }
  const command = /^(?:serve|dev|build|preview|optimize)$/.test(positional[0]) ? positional.shift() : 'dev';
  return {
    ...taken,
    serves: command === 'serve' || command === 'dev',
    root: positional[0],
    kept,
    rest: words.slice(end),
  };
}

/**
 * @param {import('./tools.cjs').Tool} tool
 * @param {{ path: string, dependencies: string[] } | null} loaded The user's config file.
 */
function plugin(tool, loaded) {
  return {
    name: 'annotask',
    apply: 'serve',
    enforce: 'pre',
    /** Vite restarts when these change, and other plugins look for the app beside them. */
    configResolved(/** @type {{ configFile?: string, configFileDependencies: string[] }} */ config) {
      config.configFile = loaded?.path;
      config.configFileDependencies = loaded?.dependencies.map((file) => resolve(file)) ?? [];
    },
    transform: {
      order: 'pre',
      filter: { id: SOURCES },
      async handler(/** @type {string} */ code, /** @type {string} */ id) {
        const stamped = SOURCES.test(id) && (await stamp(tool, id.split('?')[0], code));
        // Stamps add no line, so the source map holds.
        return stamped ? { code: stamped, map: null } : null;
      },
    },
    transformIndexHtml: {
      order: 'pre',
      async handler(/** @type {string} */ html, /** @type {{ filename: string }} */ { filename }) {
        return (await stamp(tool, filename, html)) ?? html;
      },
    },
    /** Vue skips the update of a template whose text is the same, though its lines have moved. */
    handleHotUpdate: {
      order: 'pre',
      handler(/** @type {{ file: string, read(): string | Promise<string> }} */ update) {
        if (!/\.(?:vue|svelte)$/.test(update.file)) return;
        const { file, read } = update;
        update.read = async () => {
          const code = await read();
          return (await stamp(tool, file, code)) ?? code;
        };
      },
    },
  };
}

/** @param {string} folder Where the running Vite is installed. */
function install(folder) {
  const { serves, root, config, loader, kept, rest } = readArguments(process.argv.slice(2));
  if (!serves) return;
  const tool = describe('vite', folder);
  const api = join(folder, 'dist/node/index.js');
  requireMajor(tool, 4, 8);
  accessSync(api);
  // Now, so that Python starts on another core while Vite loads.
  start(tool);
  Reflect.set(globalThis, Symbol.for('annotask.viteConfig'), async (/** @type {object} */ environment) => {
    const { loadConfigFromFile } = await import(pathToFileURL(api).href);
    const loaded = await loadConfigFromFile(environment, config, root, undefined, undefined, loader);
    return { ...loaded?.config, plugins: [plugin(tool, loaded), rendering.plugin(), loaded?.config.plugins] };
  });
  process.argv.splice(2, Infinity, ...kept, '--config', join(__dirname, 'vite.config.cjs'), ...rest);
}

module.exports = { install };
