import type { MatchSink } from '../backend';

/** Reads one process's standard output. */
export interface OutputReader {
  write(chunk: Buffer): void;
  /** The number of files searched, or undefined if the output does not end with ripgrep's summary. */
  end(): number | undefined;
}

/** Finds the sink for a path, given as bytes, one to a character. Undefined drops the file's matches. */
export type Opener = (path: string) => MatchSink | undefined;

const OMITTED = '[Omitted long ';

const NOT_MATCHES = 'ripgrep wrote something other than matches';
const [COLON, CR, LF] = [58, 13, 10];
/** Far above the longest path or streamed line. */
const MOST_PENDING = 1 << 20;

/**
 * Reads `--heading --null --column` output: a path and a NUL, then `line:column:text` for each match, then an
 * empty line. It is the hot loop of a broad search, so it works on Latin-1 strings and allocates little.
 */
export class LineOutput implements OutputReader {
  private pending = '';
  private inFile = false;
  private sink: MatchSink | undefined;

  constructor(private readonly open: Opener) {}

  write(chunk: Buffer): void {
    // Joining all of a chunk to what is pending would copy it again, so only its first line is joined.
    const split = this.pending === '' ? 0 : chunk.indexOf(LF) + 1;
    if (split > 0) this.read(this.pending + chunk.toString('latin1', 0, split));
    this.read(this.pending + chunk.toString('latin1', split));
  }

  private read(text: string): void {
    let at = 0;
    for (;;) {
      if (!this.inFile) {
        const end = text.indexOf('\0', at);
        if (end < 0) break;
        this.sink = this.open(text.slice(at, end));
        this.inFile = true;
        at = end + 1;
      }
      const next = this.readLine(text, at);
      if (next < 0) break;
      at = next;
    }
    this.pending = text.slice(at);
    if (this.pending.length > MOST_PENDING) throw new Error(NOT_MATCHES);
  }

  /** Returns where the next line starts, or -1 if this one is not all here. */
  private readLine(text: string, start: number): number {
    const end = text.indexOf('\n', start);
    if (end < 0) return -1;
    const textEnd = text.charCodeAt(end - 1) === CR ? end - 1 : end;
    let code = text.charCodeAt(start);
    if (code === LF || code === CR) {
      this.inFile = false;
      return end + 1;
    }
    if (code < 48 || code > 57) throw new Error(NOT_MATCHES);
    if (!this.sink) return end + 1;
    let at = start;
    let line = 0;
    let column = 0;
    while ((code = text.charCodeAt(at++)) !== COLON && at <= end) line = line * 10 + code - 48;
    const columnStart = at;
    while ((code = text.charCodeAt(at++)) >= 48 && code <= 57) column = column * 10 + code - 48;
    // Ripgrep gives no column when it cannot find the match again, as for an empty one on a last line.
    if (code !== COLON) [at, column] = [columnStart, 1];
    const omitted = text.charCodeAt(at) === 91 && text.startsWith(OMITTED, at);
    this.sink.add(line, column - 1, omitted ? undefined : text.slice(at, textEnd), line);
    return end + 1;
  }

  end(): number | undefined {
    const searched = /(\d+) files searched\r?\n(?:.*\r?\n)*.* seconds.*\r?\n$/.exec(this.pending)?.[1];
    return this.inFile || searched === undefined ? undefined : Number(searched);
  }
}
