/** Reads the paths in Git's index file. Running Git for them would run what a repository configures. */
import fs from 'node:fs';
import path from 'node:path';
import { pathFromBytes } from '../../files/fileNames';

/** Of SHA-1 and SHA-256. The file does not say which it has, and only the right one fits its layout. */
const HASH_BYTES = [20, 32];
const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const EXTENDED = 0x4000;
const NAME_LENGTH = 0xfff;

interface IndexFile {
  names: string[];
  /** In a split index: the hash of the file with the other entries, and which of those are deleted. */
  shared?: { hash: string; deleted: Set<number> };
}

/** The tracked paths, submodules among them. A sparse folder ends in `/`. Throws if they cannot all be read. */
export function readTrackedPaths(location: string): string[] {
  const { names, shared } = read(location);
  if (!shared || /^0+$/.test(shared.hash)) return names;
  const others = read(path.join(path.dirname(location), `sharedindex.${shared.hash}`)).names;
  // An entry that replaces a shared one has no name of its own.
  return others.filter((_, i) => !shared.deleted.has(i)).concat(names.filter(Boolean));
}

function read(location: string): IndexFile {
  const bytes = fs.statSync(location).isFile() ? fs.readFileSync(location) : Buffer.alloc(0);
  const version = bytes.length > HEADER_BYTES && bytes.toString('latin1', 0, 4) === 'DIRC' ? bytes.readUInt32BE(4) : 0;
  for (const hashBytes of version >= 2 && version <= 4 ? HASH_BYTES : []) {
    const file = parse(bytes, version, hashBytes);
    if (file) return file;
  }
  throw new Error('it is damaged, or in an unknown format');
}

function parse(bytes: Buffer, version: number, hashBytes: number): IndexFile | undefined {
  // Slices of one string are far quicker to make than a string for each name.
  const text = bytes.toString('latin1');
  const end = bytes.length - hashBytes;
  const file: IndexFile = { names: [] };
  let at = HEADER_BYTES;
  let name = '';
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = at;
    at += STAT_BYTES + hashBytes;
    if (at >= end) return undefined;
    const flags = bytes.readUInt16BE(at);
    at += flags & EXTENDED ? 4 : 2;
    // Version 4 says how much to drop from the end of the name before, and what to add.
    let dropped = version === 4 ? bytes[at] & 127 : name.length;
    while (version === 4 && bytes[at++] & 128) dropped = (dropped + 1) * 128 + (bytes[at] & 127);
    const nul = text.indexOf('\0', at);
    name = name.slice(0, name.length - dropped) + text.slice(at, nul);
    if (nul < 0 || Math.min(name.length, NAME_LENGTH) !== (flags & NAME_LENGTH)) return undefined;
    file.names.push(/[\x80-\xff]/.test(name) ? pathFromBytes(Buffer.from(name, 'latin1')) : name);
    at = version === 4 ? nul + 1 : start + ((nul - start + 8) & ~7);
  }
  while (at + 8 <= end) {
    const signature = text.slice(at, at + 4);
    const data = bytes.subarray(at + 8, (at += 8 + bytes.readUInt32BE(at + 4)));
    if (signature === 'link')
      file.shared = { hash: data.toString('hex', 0, hashBytes), deleted: bitsIn(data.subarray(hashBytes)) };
    // Only an extension in upper case may be passed over.
    else if (!/^[A-Z]|sdir/.test(signature)) return undefined;
  }
  return at === end ? file : undefined;
}

/** The set bits of an EWAH bitmap. A marker word gives a run of equal words, and how many literal ones follow. */
function bitsIn(bitmap: Buffer): Set<number> {
  const bits = new Set<number>();
  const [length, words] = bitmap.length > 0 ? [bitmap.readUInt32BE(0), bitmap.readUInt32BE(4)] : [0, 0];
  for (let next = 0, bit = 0, literals = 0; next < words; next++) {
    const word = bitmap.readBigUInt64BE(8 + 8 * next);
    if (literals-- > 0) {
      for (let i = 0n; i < 64n; i++, bit++) if ((word >> i) & 1n) bits.add(bit);
      continue;
    }
    const runEnd = Math.min(length, bit + 64 * Number((word >> 1n) & 0xffffffffn));
    while (word & 1n && bit < runEnd) bits.add(bit++);
    [bit, literals] = [runEnd, Number(word >> 33n)];
  }
  return bits;
}
