import { LIMITS } from '../../core/limits';
import { STREAMED_LINE_BYTES, type MatchSink } from '../backend';
import type { Opener, OutputReader } from './lineOutput';

/** Text, or base64 where it is not UTF-8. */
type Data = { text: string } | { bytes: string };

export interface Match {
  lines: Data;
  line_number: number;
  absolute_offset: number;
  submatches: { start: number; end: number }[];
}

type Message =
  | { type: 'begin'; data: { path: Data } }
  | { type: 'match'; data: Match }
  | { type: 'end' | 'context' }
  | { type: 'summary'; data: { stats: { searches: number } } };

export interface Listener {
  begin(path: string): void;
  match(match: Match): void;
  /** A record was over the limit, and is lost. */
  overflow(): void;
}

function bytesOf(data: Data): Buffer {
  return 'text' in data ? Buffer.from(data.text) : Buffer.from(data.bytes, 'base64');
}

/** Reads `--json` output, one record to a line. */
export class JsonOutput implements OutputReader {
  private pieces: Buffer[] = [];
  private length = 0;
  private searched: number | undefined;

  constructor(private readonly listener: Listener) {}

  write(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(10, start);
      const piece = chunk.subarray(start, end < 0 ? chunk.length : end);
      this.length += piece.length;
      if (this.length <= LIMITS.multilineBytes) this.pieces.push(piece);
      if (end < 0) return;
      if (this.length > LIMITS.multilineBytes) this.listener.overflow();
      else this.read((this.pieces.length === 1 ? piece : Buffer.concat(this.pieces)).toString());
      [this.pieces, this.length, start] = [[], 0, end + 1];
    }
  }

  private read(record: string): void {
    if (record.startsWith('{"type":"end"')) return;
    const message = JSON.parse(record) as Message;
    if (message.type === 'begin') this.listener.begin(bytesOf(message.data.path).toString('latin1'));
    else if (message.type === 'match') this.listener.match(message.data);
    else if (message.type === 'summary') this.searched = message.data.stats.searches;
  }

  end(): number | undefined {
    return this.searched;
  }
}

/** Turns records, which hold whole runs of adjacent matches, into one row for each match. */
export class SpanningMatches implements Listener {
  private sink: MatchSink | undefined;
  private path = '';

  constructor(
    private readonly open: Opener,
    private readonly onOverflow: (path: string) => void,
  ) {}

  begin(path: string): void {
    this.path = path;
    this.sink = this.open(path);
  }

  match({ lines, line_number, submatches }: Match): void {
    if (this.sink) addMatches(this.sink, bytesOf(lines).toString('latin1'), line_number, submatches);
  }

  overflow(): void {
    if (this.sink) this.onOverflow(this.path);
  }
}

/** Sends matches to a sink, given as byte ranges in the lines that hold them. */
export function addMatches(sink: MatchSink, bytes: string, firstLine: number, matches: Match['submatches']): void {
  const endOfLine = (from: number): number => (bytes.indexOf('\n', from) + 1 || bytes.length + 1) - 1;
  let line = firstLine;
  let lineStart = 0;
  let lineEnd = endOfLine(0);
  for (const { start, end } of matches.length > 0 ? matches : [{ start: 0, end: 0 }]) {
    for (; lineEnd < start; line++) [lineStart, lineEnd] = [lineEnd + 1, endOfLine(lineEnd + 1)];
    // A match that takes a line's end, and no more, does not reach the next line.
    let endLine = line;
    for (let at = lineEnd; at < end - 1; at = endOfLine(at + 1)) endLine++;
    const text =
      lineEnd - lineStart > STREAMED_LINE_BYTES ? undefined : bytes.slice(lineStart, lineEnd).replace(/\r$/, '');
    sink.add(line, start - lineStart, text, endLine);
  }
}
