/**
 * The speed of `symbols` mode through `vscode.lm.invokeTool` in a real editor, and how often its first row is the
 * definition that Universal Ctags gives. Usage: npm run bench:symbols -- [--names 40] [--list] <folders>.
 * `--list` prints the names that were slow or missed.
 */
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runScript } from '../dev/project';
import { type Editor, grep, openEditor } from '../dev/editor';
import { type DefinedName, definedNames } from './definedNames';
import { argumentPath } from './measure';

const NAME_TARGET_MS = 300;
const OUTLINE_TARGET = { ms: 5_000, files: 1_000 };

interface Trial extends DefinedName {
  /** The first time that this name is asked for, the second time, and the same search in `lines` mode. */
  first: number;
  again: number;
  lines: number;
  top: string;
}

async function tryName(editor: Editor, defined: DefinedName): Promise<Trial> {
  const call = { pattern: defined.name, word: true };
  const first = await grep(editor, { ...call, mode: 'symbols' });
  const again = await grep(editor, { ...call, mode: 'symbols' });
  const lines = await grep(editor, call);
  const row = first.result.mode === 'symbols' ? first.result.results[0] : undefined;
  const top = row?.role === 'definition' ? row.path : 'no definition';
  return { ...defined, first: first.ms, again: again.ms, lines: lines.ms, top };
}

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

function spreadOf(values: number[]): string {
  return [0.5, 0.9, 1].map((share) => quantile(values, share).toFixed(0)).join(' / ');
}

/** The figures for one repository, and the targets that it misses. */
async function measure(folder: string, names: DefinedName[], list: boolean): Promise<[object, string[]]> {
  const editor = await openEditor({ folders: [folder], settings: { 'agentGrep.confirmSearches': false } });
  try {
    // The first call of all, so it pays for the engine's start and for every grammar.
    const cold = await grep(editor, { pattern: '.', mode: 'symbols' });
    const warm = await grep(editor, { pattern: '.', mode: 'symbols' });
    const trials: Trial[] = [];
    for (const defined of names) trials.push(await tryName(editor, defined));
    for (const { name, path: file, line, top, first } of list ? trials : []) {
      if (top !== file) console.log(`${name}: ${top}, not ${file}:${line}`);
      if (first > NAME_TARGET_MS) console.log(`${name}: ${first.toFixed(0)} ms`);
    }
    const { count_total: rows, files_total: files, partial } = cold.result;
    const firsts = trials.map((trial) => trial.first);
    const ratios = trials.map((trial) => trial.first / trial.lines);
    const missed = [];
    if (quantile(firsts, 0.9) > NAME_TARGET_MS) missed.push(`nine names in ten under ${NAME_TARGET_MS} ms`);
    if (files <= OUTLINE_TARGET.files && (partial || cold.ms > OUTLINE_TARGET.ms)) {
      missed.push(`an outline under ${OUTLINE_TARGET.ms} ms`);
    }
    const figures = {
      outline: `${rows} rows in ${files} files${partial ? ', partial' : ''}`,
      'outline, cold / warm (ms)': `${cold.ms.toFixed(0)} / ${warm.ms.toFixed(0)}`,
      'new name, median / 90% / worst (ms)': spreadOf(firsts),
      'same name again (ms)': spreadOf(trials.map((trial) => trial.again)),
      'new name over lines mode, median': `${quantile(ratios, 0.5).toFixed(1)}x`,
      'definition first': `${trials.filter((trial) => trial.top === trial.path).length} of ${trials.length}`,
    };
    return [figures, missed];
  } finally {
    await editor.close();
  }
}

runScript(async () => {
  const { values, positionals } = parseArgs({
    options: { names: { type: 'string', default: '40' }, list: { type: 'boolean', default: false } },
    allowPositionals: true,
  });
  if (positionals.length === 0) throw new Error('Name one or more repositories.');
  const failures: string[] = [];
  for (const argument of positionals) {
    const folder = argumentPath(argument);
    const names = definedNames(folder).slice(0, Number(values.names));
    if (names.length === 0) throw new Error(`No name in ${folder} is defined in one file and mentioned in three.`);
    const [figures, missed] = await measure(folder, names, values.list);
    console.log(path.basename(folder));
    console.table(figures);
    failures.push(...missed.map((target) => `${path.basename(folder)} misses ${target}`));
  }
  if (failures.length > 0) throw new Error(failures.join('\n'));
});
