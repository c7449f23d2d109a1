// Usage: npm run bench:ui -- <folder> ... [--names <count>] [--seed <number>]
// Times the palette beside the built-in Quick Search, and a tree of 2,000 rows, in a real editor.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { runScript } from '../dev/project';
import { type Editor, grep, openEditor, until } from '../dev/editor';
import { Views, viewSettings } from '../dev/editor/views';
import { median } from './measure';

/** A name with at most this many matching lines counts as rare. */
const RARE_LINES = 50;
const TREE_ROWS = 2_000;
const TREE_RUNS = 5;
const INDEX_WAIT_MS = 180_000;

interface Timing {
  ours: number;
  builtIn: number;
  lines: number;
}

/** Identifiers from files picked at random: the longest of each, which is mostly rare, and a short one. */
async function drawNames(editor: Editor, count: number, seed: number): Promise<string[]> {
  const files = await editor.run(async (vscode) =>
    (await vscode.workspace.findFiles('**/*.{c,h,cpp,cs,go,java,js,py,rb,rs,ts}', '**/{node_modules,dist}/**'))
      .map((uri) => uri.fsPath)
      .sort(),
  );
  if (files.length === 0) throw new Error('The folder has no source files to draw names from.');
  const names = fc.sample(fc.noBias(fc.nat(files.length - 1)), { seed, numRuns: count * 4 }).flatMap((at) => {
    const words = fs.readFileSync(files[at], 'utf8').match(/\b[A-Za-z]\w{4,39}\b/g) ?? [];
    const longest = words.toSorted((a, b) => b.length - a.length)[0];
    return longest ? [longest, words[words.length >> 1]] : [];
  });
  return [...new Set(names)].slice(0, count * 2);
}

/** The time from the page's next `event` to the first frame that has a row with this text. It is taken in the page. */
async function timeToRow(
  editor: Editor,
  event: string,
  rows: string,
  text: string,
  act: () => Promise<void>,
): Promise<number> {
  const script = `window.agentGrepTiming = new Promise((resolve) => {
    addEventListener(${JSON.stringify(event)}, ({ timeStamp }) => {
      const shown = () => [...document.querySelectorAll(${JSON.stringify(rows)})]
        .some((row) => row.textContent.toLowerCase().includes(${JSON.stringify(text.toLowerCase())}));
      const look = () => shown() ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look);
      requestAnimationFrame(look);
      setTimeout(() => resolve(NaN), 60000);
    }, { once: true, capture: true });
  }); undefined`;
  await editor.page.evaluate(script);
  await act();
  const ms = await editor.page.evaluate<number>('window.agentGrepTiming');
  if (Number.isNaN(ms)) throw new Error(`No row with "${text}" appeared.`);
  return ms;
}

/** The name arrives as one input event, so no row of a shorter prefix can count. */
async function timePicker(ui: Views, name: string, open: () => Promise<void>): Promise<number> {
  const { editor } = ui;
  await open();
  await ui.input.waitFor();
  await until('an empty list', async () => !(await ui.pickTexts()).join().toLowerCase().includes(name.toLowerCase()));
  const rows = '.quick-input-list .monaco-list-row';
  const ms = await timeToRow(editor, 'input', rows, name, () => editor.page.keyboard.insertText(name));
  await ui.press('Escape');
  await ui.palette.waitFor({ state: 'hidden' });
  await ui.command('workbench.action.closeAllEditors');
  return ms;
}

async function timeName(ui: Views, name: string, oursFirst: boolean): Promise<Timing> {
  const ours = (): Promise<number> => timePicker(ui, name, () => ui.openPalette());
  const builtIn = (): Promise<number> => timePicker(ui, name, () => ui.command('workbench.action.quickTextSearch'));
  const times = oursFirst
    ? { ours: await ours(), builtIn: await builtIn() }
    : { builtIn: await builtIn(), ours: await ours() };
  // Counted afterwards, so that the timed search is the first for this name.
  const { result } = await grep(ui.editor, { pattern: name, literal: true, ignore_case: true, limit: 1 });
  return { ...times, lines: result.count_total };
}

