import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// Components are linted without types, which would take minutes. vue-tsc checks those.
const SOURCE = ['{engine,main,preload,renderer,build}/**/*.ts', '*.config.ts'];

/** @type {(names: string[], message: string) => import('eslint').Linter.RuleEntry} */
const banFromElectron = (importNames, message) => [
  'error',
  { paths: [{ name: 'electron', importNames, message }] },
];

export default defineConfig(
  globalIgnores(['out', 'dist', 'test-results', 'playwright-report']),
  js.configs.recommended,
  typescript.configs.recommended,
  { ignores: ['renderer/**'], languageOptions: { globals: globals.node } },
  { files: ['renderer/**', 'test/bench/bare/page.js'], languageOptions: { globals: globals.browser } },

  {
    files: SOURCE,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: {
        projectService: true,
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      // An interface may ask for a promise that one implementation does not need to wait for.
      '@typescript-eslint/require-await': 'off',
      // Interfaces here declare plain functions in method syntax, and the rule takes each for one that needs `this`.
      '@typescript-eslint/unbound-method': 'off',
    },
  },

  {
    files: [...SOURCE, '**/*.vue'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['**/*.vue'],
    extends: [vue.configs['flat/recommended']],
    languageOptions: { parserOptions: { parser: typescript.parser } },
    // Layout is Prettier's, and vue-tsc knows which names exist and which props are optional.
    rules: { ...vue.configs['no-layout-rules'].rules, 'no-undef': 'off', 'vue/require-default-prop': 'off' },
  },
  {
    // ESLint's compiler cannot see the type of an imported component. vue-tsc can, and checks these.
    files: ['renderer/**/*.ts'],
    rules: {
      '@typescript-eslint/no-unsafe-argument': 'off',
      '@typescript-eslint/no-unsafe-assignment': 'off',
    },
  },

  {
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-restricted-imports': banFromElectron(
        ['ipcRenderer', 'ipcMain'],
        'Raw IPC belongs in preload/ and main/guarded-ipc.ts alone.',
      ),
    },
  },
  {
    files: ['preload/**', 'main/guarded-ipc.ts', 'test/bench/bare/**'],
    rules: { 'no-restricted-imports': 'off' },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off', 'no-empty-pattern': 'off' } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
);
