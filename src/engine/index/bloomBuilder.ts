import { isAscii, isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { encodingAt, type Root } from '../../access/roots';
import { isUnsettled, stampOf } from '../../files/fileNames';
import { encodingOf, openFile, piecesOf } from '../../files/fileText';
import { isNotebook } from '../../files/notebook';
import { verdictOf, type Verdict } from '../binary';
import { readNotebook } from '../notebooks';
import { GramCollector, UNDECODABLE_MARK } from './grams';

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
        const { stats } = opened;
        if (isUnsettled(stats)) return { kind: 'unsettled' };
        const notebook = isNotebook(relative) ? readNotebook(path.join(root.real, relative), undefined) : undefined;
        const text = notebook && Buffer.from(notebook.text);
        const stamp = stampOf(stats);
        if (text) return this.summarizeText([text], text.length, stamp, 'utf8');
        const setting = encodingAt(root, relative);
        const file = { fd, size: stats.size };
        const pieces = piecesOf(fd, stats.size, this.buffer);
        return this.summarizeText(pieces, stats.size, stamp, setting, (head) =>
          verdictOf(file, head, relative, setting),
        );
      } catch {
        this.collector.finish(0);
        return { kind: 'unreadable' };
      } finally {
        if (fd !== undefined) fs.closeSync(fd);
      }
    });
  }

  private summarizeText(
    pieces: Iterable<Buffer>,
    size: number,
    stamp: number,
    setting: string,
    judge: (head: Buffer) => Verdict = () => 'text',
  ): FileSummary {
    let encoding: string | undefined;
    let isValid = true;
    let usable = size <= LARGEST_FILE;
    for (const piece of pieces) {
      const verdict = encoding === undefined ? judge(piece) : 'text';
      // Each search judges an opaque file again, and reports it.
      if (verdict !== 'text') return { kind: verdict === 'binary' ? 'binary' : 'opaque', stamp };
      encoding ??= encodingOf(piece, setting)[0];
      const ascii = isAscii(piece);
      // Grams are of UTF-8, which other encodings agree with only in ASCII.
      usable &&= !encoding.startsWith('utf16') && (setting === 'utf8' || ascii);
      if (!usable) break;
      this.collector.add(piece);
      if (ascii) continue;
      isValid &&= isUtf8(piece);
      const text = piece.toString('latin1');
      const folded = text.replace(FOLDS_TO_ASCII, (bytes) => (bytes.length === 3 ? 'k' : 's'));
      // Across pieces such a letter could be split, or stand at the seam.
      if (size >= this.buffer.length) usable = folded === text && !/(?:\xe2\x84?|\xc5)$/.test(text.slice(-2));
      else if (folded !== text) this.collector.add(Buffer.from(folded, 'latin1'));
    }
    if (!isValid) this.collector.add(Buffer.from(UNDECODABLE_MARK));
    const bloom = this.collector.finish(size);
    return usable && bloom ? { kind: 'text', stamp, bloom } : { kind: 'opaque', stamp };
  }
}
