import { commonFolder, isUnder, parentOf } from '../files/paths';
import type { Root } from '../access/roots';
import { LIMITS } from '../core/limits';
import { withAdvice, type AdvisedNote } from '../core/result';
import { byText, plural, showPath, unitsWithin } from '../core/wording';
import type { Search } from '../request/search';

/** What a page is a part of. */
export interface Totals {
  rows: number;
  files: number;
  /** Matching lines, where rows are files. */
  lines: number;
  partial: boolean;
  /** No name holds all of the words, so the rows hold some. */
  approximate?: boolean;
}

/** Everything that is not a row stands in brackets, which no path or numbered line starts with. */
export function bracket(text: string): string {
  return `[${text}]`;
}

export function totalsLine(search: Search, totals: Totals, returned: number): string {
  const { mode, offset, pattern } = search;
  const files = plural(totals.files, 'file');
  const lines = pattern.reach === 'multiline' ? plural(totals.lines, 'match', 'matches') : plural(totals.lines, 'line');
  const what =
    mode === 'paths' ? files : `${mode === 'symbols' ? plural(totals.rows, 'occurrence') : lines} in ${files}`;
  const range =
    returned === 0
      ? `; offset ${offset} is past the last`
      : `; showing ${mode === 'count' ? 'files ' : ''}${offset + 1}-${offset + returned}`;
  return bracket(
    `${totals.partial ? 'At least ' : ''}${what}${returned < totals.rows ? range : ''}${totals.approximate ? '; no name has all the words, these have some' : ''}`,
  );
}

/** With several folders, a path starts with a folder's name, and other tools need to know where that is. */
export function foldersLine(roots: Root[]): string[] {
  const named = roots
    .filter((root) => root.kind === 'workspace' && root.prefix)
    .map((root) => `${showPath(root.prefix)} is ${showPath(root.named)}`);
  return named.length > 0 ? [bracket(named.join('; '))] : [];
}

/** Notes that share a message, as those of a combined lead do, share a line. */
export function noteLines(notes: AdvisedNote[]): string[] {
  const codes = new Map<string, string[]>();
  for (const { code, message } of notes.map(withAdvice)) codes.set(message, [...(codes.get(message) ?? []), code]);
  return [...codes].map(([message, list]) => bracket(`${list.join(', ')}: ${message}`));
}

export function restLine(remaining: number, where: string, nextOffset: number): string {
  return bracket(`${remaining} more; ${where}. Narrow the search, or continue with offset: ${nextOffset}`);
}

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

export function fits(text: string, maxBytes: number): boolean {
  return text.length <= maxBytes && Buffer.byteLength(text) <= maxBytes;
}

/**
 * Copilot's Local harness moves any one text part over 8,192 characters to a file, so a long answer goes in several.
 * They end at line ends where they can, and joined they are the text.
 */
export function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (let rest = text; rest !== ''; rest = rest.slice(parts[parts.length - 1].length)) {
    const most = unitsWithin(rest, LIMITS.defaultBytes);
    parts.push(rest.slice(0, most === rest.length ? most : rest.lastIndexOf('\n', most - 1) + 1 || most));
  }
  return parts;
}
