/**
 * Parsing is ten times slower than everything else here, and most of a file is code that a search does not ask
 * about. Emptying those lines leaves valid code in which every remaining name keeps its line, column and range.
 */
import type { Grammar, Language } from '../languages';
import { Outline, type Statement } from '../lexical/outline';
import type { Source } from '../source';
import { removableStatements, type Rows } from './statements';

/** The lines between a header and the end of its body. */
interface Body extends Rows {
  header: number;
}

/** The rows whose bodies have to stay, each list in order. */
export interface Keep {
  rows: number[];
  /** These keep only the types and modules around them, not functions. */
  members: number[] | 'all';
}

/** The rows to replace, and what with. */
export type Pruning = (string | undefined)[];

export function prune(source: Source, grammar: Grammar, keep: Keep): Pruning {
  const { lines, codeLines, language } = source;
  if (!language) return [];
  const pruning: Pruning = new Array<string | undefined>(lines.length);
  const { layout } = language;
  const bodies = layout === 'braces' ? bracedBodies(codeLines) : indentedBodies(source, language);
  const empty = ({ first, last }: Rows): void => {
    // A conditional may open inside these rows and close outside them.
    for (let row = first; row <= last; row++) {
      if (pruning[row] !== '' && !(grammar.macros && CONDITIONAL.test(codeLines[row]))) pruning[row] = '';
    }
  };
  let done = -1;
  const holdsRow = holding(keep.rows);
  const holdsMember = keep.members === 'all' ? (): boolean => true : holding(keep.members);
  for (const body of bodies) {
    if (body.first <= done || body.last < body.first) continue;
    if (holdsRow(body) || (holdsMember(body) && holdsDefinitions(source, body, grammar))) continue;
    empty(body);
    if (layout === 'indent') pruning[body.last] = `${/^\s*/.exec(lines[body.header])?.[0]} pass`;
    done = body.last;
  }
  if (layout !== 'braces' || keep.members === 'all') return pruning;
  done = Infinity;
  for (const statement of removableStatements(source).reverse()) {
    if (statement.first >= done || holdsRow(statement) || holdsMember(statement)) continue;
    empty(statement);
    done = statement.first;
  }
  return pruning;
}

/** A test for whether a range holds one of these rows. */
function holding(rows: number[]): (range: Rows) => boolean {
  const before = new Int32Array((rows.at(-1) ?? 0) + 2);
  for (const row of rows) before[row + 1] = 1;
  for (let row = 1; row < before.length; row++) before[row] += before[row - 1];
  const countBefore = (row: number): number => before[Math.min(row, before.length - 1)];
  return ({ first, last }) => countBefore(last + 1) > countBefore(first);
}

const CONDITIONAL = /^\s*#\s*(?:if|el|endif)/;

/** Pairs of braces in which the first ends its line and the second starts one, in the order of their opening. */
function bracedBodies(code: string[]): Body[] {
  const bodies: Body[] = [];
  const open: (Body | undefined)[] = [];
  for (let row = 0; row < code.length; row++) {
    const line = code[row];
    if (!line.includes('{') && !line.includes('}')) continue;
    const start = line.length - line.trimStart().length;
    const end = line.trimEnd().length - 1;
    for (let at = start; at <= end; at++) {
      if (line[at] === '{') {
        const body = at === end && line[at - 1] !== '$' ? { header: row, first: row + 1, last: row } : undefined;
        open.push(body);
        if (body) bodies.push(body);
      } else if (line[at] === '}') {
        const body = open.pop();
        if (body && at === start) body.last = row - 1;
      }
    }
  }
  return bodies;
}

const INDENTED_HEADER = /^\s*(?:(?:async |private |protected )?def|class|module)\s/;

/** The bodies of functions and types, from their first statement to their last. */
function indentedBodies({ text, codeLines }: Source, language: Language): Body[] {
  const outline = new Outline(language, text);
  const bodies = new Map<Statement, Body>();
  for (let row = 0; row < codeLines.length; row++) {
    const { first, parent } = outline.statementAt(row + 1) ?? {};
    if (!parent || first?.line !== row + 1 || first.depth !== parent.first.depth || bodies.has(parent)) continue;
    const header = parent.header.line - 1;
    if (!INDENTED_HEADER.test(codeLines[header])) continue;
    outline.finish(parent);
    const end = (parent.last ?? first).endLine - 1;
    // Ruby's brackets are not counted, so a header that wraps cannot be told from its body.
    const isSure = !language.closer || (!/[(,]\s*$/.test(codeLines[header]) && /^\s*end\b/.test(codeLines[end]));
    bodies.set(parent, { header, first: row, last: !isSure ? header : language.closer ? end - 1 : end });
  }
  return [...bodies.values()];
}

const CONTAINER = /\b(?:class|interface|enum|record|trait|impl|namespace|mod|module)\s+[\w<][^=;]*$|^\s*impl\b/;
const WRAPPER = /^[;!]?\(+(?:async )?(?:function\b|\()|^[;!]function\b|^\}\)?\(.*\bfunction\b|^(?:define|jQuery|\$)\(/;
const FUNCTION = /\)[^(]*$|=>\s*\{\s*$/;

/** Whether an outline has to look inside: types and modules, but not functions or tables of data. */
function holdsDefinitions({ codeLines: code, language }: Source, body: Body, grammar: Grammar): boolean {
  if (language?.layout !== 'braces') return /^\s*(?:class|module)\s/.test(code[body.header]);
  let row = body.header;
  // A brace on a line of its own belongs to the line above, past any `where` clause.
  while (row > 0 && body.header - row < 12 && /^\s*(?:\{\s*$|$|where\b|#|\w+:[^:].*,\s*$)/.test(code[row])) row--;
  const header = code[row].slice(0, 500);
  if (grammar.wasm === 'go') return /\b(?:interface|struct) *\{/.test(header) && !/^(?:func|\))/.test(header);
  if (grammar.macros === 'c') return !FUNCTION.test(header) && !/=\s*\{?\s*$/.test(header);
  if (grammar.macros === 'rust') return !/\bfn\s|^\s*\)|macro_rules!/.test(header);
  return !FUNCTION.test(header) || CONTAINER.test(header) || WRAPPER.test(header);
}
