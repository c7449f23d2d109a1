import { statOf } from '../files/realPath';
import { byText } from '../core/wording';
import type { SearchFile } from '../engine/searchScope';
import { openable } from '../files/fileNames';
import type { Search } from '../request/search';
import { Grade } from '../languages/kinds';
import { fileClass, type FileClass } from '../languages/fileClass';
import type { FileMatches } from './matches';

/**
 * Puts the files in the order of their rows. It is total, so pages never overlap.
 * Past the first `wanted` files, the rest may follow in any order.
 */
export function rank(files: Iterable<FileMatches>, sort: Search['sort'], wanted: number): FileMatches[] {
  const compare = (a: FileMatches, b: FileMatches): number => a.rank - b.rank || byPath(a.file, b.file);
  const best: FileMatches[] = [];
  const rest: FileMatches[] = [];
  /** A file that comes after this one is not wanted. */
  let bar: FileMatches | undefined;
  const fails = (each: FileMatches): boolean => bar !== undefined && compare(each, bar) > 0;
  for (const each of files) {
    each.rank = sort === 'relevance' ? relevance(each.grade, 0) : plainRank(each.file, sort);
    // Most files fail even as source, which saves finding out what they are.
    if (sort === 'relevance' && !fails(each)) each.rank = relevance(each.grade, fileClass(each.file.relative));
    (fails(each) ? rest : best).push(each);
    if (best.length < 2 * wanted) continue;
    for (const dropped of best.sort(compare).splice(wanted)) rest.push(dropped);
    bar = best[wanted - 1];
  }
  return best.sort(compare).concat(rest);
}

/** Files that define the name, then source, tests, docs and generated files. */
function relevance(grade: number, kind: FileClass): number {
  if (grade >= Grade.definesValue) return 2 * kind + (Grade.defines - grade);
  if (grade === Grade.declares && kind < 2) return 8 + kind;
  return 10 + 2 * kind + Number(grade === Grade.none);
}

/** A file's rank when sorting by path or by time. An unsaved file is newer than any on disk. */
export function plainRank(file: SearchFile, sort: 'path' | 'modified'): number {
  if (sort === 'path') return 0;
  return file.unsaved === undefined ? -(statOf(openable(file.location))?.mtimeMs ?? 0) : Number.MIN_SAFE_INTEGER;
}

export function byPath(a: SearchFile, b: SearchFile): number {
  const [first, second] = [a.scope.root.prefix, b.scope.root.prefix];
  return first === second ? byText(a.relative, b.relative) : byText(first + a.relative, second + b.relative);
}
