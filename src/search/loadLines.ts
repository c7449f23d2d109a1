/** Reads what a page's rows show besides what the search gave: context, long lines and scopes. */
import { systemCode } from '../core/errors';
import type { Excerpt } from '../core/excerpt';
import { LIMITS } from '../core/limits';
import { Pace } from '../core/pace';
import type { Scope } from '../core/result';
import type { SearchFile } from '../engine/searchScope';
import { readExcerpts } from '../files/excerpts';
import { openable, stampOf } from '../files/fileNames';
import { heldText, textOf, type TextSource } from '../files/fileText';
import { codeOf } from '../files/notebook';
import { attempt, statOf } from '../files/realPath';
import { languageOf } from '../languages/languages';
import { scopesAt } from '../languages/lexical/scopes';
import type { Search } from '../request/search';
import { FileChanged } from './finder';
import { groupByFile, MOST_DATA, MOST_SPANNED, type Lines, type RowCandidate } from './found';

/** Several times what a page can show, since its lines may yet be shortened. */
const MOST_LOADED = 16 * LIMITS.textBytes;
/** What a line, and a file's path and first line number, add to a page at the least. */
const LEAST_BYTES = { line: 8, file: 5 };
/** An answer this small is what an agent reads next, so each row says which lines to read. */
const SCOPED_ROWS = 10;
/** A larger file is generated, and reading it whole would cost more than the search did. */
const LARGEST_SCOPED = 3_000_000;

/** The rows that may fit in `maxBytes` of text, whatever their lines hold, and those lines. */
export async function loadLines(
  candidates: RowCandidate[],
  search: Search,
  maxBytes: number,
  signal: AbortSignal,
): Promise<{ rows: RowCandidate[]; lines: Lines }> {
  const files = new Set<SearchFile>();
  let least = 0;
  const tooMany = candidates.findIndex(({ file }) => {
    if (files.size < files.add(file).size) least += file.relative.length + LEAST_BYTES.file;
    return least > maxBytes;
  });
  const most = Math.ceil(MOST_DATA / LEAST_BYTES.line / (search.before + search.after + 1));
  let rows = candidates.slice(0, tooMany > 0 ? Math.min(most, tooMany) : most);
  for (; rows.length > 0; rows = rows.slice(0, Math.ceil(rows.length / 4))) {
    const lines = await readLines(rows, search, new Pace(signal));
    if (!lines) continue;
    for (const [file, own] of search.mode === 'lines' && candidates.length <= SCOPED_ROWS ? groupByFile(rows) : []) {
      const scopes = enclosingScopes(
        file,
        own.map(({ line }) => line),
      );
      own.forEach((row, i) => (row.scope = scopes[i]));
    }
    return { rows, lines };
  }
  return { rows, lines: new Map() };
}

/** The function or type around each of these lines, where the lexical rules are sure of it. */
export function enclosingScopes(file: TextSource, lines: number[]): (Scope | undefined)[] {
  const { notebook } = file;
  const language = languageOf(file.location + (notebook?.extension ?? ''));
  if (!language || (heldText(file)?.length ?? statOf(openable(file.location))?.size ?? 0) > LARGEST_SCOPED) return [];
  const text = notebook ? codeOf(notebook) : attempt(() => textOf(file));
  return text === undefined ? [] : scopesAt(language, text, lines);
}

/** Undefined if the lines are more than a page could hold. */
async function readLines(candidates: RowCandidate[], search: Search, pace: Pace): Promise<Lines | undefined> {
  const { before, after } = search;
  const lines: Lines = new Map();
  // One row always fits: its lines share the allowance.
  const span = before + after + Math.min(candidates[0].lastLine - candidates[0].line + 1, 2 * MOST_SPANNED);
  const width = Math.min(search.lineLength, candidates.length === 1 ? Math.ceil(MOST_LOADED / span / 4) : Infinity);
  let loaded = 0;
  for (const [file, rows] of groupByFile(candidates)) {
    if (before + after === 0 && rows.every((row) => row.excerpt && row.line === row.lastLine)) continue;
    const ranges = rows.flatMap(({ line, lastLine }): [number, number][] => [
      [line - before, Math.min(lastLine, line + MOST_SPANNED)],
      [Math.max(line, lastLine - MOST_SPANNED), lastLine + after],
    ]);
    const columns = new Map(rows.toReversed().map((row) => [row.line, row.column]));
    const wanted = { ranges: ranges.sort((a, b) => a[0] - b[0]), columns, width, decode: search.pattern.decodes };
    const own = new Map<number, Excerpt>();
    try {
      for await (const found of readExcerpts(file, wanted, pace)) {
        for (const [line, excerpt] of found) own.set(line, excerpt);
        loaded += found.reduce((sum, [, { text }]) => sum + text.length + 50, 0);
        if (loaded > MOST_LOADED && candidates.length > 1) return undefined;
      }
    } catch (error) {
      throw typeof systemCode(error) === 'string' ? new FileChanged(file) : error;
    }
    const { stamp } = rows[0];
    const isSame = stamp === undefined || stamp === stampOf(statOf(openable(file.location)));
    if (!isSame || !rows.every((row) => own.has(row.lastLine) && agrees(row, own.get(row.line))))
      throw new FileChanged(file);
    lines.set(file, own);
  }
  return lines;
}

/** Whether the line just read is the one that matched. Decoders differ in rare characters, so only ASCII is compared. */
function agrees({ file, excerpt }: RowCandidate, read: Excerpt | undefined): boolean {
  // In other encodings, two decoders can split bad bytes differently.
  if (!read || !excerpt || file.configuredEncoding !== 'utf8') return read !== undefined;
  const ascii = (text: string): string => text.replace(/[^ -~]+/g, '');
  return excerpt.text === read.text || (read.text !== '' && ascii(excerpt.text).includes(ascii(read.text)));
}
