import type { MatchNode } from './resultSet';

/** The part of a text document that is needed here. Lines count from 0. */
export interface Lines {
  readonly lineCount: number;
  lineAt(line: number): { text: string };
}

export type Place = [startLine: number, startColumn: number, endLine: number, endColumn: number];

/** How far a moved line is sought, each way. Reading more lines would hold up the extension host. */
const REACH = 10_000;

/** Where a row's first match is in the document now, which may have changed since the search. */
export function locate(document: Lines, match: MatchNode): Place {
  const [start, end] = match.spans?.[0] ?? [0, 0];
  const expected = Math.max(0, Math.min(match.line, document.lineCount) - 1);
  const line = findLine(document, match, expected);
  if (line !== undefined) return [...position(match, line, start), ...position(match, line, end)];

  // The line itself has changed, so look for the matched text alone.
  const [text = ''] = match.row.text.slice(start, end).split('\n');
  const [changed] = text ? nearest(document, expected, (content) => content.includes(text)) : [];
  if (changed === undefined) return [expected, 0, expected, 0];
  const column = document.lineAt(changed).text.indexOf(text);
  return [changed, column, changed, column + text.length];
}

function findLine(document: Lines, match: MatchNode, expected: number): number | undefined {
  const { row, column } = match;
  const [first = ''] = row.text.split('\n', 1);
  const skip = row.cut && first.startsWith('…') ? 1 : 0;
  const window = first.slice(skip).replace(/…$/, '');
  const fits = (content: string): boolean => (row.cut ? content.startsWith(window, column + skip) : content === first);

  const equal = match.file.matches.filter((other) => other.row.text === row.text);
  const twins = [...new Set([match, ...equal].map(({ line }) => line))].sort((a, b) => a - b);
  if (twins.every((line) => line >= 1 && line <= document.lineCount && fits(document.lineAt(line - 1).text))) {
    return expected;
  }
  // Of several equal lines, the nearest may be the wrong one. They keep their order, though.
  const candidates = nearest(document, expected, fits);
  const inOrder = candidates.length === twins.length ? candidates.toSorted((a, b) => a - b) : [];
  const found = inOrder[twins.indexOf(match.line)] ?? candidates[0];
  // An equal line that has its own row is not this row's, whose line must have been edited.
  const taken = found !== undefined && found !== expected && candidates.length < twins.length;
  return taken && twins.includes(found + 1) ? undefined : found;
}

/** The lines that pass a test, nearest first. */
function nearest(document: Lines, from: number, test: (content: string) => boolean): number[] {
  const found: number[] = [];
  for (let line = Math.max(0, from - REACH); line < Math.min(document.lineCount, from + REACH); line++) {
    if (test(document.lineAt(line).text)) found.push(line);
  }
  return found.sort((a, b) => Math.abs(a - from) - Math.abs(b - from) || b - a);
}

/** The line and column of an offset in the row's text, when the row starts at `line`. */
function position({ row, column }: MatchNode, line: number, offset: number): [number, number] {
  const lines = row.text.slice(0, offset).split('\n');
  return lines.length === 1 ? [line, column + offset] : [line + lines.length - 1, lines.at(-1)?.length ?? 0];
}
