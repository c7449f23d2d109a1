/**
 * How often the file that defines a name comes first, in `grep_files` and in Copilot's own search, in a real editor.
 * Usage: npm run bench:ranking -- [--names 100] [--list] <folders>. `--list` prints the names that `grep_files` missed.
 */
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runScript } from '../dev/project';
import { type Editor, enableCopilot, grep, openEditor } from '../dev/editor';
import { type DefinedName, definedNames } from './definedNames';
import { argumentPath } from './measure';
import { copilotSearch } from './peers';

const TARGET = 0.9;

interface Trial extends DefinedName {
  ours: string | undefined;
  copilots: string | undefined;
}

async function ourFirstFile(editor: Editor, name: string): Promise<string | undefined> {
  const { result } = await grep(editor, { pattern: name });
  return result.mode === 'lines' ? result.results[0]?.path : undefined;
}

async function copilotsFirstFile(editor: Editor, name: string): Promise<string | undefined> {
  const { text } = await copilotSearch(editor, { query: name, isRegexp: false });
  // The totals come first, then a path on a line of its own.
  return text.split('\n').filter(Boolean)[1]?.replaceAll('\\', '/');
}

async function runTrials(folder: string, names: DefinedName[]): Promise<Trial[]> {
  const editor = await openEditor({ folders: [folder], settings: { 'agentGrep.confirmSearches': false } });
  try {
    await enableCopilot(editor);
    const trials: Trial[] = [];
    for (const defined of names) {
      const copilots = await copilotsFirstFile(editor, defined.name);
      if (!copilots || !fs.existsSync(path.join(folder, copilots))) {
        throw new Error(`Copilot's answer for ${defined.name} starts with no path: ${copilots}`);
      }
      trials.push({ ...defined, copilots, ours: await ourFirstFile(editor, defined.name) });
    }
    return trials;
  } finally {
    await editor.close();
  }
}

function hitRate(trials: Trial[], tool: 'ours' | 'copilots'): number {
  return trials.filter((trial) => trial[tool] === trial.path).length / trials.length;
}

function summary(trials: Trial[]): string {
  const percent = (tool: 'ours' | 'copilots'): string => `${(100 * hitRate(trials, tool)).toFixed(0)}%`;
  return trials.length === 0 ? '-' : `${percent('ours')} / ${percent('copilots')} of ${trials.length}`;
}

runScript(async () => {
  const { values, positionals } = parseArgs({
    options: { names: { type: 'string', default: '100' }, list: { type: 'boolean' } },
    allowPositionals: true,
  });
  if (positionals.length === 0) throw new Error('Name one or more repositories.');
  const table: Record<string, Record<string, string>> = {};
  const short: string[] = [];
  for (const argument of positionals) {
    const folder = argumentPath(argument);
    const names = definedNames(folder).slice(0, Number(values.names));
    if (names.length === 0) throw new Error(`No name in ${folder} is defined in one file and mentioned in three.`);
    const trials = await runTrials(folder, names);
    for (const { name, path: file, line, ours } of values.list ? trials : []) {
      if (ours !== file) console.log(`${name}: ${ours}, not ${file}:${line}`);
    }
    table[path.basename(folder)] = {
      'all names': summary(trials),
      'functions, types and macros': summary(trials.filter((trial) => !trial.isValue)),
      'variables, fields and constants': summary(trials.filter((trial) => trial.isValue)),
    };
    if (hitRate(trials, 'ours') < TARGET) short.push(path.basename(folder));
  }
  console.log("The defining file comes first (grep_files / Copilot's search):");
  console.table(table);
  if (short.length > 0) throw new Error(`Under ${TARGET * 100}% of all names: ${short.join(', ')}`);
});
