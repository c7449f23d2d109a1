/**
 * How well the lexical rules of `lines` mode agree with the tree-sitter tags of `symbols` mode, and what they cost.
 * Usage: npm run bench:scopes -- [--list] <folders>. `--list` prints each disagreement.
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { runScript } from '../dev/project';
import { Pace } from '../src/core/pace';
import type { Scope } from '../src/core/result';
import { type Language, languageOf } from '../src/languages/languages';
import { definitionOn } from '../src/languages/lexical/definitions';
import { scopesAt } from '../src/languages/lexical/scopes';
import { Source } from '../src/languages/source';
import { onePerLine } from '../src/languages/tags';
import { Parsers } from '../src/languages/tree/parser';
import { treeTags } from '../src/languages/tree/treeTags';

/** The share of the scopes that are shown which must agree. */
const TARGET = 0.97;
/** A language with fewer scopes shown is listed, and not judged. */
const MIN_SAMPLES = 200;

const parsers = new Parsers(path.dirname(require.resolve('@vscode/tree-sitter-wasm')));
const pace = new Pace(new AbortController().signal);

class Tally {
  readonly sources: Source[] = [];
  definitions = { either: 0, both: 0 };
  scopes = { parsed: 0, shown: 0, agreed: 0 };
}

function describe(scope: Scope | undefined): string {
  return scope ? `${scope.start_line}-${scope.end_line}` : 'none';
}

function percent(part: number, whole: number): string {
  return whole === 0 ? '-' : `${((100 * part) / whole).toFixed(1)}%`;
}

/** Compares the two at every name in the file's code, and returns where they differ. */
async function compare(source: Source, language: Language, { definitions, scopes }: Tally): Promise<Set<string>> {
  const names = new Set<string>();
  source.identifiers.each(source.text, undefined, (name) => names.add(name));
  const tags = onePerLine((await treeTags(source, language.grammar!, { names }, parsers, pace)) ?? []);
  const lines = tags.map(({ line }) => line);
  const differences = new Set<string>();
  scopesAt(language, source.text, lines).forEach((scope, index) => {
    const tag = tags[index];
    const found = definitionOn(language, source.lines[tag.line - 1]);
    const defines = found?.name.replace(/^[#~]|\W*=$/, '') === tag.name;
    if (defines || tag.endLine) definitions.either++;
    if (defines && tag.endLine) definitions.both++;
    else if (defines || tag.endLine) differences.add(`${tag.line}: ${tag.name} is defined in one mode only`);
    if (tag.endLine) return;
    if (tag.scope) scopes.parsed++;
    if (scope) scopes.shown++;
    const [lexical, parsed] = [describe(scope), describe(tag.scope)];
    if (lexical !== parsed) differences.add(`${tag.line}: in ${lexical}, not ${parsed}`);
    else if (scope) scopes.agreed++;
  });
  return differences;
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

function costs(language: Language, files: Source[]): Record<string, number> {
  const total = (size: (file: Source) => number): number => files.reduce((sum, file) => sum + size(file), 0);
  const scopes = time(() => files.forEach(({ text, lines }) => scopesAt(language, text, [lines.length - 2])));
  const definitions = time(() => {
    for (const { lines } of files) for (const line of lines) definitionOn(language, line);
  });
  return {
    'scope, ms/50 KB': Number(((scopes * 50_000) / total((file) => file.text.length)).toFixed(2)),
    'definition, ns/line': Math.round((definitions * 1e6) / total((file) => file.lines.length)),
  };
}

runScript(async () => {
  const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length === 0) throw new Error('Name one or more folders of source code.');
  const tallies = new Map<Language, Tally>();
  const folders = positionals.map((folder) => path.resolve(process.env.INIT_CWD ?? '.', folder));
  const found = execFileSync(rgPath, ['--files', '--sort=path', '--null', ...folders], { maxBuffer: 2 ** 28 });
  for (const file of found.toString().split('\0')) {
    const language = languageOf(file);
    if (!language?.grammar) continue;
    const tally = tallies.get(language) ?? new Tally();
    tallies.set(language, tally);
    const source = new Source(file, fs.readFileSync(file, 'utf8'));
    tally.sources.push(source);
    const differences = await compare(source, language, tally);
    if (values.list) for (const difference of differences) console.log(`${file}:${difference}`);
  }

  console.table(
    Object.fromEntries(
      [...tallies].map(([language, { sources, definitions, scopes }]) => [
        language.name,
        {
          files: sources.length,
          'definitions in both': percent(definitions.both, definitions.either),
          'scopes found': percent(scopes.agreed, scopes.parsed),
          'shown scopes that agree': percent(scopes.agreed, scopes.shown),
          ...costs(language, sources),
        },
      ]),
    ),
  );
  const short = [...tallies].filter(
    ([, { scopes }]) => scopes.shown >= MIN_SAMPLES && scopes.agreed < TARGET * scopes.shown,
  );
  if (short.length > 0) throw new Error(`Under ${TARGET * 100}%: ${short.map(([{ name }]) => name).join(', ')}`);
});
