import { StringDecoder } from 'node:string_decoder';
import type { Column, Excerpt } from '../core/excerpt';
import type { Pace } from '../core/pace';
import { utf8Of, type TextSource } from './fileText';

export interface Wanted {
  /** First and last lines, in order of the first. They may overlap. */
  ranges: [from: number, to: number][];
  columns: Map<number, Column>;
  width: number;
  /** As the pattern's `decodes`, since ripgrep's columns depend on it. */
  decode: boolean;
}

/** Reads some lines of a file of any size, keeping no more of a line than `width` on each side of its match. */
export async function* readExcerpts(file: TextSource, wanted: Wanted, pace: Pace): AsyncGenerator<[number, Excerpt][]> {
  const { ranges, columns, width } = wanted;
  let range = 0;
  let line = 1;
  let keeper: LineKeeper | undefined;
  for (const piece of utf8Of(file, wanted.decode)) {
    const found: [number, Excerpt][] = [];
    // A string finds line ends several times faster than a buffer does.
    const text = piece.toString('latin1');
    for (let at = 0; at < piece.length && range < ranges.length;) {
      const end = text.indexOf('\n', at);
      if (line >= ranges[range][0]) {
        keeper ??= new LineKeeper(columns.get(line) ?? { bytes: 0 }, width);
        keeper.add(piece.subarray(at, end < 0 ? piece.length : end));
      }
      if (end < 0) break;
      if (keeper) found.push([line, keeper.finish()]);
      keeper = undefined;
      at = end + 1;
      for (line++; range < ranges.length && ranges[range][1] < line;) range++;
    }
    if (found.length > 0) yield found;
    if (range === ranges.length) return;
    if (pace.due) await pace.rest();
  }
  if (keeper) yield [[line, keeper.finish()]];
}

class LineKeeper {
  private readonly decoder = new StringDecoder();
  private bytes = 0;
  private units = 0;
  private head = '';
  private tail = '';
  private more = false;

  constructor(
    private readonly column: Column,
    private readonly width: number,
  ) {}

  add(piece: Buffer): void {
    // Room for a carriage return, and for one character that shows there is more.
    const most = this.width + 2;
    if (this.tail.length >= most) return void (this.more ||= piece.length > 0);
    let before: string;
    let after: string;
    if ('bytes' in this.column) {
      const split = Math.max(0, this.column.bytes - this.bytes);
      before = split > 0 ? this.decoder.write(piece.subarray(0, split)) : '';
      after = this.decoder.write(piece.subarray(split, split + 4 * most));
      this.more = piece.length > split + 4 * most;
    } else {
      const text = this.decoder.write(piece);
      [before, after] = [text.slice(0, this.column.units - this.units), text.slice(this.column.units - this.units)];
    }
    this.bytes += piece.length;
    this.units += before.length;
    this.head = (this.head + before).slice(-most);
    this.tail += after;
  }

  finish(): Excerpt {
    const { more } = this;
    const text = more ? this.head + this.tail : (this.head + this.tail + this.decoder.end()).replace(/\r$/, '');
    return { text, start: this.units - this.head.length, match: this.head.length, more };
  }
}
