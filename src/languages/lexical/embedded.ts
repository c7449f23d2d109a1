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

const FENCED = re`(?<=^|\n)[ \t]{0,12}(?<fence>\x60{3,16}(?![^\n]{0,200}\x60)|~{3,16})[^]*?(?:\k<fence>|$)`;
const TAG = re`</?[A-Za-z][\w.-]{0,80}(?=[\s/>])(?:"[^"]{0,500}"|[^<>"]){0,500}`;
/** Site generators run a page's scripts and components, but not those that it shows as code. */
export const MARKDOWN = withHoles(
  re`(?<example>${FENCED}|\x60[^\x60\n]{1,200}\x60)|<script\b[^]*?(?:</script>|$)|${TAG}`,
);

const DOLLAR = re`\$\{|\$[\w\x80-\uffff]+`;
const HASH = re`#\{|#[@$]+\w+`;
const STRING = `["']`;

export const JAVASCRIPT = [
  embed(re`(?<=\btemplate\s?[:=]\s{0,20})["'\x60]`, MARKUP),
  // The value of one of Angular's host bindings, whose key is `(event)` or `[property]`.
  embed(re`(?<=["'][(\[][^\s"']{1,80}[)\]]["'] ?:\s{0,40})["'\x60]`, ALL_CODE),
  // A method's name.
  embed(re`${STRING}[\w$-]{1,200}${STRING} ?\(`, ALL_CODE),
  embed('`', re`\$\{`),
];
export const COMPONENT = [embed('^(?!<script)|</script>', MARKUP), ...JAVASCRIPT];
const GENERIC = re`\b(?!Literal\[)(?:[A-Z]\w{0,40}|list|set|frozenset|dict|tuple|type)\[(?:[^\n()=]{0,100},)?`;
const BEFORE_TYPE = re`(?:->|\w:|\||\bcast\(|\bTypeAlias ?=|\bbound ?=|${GENERIC})\s{0,40}`;
export const PYTHON = [
  embed(re`(?<=\b(?:[fFtT][rR]?|[rR][fFtT]))${STRING}`, re`\{`),
  // A type that is named before it is defined.
  embed(re`(?=${STRING}[\w.]{1,200}(?:[\["']| ?\|))(?<=${BEFORE_TYPE})`, ALL_CODE),
  // A field for `format`, or a route's parameter.
  embed(STRING, re`\{[\w.\[\]]+(?:[!:][^{}\s]*)?\}`),
];
/** A statement that sets or extends `__all__`. */
export const PYTHON_EXPORTS = /\b__all__\b(?:[^\n[(]+|\[(?:[^\]#]+|#.*)*|\((?:[^)#]+|#.*)*)*/g;
/** The formatting macros take names from their string, and an attribute may name a function in one. */
export const RUST = [embed(re`(?<=#\[[^\]\n]{0,200}= ?)"[\w:]+"`, ALL_CODE), embed('["#]', re`\{\w*(?::[^{}\s]*)?\}`)];
const IN_ANNOTATION = re`\((?:[^()"]|"[^"\n]{0,200}"){0,300}`;
const EXPRESSION = re`"(?:"")?(?:[^"\\]|\\.){0,2000}?(?:[@#]\w|\w\(|\w\.\w)`;
/** An annotation's string that has a bean, a variable, a call or a member. Spring Security's are always expressions. */
const ANNOTATION_CODE = [
  embed(re`(?=${EXPRESSION})(?<=@[\w.:]{1,80}${IN_ANNOTATION})`, ALL_CODE),
  embed(re`(?<=@(?:Pre|Post)(?:Authorize|Filter)\(\s{0,40}(?:value ?= ?)?)"`, ALL_CODE),
];
/** The expression languages of Spring and Jakarta. */
export const JAVA = [...ANNOTATION_CODE, embed('"', re`[$#]\{`)];
export const CSHARP = [embed(re`(?<=\$)[@"]|@\$`, re`\{`)];
export const KOTLIN = [...ANNOTATION_CODE, embed('"', DOLLAR)];
export const DART = [embed(STRING, DOLLAR)];
export const SWIFT = [embed('["#]', re`\\#*\(`)];
export const PHP = [
  embed(re`^|\?>`, MARKUP),
  // An inline Blade view.
  embed(re`(?<=<<< ?['"]?(?:blade|BLADE|html|HTML)\b[^\n]{0,200})\n`, ALL_CODE),
  embed('["\\n]', re`\{(?=\$)|${DOLLAR}(?:\??->\w+|\[\$?\w+\])?`),
];
export const RUBY = [
  embed(re`%[iI]|(?<=:)${STRING}|(?<=eval[ (]<<[^\n]{1,200})\n`, ALL_CODE),
  // A symbol as a key.
  embed(re`${STRING}[^"'\n]{1,200}${STRING}:(?!:)`, ALL_CODE),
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
