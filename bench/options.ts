/**
 * Times each mode and option through `vscode.lm.invokeTool`, beside the nearest thing in bare ripgrep.
 * Usage: npm run bench:options -- <folder> <broad pattern> [--seed N]
 */
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { runScript } from '../dev/project';
import { grep, openEditor } from '../dev/editor';
import { argumentPath, median, round, seeded } from './measure';
import { drawRare } from './patterns';
import { ripgrep } from './peers';

const UNSAVED_FILES = 20;
const OPTIONS: [call: object, flags: string[]][] = [
  [{}, []],
  [{ sort: 'path' }, []],
  [{ sort: 'modified' }, []],
  [{ mode: 'paths' }, ['--files-with-matches']],
  [{ mode: 'count' }, ['--count']],
  [{ mode: 'symbols' }, []],
  [{ context_lines: 5 }, ['--context=5']],
  [{ multiline: true }, ['--multiline', '--multiline-dotall']],
  [{ ignore_case: true }, ['--ignore-case']],
  [{ word: true }, ['--word-regexp']],
  [{ offset: 10_000 }, []],
  [{ limit: 2_000 }, []],
  [{ include: '*.{c,go,js,ts}' }, ['--glob=*.{c,go,js,ts}']],
  [{ include_all: true }, ['--no-ignore', '--hidden']],
];

runScript(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { seed: { type: 'string', default: '1' } },
  });
  if (positionals.length !== 2) throw new Error('Name a folder, and a pattern that is common in it.');
  const [folder, broad] = [argumentPath(positionals[0]), positionals[1]];
  const [rare] = await drawRare(folder, 1, seeded(Number(values.seed)));
  const editor = await openEditor({ folders: [folder], settings: { 'agentGrep.confirmSearches': false } });
  const rows: Record<string, Record<string, number>> = {};
  const time = async (name: string, call: object, flags: string[]) => {
    rows[name] = {};
    for (const [kind, pattern] of Object.entries({ rare, broad })) {
      const [ours, theirs]: number[][] = [[], []];
      for (let i = 0; i < 5; i++) {
        theirs.push(
          (await ripgrep(folder, ['--line-number', '--no-require-git', ...flags, '--regexp', pattern, '.'])).ms,
        );
        ours.push((await grep(editor, { pattern, ...call })).ms);
        if (ours[i] > 5_000) break;
      }
      Object.assign(rows[name], {
        [`${kind} ms`]: round(median(ours)),
        [`${kind}, x ripgrep`]: round(median(theirs) / median(ours)),
      });
    }
  };
  try {
    await editor.run((vscode) => vscode.commands.executeCommand('agentGrep.rebuildIndex'));
    await sleep(5_000);
    for (const [call, flags] of OPTIONS) await time(JSON.stringify(call), call, flags);
    const { result } = await grep(editor, { pattern: broad, mode: 'paths', limit: UNSAVED_FILES });
    await editor.run(
      async (vscode, files) => {
        const edit = new vscode.WorkspaceEdit();
        for (const file of files) edit.insert(vscode.Uri.file(file), new vscode.Position(0, 0), '\n');
        await vscode.workspace.applyEdit(edit);
      },
      (result.results as string[]).map((file) => path.join(folder, file)),
    );
    await sleep(5_000);
    await time(`${UNSAVED_FILES} unsaved files`, {}, []);
  } finally {
    await editor.close();
  }
  console.log(`Medians of five, for ${rare} and ${broad}`);
  console.table(rows);
});
