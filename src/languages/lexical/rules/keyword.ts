/** Languages in which a keyword or a mark introduces each definition. */
import {
  ANGLES,
  CAPITALIZED,
  END,
  ID,
  KEYWORD,
  ONE_LEVEL,
  PARENS,
  type Rule,
  UPPER_CASE,
  modifier,
  oneOf,
  re,
  rule,
} from '../rule';

export const PYTHON_RULES: Rule[] = [
  rule('function', 3, 3, re`(?:async\s+)?def\s+«»\s*[(\[]`),
  rule('class', 3, 3, re`class\s+«»\s*[(\[:]`),
  rule('type', 3, 3, re`type\s+«»\s*[\[=]`),
  rule('variable', 2, 0, re`(?!${oneOf('else try except finally')})«»\s*(?:=(?!=)|:[^=]*=|:\s*[\w.]+(?:\[|$))`),
  rule('field', 0, 2, re`self\.«»\s*(?::[^=]*)?=(?!=)`),
  // A comma at the end marks a parameter or an argument.
  rule('field', 0, 2, re`«${UPPER_CASE}» = (?!.*,$)`),
  rule('field', 0, 2, re`${ONE_LEVEL}(?!${oneOf('else try except finally')})«»: [\w.]+(?:\[| [=|]|$)(?!.*,$)`),
  rule('variable', 0, 1, re`«» = (?!.*,$)`),
];

const GO_STATEMENT = oneOf('return go defer if else for switch select case goto break continue var const type func');
const GO_TYPE = re`(?:[*\[]|<-chan|\w)[\w.*\[\]]*(?:\{\}|\(.*|(?<=chan) \S+)?`;

export const GO_RULES: Rule[] = [
  rule('method', 3, 0, re`func\s*\([^()]*\)\s*«»\s*\(`),
  rule('function', 3, 0, re`func\s+«»\s*[(\[]`),
  rule('type', 3, 3, re`type\s+«»`),
  rule('variable', 2, 1, re`(?:var|const)\s+«»`),
  rule('variable', 0, 1, re`«»(?:,\s*\w+)*\s*:=`),
  rule('member', 0, 2, re`${ONE_LEVEL}«${CAPITALIZED}»(?:\s+=\s|${END})`),
  rule('field', 0, 2, re`(?!${GO_STATEMENT})«»(?:,\s*\w+)*\s+${GO_TYPE}(?:${END}|\s+[=\x60{])`),
  rule('member', 0, 2, re`${ONE_LEVEL}«»(?:\s{2,}=\s|\s=\siota\b)`),
  rule('prototype', 0, 1, re`${ONE_LEVEL}(?!${GO_STATEMENT})«»${PARENS} [\w(*\[]`),
];

const RUST = re`(?:#\[[^\]]*\]\s*)*(?:pub(?:\([^()]*\))?\s+)?`;
const RUST_QUALIFIER = re`(?:${modifier('const async unsafe default extern')}|"[^"]*"\s+)`;
const RUST_FUNCTION = re`${RUST}${RUST_QUALIFIER}*fn\s+(?:r#)?(?!\$)«»\s*`;
const RUST_TYPE = re`(?:(?:[a-z_]+::)*${CAPITALIZED}(?:${ANGLES})?|${oneOf(re`[uif]\d+ [ui]size bool char`)})`;

export const RUST_RULES: Rule[] = [
  rule('prototype', 1, 1, re`${RUST_FUNCTION}[(<][^{]*;${END}`),
  rule('function', 3, 3, re`${RUST_FUNCTION}[(<]`),
  rule(KEYWORD, 3, 3, re`${RUST}(?:unsafe\s+)?(struct|enum|union|trait)\s+«»`),
  rule('declaration', 1, 1, re`type\s+«»(?:${ANGLES})?\s*[:;]`),
  rule('type', 3, 2, re`${RUST}type\s+«»`),
  rule('macro', 3, 3, re`macro_rules!\s*«»`),
  rule('namespace', 2, 2, re`${RUST}mod\s+«»\s*;`),
  rule('namespace', 3, 3, re`${RUST}mod\s+«»`),
  rule('constant', 2, 2, re`${RUST}(?:const|static)\s+(?:mut\s+|ref\s+)?«»\s*:`),
  rule('variable', 1, 1, re`let\s+(?:mut\s+)?«»\s*[:=;](?!:)`),
  rule('field', 0, 2, re`(?=pub\b)${RUST}«»:(?!:)`),
  rule('field', 0, 2, re`${ONE_LEVEL}(?![A-Z])«»: ${RUST_TYPE},${END}`),
  rule(
    'member',
    0,
    2,
    re`${ONE_LEVEL}(?!${oneOf('Ok Err Some None Self')})«${CAPITALIZED}»` +
      re`(?:(?=\([A-Z&(\[uifb#])${PARENS}| = [^;,]*| \{[^{}]*\})?,${END}`,
  ),
];

