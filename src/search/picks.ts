import { LIMITS } from '../core/limits';
import { Pace } from '../core/pace';
import type { Scope } from '../core/result';
import type { SearchFile } from '../engine/searchScope';
import { Report, type Sink } from '../engine/backend';
import type { Searcher } from '../engine/searcher';
import type { Search } from '../request/search';
import { Grade } from '../languages/kinds';
import { excerptOf, readExcerpts, type Column, type Excerpt } from '../files/excerpts';
import { languageOf } from '../languages/languages';
import type { Hit, Matches } from './matches';
import type { Slot } from './slots';

/** A row that is a candidate for the page. */
export interface Pick {
  file: SearchFile;
  line: number;
  /** The last line of its text. */
  lastLine: number;
  column: Column;
  /** Its line, if the search gave that whole. */
  excerpt?: Excerpt;
  definition?: boolean;
  scope?: Scope;
  symbol?: { name: string; kind: string; role: 'definition' | 'reference'; endLine?: number };
}

/** A file changed between the search and the making of its page, so the search must run again. */
export class FileChanged extends Error {
  constructor(file: SearchFile) {
    super(`${file.path} keeps changing while it is searched`);
  }
}

/** The rows in these slots. Those that the search did not keep are fetched from their files. */
export async function picksOf(slots: Slot[], all: Matches, searcher: Searcher, signal: AbortSignal): Promise<Pick[]> {
  const wanted = slots.map(({ matches, n }) => {
    const ordinal = matches.ordinalAt(n);
    return { file: matches.file, ordinal, hit: matches.hit(ordinal) };
  });
  const missing = new Map<SearchFile, Map<number, (typeof wanted)[number]>>();
  let most = 0;
  for (const row of wanted.filter(({ hit }) => !hit)) {
    missing.set(row.file, (missing.get(row.file) ?? new Map<number, typeof row>()).set(row.ordinal, row));
    most = Math.max(most, row.ordinal + 1);
  }
  const { pattern, definers } = all;
  const sink: Sink = {
    open(file) {
      const rows = missing.get(file);
      let [ordinal, lastLine] = [0, 0];
      const add = (line: number, column: number, bytes: string | undefined, endLine: number): void => {
        if (line === lastLine && pattern.reach !== 'multiline') return;
        lastLine = line;
        const row = rows?.get(ordinal++);
        if (row) row.hit = { line, endLine, column, bytes: bytes && Buffer.from(bytes, 'latin1').toString('latin1') };
      };
      return { add };
    },
  };
  if (most > 0) await searcher.searchFiles([...missing.keys()], { pattern, sink, signal, most, report: new Report() });
  return wanted.map(({ file, hit }): Pick => {
    if (!hit) throw new FileChanged(file);
    const { line, endLine, column, bytes }: Hit = hit;
    const pick = { file, line, lastLine: endLine, column: { bytes: column } };
    if (bytes === undefined) return pick;
    const language = languageOf(file.relative);
    const definition = language && !definers.isIdle && definers.grade(language, bytes, column) !== Grade.none;
    return { ...pick, excerpt: excerptOf(bytes, column), definition };
  });
}

/** The lines that a page's rows need besides their own, by file and line. */
export type Lines = Map<SearchFile, Map<number, Excerpt>>;

/** Several times what a page can show, since its lines may yet be shortened. */
const MOST_LOADED = 16 * LIMITS.textBytes;
/** Of a match that spans lines, no more than this many are shown from each end. */
export const MOST_SPANNED = 2_000;

/** Reads context, long lines and the further lines of matches. Undefined if that is more than a page could hold. */
export async function loadLines(picks: Pick[], search: Search, signal: AbortSignal): Promise<Lines | undefined> {
  const { before, after } = search;
  const pace = new Pace(signal);
  const lines: Lines = new Map();
  // One row always fits: its lines share the allowance.
  const span = before + after + Math.min(picks[0].lastLine - picks[0].line + 1, 2 * MOST_SPANNED);
  const width = Math.min(search.lineLength, picks.length === 1 ? Math.ceil(MOST_LOADED / span / 4) : Infinity);
  let loaded = 0;
  for (const [file, rows] of groupByFile(picks)) {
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
        if (loaded > MOST_LOADED && picks.length > 1) return undefined;
      }
    } catch {
      signal.throwIfAborted();
      throw new FileChanged(file);
    }
    // In other encodings, two decoders can split bad bytes differently.
    const comparable = file.configuredEncoding === 'utf8';
    if (!rows.every((row) => agrees(comparable ? row.excerpt : undefined, own.get(row.line)) && own.has(row.lastLine)))
      throw new FileChanged(file);
    lines.set(file, own);
  }
  return lines;
}

/** Whether the line just read is the one that matched. Decoders differ in rare characters, so only ASCII is compared. */
function agrees(found: Excerpt | undefined, read: Excerpt | undefined): boolean {
  if (!read || !found) return read !== undefined;
  const ascii = (text: string): string => text.replace(/[^ -~]+/g, '');
  return found.text === read.text || (read.text !== '' && ascii(found.text).includes(ascii(read.text)));
}

/** Files in the order of their first rows, each with its rows in the order of their lines. */
export function groupByFile(picks: Pick[]): Map<SearchFile, Pick[]> {
  const groups = new Map<SearchFile, Pick[]>();
  for (const pick of picks) if (!groups.get(pick.file)?.push(pick)) groups.set(pick.file, [pick]);
  const column = ({ column }: Pick): number => ('bytes' in column ? column.bytes : column.units);
  for (const rows of groups.values()) rows.sort((a, b) => a.line - b.line || column(a) - column(b));
  return groups;
}
