import fs from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import iconv from 'iconv-lite';
import { GrepError } from '../core/errors';
import { quote } from '../core/wording';
import { openable } from './fileNames';
import type { Notebook } from './notebook';

const CHUNK_BYTES = 256 * 1024;

export interface TextSource {
  location: string;
  /** The editor's text, if it has unsaved changes. */
  unsaved: string | undefined;
  /** The encoding that the settings give it. */
  configuredEncoding: string;
  notebook?: Notebook;
}

/** A file's text, where that is in memory and not what the disk holds. */
export function heldText({ notebook, unsaved }: TextSource): string | undefined {
  return notebook?.text ?? unsaved;
}

const MARKS: [encoding: string, mark: Buffer][] = [
  ['utf8', Buffer.of(0xef, 0xbb, 0xbf)],
  ['utf16le', Buffer.of(0xff, 0xfe)],
  ['utf16be', Buffer.of(0xfe, 0xff)],
];

/** The encoding of a file that starts with these bytes, and the length of its byte-order mark. */
export function encodingOf(head: Buffer, setting: string): [encoding: string, markLength: number] {
  const marked = MARKS.find(([, mark]) => mark.every((byte, i) => head[i] === byte));
  return marked ? [marked[0], marked[1].length] : [setting, 0];
}

/** Opens a regular file. A link or a pipe put in its place since it was listed is neither followed nor waited on. */
export function openFile(location: string): { fd: number; stats: fs.Stats } {
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  const fd = fs.openSync(openable(location), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  const stats = fs.fstatSync(fd);
  if (stats.isFile()) return { fd, stats };
  fs.closeSync(fd);
  throw Object.assign(new Error('no longer a file'), { code: 'ENOENT' });
}

/** An open file's bytes, in pieces. Given a buffer, it reuses that for each piece. */
export function* piecesOf(fd: number, size: number, reused?: Buffer): Generator<Buffer> {
  for (let position = 0; ;) {
    // One byte more than expected, so that a short read proves the end.
    const buffer =
      reused ?? Buffer.allocUnsafe(position > size ? CHUNK_BYTES : Math.min(size - position + 1, CHUNK_BYTES));
    const length = fs.readSync(fd, buffer, 0, buffer.length, position);
    if (length > 0) yield buffer.subarray(0, length);
    position += length;
    if (length === 0 || (length < buffer.length && position >= size)) return;
  }
}

/**
 * A file's text as ripgrep sees it: UTF-8 with no byte-order mark, in pieces.
 * Undecodable bytes in a UTF-8 file stay as they are, unless `decode` asks for U+FFFD.
 */
export function* utf8Of(file: TextSource, decode: boolean): Generator<Buffer> {
  const held = heldText(file);
  if (held !== undefined) {
    yield Buffer.from(held.replace(/^\ufeff/, ''));
    return;
  }
  const { fd, stats } = openFile(file.location);
  try {
    let decoder: { write(bytes: Buffer): string; end(): string | undefined } | null | undefined;
    for (let piece of piecesOf(fd, stats.size)) {
      if (decoder === undefined) {
        const [encoding, markLength] = encodingOf(piece, file.configuredEncoding);
        piece = piece.subarray(markLength);
        decoder = encoding !== 'utf8' ? decoderFor(encoding) : decode ? new StringDecoder() : null;
      }
      yield decoder ? Buffer.from(decoder.write(piece)) : piece;
    }
    if (decoder) yield Buffer.from(decoder.end() ?? '');
  } finally {
    fs.closeSync(fd);
  }
}

export function textOf(file: TextSource): string {
  return Buffer.concat([...utf8Of(file, false)]).toString();
}

function decoderFor(encoding: string): ReturnType<typeof iconv.getDecoder> {
  // Ripgrep follows the web, where ISO 8859-1 and -9 are their Windows supersets.
  const name = { iso88591: 'windows1252', iso88599: 'windows1254' }[encoding] ?? encoding;
  if (iconv.encodingExists(name)) return iconv.getDecoder(name, { stripBOM: false });
  throw new GrepError(
    'ExecutionFailed',
    `files.encoding is ${quote(encoding)}, which is no known encoding`,
    'Correct the setting.',
  );
}
