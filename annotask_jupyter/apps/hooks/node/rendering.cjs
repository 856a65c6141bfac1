// A Vite plugin with one module, through which the palette gets a component and the app's own copy of its framework.
'use strict';
const { Buffer } = require('node:buffer');
const { join, relative, sep } = require('node:path');

const ADDRESS = '/@annotask/render?';
const ID = '\0annotask-render:';
const PACKAGE = /^(?:@\w[\w.-]*\/)?\w[\w.-]*(?:\/\w[\w.-]*)*$/;
const SCRIPT = /\.(?:m?js|[jt]sx?|vue|svelte)(?:\?v=\w+)?$/;
const RUNTIMES = new Map([
  [
    'react',
    `import React from 'react'; import Dom from 'react-dom'; import Client from 'react-dom/client';
    export const runtime = { ...React, ...Dom, ...Client };`,
  ],
  ['vue', `import * as runtime from 'vue'; export { runtime };`],
  ['svelte', `import * as runtime from 'svelte'; export { runtime };`],
]);

function plugin() {
  let config = { root: '', base: '/' };

  /**
   * Vite serves any file that a module imports by name. So the browser asks for this one, under Vite's own rules.
   * @param {string} file
   */
  function importFile(file) {
    const path = join(process.env.ANNOTASK_STAMP_ROOT ?? config.root, file);
    const inRoot = relative(config.root, path);
    const address = inRoot.startsWith(`..${sep}`) ? `@fs${path}` : inRoot;
    const url = config.base + encodeURI(address).replace(/[?#]/g, encodeURIComponent);
    return `const url = ${JSON.stringify(url)}; export const load = () => import(/* @vite-ignore */ url);`;
  }

  return {
    name: 'annotask-render',
    apply: 'serve',
    enforce: 'pre',
    configResolved(/** @type {typeof config} */ resolved) {
      config = resolved;
    },
    /** Encoded, or other plugins would take the id for that of the file which it names. */
    resolveId(/** @type {string} */ id) {
      return id.startsWith(ADDRESS) ? ID + Buffer.from(id.slice(ADDRESS.length)).toString('hex') : null;
    },
    /** @this {{ resolve(name: string): Promise<{ id: string } | null> }} */
    async load(/** @type {string} */ id) {
      if (!id.startsWith(ID)) return null;
      const query = new URLSearchParams(Buffer.from(id.slice(ID.length), 'hex').toString());
      const [file, name] = [query.get('file'), query.get('module') ?? ''];
      const runtime = RUNTIMES.get(query.get('framework') ?? '');
      if (runtime && file) return `${runtime}\n${importFile(file)}`;
      const found = runtime && PACKAGE.test(name) && (await this.resolve(name));
      // Not an error of Vite's, which would cover the reviewer's page.
      if (!found || !SCRIPT.test(found.id)) return 'throw new Error("No such component.");';
      return `${runtime}\nexport const load = () => import(${JSON.stringify(name)});`;
    },
  };
}

module.exports = { plugin };
