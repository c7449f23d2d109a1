import { byText, showPath } from '../core/wording';
import { commonFolder, isUnder, parentOf } from '../files/paths';

/** The files or folders that hold most of these rows, with how many each holds. */
export function whereMostAre(rows: [path: string, count: number][]): string {
  const total = rows.reduce((sum, [, count]) => sum + count, 0);
  const larger = (a: [string, number], b: [string, number]): number => b[1] - a[1] || byText(a[0], b[0]);
  const top = (counts: Iterable<[string, number]>): [string, number][] => {
    const best: [string, number][] = [];
    for (const entry of counts) {
      if (best.length < 3 || larger(entry, best[2]) < 0)
        best.splice(0, 3, ...[...best, entry].sort(larger).slice(0, 3));
    }
    return best;
  };
  let best = top(rows);
  // Go down from the folder that holds them all, for as long as one part of it holds nearly all.
  for (
    let folder = rows.reduce((common, [path]) => commonFolder(common, path), parentOf(rows[0][0]));
    best.reduce((sum, [, count]) => sum + count, 0) < total / 2;
  ) {
    const parts = new Map<string, number>();
    for (const [path, count] of rows) {
      if (!isUnder(folder, path)) continue;
      const slash = path.indexOf('/', folder.length + 1);
      const part = slash < 0 ? `${folder || '.'}/*` : path.slice(0, slash + 1);
      parts.set(part, (parts.get(part) ?? 0) + count);
    }
    const leading = top(parts);
    if (leading[0][1] < 0.8 * total || leading[0][0].endsWith('*')) {
      best = leading;
      break;
    }
    folder = leading[0][0].slice(0, -1);
  }
  return `most in ${best.map(([path, count]) => `${showPath(path)} (${count})`).join(', ')}`;
}
