/** The notation in which the table's rules are written. */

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

export const re = String.raw;

/** As a rule's kind: the text of the rule's first group, such as `class` or `enum`. */
export const KEYWORD = '';
/** As a rule's kind: the line defines nothing, whatever a later rule would make of it. */
export const NOTHING = 'nothing';

const CLASSES: Record<string, string> = { '\\w': re`\w$\u0080-\uffff`, '\\s': re` \t\r` };

/**
 * A sticky regex in which `\w` takes every non-ASCII character and `\s` takes none. Lines may be UTF-8 read as latin1,
 * and the two classes must not overlap, or a run of no-break spaces could be split between them in many ways.
 */
export function sticky(source: string, flags = ''): RegExp {
  const widened = source.replace(/\[(?:\\.|[^\]\\])*\]|\\./g, (token) => {
    if (token.startsWith('[')) return token.replace(/\\./g, (escape) => CLASSES[escape] ?? escape);
    return token in CLASSES ? `[${CLASSES[token]}]` : token;
  });
  return new RegExp(widened, `y${flags}`);
}

export function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

export const ID = re`(?!\d)\w+(?!\w)`;

/**
 * `shape` is a regex with `«»` where the name stands. A regex between the two marks replaces the usual identifier.
 * To stay linear, a shape never lets two neighbouring repeats take the same character.
 */
export function rule(kind: string, shape: string, flags = ''): Naming {
  const [before, name, after] = shape.split(/[«»]/);
  return { pattern: sticky(`${before}(${name || ID})(?=${after})`, flags), atMargin: kind, indented: kind };
}

export const atMargin = (kind: string, shape: string): Rule => ({ ...rule(kind, shape), indented: undefined });
export const indented = (kind: string, shape: string): Rule => ({ ...rule(kind, shape), atMargin: undefined });
/** A variable, which is taken for a local one when it is indented. */
export const variable = (shape: string): Rule => ({ ...rule('variable', shape), indented: NOTHING });

export function when(test: string, rules: Rule[]): Rule {
  return { pattern: sticky(test), rules };
}

/** One of the space-separated words. */
export function oneOf(words: string): string {
  return re`(?:${words.trim().split(/\s+/).join('|')})(?!\w)`;
}

/** One of the words, and the space after it. */
export function modifier(words: string): string {
  return re`(?:${oneOf(words)}\s+)`;
}

function nested(open: string, plain: string, close: string, depth: number): string {
  return `${open}(?:${plain}${depth > 1 ? `|${nested(open, plain, close, depth - 1)}` : ''})*${close}`;
}

export const PARENS = nested(re`\(`, '[^()]', re`\)`, 4);
export const SQUARES = nested(re`\[`, re`[^\[\]]`, re`\]`, 2);
/** Type arguments. The `>` of an arrow closes nothing. */
export const ANGLES = nested('<', '[^<>]|(?<=[=-])>', '(?<![=-])>', 4);
/** A parameter list that goes on in the next line. */
export const OPEN_PARENS = re`\((?:[^()]|${nested(re`\(`, '[^()]', re`\)`, 2)})*$`;
/** Nothing but a comment is left. */
export const END = re`\s*(?:$|//|/\*)`;
/** The line is indented once, as a member of a top-level type is and a wrapped argument seldom is. */
export const ONE_LEVEL = re`(?<=^(?:\t| {2}| {4}))`;
export const UPPER_CASE = re`[A-Z][A-Z\d_]+(?!\w)`;
export const CAPITALIZED = re`[A-Z]\w*(?!\w)`;
export const ANNOTATION = re`@(?!interface\b)[\w.:]+(?![\w.:])(?:${PARENS})?\s*`;
