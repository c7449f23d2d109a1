import type { Call, GrepResult, Lead, LineRow, Note, Outcome, Scope, Span, SymbolRow } from '../../core/result';

export interface FileNode {
  readonly kind: 'file';
  readonly set: ResultSet;
  readonly path: string;
  readonly location: string;
  /** Its rows on all pages, less the dismissed ones. */
  total: number;
  /** Definitions first, then in line order. Empty in the modes that list files only. */
  matches: MatchNode[];
  dismissed: boolean;
}

export interface MatchNode {
  readonly kind: 'match';
  readonly file: FileNode;
  /** Unique in its file, and the same on every page that holds the row. */
  readonly key: string;
  readonly row: LineRow | SymbolRow;
  /** Where `row.text[0]` stands in the file's line. */
  readonly column: number;
  /** `row.line`, moved by the edits made since. */
  line: number;
  /** These two are `undefined` until they have been looked up. */
  spans?: Span[];
  scope?: Scope | null;
}

export type ResultNode = FileNode | MatchNode;

/** An edit that replaced the text between two 0-based positions. */
export interface Edit {
  range: { start: { line: number }; end: { line: number; character: number } };
  text: string;
}

/** The rows of one search, gathered over its pages and grouped by file. */
export class ResultSet {
  /** In the order of the search's ranking. */
  files: FileNode[] = [];
  /** The latest page, which has the totals. */
  result: GrepResult;
  /** Its notes. */
  notes: Note[] = [];
  readonly leads: Lead[];
  /** Rows that the pages have held, which is the offset of the next page. */
  loaded = 0;
  dismissed = 0;
  private readonly byLocation = new Map<string, FileNode>();
  private readonly seen = new Set<string>();

  constructor(
    readonly call: Call,
    first: Outcome,
  ) {
    this.result = first.result;
    this.leads = first.leads.filter((lead) => Object.keys(lead.change).length > 0);
    this.add(first);
  }

  /** Takes in a further page, which may add rows to files that are already here. */
  add({ result, notes, files, columns }: Outcome): void {
    this.result = result;
    this.notes = notes;
    this.loaded += result.count_returned;
    const onPage = new Map(files.map((file) => [file.path, file]));
    const grown = new Set<FileNode>();
    const repeats = new Map<string, number>();
    result.results.forEach((row, index) => {
      const path = typeof row === 'string' ? row : row.path;
      const { location, total } = onPage.get(path) ?? { location: path, total: 0 };
      const file = this.fileFor(path, location, typeof row !== 'string' && 'count' in row ? row.count : total);
      if (typeof row === 'string' || 'count' in row || file.dismissed) return;

      // One line can yield several rows: two symbols, or two multiline matches.
      const place = `${row.line}:${row.cell ?? ''}:${row.cell_line ?? ''}:${'name' in row ? row.name : ''}`;
      const repeat = repeats.get(`${place}:${path}`) ?? 0;
      repeats.set(`${place}:${path}`, repeat + 1);
      const key = `${place}:${repeat}`;
      // A file that changes between two pages can put a row on both.
      if (this.seen.has(`${key}:${path}`)) return;
      this.seen.add(`${key}:${path}`);
      const spans = 'name' in row ? nameSpans(row) : undefined;
      const column = columns[index] ?? 0;
      file.matches.push({ kind: 'match', file, key, row, column, line: row.line, spans, scope: row.scope });
      grown.add(file);
    });
    for (const file of grown) {
      file.matches.sort((a, b) => Number(isDefinition(b)) - Number(isDefinition(a)) || byPlace(a.row, b.row));
    }
  }

  /** The places that a person can go to: matches, or files where the mode has no matches. */
  stops(): ResultNode[] {
    return this.files.flatMap((file): ResultNode[] => (file.matches.length > 0 ? file.matches : [file]));
  }

  /** The stop after or before a node, going round at the ends. */
  step(from: ResultNode | undefined, direction: 1 | -1): ResultNode | undefined {
    const stops = this.stops();
    const at = from ? stops.indexOf(firstStop(from)) : -1;
    if (!from || at < 0) return stops.at(direction === 1 ? 0 : -1);
    if (direction === 1 && stops[at] !== from) return stops[at];
    return stops.at((at + direction) % stops.length);
  }

  /** This set's node for the same place as a node of another set. */
  find(other: ResultNode): ResultNode | undefined {
    const file = this.byLocation.get(fileOf(other).location);
    return other.kind === 'file' ? file : file?.matches.find((match) => match.key === other.key);
  }

  /** Removes a node, and returns the stop that takes its place. */
  dismiss(node: ResultNode): ResultNode | undefined {
    const at = this.stops().indexOf(firstStop(node));
    if (at < 0) return undefined;
    const file = fileOf(node);
    const gone = node.kind === 'match' ? 1 : Math.max(file.matches.length, 1);
    this.dismissed += gone;
    file.total -= gone;
    file.matches = node.kind === 'match' ? file.matches.filter((match) => match !== node) : [];
    file.dismissed = node.kind === 'file';
    if (file.matches.length === 0) this.files = this.files.filter((other) => other !== file);
    const left = this.stops();
    return left[at] ?? left.at(-1);
  }

  /** Moves a file's matches along with an edit above them. */
  follow(location: string, { range, text }: Edit): void {
    const matches = this.byLocation.get(location)?.matches;
    if (!matches) return;
    const added = text.split('\n').length - 1 - (range.end.line - range.start.line);
    for (const match of matches) {
      const below = match.line - 1 - range.end.line;
      if (below > 0 || (below === 0 && range.end.character === 0)) match.line += added;
    }
  }

  private fileFor(path: string, location: string, total: number): FileNode {
    let file = this.byLocation.get(location);
    if (!file) {
      file = { kind: 'file', set: this, path, location, total, matches: [], dismissed: false };
      this.byLocation.set(location, file);
      this.files.push(file);
    } else if (!file.dismissed && file.matches.length === 0 && !this.files.includes(file)) {
      this.files.push(file);
    }
    return file;
  }
}

export function fileOf(node: ResultNode): FileNode {
  return node.kind === 'file' ? node : node.file;
}

export function firstStop(node: ResultNode): ResultNode {
  return node.kind === 'file' ? (node.matches[0] ?? node) : node;
}

export function isDefinition({ row }: MatchNode): boolean {
  return 'role' in row ? row.role === 'definition' : row.definition === true;
}

/** A notebook's file holds a cell's output before its source, and the editor shows it after. */
function byPlace(a: LineRow, b: LineRow): number {
  return (a.cell ?? 0) - (b.cell ?? 0) || Number(!a.cell_line) - Number(!b.cell_line) || a.line - b.line;
}

/** Where a symbol's name stands in its line, as a whole word if it does anywhere. */
function nameSpans({ text, name }: SymbolRow): Span[] {
  const inWord = (at: number): boolean => /[\p{L}\p{N}_$]/u.test(text[at] ?? '');
  const first = name ? text.indexOf(name) : -1;
  for (let at = first; at >= 0; at = text.indexOf(name, at + 1)) {
    if (!inWord(at - 1) && !inWord(at + name.length)) return [[at, at + name.length]];
  }
  return first < 0 ? [] : [[first, first + name.length]];
}
