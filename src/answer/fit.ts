/** Cuts a page to its budget. */
import type { Page, SymbolRow } from '../core/result';
import { plural, showPath } from '../core/wording';
import { namesOf } from '../request/regex/literals';
import { MOST_DATA, MOST_SPANNED, type Found, type FoundFile } from '../search/found';
import { headerOf } from './header';
import { composeRows, type Shape } from './rows';

/** When a page is too long, its lines are cut to these widths before any row is dropped. */
const NARROWER = [500, 200];

export interface Fitted {
  page: Page;
  /** The text that follows the header. */
  body: string;
  /** The file of each row. */
  shown: FoundFile[];
  columns: number[];
  /** Characters in the page's rows. */
  dataSize: number;
}

/** The most files that a page of `paths` or `count` mode has room for. */
export function fitFiles(found: Found, maxBytes: number): Fitted {
  const { search, files, counts, totals } = found;
  const rows = files.map((file) => ({ path: file.path, count: counts.get(file) ?? 0 }));
  const lines = rows.map(({ path, count }) => showPath(path) + (search.mode === 'count' ? `: ${count}` : ''));
  const cut = (count: number): Fitted => ({
    page:
      search.mode === 'count'
        ? { mode: 'count', results: rows.slice(0, count), lines_total: totals.matches }
        : { mode: 'paths', results: rows.slice(0, count).map(({ path }) => path) },
    body: count > 0 ? `\n\n${lines.slice(0, count).join('\n')}` : '',
    shown: files.slice(0, count),
    columns: [],
    dataSize: rows.slice(0, count).reduce((sum, { path }) => sum + path.length, 0),
  });
  return cut(largest(files.length, (count) => fits(found, cut(count), maxBytes)));
}

/** The most rows that a page of `lines` or `symbols` mode has room for, and one at least. */
export function fitRows(found: Found, maxBytes: number): Fitted {
  const { search, rows, lines } = found;
  const { input, before, after, lineLength } = search;
  const names = [...namesOf(search.pattern.tree), input.literal ? input.pattern : ''];
  const matchLength = Math.max(...names.map((name) => name.length));
  let shape: Shape = { width: lineLength, before, after, spanned: MOST_SPANNED, matchLength };
  let fitted!: Fitted;
  const attempt = (count: number, change: Partial<Shape> = {}): boolean => {
    shape = { ...shape, ...change };
    const { results, text, columns, dataSize } = composeRows(rows.slice(0, count), lines, shape);
    const context = `Context is cut to ${plural(Math.max(shape.before, shape.after), 'line')} to fit`;
    const isCut = shape.before < before || shape.after < after;
    fitted = {
      page:
        search.mode === 'symbols' ? { mode: 'symbols', results: results as SymbolRow[] } : { mode: 'lines', results },
      body: (isCut ? `\n[${context}${input.limit ? '' : '. Set a limit for more'}]` : '') + (text && `\n\n${text}`),
      shown: rows.slice(0, count).map(({ file }) => file),
      columns,
      dataSize,
    };
    return dataSize <= MOST_DATA && fits(found, fitted, maxBytes);
  };
  if (attempt(rows.length) || rows.length === 0) return fitted;
  // Whoever gives a limit has asked for a long page, and would rather have it end early than have its lines cut.
  const longest = fitted.body.split('\n').reduce((most, line) => Math.max(most, line.length), 0);
  const widths = input.limit ? [] : NARROWER.filter((width) => width < Math.min(longest, lineLength));
  if (widths.some((width) => attempt(rows.length, { width })) || attempt(largest(rows.length, attempt))) return fitted;
  // One row is too much: keep the lines nearest its two ends, and then shorten those.
  const near = (n: number): Partial<Shape> => ({
    before: Math.min(before, n - 1),
    after: Math.min(after, n - 1),
    spanned: n,
  });
  if (!attempt(1, near(largest(MOST_SPANNED, (n) => attempt(1, near(n))))))
    attempt(1, { width: largest(shape.width, (width) => attempt(1, { width })) });
  return fitted;
}

function fits(found: Found, { body, shown }: Fitted, maxBytes: number): boolean {
  return body.length <= maxBytes && Buffer.byteLength(headerOf(found, shown, maxBytes, 'draft') + body) <= maxBytes;
}

/** The largest number up to `most` that passes a test which smaller ones pass too. It is 1 if none does. */
function largest(most: number, passes: (n: number) => boolean): number {
  if (most <= 1 || passes(most)) return most;
  let [low, high] = [1, most];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}
