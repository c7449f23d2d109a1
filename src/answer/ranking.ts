import { statOf } from '../access/realPath';
import { byText } from '../core/wording';
import type { SearchFile } from '../engine/area';
import { openable } from '../engine/fileNames';
import type { Search } from '../request/search';
import { Grade } from './definers';
import { fileClass } from './fileClass';
import type { FileMatches } from './matches';

/** Puts the files in the order of their rows. It is total, so pages never overlap. */
export function rank(files: Iterable<FileMatches>, sort: Search['sort']): FileMatches[] {
  const list = [...files];
  for (const each of list) each.rank = sort === 'relevance' ? relevance(each) : plainRank(each.file, sort);
  return list.sort((a, b) => a.rank - b.rank || byPath(a.file, b.file));
}

/** Files that define the name, then source, tests, docs and generated files. */
function relevance({ file, grade }: FileMatches): number {
  const kind = fileClass(file.relative);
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
  const [first, second] = [a.area.root.prefix, b.area.root.prefix];
  return first === second ? byText(a.relative, b.relative) : byText(first + a.relative, second + b.relative);
}
