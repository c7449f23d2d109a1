import type { GrepResult, LineRow, Outcome, Page } from '../../../src/core/result';
import { type MatchNode, ResultSet } from '../../../src/ui/results/resultSet';

/** A page as the pipeline gives it. Without `totals`, it is the whole answer. */
export function outcome(page: Page, totals: Partial<GrepResult> = {}, columns: number[] = []): Outcome {
  const paths = page.results.map((row) => (typeof row === 'string' ? row : row.path));
  const files = [...new Set(paths)].map((path) => ({
    path,
    location: `/work/${path}`,
    total: paths.filter((other) => other === path).length,
  }));
  const result: GrepResult = {
    ...page,
    count_total: paths.length,
    count_returned: paths.length,
    files_total: files.length,
    truncated: false,
    partial: false,
    elapsed_ms: 1,
    notes: [],
    diagnostics: {
      engine: 'ripgrep',
      pattern: 'x',
      flags: [],
      filters: {},
      files_searched: files.length,
      files_skipped: { binary: 0, unreadable: 0, ruled_out_by_index: 0 },
      index: { used: true },
    },
    ...(totals as object),
  };
  return { result, text: [], notes: result.notes, files, leads: [], columns, size: 0 };
}

/** A page of `lines` rows, each given as `path:line`. */
export function linesAt(places: string[], totals: Partial<GrepResult> = {}): Outcome {
  const results = places.map((place): LineRow => {
    const [path = '', line] = place.split(':');
    return { path, line: Number(line), text: `x at ${place}` };
  });
  return outcome({ mode: 'lines', results }, totals);
}

/** The matches of one file, with the span of `needle` in each. */
export function matchesOf(rows: Omit<LineRow, 'path'>[], needle: string, columns: number[] = []): MatchNode[] {
  const results = rows.map((row) => ({ path: 'a', ...row }));
  const { matches } = new ResultSet({}, outcome({ mode: 'lines', results }, {}, columns)).files[0]!;
  for (const match of matches) {
    const at = match.row.text.indexOf(needle);
    match.spans = [[at, at + needle.length]];
  }
  return matches;
}
