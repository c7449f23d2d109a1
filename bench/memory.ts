/**
 * The memory of the engine and its child processes, and the time, on extreme files, and on a tenth of each. Linux only.
 * Usage: npm run bench:memory
 */
import fs from 'node:fs';
import path from 'node:path';
import { runScript } from '../dev/project';
import { EngineClient } from '../src/host/client';
import { installation, workspaceOf } from '../dev/engine';
import { folderWith } from '../dev/files';
import { attempt } from '../src/files/realPath';
import { round, sum, usageOf } from './measure';

/** Each input is a piece repeated, and then an ending. A binary one lies beside a file with the match. */
const INPUTS: Record<string, [piece: string, times: number, ending: string, binaryName?: string]> = {
  '10 million matching lines': ['a needle here\n', 10_000_000, ''],
  'a 1 GB file': [`${'0123456789,'.repeat(9)}\n`, 10_000_000, 'needle\n'],
  'a 50 MB line': ['var x=1;y;', 5_000_000, 'needle();\n'],
  'a 50 MB line of matches': ['needle();;', 5_000_000, '\n'],
  'a 1 GB binary': ['\0'.repeat(100), 10_000_000, 'needle\n', 'data.mdb'],
};

/** Samples the peaks of a process's children. The result is the most that those alive at one time came to. */
function watchChildren(pid: number) {
  let most = 0;
  const timer = setInterval(() => {
    const children = attempt(() => fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g)) ?? [];
    // Between fork and exec a child shows its parent's memory.
    const program = (id: number | string) => attempt(() => fs.readFileSync(`/proc/${id}/cmdline`, 'utf8'));
    const started = children.filter((child) => program(child) !== program(pid));
    most = Math.max(most, sum(started.map((child) => attempt(() => usageOf(Number(child)).peakMegabytes) || 0)));
  }, 2).unref();
  return () => (clearInterval(timer), most);
}

async function measure([piece, times, ending, binaryName]: (typeof INPUTS)[string], call: object) {
  const folder = folderWith();
  const block = piece.repeat(10_000);
  for (let written = 0; written < times; written += 10_000)
    fs.appendFileSync(path.join(folder, binaryName ?? 'input.js'), block);
  fs.appendFileSync(path.join(folder, 'input.js'), ending);
  const host = { unsaved: () => [], indexing() {}, log: console.error };
  const client = new EngineClient(await installation(), host);
  const workspace = workspaceOf([folder], { timeoutSeconds: 300 });
  try {
    await client.call('index', { workspace, fromScratch: false });
    const childMegabytes = watchChildren(client.pid!);
    const { result } = await client.call('run', {
      call: { pattern: 'needle', ...call },
      workspace,
      caller: { kind: 'agent', grants: [] },
    });
    const expected = piece.endsWith('\n') && piece.includes('needle') ? times : 1;
    if (result.count_total !== expected || result.partial)
      throw new Error(`${result.count_total} rows, not ${expected}`);
    return { ms: result.elapsed_ms, megabytes: usageOf(client.pid!).peakMegabytes, children: childMegabytes() };
  } finally {
    client.dispose();
    fs.rmSync(folder, { recursive: true });
  }
}

runScript(async () => {
  const rows = [];
  for (const [input, [piece, times, ...rest]] of Object.entries(INPUTS)) {
    for (const call of [{}, { context_lines: 2 }]) {
      const tenth = await measure([piece, times / 10, ...rest], call);
      const whole = await measure([piece, times, ...rest], call);
      rows.push({
        input,
        call: JSON.stringify(call),
        'ms, a tenth': tenth.ms,
        ms: whole.ms,
        growth: round(whole.ms / tenth.ms),
        'MB, a tenth': tenth.megabytes + tenth.children,
        MB: whole.megabytes + whole.children,
        'MB in children': whole.children,
      });
    }
  }
  console.table(rows);
});
