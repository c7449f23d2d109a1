/** The shapes that a search returns. `GrepResult` and its rows are public: other extensions read them. */

export type Mode = 'lines' | 'paths' | 'count' | 'symbols';

export interface Scope {
  name: string;
  start_line: number;
  end_line: number;
}

export interface LineRow {
  path: string;
  /** 1-based. */
  line: number;
  /** The line exactly, with no line end. A multiline match gives its whole lines, joined by `\n`. */
  text: string;
  end_line?: number;
  /** In a notebook: the cell, and the line in its source, from 1. A line of output has no `cell_line`. */
  cell?: number;
  cell_line?: number;
  unsaved?: true;
  definition?: true;
  /** `text` is a window, marked with … where it was cut. */
  cut?: true;
  before?: string[];
  after?: string[];
  scope?: Scope;
}

/** A definition's `end_line` is where its body ends, and its `text` is the line that names it. */
export interface SymbolRow extends LineRow {
  name: string;
  kind: string;
  role: 'definition' | 'reference';
  /** Where a definition starts, if that is above its name. */
  start_line?: number;
  /** It may only share the name that was sought. */
  unlikely?: boolean;
}

export interface CountRow {
  path: string;
  count: number;
}

export type NoteCode =
  /** It matches in another letter case. */
  | 'lead_case'
  /** It matches outside `path` or the filters. */
  | 'lead_scope'
  /** It matches in ignored files or noise folders. */
  | 'lead_ignored'
  /** It matches as literal text, in grep's dialect, in the other Unicode form, or without `word`. */
  | 'lead_pattern'
  /** It matches in a binary file. */
  | 'lead_binary'
  /** The path and the filters left no file to search. */
  | 'no_files_selected'
  /** In a complete answer to `a|b|c`, these plain-text branches matched nothing. */
  | 'unmatched_alternatives'
  /** The look for leads was cut short. */
  | 'unchecked_leads'
  /** Denied files lay in scope, and the answer is empty, `include` selects them, or the pattern looks like a setting's name. */
  | 'denied_files'
  /** Links in scope lead to files or folders that were not searched. */
  | 'links_skipped'
  /** The pattern goes outside ASCII, and these files are not valid in their `files.encoding`. */
  | 'undecodable'
  /** These paths could not be searched, so the answer is partial. */
  | 'unreadable'
  /** Time ran out, so the answer is partial. */
  | 'timeout'
  /** The pattern did not compile, and this one ran in its place. */
  | 'pattern_repaired'
  /** These fields of the call were ignored. */
  | 'unknown_field'
  /** The Git repository has other worktrees, so the answer names the folder that it searched. */
  | 'worktree'
  /** Ripgrep could not start, and a slower engine answered. */
  | 'fallback_engine';

export interface Note {
  code: NoteCode;
  message: string;
}

/** A note as it is made. Its advice is about the call, so a model gets it after the message, and a person does not. */
export interface AdvisedNote extends Note {
  advice?: string;
}

export function withAdvice({ code, message, advice }: AdvisedNote): Note {
  return { code, message: (advice ? `${message} ${advice}` : message).toWellFormed() };
}

export interface Diagnostics {
  engine: 'ripgrep' | 'fallback';
  /** The pattern as the engine ran it, and ripgrep's flags for it. */
  pattern: string;
  flags: string[];
  filters: Record<string, unknown>;
  files_searched: number;
  files_skipped: { binary: number; unreadable: number; ruled_out_by_index: number };
  index: { used: true } | { used: false; reason: string };
}

export type Page =
  | { mode: 'lines'; results: LineRow[] }
  | { mode: 'paths'; results: string[] }
  | { mode: 'count'; results: CountRow[]; lines_total: number }
  | { mode: 'symbols'; results: SymbolRow[] };

export type GrepResult = Page & {
  /** Rows that exist: exact, however many. */
  count_total: number;
  count_returned: number;
  files_total: number;
  /** Rows follow this page. */
  truncated: boolean;
  /** Something in scope went unsearched, so totals are lower bounds. */
  partial: boolean;
  elapsed_ms: number;
  notes: Note[];
  diagnostics: Diagnostics;
};

/** A call to `grep_files`, as its caller wrote it. */
export type Call = Record<string, unknown>;

/** A near miss of an empty answer. */
export interface Lead {
  /** The notes that describe it. */
  codes: NoteCode[];
  /** A few words for a person, such as "in another letter case". */
  title: string;
  lines: number;
  files: number;
  /** The first places, as `path:line`. */
  places: string[];
  /** Fields to set in the call to get these matches. `null` removes the field. */
  change: Call;
}

/** A file that has rows on the page. */
export interface PageFile {
  /** As the rows spell it. */
  path: string;
  /** Where the editor opens it. */
  location: string;
  /** Its rows on all pages together. */
  total: number;
}

/** All that one search yields. The tool passes on `result` and `text`; the views use the rest too. */
export interface Outcome {
  result: GrepResult;
  /** What a model reads, in the parts that it is sent in. */
  text: string[];
  /** The result's notes, each with its advice apart. */
  notes: AdvisedNote[];
  files: PageFile[];
  leads: Lead[];
  /** For each row of a `lines` or `symbols` page: the UTF-16 column in the file's line at which `text[0]` stands. */
  columns: number[];
  /** About how many characters it holds, in its text and its rows together. */
  size: number;
}

/** Start and end of a match, in UTF-16 units of a row's `text`. */
export type Span = [start: number, end: number];
