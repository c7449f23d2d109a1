import type { Span } from '../../core/result';
import type { Listener, Match } from './jsonOutput';

/** More than any view can show of one row. */
const MOST_SPANS = 100;

/** Lays texts end to end for one search, and gives the matches back as UTF-16 spans in each. */
export class SpanReader implements Listener {
  readonly input: string;
  readonly spans: Span[][];
  private readonly bytes: Buffer;
  /** The text that the last position was in, the byte after its line end, and that position as a byte and a unit. */
  private index = 0;
  private limit: number;
  private byte = 0;
  private unit = 0;

  constructor(private readonly texts: string[]) {
    this.input = texts.map((text) => `${text}\n`).join('');
    this.bytes = Buffer.from(this.input);
    this.spans = texts.map(() => []);
    this.limit = Buffer.byteLength(texts[0] ?? '') + 1;
  }

  begin(): void {}

  overflow(): void {}

  match({ absolute_offset: offset, submatches }: Pick<Match, 'absolute_offset' | 'submatches'>): void {
    for (const { start, end } of submatches.length > 0 ? submatches : [{ start: 0, end: 0 }]) {
      while (offset + start >= this.limit) {
        if (this.index + 1 >= this.texts.length) return;
        [this.byte, this.unit] = [this.limit, 0];
        this.limit += Buffer.byteLength(this.texts[++this.index]) + 1;
      }
      const spans = this.spans[this.index];
      if (spans.length < MOST_SPANS) spans.push([this.advance(offset + start), this.advance(offset + end)]);
    }
  }

  private advance(to: number): number {
    const byte = Math.min(to, this.limit - 1);
    this.unit += this.bytes.toString('utf8', this.byte, byte).length;
    this.byte = byte;
    return this.unit;
  }
}
