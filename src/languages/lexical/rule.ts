/** The notation in which the table's rules are written. */
import { ID, sticky } from './shapes';

export type Rule = Naming | Group;

interface Naming {
  /** Sticky, and run from a line's first visible character. The match ends with the name, which is its last group. */
  pattern: RegExp;
  /** The kind that it gives an unindented line, and an indented one. With none, the rule does not apply there. */
  atMargin: string | undefined;
  indented: string | undefined;
}

/** Rules that are tried only on lines that pass one quick test. It changes speed, never a result. */
interface Group {
  pattern: RegExp;
  rules: Rule[];
}

/** As a rule's kind: the text of the rule's first group, such as `class` or `enum`. */
export const KEYWORD = '';
/** As a rule's kind: the line defines nothing, whatever a later rule would make of it. */
export const NOTHING = 'nothing';

/**
 * `shape` is a regex with `«»` where the name stands. A regex between the two marks replaces the usual identifier.
 * To stay linear, a shape never lets two neighbouring repeats take the same character.
 */
function naming(shape: string, atMargin: string | undefined, indented: string | undefined, flags = ''): Rule {
  const [before, name, after] = shape.split(/[«»]/);
  return { pattern: sticky(`${before}(${name || ID})(?=${after})`, flags), atMargin, indented };
}

export const rule = (kind: string, shape: string, flags = ''): Rule => naming(shape, kind, kind, flags);
export const atMargin = (kind: string, shape: string): Rule => naming(shape, kind, undefined);
export const indented = (kind: string, shape: string): Rule => naming(shape, undefined, kind);
/** A variable, which is taken for a local one when it is indented. */
export const variable = (shape: string): Rule => naming(shape, 'variable', NOTHING);

export function when(test: string, rules: Rule[]): Rule {
  return { pattern: sticky(test), rules };
}
