/**
 * `grep_files` through `vscode.lm.invokeTool` in a real editor, beside bare ripgrep, fff and Copilot's search.
 * Usage: npm run bench -- <tree> [queries.txt] [--seed N] [--rare 30] [--every 1] [--no-peers] [--list]
 * Each tool is asked each pattern once. `--every 5` takes every fifth query, and `--list` prints each time.
 */
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { runScript } from '../dev/project';
import { enableCopilot, grep, openEditor, until, type Editor } from '../dev/editor';
import { argumentPath, engineOf, geometricMean, median, round, seeded, sum, usageOf } from './measure';
import { CONTRACT_FLAGS, drawRare, mistype, WITHOUT_LITERAL } from './patterns';
import { copilotSearch, ripgrep, ripgrepCounts, timeFff } from './peers';
import { differences } from './totals';

interface Trial {
  group: string;
  pattern: string;
  ours: number;
  ripgrep: number;
  total: number;
  indexed: boolean;
  fff?: number;
  copilot?: number;
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  allowNegative: true,
  options: {
    seed: { type: 'string', default: String(Date.now() % 100_000) },
    rare: { type: 'string', default: '30' },
    every: { type: 'string', default: '1' },
    peers: { type: 'boolean', default: true },
    list: { type: 'boolean' },
  },
});
const trials: Trial[] = [];
const facts: Record<string, string> = {};

async function measure(editor: Editor, tree: string, group: string, patterns: string[]) {
  for (const pattern of patterns) {
    const bare = await ripgrep(tree, ['--line-number', '--no-require-git', '--regexp', pattern, '.']);
    const { ms, result } = await grep(editor, { pattern });
    if (result.partial) throw new Error(`The answer for ${pattern} is partial.`);
    trials.push({
      group,
      pattern,
      ours: ms,
      ripgrep: bare.ms,
      total: result.count_total,
      indexed: result.diagnostics.index.used,
    });
  }
}

/** The time until a search is served by the index, and the tree's files as that search counts them. */
async function untilIndexed(editor: Editor) {
  const start = performance.now();
  const probe = { pattern: 'any rare text', mode: 'count', recursive: false };
  await until(
    'the index',
    async () => (await grep(editor, probe)).result.diagnostics.index.used || void (await sleep(100)),
    900_000,
  );
  return round((performance.now() - start) / 1_000);
}

/** The longest gap between the host's timers during each call. It includes waiting for a core that ripgrep has. */
function stallsDuring(editor: Editor, patterns: string[]) {
  return editor.run(async (vscode, patterns) => {
    const stalls = [];
    for (const pattern of patterns) {
      let [last, longest] = [performance.now(), 0];
      const tick = () => ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]);
      const timer = setInterval(tick, 1);
      await vscode.lm.invokeTool('grep_files', { input: { pattern }, toolInvocationToken: undefined });
      tick();
      clearInterval(timer);
      stalls.push(longest);
    }
    return stalls;
  }, patterns);
}

async function inEditor(tree: string, groups: Record<string, string[]>) {
  const editor = await openEditor({
    folders: [tree],
    settings: { 'agentGrep.confirmSearches': false, 'agentGrep.index': false },
  });
  try {
    // The editor's own file watcher reads the tree first.
    await sleep(15_000);
    await grep(editor, { pattern: '.', mode: 'count', recursive: false });
    await measure(editor, tree, 'index off', groups['index off']);
    await measure(editor, tree, 'index off, `read`', ['read']);
    const piped = await ripgrep(tree, ['--line-number', '--no-require-git', 'read', '.'], true);
    facts['That time for `read`, against a ripgrep whose output is read'] = `${round(trials.at(-1)!.ours / piped.ms)}x`;
    facts['Engine memory at its peak, index off'] = `${usageOf((await engineOf(editor)).pid).peakMegabytes} MB`;
    await editor.configure({ 'agentGrep.index': true });
    await measure(editor, tree, 'while indexing', groups['while indexing']);
    await untilIndexed(editor);

    const start = performance.now();
    await editor.run((vscode) => vscode.commands.executeCommand('agentGrep.rebuildIndex'));
    facts['Build'] = `${round((performance.now() - start) / 1_000)} s`;
    const built = await engineOf(editor);
    facts['Engine memory at its peak, after two builds'] = `${usageOf(built.pid).peakMegabytes} MB`;
    process.kill(built.pid, 'SIGKILL');
    await sleep(500);
    facts['Reopening with a stored index'] = `${await untilIndexed(editor)} s`;

    for (const group of ['rare', 'broad', 'no literal', 'empty']) await measure(editor, tree, group, groups[group]);
    const stalls = await stallsDuring(editor, [...groups.rare, ...groups.broad.slice(0, 20)]);
    facts['Extension host blocked in a call'] =
      `${round(median(stalls))} ms as a median, ${round(Math.max(...stalls))} ms at most`;

    const { pid, storage } = await engineOf(editor);
    await sleep(15_000);
    const before = usageOf(pid);
    await sleep(20_000);
    facts['Engine CPU at rest'] = `${(usageOf(pid).cpuMs - before.cpuMs) / 200}%`;
    facts['Engine memory, reopened and searched'] = `${before.megabytes} MB, ${before.peakMegabytes} MB at its peak`;
    const indexBytes = sum(fs.readdirSync(storage).map((name) => fs.statSync(path.join(storage, name)).size));
    const { output } = await ripgrep(tree, ['--files', '--null', ...CONTRACT_FLAGS, '.'], true);
    const sizes = output
      .split('\0')
      .slice(0, -1)
      .map((file) => fs.statSync(path.join(tree, file)).size);
    facts['Index size'] =
      `${round(indexBytes / 1e6)} MB, ${round((100 * indexBytes) / sum(sizes))}% of ${round(sum(sizes) / 1e6)} MB in ${sizes.length} files`;

    await checkTotals(editor, tree);
    if (options.peers) await enableCopilot(editor);
    for (const trial of options.peers ? compared() : [])
      trial.copilot = (await copilotSearch(editor, { query: trial.pattern, isRegexp: true })).ms;
  } finally {
    await editor.close();
  }
}

