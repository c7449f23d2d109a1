import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { attempt } from './realPath';

/**
 * A path's bytes as a string that loses nothing. In a name that is not UTF-8, each high byte becomes
 * a lone surrogate. Such a file cannot be an argument, but it can be opened.
 */
export function pathFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const names = bytes.toString('latin1').split('/');
  const escape = (byte: string): string => String.fromCharCode(0xdc00 + byte.charCodeAt(0));
  return names
    .map((name) => {
      const own = Buffer.from(name, 'latin1');
      return isUtf8(own) ? own.toString() : name.replace(/[\x80-\xff]/g, escape);
    })
    .join('/');
}

/** The form in which the file system takes a path made by `pathFromBytes`. */
export function openable(location: string): string | Buffer {
  if (location.isWellFormed()) return location;
  return Buffer.concat([...location].map((char) => Buffer.from(char, char.isWellFormed() ? 'utf8' : 'latin1')));
}

export type EntryKind = 'file' | 'folder' | 'link' | 'other';

export function kindOf(entry: fs.Dirent | fs.Stats): EntryKind {
  return entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'other';
}

/** What a folder holds, by name. */
export function readFolder(location: string): Map<string, EntryKind> {
  const path = openable(location);
  const entries = fs.readdirSync(path, { withFileTypes: true });
  if (!entries.some((entry) => entry.name.includes('\ufffd')))
    return new Map(entries.map((entry) => [entry.name, kindOf(entry)]));
  // Node's types do not know that `buffer` works with `withFileTypes`.
  const raw = fs.readdirSync(path, { withFileTypes: true, encoding: 'buffer' as BufferEncoding });
  return new Map(raw.map((entry) => [pathFromBytes(entry.name as unknown as Buffer), kindOf(entry)]));
}

/** A number that changes when a file's size, inode, mtime or ctime does: a 53-bit hash, to keep a large index small. */
export function stampOf(stats: fs.Stats | undefined): number {
  if (!stats) return 0;
  fields[0] = stats.size;
  fields[1] = stats.ino;
  fields[2] = stats.mtimeMs;
  fields[3] = stats.ctimeMs;
  let high = 1;
  let low = 2;
  for (const word of words) {
    high = Math.imul(high ^ (high >>> 15) ^ word, 0x85ebca6b) + low;
    low = Math.imul(low ^ (low >>> 13) ^ word, 0xc2b2ae35) ^ (high >>> 16);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** The stamp of what a path leads to. A folder's is constant, because all that matters of `.git` is that it exists. */
export function stampThrough(location: string): number {
  const stats = attempt(() => fs.statSync(location, { throwIfNoEntry: false }));
  return stats?.isDirectory() ? 1 : stampOf(stats);
}

const fields = new Float64Array(4);
const words = new Int32Array(fields.buffer);

/** Whether the file changed so lately that a further change could leave its stamp as it is. */
export function isUnsettled(stats: fs.Stats): boolean {
  // Whole seconds mean a file system with a coarse clock, and FAT's ticks every two.
  const tick = stats.mtimeMs % 1000 === 0 && stats.ctimeMs % 10 === 0 ? 2_100 : 50;
  return [stats.ctimeMs, stats.mtimeMs].some((time) => Math.abs(Date.now() - time) < tick);
}
