import { windowOf, type Excerpt } from '../core/excerpt';
import type { LineRow, Scope, SymbolRow } from '../core/result';
import { oneLine, plural, showPath } from '../core/wording';
import { groupByFile, lineInFile, MOST_SPANNED, type FoundFile, type Lines, type RowCandidate } from '../search/found';

/** How much of each row to show. */
export interface Shape {
  width: number;
  before: number;
  after: number;
  /** The most lines to show from each end of a match that spans lines. */
  spanned: number;
  /** The length that a match is likely to have, which a window leaves room for. */
  matchLength: number;
}

/** Rows as data and as text. Both are made here from the same lines, so they cannot differ. */
export interface Rows {
  results: (LineRow | SymbolRow)[];
  columns: number[];
  text: string;
  /** Characters in the data, where overlapping context is repeated for each row. */
  dataSize: number;
}

/** It stands on every page that has such rows, and a file with rows of both sorts is named on each side of it. */
const UNLIKELY_MARK = '[less likely from here on: these may only share the name]';

export function composeRows(candidates: RowCandidate[], lines: Lines, shape: Shape): Rows {
  const data: Data = { rows: new Map(), size: 0 };
  const byFile = (rows: RowCandidate[]): string[] =>
    [...groupByFile(rows)].map(([file, own]) => composeFile(file, own, lines.get(file), shape, data));
  const likely = byFile(candidates.filter((row) => !row.unlikely));
  const unlikely = byFile(candidates.filter((row) => row.unlikely));
  const text = [...likely, ...(unlikely.length > 0 ? [UNLIKELY_MARK] : []), ...unlikely].join('\n\n');
  const ordered = [...data.rows].sort(([a], [b]) => a.section - b.section).map(([, row]) => row);
  return {
    results: ordered.map(({ row }) => row),
    columns: ordered.map(({ column }) => column),
    text,
    dataSize: data.size,
  };
}

interface Data {
  rows: Map<RowCandidate, { row: LineRow | SymbolRow; column: number }>;
  size: number;
}

function composeFile(
  file: FoundFile,
  candidates: RowCandidate[],
  lines: Map<number, Excerpt> | undefined,
  shape: Shape,
  data: Data,
): string {
  const { path, notebook } = file;
  const inFile = (line: number): number => lineInFile(file, line);
  const printed = new Map<number, string>();
  const remarks = new Map<number, string[]>();
  const remark = (line: number, text: string): void =>
    void remarks.set(line, [...(remarks.get(line) ?? []), `[${oneLine(text)}]`]);
  const show = (line: number, mark: ':' | '-', excerpt = lines?.get(line)): ReturnType<typeof windowOf> | undefined => {
    const window = excerpt && windowOf(excerpt, shape.width, shape.matchLength);
    const known = printed.get(line);
    if (window && (!known || (mark === ':' && known[0] === '-'))) printed.set(line, mark + window.text);
    data.size += (window?.text.length ?? 0) + 8;
    return window;
  };
  const context = (from: number, count: number): string[] =>
    Array.from({ length: count }, (_, i) => show(from + i, '-')?.text).filter((text) => text !== undefined);
  const allDefine = candidates.length > 1 && candidates.every((candidate) => candidate.definition);
  let lastLabel: string | undefined;
  let lastLine = 0;
  // Context has to read from top to bottom. Without it, a file's definitions can come before its references.
  const inFileOrder = shape.before + shape.after > 0;
  for (const candidate of inFileOrder ? candidates : candidates.toSorted((a, b) => a.section - b.section)) {
    const { line, lastLine: end, symbol, scope } = candidate;
    const windows = [show(line, ':', candidate.excerpt)];
    const spanned = Math.min(shape.spanned, MOST_SPANNED);
    const omitted = Math.max(0, end - line + 1 - 2 * spanned);
    for (let next = line + 1; next <= end; next++) {
      if (omitted > 0 && next === line + spanned) {
        next += omitted;
        remark(next, `${plural(omitted, 'line')} of the match left out`);
        windows.push({ text: '…', cut: true, column: 0 });
      }
      windows.push(show(next, ':'));
    }
    const row: LineRow = { path, line: inFile(line), text: windows.map((window) => window?.text).join('\n') };
    if (symbol?.endLine ?? end > line) row.end_line = inFile(symbol?.endLine ?? end);
    const place = notebook?.places[line - 1];
    if (place) row.cell = place.cell;
    if (place?.cellLine) row.cell_line = place.cellLine;
    if (file.unsaved !== undefined) row.unsaved = true;
    if (candidate.definition) row.definition = true;
    if (windows.some((window) => window?.cut)) row.cut = true;
    if (shape.before > 0) row.before = context(line - shape.before, shape.before);
    if (shape.after > 0) row.after = context(end + 1, shape.after);
    if (scope) row.scope = { ...scope, start_line: inFile(scope.start_line), end_line: inFile(scope.end_line) };
    const named = symbol && {
      name: symbol.name,
      kind: symbol.kind,
      role: symbol.role,
      ...(symbol.startLine && symbol.startLine < line && { start_line: inFile(symbol.startLine) }),
      ...(candidate.unlikely && { unlikely: true }),
    };
    data.rows.set(candidate, { row: { ...row, ...named }, column: windows[0]?.column ?? 0 });

    const label = labelOf(candidate, printed, allDefine, inFile);
    const startsAt =
      symbol?.role === 'definition' ? line : Math.max(scope?.start_line ?? line, line - shape.before, lastLine + 1);
    if (label !== undefined && label !== lastLabel) remark(Math.min(startsAt, line), label);
    [lastLabel, lastLine] = [
      symbol?.role === 'definition' ? labelOf({ scope: scopeOf(candidate) }, printed, false, inFile) : label,
      line,
    ];
  }
  let lastCell: string | undefined;
  const body = [...printed]
    .sort(([a], [b]) => (inFileOrder ? a - b : 0))
    .flatMap(([line, text]) => {
      const place = notebook?.places[line - 1];
      const cell = place && `[cell ${place.cell}${place.cellLine ? '' : ' output'}]`;
      const heading = cell && cell !== lastCell ? [(lastCell = cell)] : [];
      return [...heading, ...(remarks.get(line) ?? []), inFile(line) + oneLine(text)];
    });
  return [showPath(path), ...(file.unsaved === undefined ? [] : ['[unsaved]']), ...body].join('\n');
}

function scopeOf({ symbol, line }: RowCandidate): Scope | undefined {
  return symbol && { name: symbol.name, start_line: symbol.startLine ?? line, end_line: symbol.endLine ?? line };
}

/** What stands above a row: what it defines, or what it is in. */
function labelOf(
  candidate: Partial<RowCandidate>,
  shown: ReadonlyMap<number, unknown>,
  allDefine: boolean,
  inFile: (line: number) => number,
): string | undefined {
  const { symbol, scope, line } = candidate;
  if (symbol?.role === 'definition') {
    const owner = scope && !shown.has(scope.start_line) ? ` of ${scope.name}` : '';
    // In a list of nothing but definitions, a line that is one needs no label.
    const start = symbol.startLine ?? line ?? 0;
    if (symbol.endLine === start) return owner || !allDefine ? symbol.kind + owner : undefined;
    return `${symbol.kind}${owner} ${inFile(start)}-${inFile(symbol.endLine ?? 0)}`;
  }
  if (!scope || scope.start_line === scope.end_line) return undefined;
  return `in ${scope.name} ${inFile(scope.start_line)}-${inFile(scope.end_line)}`;
}
