/** The code that each language allows inside its strings, and the markup around it. */
import { type Code, type Dialect, type Embedded, TEMPLATE } from './inert';
import { comment, syntaxOf } from './nonCode';
import { re } from './shapes';

/** Nothing in it is known to be a comment or a string. */
export const ALL_CODE: Code = { syntax: syntaxOf() };

/** Prose with these holes besides those of a template. */
export const withHoles = (holes: string): RegExp => new RegExp(`${TEMPLATE.source}|${holes}`, 'g');

export function embed(at: string, dialect: Dialect | string): Embedded {
  return { at: new RegExp(at, 'y'), dialect: typeof dialect === 'string' ? withHoles(dialect) : dialect };
}

/** A comment only if it closes before another opens, and does not hold `unless`. */
const enclosed = (open: string, close: string, unless = '[]'): ReturnType<typeof comment> =>
  comment(`${open}(?:(?!${open}|${unless})[^]){0,20000}?${close}`, '');

/**
 * HTML, XML and the templates that write them. Text and attributes may be code to one engine or another, so only
 * comments are left out. A server runs the code in an HTML comment, and so do Knockout and old browsers.
 */
export const MARKUP: Code = {
  syntax: syntaxOf(
    enclosed('<!--', '-->', re`\{[{%!]|<[%?]|[$#]\{|@\w|\[if |\bko \w+:`),
    enclosed(re`\{\{--`, re`--\}\}`),
    enclosed(re`\{\{(?:!--|-? ?/\*)`, re`\}\}`),
    enclosed(re`\{#\s`, re`#\}`),
    enclosed('<%(?:#|--)', '%>'),
    enclosed(re`@\*\s`, re`\*@`),
  ),
};

const DOLLAR = re`\$\{|\$[\w\x80-\uffff]+`;
const HASH = re`#\{|#[@$]+\w+`;
const STRING = `["']`;

export const JAVASCRIPT = [embed(re`(?<=\btemplate\s?[:=]\s{0,20})["'\x60]`, MARKUP), embed('`', re`\$\{`)];
export const COMPONENT = [embed('^(?!<script)|</script>', MARKUP), ...JAVASCRIPT];
export const PYTHON = [
  embed(re`(?<=\b(?:[fFtT][rR]?|[rR][fFtT]))${STRING}`, re`\{`),
  // A type that is named before it is defined.
  embed(re`(?<=-> |\b(?:[A-Z]\w{0,40}|list|set|dict|tuple|type)\[|\w: )${STRING}_?[A-Z][a-z][\w.]*[\["']`, ALL_CODE),
  // A field for `format`, or a route's parameter.
  embed(STRING, re`\{[\w.\[\]]+(?:[!:][^{}\s]*)?\}`),
];
/** The formatting macros take names from their string, and an attribute may name a function in one. */
export const RUST = [embed(re`(?<=#\[[^\]\n]{0,200}= ?)"[\w:]+"`, ALL_CODE), embed('["#]', re`\{\w*(?::[^{}\s]*)?\}`)];
/** The expression languages of Spring and Jakarta. */
export const JAVA = [embed('"', re`[$#]\{`)];
export const CSHARP = [embed(re`(?<=\$)[@"]|@\$`, re`\{`)];
export const KOTLIN = [embed('"', DOLLAR)];
export const DART = [embed(STRING, DOLLAR)];
export const SWIFT = [embed('["#]', re`\\#*\(`)];
export const PHP = [embed(re`^|\?>`, MARKUP), embed('["\\n]', re`\{(?=\$)|${DOLLAR}(?:\??->\w+|\[\$?\w+\])?`)];
export const RUBY = [
  embed(re`%[iI]|(?<=:)${STRING}|(?<=eval[ (]<<[^\n]{1,200})\n`, ALL_CODE),
  embed(re`["/\n]|%[^qw]`, HASH),
];
export const ELIXIR = [embed('(?<=~[HLE])"', MARKUP), embed('"', HASH)];
/** The compiler's directives, and the C that cgo takes from a comment. */
export const GO = [embed(re`//(?:go:|export )|/\*(?:[^*]|\*(?!/)){0,50000}\*/\s*import "C"`, ALL_CODE)];
/** A quoted text of several lines is a program, or comes of a misread quote. */
const QUOTED_LINES = embed(re`'[^']*\n|"[^"]*\n`, ALL_CODE);
export const SQL = [QUOTED_LINES];
export const SHELL = [
  QUOTED_LINES,
  embed(re`(?<=\b(?:(?:ba|s|z)?sh|python3?|perl|ruby|node)\b[^\n]{0,200})\n`, ALL_CODE),
  embed(re`(?<=(?:\b(?:trap|eval)|\s-c) |\balias [\w-]{1,40}=)${STRING}`, ALL_CODE),
  // Quotes between backticks end the string too soon, so all of a string with a backtick counts.
  embed('["\\n]', re`^"[^\x60]*\x60[^]*|\x60[^\x60]*\x60|\$\(|${DOLLAR}`),
];