/** Waits while the index is being built, and says whether searches use it. */
async function indexState(editor: Editor): Promise<string> {
  const deadline = Date.now() + INDEX_WAIT_MS;
  for (;;) {
    const { index } = (await grep(editor, { pattern: 'agentGrepBenchmarkProbe' })).result.diagnostics;
    if (index.used) return 'used';
    if (!/built|catching up/.test(index.reason) || Date.now() > deadline) return `not used (${index.reason})`;
    await editor.page.waitForTimeout(3_000);
  }
}

/** Opens an agent's search from the history, which draws its rows without running it again. */
async function timeTree(ui: Views): Promise<string> {
  const { editor } = ui;
  const times: number[] = [];
  const stalls: number[] = [];
  let shape = '';
  for (let run = 0; run < TREE_RUNS; run++) {
    await ui.command('agentGrep.clearHistory');
    await ui.search({ pattern: 'agentGrepBenchmarkProbe' });
    const { result } = await grep(editor, { pattern: 'in', limit: TREE_ROWS, max_line_length: 200 });
    const files = new Set(result.results.map((row) => (row as { path: string }).path)).size;
    shape = `${result.count_returned} rows in ${files} files`;
    const entry = ui.entries.filter({ hasText: 'agent ·' });
    await entry.hover();
    // The editor holds back a redraw that comes within 200 ms of another, which a person's click never does.
    await editor.page.waitForTimeout(500);
    await editor.run(() => {
      const monitor = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
      monitor.enable();
      Object.assign(globalThis, { monitor });
    });
    const matches = '.pane .monaco-list-row[aria-level="2"] .highlight';
    times.push(await timeToRow(editor, 'click', matches, 'in', () => entry.click()));
    stalls.push(
      await editor.run(() => {
        const { monitor } = globalThis as unknown as { monitor: { max: number; disable(): void } };
        monitor.disable();
        return monitor.max / 1e6;
      }),
    );
  }
  const spread = (values: number[]): string =>
    `median ${median(values).toFixed(0)} ms, worst ${Math.max(...values).toFixed(0)} ms`;
  return `Tree, ${shape}: ${spread(times)}. Longest stall of the extension host: ${spread(stalls)}.`;
}

function summary(timings: Timing[]): object {
  const logRatios = timings.map(({ ours, builtIn }) => Math.log(builtIn / ours));
  return {
    names: timings.length,
    'palette, median ms': Math.round(median(timings.map(({ ours }) => ours))),
    'Quick Search, median ms': Math.round(median(timings.map(({ builtIn }) => builtIn))),
    'speed-up, geometric mean': +Math.exp(logRatios.reduce((a, b) => a + b, 0) / timings.length).toFixed(2),
    'least speed-up': +Math.exp(Math.min(...logRatios)).toFixed(2),
  };
}

async function measure(folder: string, count: number, seed: number): Promise<void> {
  const editor = await openEditor({ folders: [folder], settings: viewSettings });
  try {
    const ui = new Views(editor);
    const [warmUp, ...names] = await drawNames(editor, count, seed);
    console.log(`\n${path.basename(path.resolve(folder))}, index ${await indexState(editor)}`);
    await timeName(ui, warmUp, true);
    const timings: Timing[] = [];
    for (const [at, name] of names.entries()) timings.push(await timeName(ui, name, at % 4 < 2));
    const groups = Object.entries({
      'rare names': timings.filter(({ lines }) => lines <= RARE_LINES),
      'common names': timings.filter(({ lines }) => lines > RARE_LINES),
    }).filter(([, group]) => group.length > 0);
    console.log('Keystroke to first row:');
    console.table(Object.fromEntries(groups.map(([title, group]) => [title, summary(group)])));
    console.log(await timeTree(ui));
  } finally {
    await editor.close();
  }
}

runScript(async () => {
  const options = { names: { type: 'string', default: '10' }, seed: { type: 'string', default: '1' } } as const;
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  if (positionals.length === 0)
    throw new Error('Usage: npm run bench:ui -- <folder> ... [--names <count>] [--seed <number>]');
  for (const folder of positionals) await measure(folder, Number(values.names), Number(values.seed));
});
