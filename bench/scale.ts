/**
 * How the index grows with a tree, measured at the engine, without an editor. Linux only.
 * Usage: npm run bench:scale -- <folder>... [--compare]. `--compare` takes the path of macOS, Windows and network mounts.
 */
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runScript } from '../dev/project';
import { EngineClient } from '../src/host/client';
import { installation, workspaceOf } from '../dev/engine';
import { argumentPath, median, round, seeded, sum, usageOf } from './measure';
import { drawRare } from './patterns';
import { ripgrep } from './peers';

const PATTERNS = 3;

async function measure(folder: string, compare: boolean) {
  const patterns = await drawRare(folder, PATTERNS, seeded(1));
  const parts = { ...(await installation()), ...(compare && { freshness: 'compare' }) };
  const client = new EngineClient(parts, {
    unsaved: () => [],
    indexing() {},
    log: console.error,
  });
  const workspace = workspaceOf([folder], { index: true });
  try {
    const start = performance.now();
    const [{ unready }] = await client.call('index', { workspace, fromScratch: false });
    const build = performance.now() - start;
    const [ours, theirs]: number[][] = [[], []];
    let files = 0;
    for (const pattern of patterns) {
      theirs.push((await ripgrep(folder, ['--line-number', '--no-require-git', '--regexp', pattern, '.'])).ms);
      const asked = performance.now();
      const { diagnostics } = (
        await client.call('run', { call: { pattern }, workspace, caller: { kind: 'agent', grants: [] } })
      ).result;
      ours.push(performance.now() - asked);
      files = diagnostics.files_searched + diagnostics.files_skipped.ruled_out_by_index;
    }
    const stored = fs.readdirSync(parts.storage).map((name) => fs.statSync(path.join(parts.storage, name)).size);
    return {
      files,
      'build s': round(build / 1_000),
      'index MB': unready ?? round(sum(stored) / 1e6),
      'peak MB': usageOf(client.pid!).peakMegabytes,
      'rare ms': round(median(ours)),
      'ripgrep ms': round(median(theirs)),
    };
  } finally {
    client.dispose();
  }
}

runScript(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { compare: { type: 'boolean', default: false } },
  });
  const rows: Record<string, object> = {};
  for (const folder of positionals.map(argumentPath))
    rows[path.basename(folder)] = await measure(folder, values.compare);
  console.table(rows);
});
