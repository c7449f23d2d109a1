// Usage: npm run bench:mcp -- <folder>...
import { setTimeout } from 'node:timers/promises';
import { connect } from '../dev/mcpClient';
import { installedPackage } from '../dev/npmPackage';
import { runScript } from '../dev/project';
import { argumentPath, median, round, seeded } from './measure';
import { CONTRACT_FLAGS, drawRare } from './patterns';
import { ripgrep } from './peers';

const STARTS = 9;
const CALLS = 30;
/** No model answers sooner. */
const THINKING_MS = 500;

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Starts a new server several times, and then asks one server each pattern once, beside ripgrep. */
async function measure(cwd: string) {
  const patterns = await drawRare(cwd, STARTS + CALLS, seeded(1));
  const times = { handshake: [], 'first call, at once': [], 'first call': [], 'later call': [], ripgrep: [] } as Record<
    string,
    number[]
  >;
  for (const pattern of patterns.slice(0, STARTS)) {
    for (const pause of [0, THINKING_MS]) {
      const start = performance.now();
      const session = await connect({ cwd, roots: () => [cwd] });
      times.handshake.push(performance.now() - start);
      await setTimeout(pause);
      times[pause ? 'first call' : 'first call, at once'].push(await timed(() => session.call({ pattern })));
      await session.close();
    }
  }
  const session = await connect({ cwd, roots: () => [cwd] });
  await session.call({ pattern: patterns[0] });
  for (const pattern of patterns.slice(STARTS)) {
    times['later call'].push(await timed(() => session.call({ pattern })));
    times.ripgrep.push(await timed(() => ripgrep(cwd, [...CONTRACT_FLAGS, '-n', '--regexp', pattern, '.'], true)));
  }
  await session.close();
  const summary = (list: number[]) => ({ 'median ms': round(median(list)), 'worst ms': round(Math.max(...list)) });
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, summary(list)]));
}

runScript(async () => {
  const folders = process.argv.slice(2).map(argumentPath);
  if (folders.length === 0) throw new Error('Usage: npm run bench:mcp -- <folder>...');
  installedPackage();
  for (const folder of folders) {
    console.log(folder);
    console.table(await measure(folder));
  }
});
