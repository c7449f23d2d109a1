/** A file in a search's scope. */
export interface CorpusFile {
  /** As an answer spells it, with `/`. */
  path: string;
  /** Its absolute path. */
  location: string;
}

/** The files that one search may read. Scope, ignore rules, denials and unsaved changes are already applied. */
export interface Corpus<File extends CorpusFile = CorpusFile> {
  /** Every file in scope. */
  list(): Promise<File[]>;
  /** The files with a line that may hold a name which the search's own pattern matches. */
  withPattern(): Promise<File[]>;
  /** The files with a line that matches this regex, in ripgrep's syntax. */
  withRegex(regex: string): Promise<File[]>;
  /** Whether the search's own pattern, with its options, matches each of these names. */
  matchNames(names: string[]): Promise<boolean[]>;
  /** The file's length, and a string that changes whenever its text does. Undefined if it is gone. */
  state(file: File): { size: number; version: string } | undefined;
  /** Its text as the editor shows it, with no byte-order mark. Undefined if it is binary, gone or unreadable. */
  read(file: File): string | undefined;
}
