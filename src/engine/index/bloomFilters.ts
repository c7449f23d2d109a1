import { bitOf, type Query } from './grams';

/** What the index knows of one file's content. */
export interface Entry {
  relative: string;
  stamp: number;
  size: number;
  kind: 'text' | 'binary' | 'opaque';
  /** The file is in the tree now, with this stamp. */
  current: boolean;
  /** Its block's number times 32, plus its column there. It is -1 unless the file is text. */
  slot: number;
}

const BLOCK_FILES = 32;
/** Address space only. It allows for the most files that are indexed. */
const RESERVED_BYTES = process.arch === 'arm' || process.arch === 'ia32' ? 2 ** 29 : 2 ** 31;

/**
 * Blocks come in groups whose words are interleaved, so that one cache line answers for the whole group.
 * Large Bloom filters are few, and a part-filled group of them would waste megabytes.
 */
function strideOf(bits: number): number {
  return bits <= 2 ** 14 ? 8 : bits <= 2 ** 16 ? 2 : 1;
}

/**
 * Every file's Bloom filter. Filters of one size share a block of up to 32, which is sliced:
 * its word `i` holds bit `i` of each. One read then tests a gram against all 32.
 */
export class BloomFilters {
  readonly entries = new Map<string, Entry>();
  /** Entries with no Bloom filter: binary and opaque files. */
  readonly withoutFilter = new Set<Entry>();
  /** For each group of blocks, its Bloom filters' length in bits. */
  readonly groups: number[] = [];
  /** Entries set or deleted since the index was last stored. */
  changes = 0;
  /** For each block: its first word, its number of words, and the step between them. */
  private readonly starts: number[] = [];
  private readonly sizes: number[] = [];
  private readonly strides: number[] = [];
  private readonly slots: (Entry | undefined)[] = [];
  /** Blocks with a free column, by their size. */
  private readonly open = new Map<number, Set<number>>();
  /** Blocks in which a deleted Bloom filter's bits remain. */
  private readonly withDeletedBits = new Set<number>();
  /**
   * A resizable buffer grows in place, gives its memory back at once, and is mapped so that a fork skips it.
   * With ordinary buffers, each spawn of ripgrep takes three times as long.
   */
  private memory: ArrayBuffer | undefined;
  private words = new Int32Array(0);

  /** All blocks, one after another. Nothing of a deleted file is left in them. */
  get bytes(): Uint8Array {
    for (const block of this.withDeletedBits) this.clearDeleted(block);
    return new Uint8Array(this.words.buffer, 0, this.words.byteLength);
  }

  set(entry: Entry, bloom: Int32Array | undefined): void {
    this.delete(entry.relative);
    this.changes++;
    if (bloom) {
      const bits = bloom.length * 32;
      const [block = this.addGroup(bits)] = this.open.get(bits) ?? [];
      this.clearDeleted(block);
      entry.slot = this.slots.indexOf(undefined, block * BLOCK_FILES);
      const { words } = this;
      const mask = 1 << entry.slot;
      const stride = strideOf(bits);
      for (let i = 0, at = this.starts[block] + 31 * stride; i < bloom.length; i++, at += 32 * stride) {
        for (let rest = bloom[i]; rest !== 0; rest &= rest - 1) words[at - Math.clz32(rest & -rest) * stride] |= mask;
      }
    }
    this.adopt(entry);
  }

  /** Records an entry whose bits, if it has any, are in place. */
  adopt(entry: Entry): void {
    this.entries.set(entry.relative, entry);
    if (entry.slot < 0) return void this.withoutFilter.add(entry);
    this.slots[entry.slot] = entry;
    const block = entry.slot >>> 5;
    if (this.columnsInUse(block) === -1) this.open.get(this.sizes[block])?.delete(block);
  }

  delete(relative: string): void {
    const entry = this.entries.get(relative);
    if (!entry) return;
    this.changes++;
    this.entries.delete(relative);
    if (entry.slot < 0) return void this.withoutFilter.delete(entry);
    const block = entry.slot >>> 5;
    this.slots[entry.slot] = undefined;
    this.withDeletedBits.add(block);
    this.open.get(this.sizes[block])?.add(block);
  }

  /** Returns the number of the group's first block. */
  addGroup(bits: number): number {
    const [start, first, stride] = [this.words.length, this.sizes.length, strideOf(bits)];
    this.memory ??= new ArrayBuffer(0, { maxByteLength: RESERVED_BYTES });
    this.memory.resize((start + bits * stride) * 4);
    this.words = new Int32Array(this.memory, 0, start + bits * stride);
    this.groups.push(bits);
    for (let i = 0; i < stride; i++) {
      this.starts.push(start + i);
      this.sizes.push(bits);
      this.strides.push(stride);
      this.slots.push(...Array<undefined>(BLOCK_FILES));
      this.open.set(bits, (this.open.get(bits) ?? new Set<number>()).add(first + i));
    }
    return first;
  }

  /** The current text files that may match. */
  select(query: Query): Entry[] {
    const selected: Entry[] = [];
    const columns = new Int32Array(this.sizes.length).fill(-1);
    this.narrow(query, columns);
    for (let block = 0; block < columns.length; block++) {
      for (let rest = columns[block]; rest !== 0; rest &= rest - 1) {
        const entry = this.slots[block * BLOCK_FILES + 31 - Math.clz32(rest & -rest)];
        if (entry?.current) selected.push(entry);
      }
    }
    return selected;
  }

  dispose(): void {
    this.sizes.length = 0;
    this.memory?.resize(0);
  }

  /** Clears, in each block's mask, the columns that fail a query. */
  private narrow({ hashes, choices }: Query, columns: Int32Array): void {
    const live = new Int32Array(columns.length);
    let count = 0;
    for (let block = 0; block < columns.length; block++) if (columns[block] !== 0) live[count++] = block;
    for (const hash of hashes) count = this.test(hash, columns, live, count);
    for (const options of count > 0 ? choices : []) {
      const any = new Int32Array(columns.length);
      for (const option of options) {
        const passing = columns.slice();
        this.narrow(option, passing);
        for (let block = 0; block < any.length; block++) any[block] |= passing[block];
      }
      columns.set(any);
    }
  }

  /**
   * Tests one bit in the first `count` blocks of `live`, and returns how many stay alive. Nearly every read misses
   * the cache. With no branch between them, the processor waits for many at once.
   */
  private test(hash: number, columns: Int32Array, live: Int32Array, count: number): number {
    const { words, starts, sizes, strides } = this;
    for (let i = 0; i < count; i++) {
      const block = live[i];
      columns[block] &= words[starts[block] + bitOf(hash, sizes[block]) * strides[block]];
    }
    let alive = 0;
    for (let i = 0; i < count; i++) if (columns[live[i]] !== 0) live[alive++] = live[i];
    return alive;
  }

  private columnsInUse(block: number): number {
    let mask = 0;
    for (let column = 0; column < BLOCK_FILES; column++)
      if (this.slots[block * BLOCK_FILES + column]) mask |= 1 << column;
    return mask;
  }

  private clearDeleted(block: number): void {
    if (!this.withDeletedBits.delete(block)) return;
    const { words } = this;
    const kept = this.columnsInUse(block);
    for (let bit = 0; bit < this.sizes[block]; bit++) words[this.starts[block] + bit * this.strides[block]] &= kept;
  }
}
