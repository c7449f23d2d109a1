/** Tags by the lexical rules: for languages with no grammar, and for text that is too large or too broken to parse. */
import { definitionOn, type Definition } from './lexical/definitions';
import { scopeFinder } from './lexical/scopes';
import type { Pace } from '../core/pace';
import { qualifierAt } from './identifiers';
import { Source, type Focus, type Place } from './source';
import { familyOf, isCallable, isContainer, isDataMember } from './kinds';
import { onePerLine, type Tag } from './tags';

/** A larger text is taken in pieces, which bounds both the memory for its views and the wait between pauses. */
const PIECE = 500_000;
/** One file's tags exist as objects before they are packed, at about 150 bytes each. */
const MAX_TAGS = 200_000;
/** The rules see this much of a line. Minified code has to be offered statement by statement. */
const STATEMENT = 400;

export function referenceAt(source: Source, { row, column, name, isPart }: Place, known?: string): Tag {
  const line = source.lines[row];
  const isCall = /^!?\s*\(/.test(line.substr(column + name.length, 8));
  const kind = isPart ? 'part' : (known ?? (isCall ? 'call' : 'use'));
  return { line: row + 1, column, name, kind, owner: qualifierAt(line, column) };
}

/** What the rules find defined on a row, or in the statement around `column` if the row is very long. */
export function definitionAt(source: Source, row: number, column = 0): Definition | undefined {
  const { language } = source;
  const line = source.codeLines[row];
  if (!language) return undefined;
  if (line.length <= STATEMENT) return definitionOn(language, line);
  const from = Math.max(0, column - STATEMENT / 4);
  const before = line.slice(from, column);
  const start = from + Math.max(before.lastIndexOf(';'), before.lastIndexOf('{'), before.lastIndexOf('}')) + 1;
  const found = definitionOn(language, line.slice(start, start + STATEMENT));
  return found && { ...found, start: found.start + start };
}

export function definitionTag(row: number, { name, kind, start }: Definition): Tag {
  return { line: row + 1, column: start, name, kind, startLine: row + 1, endLine: row + 1 };
}

/** Gives each tag its scope, and each definition its range and owner. A function's own variable becomes a reference. */
export function withScopes(source: Source, tags: Tag[]): Tag[] {
  if (!source.language || tags.length === 0) return tags;
  const around = scopeFinder(source.language, source.text);
  return tags.map((tag) => {
    const [inner, outer] = around(tag.line);
    if (!tag.endLine) return { ...tag, scope: inner?.scope };
    const isOwn = inner?.scope.name === tag.name && (inner.kind === tag.kind || !isContainer(inner.kind));
    const range = isOwn && { startLine: inner.scope.start_line, endLine: inner.scope.end_line };
    const { scope, kind = '' } = (isOwn ? outer : inner) ?? {};
    const local = isCallable(kind);
    if (local && familyOf(tag.kind) === 'value')
      return { ...referenceAt(source, { ...tag, row: tag.line - 1 }), scope };
    return { ...tag, ...range, scope, local, owner: isContainer(kind) ? scope?.name : undefined };
  });
}

async function tagsOfPiece(source: Source, focus: Focus | undefined, pace: Pace): Promise<Tag[]> {
  const tags: Tag[] = [];
  if (focus) {
    for (const place of source.places(focus)) {
      if (pace.due) await pace.rest();
      const found = definitionAt(source, place.row, place.column);
      const defines = found?.start === place.column && found.name === place.name;
      if (defines) tags.push(definitionTag(place.row, found));
      else if (source.mayBeUse(place)) tags.push(referenceAt(source, place));
    }
  } else {
    for (let row = 0; row < source.lines.length; row++) {
      const found = definitionAt(source, row);
      if (found && !isDataMember(found.kind)) tags.push(definitionTag(row, found));
    }
  }
  return withScopes(source, tags);
}

/** With no focus, the definitions for an outline. Undefined if they are too many. */
export async function lexicalTags(source: Source, focus: Focus | undefined, pace: Pace): Promise<Tag[] | undefined> {
  const { text, path } = source;
  if (text.length <= 4 * PIECE) return tagsOfPiece(source, focus, pace);
  const tags: Tag[] = [];
  for (let start = 0, rows = 0; start < text.length;) {
    if (tags.length > MAX_TAGS) return undefined;
    const end = endOfPiece(text, start);
    const piece = new Source(path, text.slice(start, end));
    const columns = start === 0 ? 0 : start - text.lastIndexOf('\n', start - 1) - 1;
    for (const tag of onePerLine(await tagsOfPiece(piece, focus, pace))) tags.push(shifted(tag, rows, columns));
    rows += piece.lines.length - 1;
    start = end;
    await pace.rest();
  }
  return tags;
}

/** Places to cut at, from the least likely to be inside a comment or a string to the most. */
const CUTS = [/\n\r?\n(?=\S)/, /\n/, /\}\)?;/, /\W/];

function endOfPiece(text: string, start: number): number {
  const from = start + PIECE;
  const stretch = text.slice(from, from + PIECE);
  for (const cut of CUTS) {
    const found = cut.exec(stretch);
    if (found) return from + found.index + found[0].length;
  }
  return from + stretch.length;
}

function shifted(tag: Tag, rows: number, columns: number): Tag {
  const { line, column, startLine, endLine, scope } = tag;
  return {
    ...tag,
    line: line + rows,
    column: line === 1 ? column + columns : column,
    startLine: startLine && startLine + rows,
    endLine: endLine && endLine + rows,
    scope: scope && { name: scope.name, start_line: scope.start_line + rows, end_line: scope.end_line + rows },
  };
}
