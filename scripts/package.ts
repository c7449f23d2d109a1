// Usage: npm run package -- [--all] [--out <folder>]
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { build } from '../esbuild.mjs';
import { thirdPartyNotices } from './packaging/notices';
import { localTarget, ripgrepFor, targets, type Target } from './packaging/targets';
import { projectRoot, readJson, runScript, temporaryFolder } from '../dev/project';

const maxBytes = 6_000_000;

const manifest = readJson<{ name: string; version: string; repository?: unknown }>(projectRoot, 'package.json');

/** Builds in a folder of its own, so that neither a stale `dist` nor another run can reach the package. */
async function stage(target: Target): Promise<string> {
  const folder = temporaryFolder('agent-grep-package');
  const allowed = await listFiles({ cwd: projectRoot, packageManager: PackageManager.None });
  for (const file of [...allowed.filter((name) => !name.startsWith('dist/')), '.vscodeignore']) {
    fs.cpSync(path.join(projectRoot, file), path.join(folder, file));
  }
  const dist = path.join(folder, 'dist');
  const sources = await build(dist, { bundles: ['extension', 'engine', 'indexer'], ripgrep: ripgrepFor(target) });
  fs.writeFileSync(path.join(folder, 'ThirdPartyNotices.txt'), thirdPartyNotices(dist, sources));
  return folder;
}

async function writePackage(target: Target, outFolder: string): Promise<string> {
  const folder = await stage(target);
  const name = `${manifest.name}-${target}-${manifest.version}.vsix`;
  const packagePath = path.join(folder, name);
  await createVSIX({
    cwd: folder,
    packagePath,
    target,
    dependencies: false,
    allowMissingRepository: true,
    // With no repository to point them at, the README's links stay relative, and docs/ is packaged beside it.
    rewriteRelativeLinks: manifest.repository !== undefined,
  });
  const { size } = fs.statSync(packagePath);
  if (size > maxBytes) throw new Error(`${name} has ${size} bytes, and may have ${maxBytes}.`);
  const file = path.resolve(outFolder, name);
  fs.cpSync(packagePath, file);
  return `${(size / 1e6).toFixed(2)} MB  ${file}`;
}

runScript(async () => {
  const { values } = parseArgs({ options: { all: { type: 'boolean' }, out: { type: 'string' } } });
  const written: string[] = [];
  for (const target of values.all ? targets : [localTarget()]) {
    written.push(await writePackage(target, values.out ?? projectRoot));
  }
  console.log(`\n${written.join('\n')}`);
});
