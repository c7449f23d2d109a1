/** Languages in which a keyword or a mark introduces each definition. */
import { KEYWORD, NOTHING, type Rule, atMargin, indented, rule, variable } from '../rule';
import { ANGLES, CAPITALIZED, END, ID, ONE_LEVEL, PARENS, UPPER_CASE, modifier, oneOf, re } from '../shapes';

export const PYTHON_RULES: Rule[] = [
  rule('function', re`(?:async\s+)?def\s+«»\s*[(\[]`),
  rule('class', re`class\s+«»\s*[(\[:]`),
  rule('type', re`type\s+«»\s*[\[=]`),
  atMargin('variable', re`(?!${oneOf('else try except finally')})«»\s*(?:=(?!=)|:[^=]*=|:\s*[\w.]+(?:\[|$))`),
  indented('field', re`self\.«»\s*(?::[^=]*)?=(?!=)`),
  // A comma at the end marks a parameter or an argument.
  indented('field', re`«${UPPER_CASE}|__\w+__» = (?!.*,$)`),
  indented('field', re`${ONE_LEVEL}(?!${oneOf('else try except finally')})«»: [\w.]+(?:\[| [=|]|$)(?!.*,$)`),
];

/** One line cannot tell a class's attribute from a local variable. */
export const PYTHON_BLOCKS: Rule[] = [indented('field', re`«» = `)];

const GO_STATEMENT = oneOf('return go defer if else for switch select case goto break continue var const type func');
const GO_TYPE = re`(?:[*\[]|<-chan|\w)[\w.*\[\]]*(?:\{\}|\(.*|(?<=chan) \S+)?`;

export const GO_RULES: Rule[] = [
  atMargin('method', re`func\s*\([^()]*\)\s*«»\s*\(`),
  atMargin('function', re`func\s+«»\s*[(\[]`),
  rule('type', re`type\s+«»`),
  variable(re`(?:var|const)\s+«»`),
  indented(NOTHING, re`«»(?:,\s*\w+)*\s*:=`),
  indented('member', re`${ONE_LEVEL}«${CAPITALIZED}»(?:\s+=\s|${END})`),
  indented('field', re`(?!${GO_STATEMENT})«»(?:,\s*\w+)*\s+${GO_TYPE}(?:${END}|\s+[=\x60{])`),
  indented('member', re`${ONE_LEVEL}«»(?:\s{2,}=\s|\s=\siota\b)`),
  indented('declaration', re`${ONE_LEVEL}(?!${GO_STATEMENT})«»${PARENS} [\w(*\[]`),
];

const RUST = re`(?:#\[[^\]]*\]\s*)*(?:pub(?:\([^()]*\))?\s+)?`;
const RUST_QUALIFIER = re`(?:${modifier('const async unsafe default extern')}|"[^"]*"\s+)`;
const RUST_FUNCTION = re`${RUST}${RUST_QUALIFIER}*fn\s+(?:r#)?(?!\$)«»\s*`;
const RUST_TYPE = re`(?:(?:[a-z_]+::)*${CAPITALIZED}(?:${ANGLES})?|${oneOf(re`[uif]\d+ [ui]size bool char`)})`;

export const RUST_RULES: Rule[] = [
  rule('declaration', re`${RUST_FUNCTION}[(<][^{]*;${END}`),
  rule('function', re`${RUST_FUNCTION}[(<]`),
  rule(KEYWORD, re`${RUST}(?:unsafe\s+)?(struct|enum|union|trait)\s+«»`),
  rule('declaration', re`type\s+«»(?:${ANGLES})?\s*[:;]`),
  rule('type', re`${RUST}type\s+«»`),
  rule('macro', re`macro_rules!\s*«»`),
  rule('declaration', re`${RUST}mod\s+«»\s*;`),
  rule('module', re`${RUST}mod\s+«»`),
  rule('constant', re`${RUST}(?:const|static)\s+(?:mut\s+|ref\s+)?«»\s*:`),
  rule(NOTHING, re`let\s+(?:mut\s+)?«»\s*[:=;](?!:)`),
  indented('field', re`(?=pub\b)${RUST}«»:(?!:)`),
  indented('field', re`${ONE_LEVEL}(?![A-Z])«»: (?:&'\w+ [^,]+|${RUST_TYPE}),${END}`),
  indented(
    'member',
    re`${ONE_LEVEL}(?!${oneOf('Ok Err Some None Self')})«${CAPITALIZED}»` +
      re`(?:(?=\((?:[A-Z&(\[uifb#]|\w+::))${PARENS}| = [^;,]*| \{[^{}]*\})?,${END}`,
  ),
];

