/** What a search hands to the renderer. It holds all that an answer shows, so that rendering reads nothing. */
import type { Root } from '../access/roots';
import type { Column, Excerpt } from '../core/excerpt';
import { LIMITS } from '../core/limits';
import type { AdvisedNote, Diagnostics, Lead, Scope } from '../core/result';
import type { SearchFile } from '../engine/searchScope';
import type { Search } from '../request/search';

/** Of a match that spans lines, no more than this many are shown from each end. */
export const MOST_SPANNED = 2_000;
/** Characters in a page's data, where overlapping context is repeated for each row. */
export const MOST_DATA = 3 * LIMITS.textBytes;

export type FoundFile = Pick<SearchFile, 'path' | 'location' | 'unsaved' | 'notebook'>;

/** Rows count a notebook's lines in the text that was searched, and an answer gives the lines of its JSON. */
export function lineInFile({ notebook }: FoundFile, line: number): number {
  return notebook?.places[Math.min(line, notebook.places.length) - 1]?.line ?? line;
}

/** A row that the page holds if it has room. */
export interface RowCandidate {
  file: SearchFile;
  /** Its group's: within a file, rows are shown section by section. */
  section: number;
  line: number;
  /** The last line of its text. */
  lastLine: number;
  column: Column;
  /** Its line, if the search gave that whole. */
  excerpt?: Excerpt;
  /** The stamp that its file had when the row was found, if the search did not give its line. */
  stamp?: number;
  definition?: boolean;
  /** It may only share the name that was sought. Such rows come after all others. */
  unlikely?: boolean;
  scope?: Scope;
  symbol?: { name: string; kind: string; role: 'definition' | 'reference'; startLine?: number; endLine?: number };
}

/** The lines that rows need besides their excerpts, by file and line. */
export type Lines = Map<FoundFile, Map<number, Excerpt>>;

export interface Found {
  search: Search;
  roots: Root[];
  /** Every file that matched, with its matches. */
  counts: Map<FoundFile, number>;
  /** How many of each file's rows come before the page. */
  passed: Map<FoundFile, number>;
  /** The page's rows in order: `files` in `paths` and `count` mode, and otherwise `rows`. */
  files: FoundFile[];
  rows: RowCandidate[];
  lines: Lines;
  /** `matches` differs from `rows` where rows are files. */
  totals: { rows: number; matches: number };
  partial: boolean;
  /** No name holds all of the words, so the rows hold some. */
  approximate?: boolean;
  notes: AdvisedNote[];
  /** Further notes, which hold only for a page that has every row. */
  notesIfWhole: AdvisedNote[];
  /** For an answer with no matches: how many files were searched if that is known, where, and the near misses. */
  empty?: { files: number | undefined; scope: string; leads: Lead[] };
  elapsedMs: number;
  diagnostics: Diagnostics;
}

export function rowsAreFiles({ mode }: Search): boolean {
  return mode === 'paths' || mode === 'count';
}

/** Files in the order of their first rows, each with its rows in the order of their lines. */
export function groupByFile(rows: RowCandidate[]): Map<SearchFile, RowCandidate[]> {
  const groups = new Map<SearchFile, RowCandidate[]>();
  for (const row of rows) if (!groups.get(row.file)?.push(row)) groups.set(row.file, [row]);
  const column = ({ column }: RowCandidate): number => ('bytes' in column ? column.bytes : column.units);
  for (const own of groups.values()) own.sort((a, b) => a.line - b.line || column(a) - column(b));
  return groups;
}
