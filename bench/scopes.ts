/**
 * How often a shown scope has the name and the exact lines that tree-sitter gives, and what the lexical rules cost.
 * Usage: npm run bench:scopes -- [--list] <folders>. `--list` prints one disagreement for each scope.
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { runScript } from '../dev/project';
import { definitionOn } from '../src/languages/lexical/definitions';
import { type Language, languageOf } from '../src/languages/languages';
import { scopesAt } from '../src/languages/lexical/scopes';
import type { Scope } from '../src/core/result';
import { parseScopes } from './parsedScopes';

const TARGET = 0.98;
/** Every seventh line with text on it is sampled. */
const STRIDE = 7;
/** A language with fewer scopes shown is listed, and not judged. */
const MIN_SAMPLES = 200;

class Tally {
  files = 0;
  sampled = 0;
  inScope = 0;
  shown = 0;
  agreed = 0;
}

interface Sample {
  language: Language;
  text: string;
}

/** Where tree-sitter reports an error it is no authority, so those files are counted apart. */
interface Row {
  clean: Tally;
  withErrors: Tally;
  samples: Sample[];
}

function describe(scope: Scope | undefined): string {
  return scope ? `${scope.name.replaceAll(' ', '')} ${scope.start_line}-${scope.end_line}` : 'none';
}

function percent(part: number, whole: number): string {
  return whole === 0 ? '-' : `${((100 * part) / whole).toFixed(2)}%`;
}

async function compare(file: string, rows: Map<string, Row>, list: boolean): Promise<void> {
  const language = languageOf(file);
  if (!language) return;
  const text = fs.readFileSync(file, 'utf8');
  const parsed = await parseScopes(file, text);
  if (!parsed) return;
  const row = rows.get(parsed.language) ?? { clean: new Tally(), withErrors: new Tally(), samples: [] };
  rows.set(parsed.language, row);
  row.samples.push({ language, text });
  const tally = parsed.hasError ? row.withErrors : row.clean;
  const lines = text
    .split('\n')
    .flatMap((line, index) => (line.trim() ? [index + 1] : []))
    .filter((_, index) => index % STRIDE === tally.files % STRIDE);
  tally.files++;
  const listed = new Set<string>();
  scopesAt(language, text, lines).forEach((scope, index) => {
    const line = lines[index];
    const expected = parsed.scopes.findLast((outer) => outer.start_line <= line && line <= outer.end_line);
    tally.sampled++;
    if (expected) tally.inScope++;
    if (scope) tally.shown++;
    if (describe(scope) === describe(expected)) {
      if (scope) tally.agreed++;
      return;
    }
    const difference = `${describe(scope)}, not ${describe(expected)}${parsed.hasError ? ' (parse error)' : ''}`;
    if (list && !listed.has(difference)) console.log(`${file}:${line}: ${difference}`);
    listed.add(difference);
  });
}

/** The best of three runs, in milliseconds. */
function time(work: () => void): number {
  return Math.min(
    ...[1, 2, 3].map(() => {
      const start = performance.now();
      work();
      return performance.now() - start;
    }),
  );
}

function costs(samples: Sample[]): Record<string, number> {
  const files = samples.map((sample) => ({ ...sample, lines: sample.text.split('\n') }));
  const total = (size: (file: (typeof files)[0]) => number): number => files.reduce((sum, file) => sum + size(file), 0);
  const scopes = time(() => files.forEach(({ language, text, lines }) => scopesAt(language, text, [lines.length - 2])));
  const definitions = time(() => {
    for (const { language, lines } of files) for (const line of lines) definitionOn(language, line);
  });
  return {
    'scope, ms/50 KB': Number(((scopes * 50_000) / total((file) => file.text.length)).toFixed(2)),
    'definition, ns/line': Math.round((definitions * 1e6) / total((file) => file.lines.length)),
  };
}

runScript(async () => {
  const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length === 0) throw new Error('Name one or more folders of source code.');
  const rows = new Map<string, Row>();
  const folders = positionals.map((folder) => path.resolve(process.env.INIT_CWD ?? '.', folder));
  const found = execFileSync(rgPath, ['--files', '--sort=path', '--null', ...folders], { maxBuffer: 2 ** 28 });
  for (const file of found.toString().split('\0')) await compare(file, rows, values.list === true);

  console.table(
    Object.fromEntries(
      [...rows].map(([language, { clean, withErrors, samples }]) => [
        language,
        {
          files: clean.files,
          lines: clean.sampled,
          'shown, of those in a scope': percent(clean.agreed, clean.inScope),
          agree: percent(clean.agreed, clean.shown),
          'files with parse errors': withErrors.files,
          'agree, with those': percent(clean.agreed + withErrors.agreed, clean.shown + withErrors.shown),
          ...costs(samples),
        },
      ]),
    ),
  );
  const short = [...rows].filter(([, { clean }]) => clean.shown >= MIN_SAMPLES && clean.agreed < TARGET * clean.shown);
  if (short.length > 0) throw new Error(`Under ${TARGET * 100}%: ${short.map(([language]) => language).join(', ')}`);
});
