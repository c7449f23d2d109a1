import type { Requirement } from '../../request/regex/literals';

/**
 * Each file has a Bloom filter of its 4-grams, with ASCII letters in lower case. The rule that all else
 * rests on: if a line of the file holds a text, every bit of every gram of that text is set. A change here needs a new
 * `FORMAT` in storage.ts.
 */

/** Is added to the grams of a file that is not valid UTF-8, so that those files can be looked up. */
export const UNDECODABLE_MARK = '\ufffd\0not UTF-8\0\ufffd';

const HASH_BITS = 24;
const UNDERSCORE = 95;

/** Bloom filters come in these sizes, four to each doubling, so that files of one size can share a block. */
const SMALLEST = 256;
const LARGEST = 2 ** 19;
const BITS_PER_GRAM = 3.1;
/** A false hit costs a read of the whole file, so a large file with few distinct grams gets more bits. */
const BITS_PER_BYTE = 0.05;
const MOST_BITS_PER_GRAM = 12;

const LOWER = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));

/** No required text holds a line end, so grams start afresh after one. That saves a tenth of them. */
const CARRY = Int32Array.from({ length: 256 }, (_, byte) => (byte === 10 ? 0 : -1));

function hashOf(gram: number): number {
  return Math.imul(gram ^ (gram >>> 15), 0x9e3779b1) >>> (32 - HASH_BITS);
}

/**
 * A bridge is a longer gram: an underscore with three bytes on each side. Many files hold every 4-gram of
 * `hash_mac_addr`, since each of its words is common, and few hold `ash_mac`.
 */
function bridgeOf(earlier: number, latest: number): number {
  return hashOf(latest ^ Math.imul(earlier & 0xffffff, 0x2c1b3c6d));
}

/** Each gram sets two bits. */
function secondHash(hash: number): number {
  return Math.imul(hash, 0x85ebca6b) >>> (32 - HASH_BITS);
}

export function bitOf(hash: number, bits: number): number {
  return (hash * bits * 2 ** -HASH_BITS) | 0;
}

/** Collects the distinct grams of one file at a time. */
export class GramCollector {
  private readonly seen = new Int32Array(2 ** HASH_BITS / 32);
  /** Past this many, even the largest Bloom filter is full. */
  private readonly hashes = new Int32Array(LARGEST * 2);
  private count = 0;
  /** The last eight bytes. */
  private earlier = 0;
  private latest = 0;

  add(bytes: Uint8Array): void {
    let { earlier, latest } = this;
    for (let i = 0; i < bytes.length; i++) {
      earlier = (earlier << 8) | (latest >>> 24);
      latest = ((latest << 8) | LOWER[bytes[i]]) & CARRY[bytes[i]];
      this.note(hashOf(latest));
      if (latest >>> 24 === UNDERSCORE) this.note(bridgeOf(earlier, latest));
    }
    this.earlier = earlier;
    this.latest = latest;
  }

  /** The Bloom filter, or undefined if the file is too varied to have a useful one. The collector is then empty. */
  finish(size: number): Int32Array | undefined {
    const { seen, hashes, count } = this;
    this.count = this.earlier = this.latest = 0;
    if (count > hashes.length) return void seen.fill(0);
    const bits = sizeClass(Math.min(count * BITS_PER_GRAM + size * BITS_PER_BYTE, count * MOST_BITS_PER_GRAM));
    const bloom = new Int32Array(bits / 32);
    for (let i = 0; i < count; i++) {
      seen[hashes[i] >>> 5] = 0;
      const first = bitOf(hashes[i], bits);
      const second = bitOf(secondHash(hashes[i]), bits);
      bloom[first >>> 5] |= 1 << first;
      bloom[second >>> 5] |= 1 << second;
    }
    return bloom;
  }

  private note(hash: number): void {
    if ((this.seen[hash >>> 5] & (1 << hash)) !== 0) return;
    this.seen[hash >>> 5] |= 1 << hash;
    this.hashes[this.count++] = hash;
  }
}

function sizeClass(wanted: number): number {
  const bits = Math.min(Math.max(wanted, SMALLEST), LARGEST);
  const step = 2 ** (Math.floor(Math.log2(bits)) - 2);
  return Math.round(bits / step) * step;
}

/** What a Bloom filter must hold for a file to match: these hashes, and one of each list of choices. */
export interface Query {
  hashes: number[];
  choices: Query[][];
}

export function queryOf(requirement: Requirement): Query {
  if (typeof requirement === 'string') {
    const hashes: number[] = [];
    let [earlier, latest] = [0, 0];
    for (const [i, byte] of Buffer.from(requirement).entries()) {
      [earlier, latest] = [(earlier << 8) | (latest >>> 24), (latest << 8) | LOWER[byte]];
      if (i >= 3) hashes.push(hashOf(latest));
      // Bridges rule out most, so they are tested first.
      if (i >= 6 && latest >>> 24 === UNDERSCORE) hashes.unshift(bridgeOf(earlier, latest));
    }
    return { hashes: [...hashes, ...hashes.map(secondHash)], choices: [] };
  }
  if ('all' in requirement) {
    const parts = requirement.all.map(queryOf);
    return { hashes: parts.flatMap((part) => part.hashes), choices: parts.flatMap((part) => part.choices) };
  }
  const options = requirement.any.map(queryOf);
  if (options.length === 1) return options[0];
  return { hashes: [], choices: options.some(passesAll) ? [] : [options] };
}

export function passesAll(query: Query): boolean {
  return query.hashes.length + query.choices.length === 0;
}
