import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { oneLine } from '../core/wording';
import { parseRegex, type Parsed } from './regex/parser';
import { forRipgrep } from './regex/rewrite';
import { escapeRegex, isOnly, nodesOf, RegexError, spells, type Node } from './regex/tree';

export interface PatternOptions {
  literal?: boolean;
  ignore_case?: boolean;
  word?: boolean;
  multiline?: boolean;
}

/** A pattern that is ready to run. */
export interface Pattern extends Parsed {
  /** What ripgrep is given, so that it matches what `source` matches in the editor's view of a file. */
  regex: string;
  ignoreCase: boolean;
  word: boolean;
  /** `crossing` is a line pattern that spells out a line end: it crosses that one and no other. */
  reach: 'line' | 'crossing' | 'multiline';
  /** Look-around and back-references need PCRE2. */
  engine: 'default' | 'pcre2';
  /** False when the pattern asks for a carriage return, which ripgrep's CRLF mode hides. */
  crlf: boolean;
  hasNul: boolean;
  /** Files must be decoded first, for it to match the U+FFFD that the editor shows for an undecodable byte. */
  decodes: boolean;
  /** What cannot be syntax was escaped to make `source`. */
  repaired: boolean;
  /** It holds something that only ripgrep can vouch for, such as a Unicode class's name or its compiled size. */
  needsRipgrepCheck: boolean;
}

/** Flags other than `i`, `m` and `s`, named groups, Unicode classes, large or nested counts, and set operations. */
const UNCHECKED_SYNTAX = /\(\?(?!:|[ims][:)])|\\[pP]|\\b\{|\{[\s,\d]*\d\d|\}.*\{|&&|--|~~/s;

export function compilePattern(text: string, options: PatternOptions): Pattern {
  const typed = options.literal ? escapeRegex(checked(text)) : checked(text);
  try {
    return compile(typed, options);
  } catch (error) {
    throw error instanceof RegexError ? invalidAt(typed, error.position, error.message) : error;
  }
}

function compile(typed: string, options: PatternOptions): Pattern {
  const { source, tree } = parseRegex(typed, { i: options.ignore_case ?? false, s: options.multiline ?? false });
  const nodes = [...nodesOf(tree)];
  const has = (test: (node: Node) => boolean): boolean => nodes.some(([node]) => test(node));
  const needsPcre = (node: Node): boolean =>
    node.kind === 'backreference' || (node.kind === 'group' && (node.role === 'lookaround' || node.role === 'atomic'));
  const engine = has(needsPcre) ? 'pcre2' : 'default';
  const reach = options.multiline ? 'multiline' : has((node) => isOnly(node, '\n', '\r\n')) ? 'crossing' : 'line';
  // `\r?\n` asks for no carriage return: it is a line end, as `\n` is.
  const crlf = !nodes.some(
    ([node, parent]) => isOnly(node, '\r', '\r') && !(parent?.kind === 'repeat' && parent.min === 0),
  );
  const target = { source, tree, engine, reach, crlf } as const;
  return {
    ...target,
    ...forRipgrep(target),
    ignoreCase: options.ignore_case ?? false,
    word: options.word ?? false,
    hasNul: has((node) => spells(node, '\0')),
    repaired: source !== typed,
    needsRipgrepCheck: engine === 'pcre2' || source.length > 500 || UNCHECKED_SYNTAX.test(source),
  };
}

/** `PAYMENT_KEY`, `STRIPE_.*`, `process.env.PORT`, or a word such as `password` or `apiKey`. */
const SETTING_NAMES = [
  /(?<![\p{Ll}_])[A-Z][A-Z\d]+_(?![A-Z\d_]*\p{Ll})|(?<!\w)_[A-Z]{2}/u,
  /^\W*[A-Z][A-Z\d]+\W*=|\benv\W+[A-Z]{2}|^\W*(?:PORT|HOST)\W*$/,
  /passw(?:or)?d|secret|credential|(?:api|access|private|auth)\W*_?\W*(?:key|token)/i,
];

/** Whether the pattern looks like the name of a setting, whose value a denied file may hold. */
export function namesSetting({ source }: Pattern): boolean {
  const text = source.replace(/\\[bBsSwW<>]/g, ' ');
  return SETTING_NAMES.some((name) => name.test(text));
}

function checked(text: string): string {
  if (text === '')
    throw new GrepError('InvalidPattern', 'the pattern is empty', 'Give a regex, or "." to match any line.');
  if (text.length > LIMITS.patternLength) {
    const cause = `the pattern has ${text.length} characters, and the limit is ${LIMITS.patternLength}`;
    throw new GrepError('InvalidPattern', cause, 'Search for a shorter part of it.');
  }
  if (!text.isWellFormed()) {
    throw new GrepError('InvalidPattern', 'the pattern holds half of a surrogate pair', 'Give the whole character.');
  }
  return text;
}

export function invalidAt(source: string, position: number, cause: string): GrepError {
  const near = oneLine(source.slice(position, position + 20));
  const reason = `${cause}, at position ${position + 1} (\`${near}\`)`;
  return new GrepError('InvalidPattern', reason, 'Escape special characters with \\, or set literal: true.');
}
