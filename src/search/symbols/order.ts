/** The order of rows. It is total, and depends on the files alone, so pages taken apart fit together. */
import type { Scope } from '../../core/result';
import type { CorpusFile } from './corpus';
import { languageOf } from '../../languages/languages';
import type { Rank } from './graph';
import { moduleName } from '../../languages/identifiers';
import { standing } from './standing';
import { isCallable, isDataMember, isType } from '../../languages/kinds';
import type { PackedTags, Tag } from '../../languages/tags';

export interface SymbolHit<File> {
  file: File;
  line: number;
  /** In UTF-16 units. */
  column: number;
  /** For a definition, where its body ends. */
  endLine?: number;
  name: string;
  kind: string;
  role: 'definition' | 'reference';
  /** The enclosing symbol. */
  scope?: Scope;
}

export interface SymbolList<File> {
  total: number;
  /** The rows in each file. */
  files: Map<File, number>;
  /** Files left out for time or size. */
  unparsed: number;
  /** No name holds every plain word, so the rows are names that hold some. */
  approximate?: boolean;
  /** With `order`, rows go file by file in that order, and by line within a file. */
  slice(start: number, end: number, order?: File[]): SymbolHit<File>[];
}

export interface TaggedFile<File> {
  file: File;
  tags: PackedTags;
}

/** Rows of one file that stay together. */
export interface Run<File> extends TaggedFile<File> {
  /** Indexes into `tags`. */
  rows: number[];
  /** Lower comes first. */
  key: number[];
}

/** Up to this many rows fit on a page whole, so nothing is gained by spreading them. */
const UNSPREAD = { names: 10, outline: 40 };
const FIRST_RUN = 3;
/** What a file's rank is multiplied by when the file is named after the definition. */
const NAMESAKE = 3;

/** Cuts rows into runs that grow, so that the first page takes a few rows from each of many files. */
function spread(rows: number[], growth: number): number[][] {
  const runs: number[][] = [];
  for (let start = 0, size = FIRST_RUN; start < rows.length; start += Math.floor(size), size *= growth) {
    runs.push(rows.slice(start, start + Math.floor(size)));
  }
  return runs;
}

/** 0 for the thing itself, 1 for a lesser symbol, 2 for a mention of it. */
function weakness({ kind, local, owner }: Tag, path: string): number {
  // A method of an interface is what its implementations share. In C++, a declaration only repeats one body.
  if (kind === 'declaration' && owner !== undefined && languageOf(path)?.grammar?.macros !== 'c') return 0;
  if (kind === 'declaration' || kind === 'heading') return 2;
  return local || isDataMember(kind) || kind === 'constructor' || kind === 'file' || kind === 'property' ? 1 : 0;
}

/** The runs of a file in which `grades` has a number for each tag that is a row. */
export function matchRuns<File extends CorpusFile>(
  tagged: TaggedFile<File>,
  grades: (number | undefined)[],
  weight: number,
  total: number,
): Run<File>[] {
  const tags = tagged.tags.unpack();
  const groups = new Map<number, number[]>();
  grades.forEach((grade, row) => {
    if (grade === undefined) return;
    const group = grade * 2 + (tags[row].endLine ? 0 : 1);
    if (!groups.get(group)?.push(row)) groups.set(group, [row]);
  });
  const { path } = tagged.file;
  const kind = standing(path);
  // An import shows less of how a name is used than any other reference does.
  const lateness = (row: number): number =>
    tags[row].endLine ? weakness(tags[row], path) : Number(tags[row].kind === 'import');
  return [...groups].flatMap(([group, rows]) => {
    const ranked = rows.toSorted((a, b) => lateness(a) - lateness(b));
    return (total <= UNSPREAD.names ? [ranked] : spread(ranked, 2)).map((run, round) => {
      const isReference = group % 2;
      const weak = isReference ? 0 : lateness(run[0]);
      const isNamesake = !isReference && run.some((row) => tags[row].name === moduleName(path));
      const rank = isNamesake ? weight * NAMESAKE : weight;
      const key = [isReference, group >> 1, round + Math.min(kind, 2), kind, weak, -rank, -rows.length];
      return { ...tagged, rows: isReference ? run.sort((a, b) => a - b) : run, key };
    });
  });
}