export const RUST_BLOCKS: Rule[] = [
  rule(
    'impl',
    re`(?:unsafe\s+)?impl(?:${ANGLES})?\s+(?:[^{]{1,300}?\sfor\s+(?!<)|(?![^{]*\sfor\s(?!<)))` +
      re`(?:&(?:'\w+\s+)?(?:mut\s+)?|dyn\s+)?(?:${ID}::)*«»(?!::)`,
  ),
  rule('unsure', re`(?:unsafe\s+)?«impl»\b`),
];

export const ZIG_RULES: Rule[] = [
  rule('function', re`${modifier('pub export extern inline')}*fn\s+«»\(`),
  rule('type', re`(?:pub\s+)?const\s+«»\s*=\s*(?:packed\s+|extern\s+)?${oneOf('struct enum union opaque')}`),
  variable(re`(?:pub\s+)?(?:const|var)\s+«»(?!\s*=\s*@import)`),
];

/** Calls that define the method which their first argument names, Rails' among them. */
const RUBY_DEFINER = oneOf(
  '[cm]?attr_(?:reader|writer|accessor) alias_method define_method class_attribute delegate attribute scope ' +
    'belongs_to has_(?:one|many|and_belongs_to_many)',
);

export const RUBY_RULES: Rule[] = [
  rule(
    'method',
    re`${modifier('private protected public private_class_method module_function')}?` +
      re`def\s+(?:${ID}\.)?«${ID}[?!=]?|\[\]=?|[-+*/%<>=!~^&|]+@?»(?!\.)`,
  ),
  rule(KEYWORD, re`(class|module)\s+(?:::)?(?:${ID}::)*«${CAPITALIZED}»(?!::)`),
  rule('constant', re`«${CAPITALIZED}»\s*(?:\|\|)?=(?![=~>])`),
  rule('field', re`${RUBY_DEFINER}[\s(]+:«${ID}[?!]?»`),
  rule('field', re`alias\s+:?«${ID}[?!]?»`),
];

export const ELIXIR_RULES: Rule[] = [
  rule('function', re`def(?:macro|guard)?p?\s+«${ID}[?!]?»`),
  rule('module', re`def(?:module|protocol)\s+(?:${ID}\.)*«»(?!\.)`),
];

export const LUA_RULES: Rule[] = [
  rule('function', re`(?:local\s+)?function\s+(?:${ID}[.:])*«»\s*\(`),
  rule('function', re`(?:local\s+)?(?:${ID}\.)*«»\s*=\s*function\b`),
  variable(re`local\s+«»(?!\s*=\s*require\b)`),
];

const SHELL_NAME = re`«\w[\w:.-]*(?![\w:.-])»`;

export const SHELL_RULES: Rule[] = [
  rule('function', re`function\s+${SHELL_NAME}\s*(?:[({#]|$)`),
  rule('function', re`${SHELL_NAME}\s*\(\s*\)\s*(?:[({#]|$)`),
  rule('variable', re`(?:export|readonly)\s+(?:-\w+\s+)*«»=`),
  variable(re`(?:(?:declare|typeset)\s+(?:-\w+\s+)*)?«»=`),
];

export const SQL_RULES: Rule[] = [
  rule(
    'table',
    re`create\s+${modifier('or replace temp temporary unique materialized virtual')}*` +
      re`${modifier('table view index type trigger sequence function procedure')}(?:if\s+not\s+exists\s+)?` +
      re`(?:["\x60\[]?\w+["\x60\]]?\.)?["\x60\[]?«»`,
    'i',
  ),
];

export const PROTOBUF_RULES: Rule[] = [
  rule(KEYWORD, re`(message|enum|service)\s+«»(?:\s*\{|${END})`),
  rule('rpc', re`rpc\s+«»\s*\(`),
  indented(
    'field',
    re`(?!option\b)${modifier('optional required repeated')}?` + re`(?:[\w.]+(?:${ANGLES})?\s+)?«»\s*=\s*\d`,
  ),
];

export const MARKDOWN_RULES: Rule[] = [atMargin('heading', re`#{1,6}\s+\x60?(?!\s)«.*[^\s#\x60]|[^\s#\x60]»`)];
