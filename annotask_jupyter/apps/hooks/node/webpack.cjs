// Adds our loader to a compiler when a dev server starts it.
'use strict';
const { createHash } = require('node:crypto');
const { readdirSync, statSync } = require('node:fs');
const { join, relative } = require('node:path');
const { SOURCES, start } = require('./stamper.cjs');
const { describe, notice, requireMajor } = require('./tools.cjs');

const RELOAD_CLIENT = /^(.*\/webpack-dev-server\/client\/index\.js)\?(.*)$/;

/** webpack's disk cache keys a module by its loaders' queries, so this names all else that a stamp depends on. */
function cacheKey() {
  const folder = join(__dirname, '../../stamper');
  const versions = readdirSync(folder).map((name) => name.endsWith('.py') && statSync(join(folder, name)).mtimeMs);
  const inputs = JSON.stringify([process.env.ANNOTASK_STAMP_ROOT, process.env.ANNOTASK_MFE, versions]);
  return createHash('sha256').update(inputs).digest('hex').slice(0, 8);
}

/**
 * By default the page calls the dev server's own port for hot reload, which a browser on a hub cannot reach.
 * @param {{ request: string }} module
 */
function reloadThroughThePage(module) {
  const [, client, query] = RELOAD_CLIENT.exec(module.request) ?? [];
  if (!client) return;
  const options = new URLSearchParams(query);
  options.set('protocol', 'auto:');
  options.set('hostname', '0.0.0.0');
  options.set('port', '0');
  module.request = `${client}?${options}`;
}

/**
 * Lets the palette draw the components that are in the bundle.
 * @param {any} compiler
 */
function exposeModules(compiler) {
  const { RuntimeGlobals, RuntimeModule } = compiler.webpack;
  const { require: load, moduleFactories } = RuntimeGlobals;
  const folder = JSON.stringify(relative(process.env.ANNOTASK_STAMP_ROOT ?? '', compiler.context) || '.');
  class Exposure extends RuntimeModule {
    generate() {
      const bundle = `{ require: ${load}, modules: ${moduleFactories}, folder: ${folder} }`;
      return `(globalThis[Symbol.for('annotask.bundles')] ||= []).push(${bundle});`;
    }
  }
  compiler.hooks.thisCompilation.tap('annotask', (/** @type {any} */ compilation) => {
    const expose = (/** @type {object} */ chunk, /** @type {Set<string>} */ needs) => {
      needs.add(load).add(moduleFactories);
      compilation.addRuntimeModule(chunk, Reflect.construct(Exposure, ['annotask']));
    };
    compilation.hooks.additionalTreeRuntimeRequirements.tap('annotask', expose);
  });
}

/**
 * @param {any} compiler
 * @param {import('./tools.cjs').Tool} tool
 */
function prepare(compiler, tool) {
  // A dev server keeps its output in memory. What `webpack --watch` writes to disk could be shipped.
  if (!compiler.outputFileSystem || compiler.outputFileSystem === compiler.intermediateFileSystem) return;
  requireMajor(tool, 5, 5);
  compiler.hooks.normalModuleFactory.tap('annotask', (/** @type {any} */ factory) => {
    factory.hooks.beforeResolve.tap('annotask', reloadThroughThePage);
  });
  if ((compiler.options.mode ?? 'production') === 'production') {
    throw new Error('it is in production mode; pass --mode development');
  }
  const query = new URLSearchParams({ ...tool, key: cacheKey() });
  // The last of the `pre` rules is the first to see a file.
  compiler.options.module.rules.push({
    enforce: 'pre',
    test: SOURCES,
    exclude: /\/node_modules\//,
    use: { loader: join(__dirname, 'loader.cjs'), options: String(query) },
  });
  exposeModules(compiler);
  start(tool);
}

/**
 * @param {any} Compiler
 * @param {string} folder Where webpack is installed.
 */
function install(Compiler, folder) {
  const tool = describe('webpack', folder);
  const watch = Compiler?.prototype?.watch;
  if (!watch) throw new Error('its compiler is not as expected');
  const prepared = new WeakSet();
  Compiler.prototype.watch = function (/** @type {unknown[]} */ ...parameters) {
    try {
      if (!prepared.has(this)) prepare(this, tool);
    } catch (error) {
      notice(tool, error);
    }
    prepared.add(this);
    return watch.apply(this, parameters);
  };
}

module.exports = { install };
