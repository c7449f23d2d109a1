import type { Search } from '../request/search';
import { FIRST_SHARE, type FileMatches } from './matches';

/** A row, as the `n`th of its file. */
export interface Slot {
  matches: FileMatches;
  n: number;
}

/**
 * The rows from `offset` on. By relevance, rows are dealt in rounds, so that a cut page spreads over files:
 * each round doubles what a file has had.
 * The order depends on neither `offset` nor `limit`.
 */
export function slotsOf(
  ranked: FileMatches[],
  { offset, limit, sort }: Pick<Search, 'offset' | 'limit' | 'sort'>,
): Slot[] {
  const slots: Slot[] = [];
  let skip = offset;
  let files = ranked;
  for (let from = 0, to = sort === 'relevance' ? FIRST_SHARE : Infinity; files.length > 0; from = to, to *= 2) {
    for (const matches of files) {
      const end = Math.min(to, matches.count);
      for (let n = from + skip; n < end; n++) if (slots.push({ matches, n }) === limit) return slots;
      skip = Math.max(0, skip - (end - from));
    }
    files = files.filter((matches) => matches.count > to);
  }
  return slots;
}

/** How many of each file's rows come after the first `taken`. */
export function remainingAfter(
  ranked: FileMatches[],
  taken: number,
  sort: Search['sort'],
): [path: string, count: number][] {
  const [last] = slotsOf(ranked, { offset: taken - 1, limit: 1, sort });
  let [from, to] = [0, sort === 'relevance' ? FIRST_SHARE : Infinity];
  while (last.n >= to) [from, to] = [to, 2 * to];
  const rows: [string, number][] = [];
  let had = to;
  for (const matches of ranked) {
    const left = matches.count - (matches === last.matches ? last.n + 1 : had);
    if (left > 0) rows.push([matches.file.scope.root.prefix + matches.file.relative, left]);
    if (matches === last.matches) had = from;
  }
  return rows;
}
