import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import type { Root } from '../../access/roots';
import { BloomFilters, type Entry } from './bloomFilters';

/**
 * A stored index is a run of parts: the groups' sizes, entries a few thousand at a time, an empty part, and the blocks.
 * Each comes after FORMAT, its length, and a CRC-32 of all parts so far. It is a cache: a file that does not read
 * back exactly is rebuilt.
 */
const FORMAT = 0x41474903;
/** So that no large text is ever in memory. */
const ENTRIES_IN_PART = 2_000;
const DAY_MS = 24 * 3_600_000;
const KEEP_UNUSED_MS = 30 * DAY_MS;

type Row = [relative: string, stamp: number, size: number, kind: Entry['kind'], slot: number];

/** Bloom filters depend on the encoding as well as on the files. */
export function storageFile(folder: string, { real, encoding, languageEncodings }: Root): string {
  const key = JSON.stringify([real, encoding, languageEncodings]);
  return path.join(folder, `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.index`);
}

/** Another window may be doing the same, so each writes a file of its own and renames it into place. */
export async function store(blooms: BloomFilters, file: string): Promise<void> {
  const temporary = `${file}.${randomUUID()}.tmp`;
  blooms.changes = 0;
  try {
    await fs.writeFile(temporary, framed(partsOf(blooms)), { mode: 0o600 });
    await fs.rename(temporary, file);
  } finally {
    await fs.rm(temporary, { force: true });
  }
}

/** Entries may be deleted while it is written, but none is added. */
function* partsOf(blooms: BloomFilters): Generator<Uint8Array> {
  const entries = [...blooms.entries.values()];
  const { bytes, groups } = blooms;
  yield Buffer.from(JSON.stringify(groups));
  for (let at = 0; at < entries.length; at += ENTRIES_IN_PART) {
    const rows = entries.slice(at, at + ENTRIES_IN_PART).map((e): Row => [e.relative, e.stamp, e.size, e.kind, e.slot]);
    yield Buffer.from(JSON.stringify(rows));
  }
  yield Buffer.alloc(0);
  yield bytes;
}

function* framed(parts: Iterable<Uint8Array>): Generator<Uint8Array> {
  let sum = 0;
  for (const part of parts) {
    sum = checksum(part, sum);
    yield new Uint8Array(Uint32Array.of(FORMAT, part.length, sum).buffer);
    yield part;
  }
}

/** Zlib answers 0 for no bytes, whatever the sum so far. */
function checksum(part: Uint8Array, sum: number): number {
  return part.length > 0 ? crc32(part, sum) : sum;
}

/** The stored Bloom filters, or none if they are missing or damaged. */
export async function load(file: string): Promise<BloomFilters> {
  const blooms = new BloomFilters();
  const handle = await fs.open(file).catch(() => undefined);
  if (!handle) return blooms;
  let sum = 0;
  const readPart = async <T extends Uint8Array>(room: (length: number) => T): Promise<T> => {
    const prefix = new Uint32Array(3);
    await handle.read(prefix, 0, prefix.byteLength);
    if (prefix[0] !== FORMAT) throw new Error('not an index');
    const part = room(prefix[1]);
    const { bytesRead } = await handle.read(part, 0, part.length);
    if (bytesRead !== prefix[1] || (sum = checksum(part, sum)) !== prefix[2]) throw new Error('damaged');
    return part;
  };
  try {
    const { size: fileBytes } = await handle.stat();
    const readJson = async (): Promise<unknown> =>
      JSON.parse((await readPart((length) => Buffer.alloc(Math.min(length, fileBytes)))).toString() || '[]');
    for (const bits of (await readJson()) as number[]) blooms.addGroup(bits);
    for (let rows; (rows = (await readJson()) as Row[]).length > 0;) {
      for (const [relative, stamp, size, kind, slot] of rows)
        blooms.adopt({ relative, stamp, size, kind, current: false, slot });
    }
    await readPart(() => blooms.bytes);
    await handle.utimes(new Date(), new Date()).catch(() => {});
    return blooms;
  } catch {
    blooms.dispose();
    return new BloomFilters();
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
