import { GrepError } from '../core/errors';
import type { AdvisedNote, Span } from '../core/result';
import type { Pattern } from '../request/pattern';
import type { SearchScope, SearchFile } from './searchScope';

/** A matching line longer than this reaches a sink without its text. */
export const STREAMED_LINE_BYTES = 2_000;

/** Receives one file's matches, in order. */
export interface MatchSink {
  /**
   * @param column The byte at which the first match starts in its line, from 0.
   * @param bytes The line's UTF-8 bytes, one to a character, which is far cheaper than decoding each line.
   * @param endLine The last line of a match that spans lines.
   */
  add(line: number, column: number, bytes: string | undefined, endLine: number): void;
}

export interface Sink {
  /** Called before a file's first match. */
  open(file: SearchFile): MatchSink;
}

/** A search's counts, and the files that it passed over. */
export class Report {
  searched = 0;
  ruledOut = 0;
  readonly binaries: SearchFile[] = [];
  /** Why each path could not be searched. */
  readonly unreadable = new Map<string, string>();
  /** Why the index was not used, if it was not. */
  unindexed: string | undefined;

  /** A file that is gone is no loss. Anything else is. */
  failed(file: SearchFile, error: unknown): void {
    if (error instanceof GrepError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR' && code !== 'ELOOP')
      this.unreadable.set(file.path || '.', code ?? message);
  }
}

/** Work that can be stopped. Once the signal is aborted it rejects with the signal's reason. */
export interface Task {
  signal: AbortSignal;
  report: Report;
}

export interface Job extends Task {
  pattern: Pattern;
  sink: Sink;
  /** No file's matches past this many are wanted. */
  most?: number;
  /** The text to look up in the index, in place of what the pattern requires. */
  lookUp?: string;
  /** Search binary files too. */
  asText?: boolean;
}

export type OnPath = (relative: string, size?: number) => void;

/**
 * Lists and searches a folder in one pass. `deferred` is told of files that it leaves unread, which may still need
 * `search`. Resolves with the files and folders that it ignored, or with undefined if it gave up before any match.
 * It leaves the `denied` files unopened.
 */
export type Walker = (job: Job, deferred: OnPath, denied: string[]) => Promise<string[] | undefined>;

/** A way to find matches: ripgrep, or the fallback. */
export interface Backend {
  readonly name: 'ripgrep' | 'fallback';
  /** What an answer from this backend must say about it. */
  notes(pattern: Pattern): AdvisedNote[];
  /** Throws if the pattern cannot run. A second check of one pattern costs nothing. */
  check(pattern: Pattern, signal: AbortSignal): Promise<void>;
  /**
   * The files in a folder that no ignore rule fits. It may leave out others that the scope does not select.
   * `ignored` is told each file or folder that is left out, perhaps with U+FFFD for bytes that are not UTF-8.
   */
  list(scope: SearchScope, task: Task, found: OnPath, ignored?: OnPath): Promise<void>;
  /** Searches these text files, all of one root. */
  search(files: SearchFile[], job: Job): Promise<void>;
  /** Undefined if it has none for this scope. */
  walker(scope: SearchScope): Walker | undefined;
  /** Where the pattern matches in each text. */
  spans(pattern: Pattern, texts: string[], signal: AbortSignal): Promise<Span[][]>;
}
