import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { encodingAt, type Root } from '../../access/roots';
import { isUnsettled, stampOf } from '../../files/fileNames';
import { encodingOf, openFile, piecesOf } from '../../files/fileText';
import { isBinary } from '../binary';
import { GramCollector } from './grams';

export interface IndexerBatch {
  root: Root;
  files: string[];
}

/** What a file held when it had this stamp. An `opaque` one is searched every time. */
export type FileSummary =
  | { kind: 'text'; stamp: number; bloom: Int32Array }
  | { kind: 'binary' | 'opaque'; stamp: number }
  | { kind: 'unsettled' | 'unreadable' };

/** A larger file is searched every time, so that one of them cannot hold up the build for minutes. */
const LARGEST_FILE = 2 ** 30;

/** With case ignored, `k` matches the Kelvin sign and `s` the long s. */
const FOLDS_TO_ASCII = /\xe2\x84\xaa|\xc5\xbf/g;

/** Reads files and makes their Bloom filters. */
export class BloomBuilder {
  private readonly collector = new GramCollector();
  private readonly buffer = Buffer.allocUnsafeSlow(4 * 2 ** 20);

  summarize({ root, files }: IndexerBatch): FileSummary[] {
    return files.map((relative) => {
      let fd: number | undefined;
      try {
        const opened = openFile(path.join(root.real, relative));
        fd = opened.fd;
        return isUnsettled(opened.stats)
          ? { kind: 'unsettled' }
          : this.summarizeOpen(fd, opened.stats, relative, encodingAt(root, relative));
      } catch {
        this.collector.finish(0);
        return { kind: 'unreadable' };
      } finally {
        if (fd !== undefined) fs.closeSync(fd);
      }
    });
  }

  private summarizeOpen(fd: number, stats: fs.Stats, relative: string, setting: string): FileSummary {
    const stamp = stampOf(stats);
    let encoding: string | undefined;
    let usable = stats.size <= LARGEST_FILE;
    for (const piece of piecesOf(fd, stats.size, this.buffer)) {
      if (encoding === undefined && isBinary(piece, relative, setting)) return { kind: 'binary', stamp };
      encoding ??= encodingOf(piece, setting)[0];
      const ascii = isAscii(piece);
      // Grams are of UTF-8, which other encodings agree with only in ASCII.
      usable &&= !encoding.startsWith('utf16') && (setting === 'utf8' || ascii);
      if (!usable) break;
      this.collector.add(piece);
      if (ascii) continue;
      const text = piece.toString('latin1');
      const folded = text.replace(FOLDS_TO_ASCII, (bytes) => (bytes.length === 3 ? 'k' : 's'));
      // Across pieces such a letter could be split, or stand at the seam.
      if (stats.size >= this.buffer.length) usable = folded === text && !/(?:\xe2\x84?|\xc5)$/.test(text.slice(-2));
      else if (folded !== text) this.collector.add(Buffer.from(folded, 'latin1'));
    }
    const bloom = this.collector.finish(stats.size);
    return usable && bloom ? { kind: 'text', stamp, bloom } : { kind: 'opaque', stamp };
  }
}
