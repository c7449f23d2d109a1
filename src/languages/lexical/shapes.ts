/** Pieces of regex that the rules of several languages share. */

export const re = String.raw;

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
