/** Ranks files by how much other files refer to them: PageRank over the names that one defines and another uses. */
import type { Pace } from '../../core/pace';
import type { SearchFile } from '../../engine/searchScope';
import { FileClass, fileClass } from '../../languages/fileClass';
import { moduleName } from '../../languages/identifiers';
import type { Source } from '../../languages/source';

/** Names as hashes, since a rare collision costs only a little rank. */
export class NameSet {
  constructor(readonly hashes: Int32Array) {}

  get bytes(): number {
    return 100 + this.hashes.byteLength;
  }
}

const OFFSET = 0x811c9dc5;
const PRIME = 0x01000193;

/** The lowest bit says whether the name has several parts, which makes it unlikely to be shared by chance. */
export function hashOf(text: string, start = 0, end = text.length): number {
  let hash = OFFSET;
  let compound = 0;
  let afterLower = false;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if ((afterLower && code >= 65 && code <= 90) || (code === 95 && at > start + 1 && at < end - 2)) compound = 1;
    afterLower = code >= 97;
    hash = Math.imul(hash ^ code, PRIME);
  }
  return ((hash >> 2) << 1) | (end - start >= 8 ? compound : 0);
}

const RECENT = 2048;
/** The last entry stands for all that is not ASCII. */
const IS_LETTER = Uint8Array.from({ length: 129 }, (_, code) => Number(/[\w\x80]/.test(String.fromCharCode(code))));
/** Many languages name the file that they import in a string. */
const IMPORTED = /(?:\bfrom|\bimport|\brequire\w*|\binclude\w*|^\t(?:\w+ )?)[ (]?['"<]([^'"<>\s]{1,200})['">]/gm;

/** The names that a file's code uses, and the modules that it imports. */
export function usedNames({ code, text }: Source): NameSet {
  const hashes = new Set<number>();
  // Most names repeat, and this small table turns them away faster than the set does.
  const recent = new Int32Array(RECENT);
  for (let at = 0; at < code.length; at++) {
    const start = at;
    while (at < code.length && IS_LETTER[Math.min(code.charCodeAt(at), 128)] === 1) at++;
    if (at - start < 2) continue;
    const hash = hashOf(code, start, at);
    if (recent[hash & (RECENT - 1)] !== hash) hashes.add(hash);
    recent[hash & (RECENT - 1)] = hash;
  }
  for (const [, path] of text.matchAll(IMPORTED)) hashes.add(hashOf(moduleName(path)));
  return new NameSet(Int32Array.from(hashes).sort());
}

export interface GraphFile {
  file: SearchFile;
  uses: NameSet;
  /** May repeat a name. */
  defines: NameSet;
}

export interface Rank {
  /** 1 for a file that nothing refers to. */
  weight: number;
  /** How much other files use each name in `defines`. */
  votes: Float32Array;
}

/** A name that more files define says nothing about any of them. */
export const MAX_DEFINERS = 12;
/** The share of a use that counts when the name is a common word, and when its user does not name the file. */
const COMMON = 0.15;
const UNRELATED = 0.1;
const NEIGHBOUR = 0.5;
/** Added to each file's outgoing weight, so that one that shares names only by chance passes little on. */
const LEAK = 1;
const DAMPING = 0.7;
const ROUNDS = 6;
/** What a use counts for by the class of its file. */
const VOTE_BY_CLASS = [1, 0.3, 0.2, 0.1];

interface Edges {
  targets: Int32Array;
  shares: Float32Array;
}

function has({ hashes }: NameSet, hash: number): boolean {
  let low = 0;
  for (let high = hashes.length; low < high;) {
    const middle = (low + high) >> 1;
    if (hashes[middle] < hash) low = middle + 1;
    else high = middle;
  }
  return hashes[low] === hash;
}

/** Chains of the definitions that share a hash, in flat arrays: a map of arrays would outweigh the tags. */
class DefinitionTable {
  readonly file: Int32Array;
  readonly hash: Int32Array;
  readonly next: Int32Array;
  readonly starts: number[] = [];
  private readonly heads: Int32Array;

  constructor(files: GraphFile[]) {
    const total = files.reduce((sum, { defines }) => sum + defines.hashes.length, 0);
    [this.file, this.hash, this.next] = [new Int32Array(total), new Int32Array(total), new Int32Array(total)];
    this.heads = new Int32Array(2 ** Math.ceil(Math.log2(total + 2))).fill(-1);
    let slot = 0;
    files.forEach(({ defines }, index) => {
      this.starts.push(slot);
      for (const hash of defines.hashes) {
        const bucket = (hash >> 1) & (this.heads.length - 1);
        this.file[slot] = index;
        this.hash[slot] = hash;
        this.next[slot] = this.heads[bucket];
        this.heads[bucket] = slot++;
      }
    });
    this.starts.push(slot);
  }

  /** Fills `slots` with one definition in each file, or with none if the name is too common. */
  find(hash: number, slots: number[]): void {
    slots.length = 0;
    for (let slot = this.heads[(hash >> 1) & (this.heads.length - 1)]; slot >= 0; slot = this.next[slot]) {
      if (this.hash[slot] !== hash) continue;
      if (slots.length > 0 && this.file[slots[slots.length - 1]] === this.file[slot]) slots.pop();
      if (slots.push(slot) > MAX_DEFINERS) {
        slots.length = 0;
        return;
      }
    }
  }
}

export async function rankFiles(files: GraphFile[], pace: Pace): Promise<Rank[]> {
  const definers = new DefinitionTable(files);
  const votes = new Float32Array(definers.file.length);
  const modules = files.map(({ file }) => hashOf(moduleName(file.path)));
  const folders = files.map(({ file: { path } }) => path.slice(0, path.lastIndexOf('/') + 1));
  const classes = files.map(({ file }) => fileClass(file.relative));
  const edges: Edges[] = [];
  const slots: number[] = [];
  for (const [user, { uses }] of files.entries()) {
    if (pace.due) await pace.rest();
    const links = new Map<number, number>();
    for (const hash of uses.hashes) {
      definers.find(hash, slots);
      if (slots.some((slot) => definers.file[slot] === user)) continue;
      for (const slot of slots) {
        const target = definers.file[slot];
        // Source does not depend on tests, so the name is shared by chance.
        if (classes[target] === FileClass.support && classes[user] === FileClass.source) continue;
        const near = folders[target] === folders[user] ? NEIGHBOUR : UNRELATED;
        const related = has(uses, modules[target]) ? 1 : near;
        const weight = (hash & 1 ? Math.sqrt(related) : related * Math.max(COMMON, related / 2)) / slots.length;
        votes[slot] += weight * VOTE_BY_CLASS[classes[user]];
        links.set(target, (links.get(target) ?? 0) + weight);
      }
    }
    // The tenth name that one file takes from another adds less than the first.
    const weights = Float32Array.from(links.values(), (sum) => (sum > 1 ? Math.sqrt(sum) : sum));
    const total = weights.reduce((sum, weight) => sum + weight, LEAK);
    edges.push({ targets: Int32Array.from(links.keys()), shares: weights.map((weight) => weight / total) });
  }
  const weights = await pageRank(
    edges,
    classes.map((kind) => VOTE_BY_CLASS[kind]),
    pace,
  );
  const { starts } = definers;
  return files.map((_, at) => ({ weight: weights[at], votes: votes.subarray(starts[at], starts[at + 1]) }));
}

async function pageRank(edges: Edges[], voteSizes: number[], pace: Pace): Promise<Float64Array> {
  let weights = new Float64Array(edges.length).fill(1);
  for (let round = 0; round < ROUNDS; round++) {
    if (pace.due) await pace.rest();
    const next = new Float64Array(edges.length).fill(1);
    for (const [user, { targets, shares }] of edges.entries()) {
      // The root keeps a much-used file from handing all its weight to the one helper that it calls.
      const given = DAMPING * voteSizes[user] * Math.sqrt(weights[user]);
      for (let at = 0; at < targets.length; at++) next[targets[at]] += given * shares[at];
    }
    weights = next;
  }
  return weights;
}
