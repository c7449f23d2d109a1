import { LIMITS } from '../core/limits';
import type { Page, SymbolRow } from '../core/result';
import { plural, showPath } from '../core/wording';
import type { SearchFile } from '../engine/searchScope';
import { namesOf } from '../request/regex/literals';
import { enclosingScopes } from '../search/enclosing';
import { Framer, type Answer, type FittedPage } from './framer';
import { groupByFile, loadLines, MOST_SPANNED, type Lines, type Pick } from '../search/picks';
import { composeRows, type Rows, type Shape } from './rows';
import { bracket } from './text';

/** An answer this small is what an agent reads next, so each row says which lines to read. */
const SCOPED_ROWS = 10;
/** When a page is too long, its lines are cut to these widths before any row is dropped. */
const NARROWER = [500, 200];
const MOST_DATA = 3 * LIMITS.textBytes;

/** The page of `paths` or `count` mode. */
export function filesPage(answer: Answer, files: SearchFile[]): FittedPage {
  const counting = answer.search.mode === 'count';
  const lines = files.map((file) => showPath(file.path) + (counting ? `: ${answer.totalOf(file)}` : ''));
  const framer = new Framer(answer);
  const body = (count: number): string => lines.slice(0, count).join('\n');
  const count = largest(files.length, (n) => framer.fits(n, body(n)));
  const shown = files.slice(0, count);
  const page: Page = counting
    ? {
        mode: 'count',
        results: shown.map((file) => ({ path: file.path, count: answer.totalOf(file) })),
        lines_total: answer.totals.lines,
      }
    : { mode: 'paths', results: shown.map((file) => file.path) };
  return { page, ...framer.finish(count, body(count), shown), columns: [] };
}

/** The page of `lines` or `symbols` mode: the most of these rows that the text has room for. */
export async function rowsPage(answer: Answer, candidates: Pick[], signal: AbortSignal): Promise<FittedPage> {
  const { search } = answer;
  const { picks, lines } = await load(candidates, answer, signal);
  if (search.mode === 'lines' && candidates.length <= SCOPED_ROWS) addScopes(picks);
  const framer = new Framer(answer);
  const matchLength = Math.max(
    0,
    ...namesOf(search.pattern.tree).map((name) => name.length),
    search.input.literal ? search.input.pattern.length : 0,
  );
  let shape: Shape = {
    width: search.lineLength,
    before: search.before,
    after: search.after,
    spanned: MOST_SPANNED,
    matchLength,
  };
  let rows: Rows = composeRows(picks, lines, shape);
  let count = picks.length;
  const hasLimit = search.input.limit !== undefined;
  const remarks = (): string[] => {
    const cut = shape.before < search.before || shape.after < search.after;
    return cut
      ? [
          bracket(
            `Context is cut to ${plural(Math.max(shape.before, shape.after), 'line')} to fit${hasLimit ? '' : '. Set a limit for more'}`,
          ),
        ]
      : [];
  };
  const fitsNow = (): boolean => rows.dataSize <= MOST_DATA && framer.fits(count, rows.text, remarks());
  const attempt = (n: number, change: Partial<Shape>): boolean => {
    [count, shape] = [n, { ...shape, ...change }];
    rows = composeRows(picks.slice(0, n), lines, shape);
    return fitsNow();
  };
  const longest = rows.text.split('\n').reduce((most, line) => Math.max(most, line.length), 0);
  let done = picks.length === 0 || fitsNow();
  // Whoever gives a limit has asked for a long page, and would rather have it end early than have its lines cut.
  const widths = hasLimit ? [] : NARROWER.filter((width) => width < Math.min(longest, search.lineLength));
  for (const width of widths) done ||= attempt(count, { width });
  done ||= attempt(
    largest(count, (n) => attempt(n, {})),
    {},
  );
  if (!done) {
    // One row is too much: keep the lines nearest its two ends.
    const near = (n: number): Partial<Shape> => ({
      before: Math.min(search.before, n - 1),
      after: Math.min(search.after, n - 1),
      spanned: n,
    });
    if (!attempt(1, near(largest(MOST_SPANNED, (n) => attempt(1, near(n))))))
      attempt(1, { width: largest(shape.width, (width) => attempt(1, { width })) });
  }
  const page: Page =
    search.mode === 'symbols'
      ? { mode: 'symbols', results: rows.rows as SymbolRow[] }
      : { mode: 'lines', results: rows.rows };
  return {
    page,
    ...framer.finish(count, rows.text, [...groupByFile(picks.slice(0, count)).keys()], remarks()),
    columns: rows.columns,
  };
}

/** Drops the rows that cannot fit whatever their lines hold, and reads the lines of the others. */
async function load(
  candidates: Pick[],
  { search, maxBytes }: Answer,
  signal: AbortSignal,
): Promise<{ picks: Pick[]; lines: Lines }> {
  let picks = candidates.slice(0, Math.ceil(MOST_DATA / 8 / (search.before + search.after + 1)));
  if (maxBytes < LIMITS.textBytes) {
    let least = 0;
    const files = new Set<SearchFile>();
    const tooMany = picks.findIndex(
      ({ file }) => (least += files.has(file) ? 0 : files.add(file) && file.relative.length + 5) > maxBytes,
    );
    if (tooMany > 0) picks = picks.slice(0, tooMany);
  }
  for (; picks.length > 0; picks = picks.slice(0, Math.ceil(picks.length / 4))) {
    const lines = await loadLines(picks, search, signal);
    if (lines) return { picks, lines };
  }
  return { picks, lines: new Map() };
}

function addScopes(picks: Pick[]): void {
  for (const [file, rows] of groupByFile(picks)) {
    const scopes = enclosingScopes(
      file,
      rows.map((row) => row.line),
    );
    rows.forEach((row, i) => (row.scope = scopes[i]));
  }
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
