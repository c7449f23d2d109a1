import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

/** A layer may import from those before it. */
const layers = 'core files request access languages engine search answer server host mcp tool ui extension.ts'.split(' ');

const layerZones = layers.slice(0, -1).map((layer, position) => ({
  target: `src/${layer}`,
  from: layers.slice(position + 1).map((later) => `src/${later}`),
  message: `Imports go one way: ${layers.join(' <- ')}.`,
}));

const pure = 'The answer is made of what the search found. It reads and searches nothing.';
layerZones.push({ target: 'src/answer', from: ['src/engine'], message: pure });

/** These share code through dev/. */
const users = ['bench', 'scripts', 'test'];

const editorOnly = 'Only tool/, ui/ and extension.ts may use the editor API: the rest runs in plain Node.';

export default defineConfig(
  globalIgnores(['dist', 'out', '.vscode-test']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.{mjs,cjs}'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly' } },
  },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.js'] })],
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones: layerZones }],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/tool/**', 'src/ui/**', 'src/extension.ts'],
    rules: {
      'no-restricted-imports': ['error', { name: 'vscode', message: editorOnly }],
      'no-restricted-syntax': ['error', { selector: 'ImportExpression[source.value="vscode"]', message: editorOnly }],
    },
  },
  ...[...users, 'dev'].map((folder) => ({
    files: [`${folder}/**`],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: users
            .filter((other) => other !== folder)
            .map((other) => ({ regex: `^(\\.\\./)+${other}/`, message: 'Share it through dev/.' })),
        },
      ],
    },
  })),
  {
    files: ['src/answer/**/*.ts'],
    rules: { 'import-x/no-nodejs-modules': 'error' },
  },
);
