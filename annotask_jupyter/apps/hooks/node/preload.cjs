// Node runs this first in every process of an app whose NODE_OPTIONS we set, so it loads little.
'use strict';
const { realpathSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');
const { describe, notice } = require('./tools.cjs');

const TEST_RUNNERS = /^(?:vitest|jest|jest-cli|karma|karma-cli|cypress|mocha|playwright|@playwright\/test)$/;
const OWN_BUNDLERS = /^(?:next|nuxt|nuxi|parcel|@angular\/cli|@react-router\/dev|@rsbuild\/core|@rspack\/cli)$/;
const NOT_SERVING = /^(?:build|generate|prepare|typegen|lint|test)$/;

/** The installed package that this process is a program of. */
function findProgram() {
  try {
    const script = realpathSync(process.argv[1]);
    const [, folder, name] = /^(.*\/node_modules\/((?:@[^/]+\/)?[^/]+))\//.exec(script) ?? [];
    return { script, folder, name };
  } catch {
    return {}; // `node -e`, or a script named without its ending
  }
}

/**
 * The app matters more than its stamps.
 * @param {string} name
 * @param {string} folder
 * @param {() => void} install
 */
function attempt(name, folder, install) {
  try {
    install();
  } catch (error) {
    notice(describe(name, folder), error);
  }
}

function start() {
  const { script = '', folder = '', name = '' } = findProgram();
  if (TEST_RUNNERS.test(name)) {
    // Snapshots must not see stamps, in the processes that it starts either.
    delete process.env.ANNOTASK_STAMPER;
  } else if (/^(?:rolldown-)?vite$/.test(name) && script.endsWith('/bin/vite.js')) {
    attempt('vite', folder, () => require('./vite.cjs').install(folder));
  } else if (OWN_BUNDLERS.test(name)) {
    if (!process.send && !NOT_SERVING.test(process.argv[2])) {
      notice(describe(name, folder), 'only the vite command and webpack dev servers are supported');
    }
  } else {
    awaitWebpack();
    // Astro marks its elements itself.
    if (name !== 'astro') awaitEmbeddedVite();
  }
}

/** A program that starts Vite through its API gives it no config of ours. Vite's modules each make a `require`. */
function awaitEmbeddedVite() {
  const modules = require('node:module');
  const { createRequire } = modules;
  modules.createRequire = (from) => {
    const [folder] = /^file:.*\/node_modules\/(?:rolldown-)?vite(?=\/dist\/node\/)/.exec(String(from)) ?? [];
    if (folder) {
      modules.createRequire = createRequire;
      const tool = describe('vite', require('node:url').fileURLToPath(folder));
      // Only once it serves: a script may import Vite just to build.
      require('node:diagnostics_channel').subscribe('http.server.request.start', () =>
        notice(tool, 'it was started through its API, and only the vite command is supported'),
      );
    }
    return createRequire(from);
  };
}

/** Many programs hold a webpack dev server, so it is known by its module and not by its command. */
function awaitWebpack() {
  const modules = /** @type {{ load(file: string): void }} */ (
    /** @type {unknown} */ (require('node:module').prototype)
  );
  const { load } = modules;
  /** @this {NodeJS.Module} */
  modules.load = function (file) {
    load.call(this, file);
    const suffix = '/lib/Compiler.js';
    if (file.endsWith(`/webpack${suffix}`)) {
      const folder = file.slice(0, -suffix.length);
      attempt('webpack', folder, () => require('./webpack.cjs').install(this.exports, folder));
    }
  };
}

if (isMainThread && process.env.ANNOTASK_STAMPER && process.env.NODE_ENV !== 'test') start();
if (process.env.ANNOTASK_YIELD_PORTS) require('./ports.cjs').yieldTakenPorts();
