import { bitOf, type Query } from './grams';

/** What the index knows of one file's content. */
export interface Entry {
  relative: string;
  stamp: number;
  size: number;
  kind: 'text' | 'binary' | 'opaque';
  /** The file is in the tree now, with this stamp. */
  current: boolean;
  block: Block | undefined;
}

/**
 * The signatures of up to 32 files, sliced: word `i` holds bit `i` of each. One read then tests a gram
 * against all 32, and a search touches a few words of each block.
 */
export interface Block {
  words: Int32Array;
  entries: (Entry | undefined)[];
}

const BLOCK_FILES = 32;
const ARENA_BYTES = 8 * 2 ** 20;

/** Every file's signature. */
export class Signatures {
  readonly entries = new Map<string, Entry>();
  readonly blocks: Block[] = [];
  /** Entries with no signature: binary and opaque files. */
  readonly plain = new Set<Entry>();
  /** Entries set or deleted since the index was last stored. */
  changes = 0;
  /** Blocks with a free column, by their size. */
  private readonly open = new Map<number, Set<Block>>();
  /** Blocks in which a deleted signature's bits remain. */
  private readonly used = new WeakSet<Block>();
  private readonly arenas: ArrayBuffer[] = [];
  private arenaUsed = 0;

  set(file: Omit<Entry, 'block'>, signature: Int32Array | undefined): void {
    this.delete(file.relative);
    const entry: Entry = { ...file, block: undefined };
    this.changes++;
    if (!signature) return this.adopt(entry);
    const bits = signature.length * 32;
    const [block = this.addBlock(bits)] = this.open.get(bits) ?? [];
    const column = block.entries.indexOf(undefined);
    const { words } = block;
    const mask = 1 << column;
    if (this.used.has(block)) for (let i = 0; i < bits; i++) words[i] &= ~mask;
    for (let i = 0; i < signature.length; i++) {
      for (let rest = signature[i]; rest !== 0; rest &= rest - 1) words[i * 32 + 31 - Math.clz32(rest & -rest)] |= mask;
    }
    this.adopt(entry, block, column);
  }

  /** Records an entry whose bits, if it has any, are in place. */
  adopt(entry: Entry, block?: Block, column = 0): void {
    this.entries.set(entry.relative, entry);
    if (!block) return void this.plain.add(entry);
    entry.block = block;
    block.entries[column] = entry;
    if (!block.entries.includes(undefined)) this.open.get(block.words.length)?.delete(block);
  }

  delete(relative: string): void {
    const entry = this.entries.get(relative);
    if (!entry) return;
    this.changes++;
    this.entries.delete(relative);
    this.plain.delete(entry);
    const { block } = entry;
    if (!block) return;
    block.entries[block.entries.indexOf(entry)] = undefined;
    this.used.add(block);
    this.open.get(block.words.length)?.add(block);
  }

  /** Clears the bits that deleted files left, so that nothing of them is stored. */
  scrub(block: Block): void {
    if (!this.used.delete(block)) return;
    const kept = block.entries.reduce((mask, entry, column) => (entry ? mask | (1 << column) : mask), 0);
    for (let i = 0; i < block.words.length; i++) block.words[i] &= kept;
  }

  addBlock(bits: number): Block {
    const bytes = bits * 4;
    let arena = this.arenas.at(-1);
    if (!arena || this.arenaUsed + bytes > arena.byteLength) {
      // V8 maps a resizable buffer so that a fork skips it. With ordinary buffers, each spawn of ripgrep
      // takes three times as long.
      this.arenas.push((arena = new ArrayBuffer(ARENA_BYTES, { maxByteLength: ARENA_BYTES })));
      this.arenaUsed = 0;
    }
    const block = {
      words: new Int32Array(arena, this.arenaUsed, bits),
      entries: Array<undefined>(BLOCK_FILES).fill(undefined),
    };
    this.arenaUsed += bytes;
    this.blocks.push(block);
    this.open.set(bits, (this.open.get(bits) ?? new Set<Block>()).add(block));
    return block;
  }

  /** Visits each current text file that may match. */
  select(query: Query, visit: (entry: Entry) => void): void {
    for (const { words, entries } of this.blocks) {
      for (let rest = columnsWith(query, words, -1); rest !== 0; rest &= rest - 1) {
        const entry = entries[31 - Math.clz32(rest & -rest)];
        if (entry?.current) visit(entry);
      }
    }
  }

  /** Gives the memory back at once, where the garbage collector might wait until a second index is built. */
  dispose(): void {
    this.blocks.length = 0;
    for (const arena of this.arenas.splice(0)) arena.resize(0);
  }
}

function columnsWith({ hashes, choices }: Query, words: Int32Array, among: number): number {
  const bits = words.length;
  let columns = among;
  for (let i = 0; i < hashes.length && columns !== 0; i++) columns &= words[bitOf(hashes[i], bits)];
  for (let i = 0; i < choices.length && columns !== 0; i++) {
    let any = 0;
    for (const option of choices[i]) any |= columnsWith(option, words, columns);
    columns = any;
  }
  return columns;
}
