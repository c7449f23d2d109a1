/**
 * Parsing is ten times slower than everything else here, and most of a file is code that a search does not ask
 * about. Emptying those lines leaves valid code in which every remaining name keeps its line, column and range.
 */
import type { Grammar } from '../languages';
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
  const { lines, codeLines } = source;
  const pruning: Pruning = new Array<string | undefined>(lines.length);
  const layout = source.language?.layout;
  const bodies = layout === 'braces' ? bracedBodies(codeLines) : indentedBodies(source);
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
/** Lines of a Ruby body that stand at the level of its header. */
const OUTDENTED = /^\s*(?:rescue|ensure|else|private|protected)\b(?! def)/;

function indentedBodies({ lines, codeLines, language }: Source): Body[] {
  const hasCloser = language?.layout === 'closer';
  const bodies: Body[] = [];
  const open: { body: Body; indent: number }[] = [];
  const close = (row: number, indent: number): void => {
    for (let top = open.at(-1); top && top.indent >= indent; open.pop(), top = open.at(-1)) {
      if (hasCloser) {
        if (top.indent === indent && /^\s*end\b/.test(codeLines[row] ?? '')) top.body.last = row - 1;
        continue;
      }
      let last = row - 1;
      while (last >= top.body.first && /^\s*(?:#|$)/.test(lines[last])) last--;
      top.body.last = last;
    }
  };
  for (let row = 0; row < codeLines.length; row++) {
    const indent = codeLines[row].search(/\S/);
    if (indent < 0 || (hasCloser && OUTDENTED.test(codeLines[row]))) continue;
    close(row, indent);
    const header = row;
    row = endOfBrackets(codeLines, row);
    if (!INDENTED_HEADER.test(codeLines[header])) continue;
    const last = codeLines[row].trimEnd();
    if (hasCloser ? /\bend$|,$/.test(last) : !last.endsWith(':')) continue;
    const body = { header, first: row + 1, last: row };
    bodies.push(body);
    open.push({ body, indent });
  }
  close(codeLines.length, 0);
  return bodies;
}

/** The row on which the parentheses of a header are closed. Other lines are taken one at a time. */
function endOfBrackets(code: string[], row: number): number {
  if (!INDENTED_HEADER.test(code[row])) return row;
  let depth = 0;
  for (let at = row; at < Math.min(code.length, row + HEADER_ROWS); at++) {
    for (const character of code[at]) {
      if (character === '(' || character === '[') depth++;
      else if (character === ')' || character === ']') depth--;
    }
    if (depth <= 0) return at;
  }
  return row;
}

const HEADER_ROWS = 100;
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
