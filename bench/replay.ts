/**
 * Replays recorded calls, as typed, in a real editor. It checks each total against bare ripgrep and each empty answer
 * for missed leads, and compares time and tokens with Copilot's search.
 * Usage: npm run bench:replay -- <folder> <calls.jsonl> [--every 1]
 */
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer';
import { runScript } from '../dev/project';
import type { GrepResult } from '../src/core/result';
import { enableCopilot, grep, openEditor, type Editor } from '../dev/editor';
import { argumentPath, median, round, sum } from './measure';
import { CONTRACT_FLAGS } from './patterns';
import { copilotSearch, ripgrepCounts } from './peers';
import { differences } from './totals';

interface Recorded {
  pattern: string;
  path?: string;
  glob?: string;
  type?: string;
  '-i'?: boolean;
  [other: string]: unknown;
}

const tally = new Map<string, number>();
const faults: string[] = [];
const count = (what: string) => tally.set(what, (tally.get(what) ?? 0) + 1);

function ripgrepArguments(call: Recorded, pattern = call.pattern, place = call.path ?? '.') {
  const filters = [
    call['-i'] && '--ignore-case',
    call.glob && `--glob=${call.glob}`,
    call.type && `--type=${call.type}`,
  ];
  return [...filters.filter((flag) => typeof flag === 'string'), '--regexp', pattern, '--', place];
}

async function checkTotal(editor: Editor, folder: string, call: Recorded, result: GrepResult) {
  const repaired = result.notes.some(({ code }) => code === 'pattern_repaired');
  const crossing = result.diagnostics.flags.includes('--multiline');
  const theirs = await ripgrepCounts(folder, ripgrepArguments(call));
  if (!theirs)
    return repaired || crossing
      ? count('total: ripgrep refuses the pattern, which is repaired')
      : count('total: ripgrep refuses the call');
  if (result.count_total === (result.mode === 'lines' ? sum(theirs.values()) : theirs.size))
    return count('total: equal');
  let reasons = await differences(editor, folder, call, theirs);
  if (call.glob && reasons.some((reason) => reason.startsWith('unexplained'))) {
    // The contract reads a glob from `path` too, and in forms that ripgrep lacks. Then ours must hold all of ripgrep's
    // rows, and none that ripgrep does not find without the glob.
    const unfiltered = (await ripgrepCounts(folder, ripgrepArguments({ ...call, glob: undefined }))) ?? new Map();
    const isWider = (reason: string) => {
      const [, file, ours] = /^unexplained: (.*) has (\d+), not 0$/.exec(reason) ?? [];
      return unfiltered.get(file) === Number(ours);
    };
    reasons = [
      ...new Set(reasons.map((reason) => (isWider(reason) ? `with the glob ${call.glob} read as typed` : reason))),
    ];
  }
  if (reasons.length === 0 || reasons.some((reason) => reason.startsWith('unexplained')))
    faults.push(`${JSON.stringify(call)}: ${reasons}`);
  else count(`total: differs ${reasons.join(' and ')}`);
}

/** Asks ripgrep for each plain kind of lead, and checks that the answer gave it. */
async function checkLeads(folder: string, call: Recorded, { notes, diagnostics }: GrepResult) {
  const { pattern } = diagnostics;
  const flags = [...CONTRACT_FLAGS, ...diagnostics.flags];
  const expected = {
    lead_case: [...flags, '--ignore-case', ...ripgrepArguments(call, pattern)],
    lead_scope: [...flags, '--regexp', pattern, '.'],
    lead_pattern: [...flags, '--fixed-strings', ...ripgrepArguments(call)],
  };
  let any = false;
  for (const [code, args] of Object.entries(expected)) {
    if (!(await ripgrepCounts(folder, args))?.size) continue;
    any = true;
    if (!notes.some((note) => note.code === code)) faults.push(`${JSON.stringify(call)}: no ${code}`);
  }
  const given = notes.some(({ code }) => code.startsWith('lead_'));
  count(any ? 'empty: ripgrep finds a lead' : given ? 'empty: only we find a lead' : 'empty: no lead exists');
  if (notes.some(({ code }) => code === 'unchecked_leads')) count('empty: the look was cut short');
}

/** The same search in Copilot's terms, as far as it has them. */
function copilotInput(folder: string, call: Recorded) {
  const place = call.path && call.path !== '.' ? call.path : '';
  const names = call.glob ?? (call.type ? `*.${call.type}` : '');
  const isFile = place !== '' && fs.statSync(path.join(folder, place)).isFile();
  const includePattern = isFile ? place : place || names ? [place, '**', names].filter(Boolean).join('/') : undefined;
  return { query: call.pattern, isRegexp: true, includePattern };
}

function rowsInCopilotText(text: string) {
  return text
    .split('\n\n')
    .slice(1)
    .flatMap((block) => {
      const [file, ...lines] = block.split('\n').filter(Boolean);
      return lines.map((line) => `${file}:${parseInt(line)}`);
    });
}

runScript(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { every: { type: 'string', default: '1' } },
  });
  if (positionals.length !== 2) throw new Error('Name a folder, and a file with one call on each line.');
  const [folder, file] = positionals.map(argumentPath);
  const lines = fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim());
  const calls = lines.filter((_, i) => i % Number(values.every) === 0).map((line) => JSON.parse(line) as Recorded);
  const times = { ours: [] as number[], copilot: [] as number[] };
  const tokens = { ours: [] as number[], copilot: [] as number[] };
  let failed = 0;
  const editor = await openEditor({ folders: [folder], settings: { 'agentGrep.confirmSearches': false } });
  try {
    await enableCopilot(editor);
    for (const call of calls) {
      const answer = await grep(editor, call).catch(
        (error: Error) => void faults.push(`${JSON.stringify(call)}: ${error.message}`),
      );
      if (!answer) {
        failed++;
        continue;
      }
      const copilot = await copilotSearch(editor, copilotInput(folder, call)).catch(
        () => void count("Copilot's search fails"),
      );

      await checkTotal(editor, folder, call, answer.result);
      if (answer.result.count_total === 0) await checkLeads(folder, call, answer.result);
      if (!copilot) continue;
      times.ours.push(answer.ms);
      times.copilot.push(copilot.ms);
      // Copilot's search has no context and no other modes, so tokens are compared for the bare rows.
      const { text, result } = await grep(editor, {
        pattern: call.pattern,
        path: call.path,
        glob: call.glob,
        type: call.type,
        '-i': call['-i'],
      });
      const rows =
        result.mode === 'lines' && !result.truncated ? result.results.map((row) => `${row.path}:${row.line}`) : [];
      if (rows.length === 0 || rows.sort().join() !== rowsInCopilotText(copilot.text).sort().join()) continue;
      tokens.ours.push(countTokens(text));
      tokens.copilot.push(countTokens(copilot.text));
    }
  } finally {
    await editor.close();
  }
  console.log(`${calls.length} calls, ${failed} failed`);
  for (const [what, times] of [...tally].sort()) console.log(`${String(times).padStart(6)}  ${what}`);
  const [ours, copilots] = [median(times.ours), median(times.copilot)];
  console.log(
    `Median time: ${round(ours)} ms against Copilot's ${round(copilots)} ms, ${round(ours / copilots)} of it`,
  );
  console.log(
    `Tokens in ${tokens.ours.length} complete answers with the same rows: ${round(sum(tokens.ours) / sum(tokens.copilot))} of Copilot's`,
  );
  if (faults.length > 0) throw new Error(faults.join('\n'));
});
