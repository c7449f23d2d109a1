// Usage: npm run test:editor -- [name ...] [--grep <pattern>], where the name `tool` picks tool.test.ts.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import Mocha from 'mocha';
import { runScript } from '../../dev/project';
import { openEditors } from '../../dev/editor/editor';
import { installEditor, packagedExtension } from '../../dev/editor/setup';

function pickFiles(names: string[]): string[] {
  const all = fs.readdirSync(__dirname).filter((file) => file.endsWith('.test.ts'));
  const picked = names.map((name) => `${path.basename(name, '.test.ts')}.test.ts`);
  const unknown = picked.find((file) => !all.includes(file));
  if (unknown) throw new Error(`There is no ${unknown}. The editor tests are ${all.join(', ')}.`);
  return (picked.length > 0 ? picked : all.sort()).map((file) => path.join(__dirname, file));
}

async function photographFailure(this: Mocha.Context): Promise<void> {
  if (this.currentTest?.state !== 'failed') return;
  for (const { page } of openEditors) {
    if (page.isClosed()) continue;
    const file = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'agent-grep-failure-')), 'window.png');
    await page.screenshot({ path: file });
    console.log(`      The window at this failure: ${file}`);
  }
}

runScript(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { grep: { type: 'string' } } });
  const mocha = new Mocha({
    timeout: 180_000,
    slow: 20_000,
    forbidOnly: true,
    failZero: true,
    rootHooks: { afterEach: photographFailure },
  });
  if (values.grep) mocha.grep(new RegExp(values.grep));
  for (const file of pickFiles(positionals)) mocha.addFile(file);

  console.log(`Editor tests on ${await installEditor()}, with ${path.basename(packagedExtension())}`);
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  for (const editor of openEditors) await editor.close();
  process.exit(failures > 0 ? 1 : 0);
});
