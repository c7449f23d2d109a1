/** Finds the text in which a name is known to be no use of it: comments, plain strings and prose. */
import { type NonCode, NonCodeScanner, type Syntax } from './nonCode';
import { matchesAt } from './shapes';

/**
 * How to read a stretch of text: as code with comments and strings, or as prose with holes of code. The global regex
 * finds the holes, and one whose match ends in an opening bracket runs on to where that closes. A match of its
 * group `example` is no hole, and hides all but those of a template.
 */
export type Dialect = Code | RegExp;

export interface Code {
  syntax: Syntax;
  /** The first that applies to a comment or string says how to read it. */
  embedded?: Embedded[];
  /** Global. Finds the statements in which every string is a name. */
  nameLists?: RegExp;
}

export interface Embedded {
  /** Sticky, and tried at the start of the comment or string. A heredoc starts at the end of its opening line. */
  at: RegExp;
  dialect: Dialect;
}

/** `{{ a }}`, `{% a %}` and `<% a %>`. Any string or prose may be a template's source. */
export const TEMPLATE = /\{(?=[{%])|<%[^]*?(?:%>|$)/g;

const BRACKET_OR_STRING = /[(){}]|"[^"\n]{0,200}"|'[^'\n]{0,200}'/g;

/** In order. `shift` is added to each offset. */
export function* inertSpans(text: string, dialect: Dialect, shift = 0): Generator<NonCode> {
  yield* dialect instanceof RegExp ? aroundHoles(text, dialect, shift) : inCode(text, dialect, shift);
}

function* inCode(text: string, dialect: Code, shift: number): Generator<NonCode> {
  const scanner = new NonCodeScanner(dialect.syntax, text);
  const lists = dialect.nameLists && text.matchAll(dialect.nameLists);
  let list = lists?.next().value;
  for (let span; (span = scanner.next());) {
    const { start, end, isComment } = span;
    while (list && list.index + list[0].length <= start) list = lists?.next().value;
    if (list && list.index < start && !isComment) continue;
    const inner = dialect.embedded?.find(({ at }) => matchesAt(at, text, start))?.dialect;
    if (isUnclosed(text, span) && (!inner || inner instanceof RegExp)) continue;
    if (isComment && !inner) yield { start: start + shift, end: end + shift, isComment };
    else yield* inertSpans(text.slice(start, end), inner ?? TEMPLATE, start + shift);
  }
}

/** What never closes is likelier to be misread code than a comment or a string. */
function isUnclosed(text: string, { start, end, isComment }: NonCode): boolean {
  if (end === text.length && text.endsWith('\n')) return true;
  return !isComment && `"'`.includes(text[start]) && text[end - 1] !== text[start];
}

function* aroundHoles(text: string, holes: RegExp, shift: number): Generator<NonCode> {
  for (let start = 0; start < text.length;) {
    holes.lastIndex = start;
    const hole = holes.exec(text);
    const end = hole?.index ?? text.length;
    yield { start: start + shift, end: end + shift, isComment: true };
    if (!hole) return;
    start = end + hole[0].length;
    if (hole.groups?.example) yield* aroundHoles(hole[0], TEMPLATE, end + shift);
    else if ('({'.includes(text[start - 1])) start = bracketEnd(text, start);
  }
}

function bracketEnd(text: string, from: number): number {
  const open = text[from - 1];
  const close = open === '(' ? ')' : '}';
  BRACKET_OR_STRING.lastIndex = from;
  for (let depth = 1, found; (found = BRACKET_OR_STRING.exec(text));) {
    if (found[0] === open) depth++;
    else if (found[0] === close && --depth === 0) return found.index + 1;
  }
  return text.length;
}
