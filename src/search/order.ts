/** The order of rows, in every mode. It is total and depends on neither `offset` nor `limit`, so pages fit together. */
import { byText } from '../core/wording';
import type { SearchFile } from '../engine/searchScope';
import { openable } from '../files/fileNames';
import { statOf } from '../files/realPath';
import { FileClass, fileClass } from '../languages/fileClass';
import { Grade } from '../languages/kinds';
import type { Search } from '../request/search';
import { rowsAreFiles } from './found';

/** Rows of one file that are ranked together. The mode that found them knows their order among themselves. */
export interface RowGroup {
  readonly file: SearchFile;
  readonly count: number;
  /** Every row of a lower section comes before any of a higher one. */
  readonly section: number;
  /** How surely its best row defines what was sought. */
  readonly grade: number;
  /** Among files that are otherwise equal, the higher comes first. */
  readonly weight: number;
}

/** A row, as the `n`th of its group. */
export interface Slot<Group> {
  group: Group;
  n: number;
}

/** By relevance, each file shows this many rows before any shows more. */
export const FIRST_SHARE = 3;

const CLASSES = Object.keys(FileClass).length;
const Tier = { defines: 0, declares: 1, mentions: 2 } as const;

/** By tier, then by the file's class, and then the better grade first. */
function relevance(grade: number, kind: number): number {
  // A declaration in docs or generated code leads nowhere.
  const declares = grade === Grade.declares && kind <= FileClass.support;
  const tier = grade >= Grade.definesValue ? Tier.defines : declares ? Tier.declares : Tier.mentions;
  return (tier * CLASSES + kind) * (Grade.defines + 1) - grade;
}

/** Newest first. An unsaved file is newer than any on disk. */
function age(file: SearchFile): number {
  return file.unsaved === undefined ? -(statOf(openable(file.location))?.mtimeMs ?? 0) : Number.MIN_SAFE_INTEGER;
}

export function byPath(a: SearchFile, b: SearchFile): number {
  const [first, second] = [a.root.prefix, b.root.prefix];
  return first === second ? byText(a.relative, b.relative) : byText(first + a.relative, second + b.relative);
}

/** The first `wanted` groups, in order. A broad search has too many to sort them all. */
export function rank<Group extends RowGroup>(groups: Iterable<Group>, sort: Search['sort'], wanted: number): Group[] {
  type Entry = { group: Group; rank: number };
  const compare = ({ group: a, rank: first }: Entry, { group: b, rank: second }: Entry): number =>
    a.section - b.section || first - second || b.weight - a.weight || byPath(a.file, b.file);
  const best: Entry[] = [];
  /** A group that comes after this one is not wanted. */
  let last: Entry | undefined;
  const isWanted = (entry: Entry): boolean => last === undefined || compare(entry, last) < 0;
  for (const group of groups) {
    const entry = { group, rank: sort === 'modified' ? age(group.file) : 0 };
    if (sort === 'relevance') {
      // Most files are unwanted even as source, which saves finding out what they are.
      entry.rank = relevance(group.grade, FileClass.source);
      if (isWanted(entry)) entry.rank = relevance(group.grade, fileClass(group.file.relative));
    }
    if (!isWanted(entry) || best.push(entry) < 2 * wanted) continue;
    best.sort(compare).splice(wanted);
    last = best[wanted - 1];
  }
  return best
    .sort(compare)
    .slice(0, wanted)
    .map(({ group }) => group);
}

/**
 * The rows of the search's page, and how many of each file's rows come before it. By relevance, a section's rows are
 * taken in rounds, so that a cut page spreads over files: each round doubles what a file has had.
 */
export function pageOf<Group extends RowGroup>(
  groups: Iterable<Group>,
  search: Search,
): { slots: Slot<Group>[]; passed: Map<SearchFile, number> } {
  const { offset, limit, sort } = search;
  const rowsIn = (group: Group): number => (rowsAreFiles(search) ? 1 : group.count);
  const slots: Slot<Group>[] = [];
  const passed = new Map<SearchFile, number>();
  const sections = new Map<number, Group[]>();
  for (const group of rank(groups, sort, offset + limit))
    if (!sections.get(group.section)?.push(group)) sections.set(group.section, [group]);
  let skip = offset;
  for (let left of sections.values()) {
    for (let from = 0, to = sort === 'relevance' ? FIRST_SHARE : Infinity; left.length > 0; from = to, to *= 2) {
      for (const group of left) {
        const end = Math.min(to, rowsIn(group));
        const skipped = Math.min(skip, end - from);
        if (skipped > 0) passed.set(group.file, (passed.get(group.file) ?? 0) + skipped);
        skip -= skipped;
        for (let n = from + skipped; n < end; n++) if (slots.push({ group, n }) === limit) return { slots, passed };
      }
      left = left.filter((group) => rowsIn(group) > to);
    }
  }
  return { slots, passed };
}
