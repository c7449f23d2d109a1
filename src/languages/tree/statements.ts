/** Finds the statements of brace languages that can be taken out whole without harm to those around them. */
import { BRACKETS } from '../lexical/outline';
import type { Source } from '../source';

/** Rows, both included. */
export interface Rows {
  first: number;
  last: number;
}

/** A file, or a brace that ends its line. Any other bracket holds no statements that can be told apart. */
interface Block {
  /** The row on which the current statement starts. */
  first: number;
  /** The current statement holds something that its neighbours need, such as a `case` label. */
  isNeeded: boolean;
}

/** A line that goes on with the statement before it, though that seemed complete. */
const GOES_ON = /^\s*(?:else|elseif|catch|finally|while|as|satisfies)\b|^\s*(?:[.?:,;=)\]>{+|&/-]|<\/)/;
const NEEDED = /^\s*(?:(?:case|default)\b|#\s*(?:if|el|endif))/;

/** In the order in which they end, so inner ones come before the statement that holds them. */
export function removableStatements({ lines, codeLines, language }: Source): Rows[] {
  const isPhp = language?.name === 'php';
  const statements: Rows[] = [];
  const open: (Block | undefined)[] = [{ first: 0, isNeeded: false }];
  /** A statement that seems complete, until the next line of code says otherwise. */
  let ended: { block: Block; last: number } | undefined;
  for (let row = 0; row < codeLines.length; row++) {
    const code = codeLines[row];
    const end = code.trimEnd().length;
    // The mask counts PHP's tags as part of the markup around them.
    const hasTag = isPhp && /<\?|\?>/.test(lines[row]);
    if (end === 0 && !hasTag) continue;
    if (ended && !GOES_ON.test(code)) {
      const { block, last } = ended;
      if (!block.isNeeded) statements.push({ first: block.first, last });
      Object.assign(block, { first: last + 1, isNeeded: false });
    }
    const block = open[open.length - 1];
    if (block && (hasTag || NEEDED.test(code))) block.isNeeded = true;
    // A comment or string that starts after the code may run on into the next row.
    const endsInCode = lines[row].trimEnd().length === end;
    let closed: Block | undefined | false = false;
    for (let at = 0; at < end; at++) {
      const step = BRACKETS[code.charCodeAt(at)];
      if (step > 0) open.push(at === end - 1 && endsInCode && code[at] === '{' ? blockAfter(code, row) : undefined);
      else if (step < 0 && open.length > 1) closed = open.pop();
    }
    const current = open[open.length - 1];
    // Only a block's brace ends a statement: another may close an interpolation or an attribute in markup.
    const ends = endsInCode && (code[end - 1] === ';' || (code[end - 1] === '}' && !!closed));
    ended = ends && current ? { block: current, last: row } : undefined;
  }
  return statements;
}

function blockAfter(header: string, row: number): Block {
  // Java's enum constants end in a semicolon, and the members after them cannot do without it.
  return { first: row + 1, isNeeded: /\benum\b/.test(header) };
}