/** What a file's rank counts for in an outline, by its class. */
const OUTLINE_SHARE = [1, 0.1, 0.07, 0.03];

function importance(tag: Tag, votes: number): number {
  const { kind, name, owner, local, line, endLine = line } = tag;
  const sort = isType(kind) ? 2 : isCallable(kind) && kind !== 'constructor' ? 1 : 0.5;
  const hidden = local || name.startsWith('_') ? 0.3 : 1;
  return (0.3 + votes) * sort * hidden * (owner === undefined ? 1 : 0.5) * (1 + Math.log10(endLine - line + 1));
}

/** A file's share of an outline's first rows grows with its rank, and goes to its most used definitions. */
export function outlineRuns<File extends CorpusFile>(tagged: TaggedFile<File>, rank: Rank, total: number): Run<File>[] {
  const worth = tagged.tags.unpack().map((tag, row) => importance(tag, rank.votes[row]));
  const rows = [...worth.keys()].sort((a, b) => worth[b] - worth[a]);
  const kind = standing(tagged.file.path);
  const share = OUTLINE_SHARE[kind] * rank.weight;
  return (total <= UNSPREAD.outline ? [rows] : spread(rows, 1.3)).map((run, round) => ({
    ...tagged,
    key: [-share / (round + 1) ** 1.2, -worth[run[0]]],
    rows: run.sort((a, b) => a - b),
  }));
}

function compareRuns(a: Run<CorpusFile>, b: Run<CorpusFile>): number {
  for (let at = 0; at < a.key.length; at++) if (a.key[at] !== b.key[at]) return a.key[at] - b.key[at];
  return a.file.path === b.file.path ? a.rows[0] - b.rows[0] : a.file.path < b.file.path ? -1 : 1;
}

/** One run for each file, in the order of `files`. */
function reordered<File extends CorpusFile>(runs: Run<File>[], files: File[]): Run<File>[] {
  const places = new Map(files.map((file, index) => [file.location, index]));
  const merged = new Map<string, Run<File>>();
  for (const run of runs) {
    const id = run.file.location;
    const rows = (merged.get(id)?.rows ?? []).concat(run.rows);
    merged.set(id, { ...run, rows, key: [places.get(id) ?? files.length] });
  }
  for (const { rows } of merged.values()) rows.sort((a, b) => a - b);
  return [...merged.values()].sort(compareRuns);
}

function sliceOf<File>(runs: Run<File>[], start: number, end: number): SymbolHit<File>[] {
  const hits: SymbolHit<File>[] = [];
  const unpacked = new Map<PackedTags, Tag[]>();
  let passed = 0;
  for (const { file, tags, rows } of runs) {
    if (passed >= end) break;
    for (const row of rows.slice(Math.max(0, start - passed), end - passed)) {
      if (!unpacked.has(tags)) unpacked.set(tags, tags.unpack());
      const { line, column, name, kind, endLine, scope } = (unpacked.get(tags) as Tag[])[row];
      const role = endLine ? 'definition' : 'reference';
      hits.push({ file, line, column, name, kind, role, ...(endLine && { endLine }), ...(scope && { scope }) });
    }
    passed += rows.length;
  }
  return hits;
}

export function listOf<File extends CorpusFile>(runs: Run<File>[], unparsed: number): SymbolList<File> {
  runs.sort(compareRuns);
  const files = new Map<File, number>();
  let total = 0;
  for (const { file, rows } of runs) {
    files.set(file, (files.get(file) ?? 0) + rows.length);
    total += rows.length;
  }
  return {
    total,
    files,
    unparsed,
    slice: (start, end, order) => sliceOf(order ? reordered(runs, order) : runs, start, end),
  };
}
