import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import type { Root } from '../../access/roots';
import { Signatures, type Entry } from './signatures';

/**
 * A stored index: FORMAT, the header's length and a CRC-32 of all that follows (4 bytes each), the header
 * as JSON, then each block's words. It is a cache: any file that does not read back exactly is rebuilt.
 */
const FORMAT = 0x41474901;
const PREFIX_BYTES = 12;
const DAY_MS = 24 * 3_600_000;
const KEEP_UNUSED_MS = 30 * DAY_MS;

type Row = [relative: string, stamp: number, size: number, kind: Entry['kind']];

interface Header {
  blocks: [bits: number, rows: (Row | 0)[]][];
  plain: Row[];
}

/** Signatures depend on the encoding as well as on the files. */
export function storageFile(folder: string, { real, encoding, languageEncodings }: Root): string {
  const key = JSON.stringify([real, encoding, languageEncodings]);
  return path.join(folder, `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.index`);
}

function bytesOf(words: Int32Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}

/** Another window may be doing the same, so each writes a file of its own and renames it into place. */
export async function store(signatures: Signatures, file: string): Promise<void> {
  const row = ({ relative, stamp, size, kind }: Entry): Row => [relative, stamp, size, kind];
  const blocks = signatures.blocks.filter((block) => block.entries.some(Boolean));
  for (const block of blocks) signatures.scrub(block);
  const header: Header = {
    blocks: blocks.map(({ words, entries }) => [words.length, entries.map((entry) => (entry ? row(entry) : 0))]),
    plain: [...signatures.plain].map(row),
  };
  signatures.changes = 0;
  const parts = [Buffer.from(JSON.stringify(header)), ...blocks.map((block) => bytesOf(block.words))];
  const prefix = Uint32Array.of(
    FORMAT,
    parts[0].length,
    parts.reduce((sum, part) => crc32(part, sum), 0),
  );
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    await fs.writeFile(temporary, [Buffer.from(prefix.buffer), ...parts], { mode: 0o600 });
    await fs.rename(temporary, file);
  } finally {
    await fs.rm(temporary, { force: true });
  }
}

/** The stored signatures, or none if they are missing or damaged. */
export async function load(file: string): Promise<Signatures> {
  const signatures = new Signatures();
  const handle = await fs.open(file).catch(() => undefined);
  if (!handle) return signatures;
  try {
    const prefix = new Uint32Array(PREFIX_BYTES / 4);
    await handle.read(prefix, 0, PREFIX_BYTES);
    const [format, headerBytes, expectedSum] = prefix;
    const { size: fileBytes } = await handle.stat();
    if (format !== FORMAT || headerBytes > fileBytes) throw new Error('not an index');
    const json = Buffer.allocUnsafe(headerBytes);
    await handle.read(json, 0, headerBytes);
    const header = JSON.parse(json.toString()) as Header;
    if (header.blocks.reduce((sum, [bits]) => sum + bits * 4, PREFIX_BYTES + headerBytes) !== fileBytes)
      throw new Error('cut short');
    const entry = ([relative, stamp, size, kind]: Row): Entry => ({
      relative,
      stamp,
      size,
      kind,
      current: false,
      block: undefined,
    });
    for (const row of header.plain) signatures.adopt(entry(row));
    for (const [bits, rows] of header.blocks) {
      const block = signatures.addBlock(bits);
      rows.forEach((row, column) => row && signatures.adopt(entry(row), block, column));
    }
    const parts = signatures.blocks.map((block) => bytesOf(block.words));
    if (parts.length > 0) await handle.readv(parts);
    if (parts.reduce((sum, part) => crc32(part, sum), crc32(json)) !== expectedSum) throw new Error('damaged');
    await handle.utimes(new Date(), new Date()).catch(() => {});
    return signatures;
  } catch {
    signatures.dispose();
    return new Signatures();
  } finally {
    await handle.close();
  }
}

/** Removes the indexes of folders not opened for a month, and what a crash left half written. */
export async function sweep(folder: string): Promise<void> {
  for (const name of await fs.readdir(folder)) {
    const file = path.join(folder, name);
    const stats = await fs.stat(file).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > (name.endsWith('.index') ? KEEP_UNUSED_MS : DAY_MS))
      await fs.rm(file, { force: true });
  }
}
