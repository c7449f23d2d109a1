import { KEYWORD, type Rule, indented, rule, variable } from '../rule';
import { ANGLES, ANNOTATION, CAPITALIZED, END, ID, OPEN_PARENS, PARENS, modifier, oneOf, re } from '../shapes';

const EXPORT = `${modifier('export default declare abstract async')}*`;
const MODIFIER = modifier('public private protected static readonly override abstract declare accessor async get set');
const MEMBER = `(?:${ANNOTATION})*${MODIFIER}*`;
const STATEMENT = re`(?:${oneOf('if for while switch return await typeof function super with')}|(?:catch|async)\s)`;
const METHOD = re`(?:\*\s?)?(?!${STATEMENT})«#?${ID}»\??(?:${ANGLES})?\s?`;
const VARIABLE = re`${EXPORT}(?:const|let|var)\s+«»`;
const TYPE_ANNOTATION = '(?::(?:[^=]|=>)*)?';
const TYPED_PARAMETER = re`\(\s*(?:\.\.\.)?\w+\??:`;
const ARROW = re`(?:${ANGLES}\s*)?${PARENS}\s*(?::(?:[^=]|=(?!>))*)?=>|${ID}\s*=>`;
const FUNCTION_VALUE =
  re`\s*(?:async\b\s*)?(?:function\b|${ARROW}|<\s*(?:$|[A-Z]\w*(?:,| extends ))|` +
  re`(?:${ANGLES})?(?=${TYPED_PARAMETER}|\(\{?\s*$)${OPEN_PARENS})`;
const PRIMITIVE = oneOf('string number boolean void any unknown never object symbol bigint');
const TYPE_TO_END = re`\s*(?:${PRIMITIVE}|${CAPITALIZED}(?![.(]))[^(]*$`;

export const JAVASCRIPT_RULES: Rule[] = [
  rule('declaration', re`${EXPORT}function\s+«»(?:${ANGLES})?${PARENS}\s*(?::[^{]*|;\s*)$`),
  rule('function', re`(?:module\.exports\s*=\s*|return\s+|;?\(|!)?${EXPORT}function(?:\s*\*\s*|\s+)«»\s*[(<]`),
  rule(
    KEYWORD,
    re`(?:module\.exports\s*=\s*|return\s+)?(?:${ANNOTATION})*${EXPORT}(?:const\s+)?` +
      re`(class|interface|enum|namespace)\s+(?!extends\b)«»(?:\s*[{<]|\s+(?:extends|implements)\b|${END})`,
  ),
  rule('type', re`${EXPORT}type\s+«»\s*[<=]`),
  rule('alias', re`export\s+(?:type\s+)?(?:\{[^}]*?\s|\*\s)as\s+(?!default\b)«»`),
  rule('class', re`${VARIABLE}\s*=\s*class\b`),
  rule('function', re`${VARIABLE}\s*${TYPE_ANNOTATION}=${FUNCTION_VALUE}`),
  variable(re`${VARIABLE}(?!\s*=\s*(?:require|await import)\()(?:\s*[=:;,!]|${END})`),
  rule('method', re`${MEMBER}${METHOD}${PARENS}\s*(?:\{|:.*[\w>\])}'"](?<!=>|extends)\s*\{)`),
  rule('declaration', re`${MEMBER}${METHOD}${PARENS}:`),
  indented('method', re`(?!abstract\b)${MODIFIER}+${METHOD}(?:${OPEN_PARENS}|<$)`),
  indented('method', re`${METHOD}(?=${TYPED_PARAMETER}|(?<=\sconstructor))${OPEN_PARENS}`),
  rule(
    'function',
    re`${MEMBER}(?:${ID}\.){0,5}(?!exports\b)«#?${ID}»(?:: \w+(?:${ANGLES})?)?\s*=` +
      re`(?!\s*\(\s*$)${FUNCTION_VALUE}`,
  ),
  indented('field', re`${MEMBER}«»(?:\?:|:(?:.*;${END}|\s*(?:${ARROW})${TYPE_TO_END}|(?!.*,$)${TYPE_TO_END}))`),
  indented('function', re`«»:(?!\s*\(\s*$)${FUNCTION_VALUE}`),
  indented('field', re`(?:${ANNOTATION})*(?:${MODIFIER}+|(?=#))«#?${ID}»(?:\s*[!:=;]|${END})`),
  rule('variable', re`(?:module\.)?exports\.«»\s*=(?!=|\s*(?:void 0|exports\.|require\(|\w+;?$))`),
  indented('member', re`«${CAPITALIZED}» = [^;]*,${END}`),
];

/** Text before any brace or wrapped argument. */
const FIRST_LINE = re`(?:[^{(]|\{\}|\((?! )){1,200}?`;

/** A callback that has a name, as in `on('x', function handle() {`. */
export const JAVASCRIPT_BLOCKS: Rule[] = [
  rule('function', re`${FIRST_LINE}(?<=[(\[]|, |= )(?:async )?function «»\s*${PARENS}\s*\{`),
  rule('unsure', re`${FIRST_LINE}\b«function»(?: \w|(?<=[^s] = function))`),
  indented('field', re`«» = `),
];
