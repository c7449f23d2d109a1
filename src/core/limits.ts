/** Every limit on a call, each set above real use. A call past one is refused at once, except where noted. */
export const LIMITS = {
  /** Characters in a pattern. It has to fit a Windows command line beside the file names. */
  patternLength: 8_192,
  /** Groups or classes inside one another. Ripgrep's own limit is 250. */
  patternDepth: 200,
  /** Characters in `path`, or in one glob. */
  pathLength: 4_096,
  /** Globs in `include` and `exclude` together. */
  globs: 200,
  /** Those globs once their braces are expanded. */
  expandedGlobs: 1_000,
  /** Lines before or after a match. */
  contextLines: 1_000,
  /** Rows in a page. A larger `limit` is clamped. */
  pageRows: 2_000,
  /** Rows that `offset` skips. */
  offset: 100_000_000,
  /** Characters kept of one line: the largest `max_line_length`. */
  lineLength: 100_000,
  /** Bytes of one run of adjacent multiline matches. A file with a longer one is reported as unsearched. */
  multilineBytes: 32 * 2 ** 20,
  /** Bytes of a notebook, pictures included. A larger one is reported as unsearched. */
  notebookBytes: 256 * 2 ** 20,
  /** An answer to a call with no `limit` has fewer bytes of text than this. A longer page ends early. */
  defaultBytes: 8_000,
  /** So has any answer in chat or over MCP. Copilot would move a longer one to a file, and show the model only its start. */
  chatBytes: 20_000,
  /** Bytes of text in any other answer. */
  textBytes: 1_000_000,
  /** Ripgrep processes at one time. Further ones wait. */
  processes: 8,
  /** More processes for calls that find all of those taken. One that is not done within a second goes back to wait. */
  spareProcesses: 2,
  /** Files in one folder's index. A larger folder is scanned. */
  indexedFiles: 1_000_000,
  /** Seconds for one search. A larger setting is clamped. */
  timeoutSeconds: 300,
} as const;
