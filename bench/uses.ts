/**
 * What `symbols` mode leaves out of the lines that hold a name as a whole word, as Pygments reads them.
 * Usage: npm run bench:uses -- [--names 200] [--strings] <folders>. It needs Universal Ctags, and Python with Pygments.
 * It prints each line that Pygments takes for code, and with `--strings` each that it takes for a string.
 */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Project } from '../dev/engine';
import { runScript } from '../dev/project';
import type { Call, LineRow } from '../src/core/result';
import { definedNames } from './definedNames';
import { argumentPath } from './measure';

const PROSE = /\.(?:md|markdown|rst|adoc|txt|pot?|[ct]sv|log|map)$|(?:^|\/)(?:README|LICENSE|COPYING|CHANGELOG)$/;
const BUILD_FILE = /(?:CMakeLists|requirements)\.txt$/;

type Kind = 'prose' | 'comment' | 'string' | 'code';
type LeftOut = LineRow & { name: string };

async function allRows(project: Project, call: Call): Promise<LineRow[]> {
  const rows: LineRow[] = [];
  for (;;) {
    const page = await project.grep({ ...call, limit: 2_000, offset: rows.length, max_line_length: 200 });
    if (page.partial) throw new Error(`The answer is partial: ${page.text.slice(0, 500)}`);
    rows.push(...page.lines);
    if (!page.truncated) return rows;
  }
}

function kindsOf(folder: string, rows: LeftOut[]): Kind[] {
  const isProse = (file: string): boolean => PROSE.test(file) && !BUILD_FILE.test(file);
  const places: Record<string, [number, string][]> = {};
  for (const { path: file, line, name } of rows) if (!isProse(file)) (places[file] ??= []).push([line, name]);
  const options = { cwd: folder, input: JSON.stringify(places), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const output = execFileSync('python3', [path.join(__dirname, 'tokenKinds.py')], options);
  const kinds = JSON.parse(output) as Record<string, Kind[]>;
  return rows.map((row) => (isProse(row.path) ? 'prose' : (kinds[row.path].shift() as Kind)));
}

async function sample(folder: string, count: number, listed: Kind[]): Promise<object> {
  const names = [...new Set(definedNames(folder).map(({ name }) => name))].filter((name) =>
    /^[A-Za-z_]\w*$/.test(name),
  );
  const project = await Project.of(folder);
  const leftOut: LeftOut[] = [];
  const figures = { names: Math.min(count, names.length), lines: 0, comment: 0, string: 0, prose: 0, code: 0 };
  const placeOf = (row: LineRow): string => `${row.path}:${row.line}`;
  for (const name of names.slice(0, count)) {
    const lines = await allRows(project, { pattern: name, word: true });
    const kept = new Set((await allRows(project, { pattern: `^${name}$`, mode: 'symbols' })).map(placeOf));
    figures.lines += lines.length;
    for (const row of lines) if (!kept.has(placeOf(row))) leftOut.push({ ...row, name });
  }
  project.close();
  kindsOf(folder, leftOut).forEach((kind, index) => {
    const row = leftOut[index];
    figures[kind]++;
    if (listed.includes(kind)) console.log([kind, row.name, placeOf(row), row.text.trim()].join('\t'));
  });
  return figures;
}

runScript(async () => {
  const { values, positionals } = parseArgs({
    options: { names: { type: 'string', default: '200' }, strings: { type: 'boolean', default: false } },
    allowPositionals: true,
  });
  if (positionals.length === 0) throw new Error('Name one or more repositories.');
  const table: Record<string, object> = {};
  for (const folder of positionals.map(argumentPath)) {
    const listed: Kind[] = values.strings ? ['code', 'string'] : ['code'];
    table[path.basename(folder)] = await sample(folder, Number(values.names), listed);
  }
  console.table(table);
});