/** fff needs minutes and gigabytes to return millions of lines, so the peers get every fifth broad pattern. */
const compared = () => [
  ...trials.filter(({ group }) => group === 'rare'),
  ...trials.filter(({ group }) => group === 'broad').filter((_, i) => i % 5 === 0),
];

async function checkTotals(editor: Editor, tree: string) {
  const reasons = new Map<string, number>();
  for (const { pattern, total } of trials) {
    const counts =
      (await ripgrepCounts(tree, [...CONTRACT_FLAGS, '--regexp', pattern, '.'])) ?? new Map<string, number>();
    const found = sum(counts.values()) === total ? ['equal'] : await differences(editor, tree, { pattern }, counts);
    for (const reason of found) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
    if (found.length === 0 || found.some((reason) => reason.startsWith('unexplained'))) process.exitCode = 1;
  }
  facts["Totals against ripgrep's"] = [...reasons].map(([reason, count]) => `${count} ${reason}`).join(', ');
}

function report() {
  if (options.list)
    console.table(
      trials.map((trial) => ({
        ...trial,
        ours: round(trial.ours),
        ripgrep: round(trial.ripgrep),
        fff: trial.fff && round(trial.fff),
        copilot: trial.copilot && round(trial.copilot),
      })),
    );
  const rows = [...new Set(trials.map(({ group }) => group))].map((group) => {
    const own = trials.filter((trial) => trial.group === group);
    const speedUp = (peer: 'ripgrep' | 'fff' | 'copilot') =>
      own[0][peer]
        ? round(geometricMean(own.filter((trial) => trial[peer]).map((trial) => trial[peer]! / trial.ours)))
        : undefined;
    return {
      group,
      patterns: own.length,
      indexed: own.filter((trial) => trial.indexed).length,
      'our median ms': round(median(own.map((trial) => trial.ours))),
      "ripgrep's": round(median(own.map((trial) => trial.ripgrep))),
      'x ripgrep': speedUp('ripgrep'),
      'x fff': speedUp('fff'),
      'x Copilot': speedUp('copilot'),
      "worst time / ripgrep's": round(Math.max(...own.map((trial) => trial.ours / trial.ripgrep))),
    };
  });
  console.table(rows);
  for (const [name, value] of Object.entries(facts)) console.log(`${name}: ${value}`);
}

runScript(async () => {
  if (positionals.length === 0) throw new Error('Name a large tree, and a file of broad patterns.');
  const [tree, queries] = positionals.map(argumentPath);
  console.log(`Seed ${options.seed}`);
  const drawn = await drawRare(tree, Number(options.rare) + 12, seeded(Number(options.seed)));
  const lines = queries ? fs.readFileSync(queries, 'utf8').split(/\r?\n/).filter(Boolean) : [];
  const typos = drawn.filter((pattern) => /^\w+$/.test(pattern)).map(mistype);
  const empty = [];
  for (const typo of typos)
    if ((await ripgrep(tree, ['--quiet', ...CONTRACT_FLAGS, typo, '.'])).code === 1) empty.push(typo);
  await inEditor(tree, {
    'index off': drawn.slice(0, 6),
    'while indexing': drawn.slice(6, 12),
    rare: drawn.slice(12),
    broad: lines.filter((_, i) => i % Number(options.every) === 0),
    'no literal': WITHOUT_LITERAL,
    // A name in the wrong case is empty too, and has a lead.
    empty: [
      ...empty,
      ...drawn.filter((pattern) => /^[a-z][a-z_]+$/.test(pattern)).map((name) => name[0].toUpperCase() + name.slice(1)),
    ],
  });
  const fff = options.peers
    ? await timeFff(
        tree,
        compared().map(({ pattern }) => pattern),
      )
    : [];
  fff.forEach(({ ms }, i) => (compared()[i].fff = ms));
  if (options.peers)
    facts["fff's totals within 1% of ours"] =
      `${fff.filter(({ total }, i) => Math.abs(total - compared()[i].total) <= total / 100).length} of ${fff.length}`;
  report();
});
