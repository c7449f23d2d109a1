import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ESLint } from 'eslint';
import { projectRoot } from '../../dev/project';
import { createWorkspace } from '../../dev/editor/workspace';

/** Each file of a small project, with the rules that it breaks. */
const cases: Record<string, [source: string, ...rules: string[]]> = {
  'src/core/base.ts': ['export const base = 1;'],
  'src/ui/view.ts': ["import * as vscode from 'vscode'; export const view = vscode.version;"],
  'src/answer/down.ts': ["export { base } from '../core/base';"],
  'src/answer/disk.ts': [
    "import fs from 'node:fs'; export const read = fs.readFileSync;",
    'import-x/no-nodejs-modules',
  ],
  'src/answer/search.ts': ["export { ping } from '../engine/ping';", 'import-x/no-restricted-paths'],
  'src/request/up.ts': ["export { base } from '../answer/down';", 'import-x/no-restricted-paths'],
  'src/tool/upForType.ts': [
    "import type { view } from '../ui/view'; export type View = typeof view;",
    'import-x/no-restricted-paths',
  ],
  'src/engine/ping.ts': [
    "import { pong } from './pong'; export const ping = (): number => pong();",
    'import-x/no-cycle',
  ],
  'src/engine/pong.ts': [
    "import { ping } from './ping'; export const pong = (): number => ping();",
    'import-x/no-cycle',
  ],
  'src/host/editor.ts': ["export { version } from 'vscode';", 'no-restricted-imports'],
  'src/host/lazyEditor.ts': ["export const editor = import('vscode');", 'no-restricted-syntax'],
  'src/core/floating.ts': ['Promise.resolve();', '@typescript-eslint/no-floating-promises'],
  'src/core/untyped.ts': ['export function one() { return 1; }', '@typescript-eslint/explicit-function-return-type'],
  'bench/borrows.ts': ["export { loose } from '../test/unit/loose.test';", 'no-restricted-imports'],
  'test/unit/loose.test.ts': ['export const loose: any = 1;', '@typescript-eslint/no-explicit-any'],
};

describe('the linter', () => {
  let folder: string;
  let results: ESLint.LintResult[];

  before(async () => {
    folder = createWorkspace(Object.fromEntries(Object.entries(cases).map(([file, [source]]) => [file, source])));
    for (const file of ['eslint.config.mjs', 'tsconfig.json']) {
      fs.copyFileSync(path.join(projectRoot, file), path.join(folder, file));
    }
    fs.symlinkSync(path.join(projectRoot, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
    results = await new ESLint({ cwd: folder }).lintFiles(Object.keys(cases));
  });

  for (const [file, [, ...rules]] of Object.entries(cases)) {
    it(`reports ${rules.join(', ') || 'nothing'} in ${file}`, () => {
      const result = results.find(({ filePath }) => filePath === path.join(folder, file));
      assert.deepEqual(
        result?.messages.map(({ ruleId, message }) => ruleId ?? message),
        rules,
      );
    });
  }
});
