// For the JavaScript outside this folder: the Node hooks, opencode's plugin and the tests' apps.
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const readonly = (names) => Object.fromEntries(names.split(' ').map((name) => [name, 'readonly']));

export default defineConfig(
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'] } },
  {
    files: ['**/*.cjs'],
    languageOptions: {
      globals: readonly('__dirname clearTimeout console process setImmediate setTimeout URLSearchParams'),
    },
  },
  {
    files: ['annotask_jupyter/agents/clis/*.js'],
    languageOptions: { globals: readonly('AbortSignal fetch process') },
  },
  {
    files: ['tests/**/*.{js,jsx,tsx}'],
    languageOptions: { parser: typescript.parser, globals: readonly('document location') },
  },
);
