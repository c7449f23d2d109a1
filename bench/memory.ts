/**
 * The engine's memory and time on extreme files, and on a tenth of each. Linux only.
 * Usage: npm run bench:memory
 */
import fs from 'node:fs';
import path from 'node:path';
import { runScript } from '../dev/project';
import { EngineClient } from '../src/host/client';
import { installation, workspaceOf } from '../dev/engine';
import { folderWith } from '../dev/files';
import { round, usageOf } from './measure';

/** Each input is a piece repeated, and then an ending. */
const INPUTS: Record<string, [piece: string, times: number, ending: string]> = {
  '10 million matching lines': ['a needle here\n', 10_000_000, ''],
  'a 1 GB file': [`${'0123456789,'.repeat(9)}\n`, 10_000_000, 'needle\n'],
  'a 50 MB line': ['var x=1;y;', 5_000_000, 'needle();\n'],
  'a 50 MB line of matches': ['needle();;', 5_000_000, '\n'],
};

async function measure([piece, times, ending]: (typeof INPUTS)[string], call: object) {
  const folder = folderWith();
  const block = piece.repeat(10_000);
  for (let written = 0; written < times; written += 10_000) fs.appendFileSync(path.join(folder, 'input.js'), block);
  fs.appendFileSync(path.join(folder, 'input.js'), ending);
  const host = { unsaved: () => [], indexing() {}, log: console.error };
  const client = new EngineClient(await installation(), host);
  const workspace = workspaceOf([folder], { timeoutSeconds: 300 });
  try {
    await client.call('index', { workspace, fromScratch: false });
    const { result } = await client.call('run', {
      call: { pattern: 'needle', ...call },
      workspace,
      caller: { kind: 'agent', grants: [] },
    });
    const expected = piece.endsWith('\n') && piece.includes('needle') ? times : 1;
    if (result.count_total !== expected || result.partial)
      throw new Error(`${result.count_total} rows, not ${expected}`);
    return { ms: result.elapsed_ms, megabytes: usageOf(client.pid!).peakMegabytes };
  } finally {
    client.dispose();
    fs.rmSync(folder, { recursive: true });
  }
}

runScript(async () => {
  const rows = [];
  for (const [input, [piece, times, ending]] of Object.entries(INPUTS)) {
    for (const call of [{}, { context_lines: 2 }]) {
      const tenth = await measure([piece, times / 10, ending], call);
      const whole = await measure([piece, times, ending], call);
      rows.push({
        input,
        call: JSON.stringify(call),
        'ms, a tenth': tenth.ms,
        ms: whole.ms,
        growth: round(whole.ms / tenth.ms),
        'MB, a tenth': tenth.megabytes,
        MB: whole.megabytes,
      });
    }
  }
  console.table(rows);
});