export const RUST_BLOCKS: Rule[] = [
  rule(
    'impl',
    3,
    3,
    re`(?:unsafe\s+)?impl(?:${ANGLES})?\s+(?:[^{]{1,300}?\sfor\s+(?!<)|(?![^{]*\sfor\s(?!<)))` +
      re`(?:&(?:'\w+\s+)?(?:mut\s+)?|dyn\s+)?(?:${ID}::)*«»(?!::)`,
  ),
  rule('unsure', 3, 3, re`(?:unsafe\s+)?«impl»\b`),
];

export const ZIG_RULES: Rule[] = [
  rule('function', 3, 3, re`${modifier('pub export extern inline')}*fn\s+«»\(`),
  rule('type', 3, 3, re`(?:pub\s+)?const\s+«»\s*=\s*(?:packed\s+|extern\s+)?${oneOf('struct enum union opaque')}`),
  rule('variable', 2, 1, re`(?:pub\s+)?(?:const|var)\s+«»(?!\s*=\s*@import)`),
];

export const RUBY_RULES: Rule[] = [
  rule(
    'method',
    3,
    3,
    re`${modifier('private protected public private_class_method module_function')}?` +
      re`def\s+(?:${ID}\.)?«${ID}[?!=]?|\[\]=?|[-+*/%<>=!~^&|]+@?»(?!\.)`,
  ),
  rule(KEYWORD, 3, 3, re`(class|module)\s+(?:::)?(?:${ID}::)*«${CAPITALIZED}»(?!::)`),
  rule('constant', 2, 2, re`«${CAPITALIZED}»\s*(?:\|\|)?=(?![=~>])`),
  rule('field', 2, 2, re`(?:attr_(?:reader|writer|accessor)|alias_method|define_method)[\s(]+:«${ID}[?!]?»`),
  rule('field', 2, 2, re`alias\s+:?«${ID}[?!]?»`),
  rule('variable', 1, 1, re`@{0,2}«»\s*=(?![=~>])`),
];

export const ELIXIR_RULES: Rule[] = [
  rule('function', 3, 3, re`def(?:macro|guard)?p?\s+«${ID}[?!]?»`),
  rule('module', 3, 3, re`def(?:module|protocol)\s+(?:${ID}\.)*«»(?!\.)`),
];

export const LUA_RULES: Rule[] = [
  rule('function', 3, 3, re`(?:local\s+)?function\s+(?:${ID}[.:])*«»\s*\(`),
  rule('function', 3, 2, re`(?:local\s+)?(?:${ID}\.)*«»\s*=\s*function\b`),
  rule('variable', 2, 1, re`local\s+«»(?!\s*=\s*require\b)`),
];

const SHELL_NAME = re`«\w[\w:.-]*(?![\w:.-])»`;

export const SHELL_RULES: Rule[] = [
  rule('function', 3, 3, re`function\s+${SHELL_NAME}\s*(?:[({#]|$)`),
  rule('function', 3, 3, re`${SHELL_NAME}\s*\(\s*\)\s*(?:[({#]|$)`),
  rule('variable', 1, 1, re`local\s+(?:-\w+\s+)*«»`),
  rule('variable', 2, 2, re`(?:export|readonly)\s+(?:-\w+\s+)*«»=`),
  rule('variable', 2, 1, re`(?:(?:declare|typeset)\s+(?:-\w+\s+)*)?«»=`),
];

export const SQL_RULES: Rule[] = [
  rule(
    'table',
    3,
    3,
    re`create\s+${modifier('or replace temp temporary unique materialized virtual')}*` +
      re`${modifier('table view index type trigger sequence function procedure')}(?:if\s+not\s+exists\s+)?` +
      re`(?:["\x60\[]?\w+["\x60\]]?\.)?["\x60\[]?«»`,
    'i',
  ),
];

export const PROTOBUF_RULES: Rule[] = [
  rule(KEYWORD, 3, 3, re`(message|enum|service)\s+«»(?:\s*\{|${END})`),
  rule('rpc', 3, 3, re`rpc\s+«»\s*\(`),
  rule(
    'field',
    0,
    2,
    re`(?!option\b)${modifier('optional required repeated')}?` + re`(?:[\w.]+(?:${ANGLES})?\s+)?«»\s*=\s*\d`,
  ),
];

export const MARKDOWN_RULES: Rule[] = [rule('heading', 1, 0, re`#{1,6}\s+\x60?(?!\s)«.*[^\s#\x60]|[^\s#\x60]»`)];
