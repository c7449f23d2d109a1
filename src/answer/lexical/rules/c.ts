import {
  ANGLES, CAPITALIZED, END, ID, KEYWORD, ONE_LEVEL, OPEN_PARENS, PARENS, type Rule, UPPER_CASE, oneOf, re, rule, sticky,
} from '../rule';

const STATEMENT = oneOf(`if else for while do switch case return goto break sizeof new delete throw catch using friend
  namespace co_return co_await co_yield static_assert`);
const ATTRIBUTE = re`(?:(?:__\w+|alignas|decltype|${UPPER_CASE})${PARENS}|\[\[[^\]]*\]\])`;
const QUALIFIER = re`(?:::)?(?:${ID}(?:${ANGLES})?::){0,6}`;
const TYPE = re`(?:${ATTRIBUTE}[\s*&]+|${QUALIFIER}(?!operator\b)${ID}(?:\s?${ANGLES}[\s*&]*|[\s*&]+))(?![\s*&])`;
const TEMPLATE = re`(?:template\s*${ANGLES}\s*|extern\s+"[^"]*"\s+)?`;
const TYPES = re`${TEMPLATE}(?!${STATEMENT})(?:${TYPE}){1,8}`;
const FUNCTION = re`${QUALIFIER}(?!${STATEMENT}|__attribute|void\b|int\b)`
  + re`«operator\s*(?:\(\)|[^\w\s(]+)|~?${ID}»\s*(?!\(\s*\*)`;
const AFTER_PARAMETERS = re`${oneOf(re`const noexcept override final try throw requires __\w+ ${UPPER_CASE}`)}|->|&`;
const BODY = re`${PARENS}(?:${END}|\s*(?:\{|:(?!:)|(?:${AFTER_PARAMETERS})[^;{]*(?:\{|$)))`;
const TYPED_PARAMETER = re`(?=\(\s*(?:$|[\w:]+(?:${ANGLES})?[\s*&]+\w))`;
const TAG = re`(struct|union|enum|class)(?:\s+(?:class|struct)\b)?\s+`;
const AFTER_BODY = re`\}[\s*]*(?:__\w+(?:${PARENS})?\s+)?(?!__)«»\s*(?:[;,]|__)`;

/** Most lines of C are calls, assignments and control flow, and this turns them away in one step. */
export const C_GATE = sticky(
  re`(?!(?:if|return|else|case|goto|for|while)\b)`
    + re`(?:\w+(?:[\s*&]+[\w(~<"{]|[<]|::)|^\w+\s*\(|[A-Z]\w*\s*[(,=]|[A-Zk]\w*${END}|k[A-Z]|#\s*d|\}\s*[\w*]|~|\[\[|__a)`,
);

/** A return type on a line of its own. */
export const C_PREFIX = sticky(
  re`(?!template\b|${STATEMENT})(?=[^a-z]*[a-z]|[A-Z]+\s*$)[\w:](?:[\w\s*&:<>,]|(?<=__|[A-Z])${PARENS})*`
    + re`(?<=[\w*&>]|__\(\(.{1,80}\)\)|[A-Z]\(.{1,80}\))${END}`,
);

/** A body behind a macro, as in `TEST(Suite, Case) {`. */
export const C_BLOCKS: Rule[] = [rule('function', 3, 0, re`«${UPPER_CASE}»\s*${PARENS}\s*\{`)];

/**
 * One line cannot tell a field from a local variable, nor a wrapped prototype from a wrapped definition.
 * In a header each is most often the former, and in a source file the latter.
 */
export function cRules(file: 'header' | 'source'): Rule[] {
  const isHeader = file === 'header';
  const wrapped = isHeader ? re`(?=(?:${TEMPLATE})(?:\w+\s+){0,3}(?:\w{0,9}_|force)?(?:inline|constexpr)\b|^static\b)` : '(?!extern)';
  return [
    rule('macro', 3, 3, re`#\s*define\s+«»`),
    rule(KEYWORD, 3, 3, re`${TEMPLATE}(?:(?:typedef|static|const)\s+){0,2}${TAG}`
      + re`(?:(?:${ATTRIBUTE}|${UPPER_CASE}|__\w+)\s+(?!final\b)){0,2}${QUALIFIER}`
      + re`«»(?:${ANGLES})?(?:\s+final)?(?:\s*(?:\{|:(?!:))|${END})`),
    rule('declaration', 1, 1, re`${TEMPLATE}(?:struct|union|enum|class)\s+«»\s*;`),
    rule('type', 2, 2, re`typedef\s+(?:struct|union|enum)\s+${ID}[\s*]+«»\s*;`),
    rule('type', 3, 3, re`typedef\s+(?:${TYPE}){1,8}(?:\((?:\w+\s+)?\*?\s*(?=\w+\)\s*\())?«»\s*(?:[;,\[)]|\((?!\s*\*))`),
    rule('type', 3, 3, re`typedef\s[^{]*\{.*\}[\s*]*«»[^{}\s]*\s*(?:,[^{}]{0,200})?$`),
    rule('type', 3, 0, AFTER_BODY),
    rule('field', 0, 2, AFTER_BODY),
    rule('type', 3, 3, re`${TEMPLATE}(?:using|concept)\s+«»\s*=`),
    rule('namespace', 1, 1, re`(?:inline\s+)?namespace\s+${QUALIFIER}«»`),
    rule('variable', 2, 0, re`(?:static\s+)?(?:DEFINE_\w+|LIST_HEAD)\(«»\s*[,)]`),
    rule('function', 3, 3, re`${TYPES}${FUNCTION}${BODY}`),
    rule('function', 3, 3, re`${wrapped}${TYPES}${FUNCTION}${TYPED_PARAMETER}${OPEN_PARENS}`),
    rule('prototype', 0, isHeader ? 2 : 0, re`${ONE_LEVEL}${TYPES}${FUNCTION}${TYPED_PARAMETER}${OPEN_PARENS}`),
    rule('prototype', 1, 1, re`${TYPES}(?!${UPPER_CASE})${FUNCTION}\(`),
    // With no type before it, a name in capitals is a macro being used.
    rule('function', 3, 0, re`(?!${UPPER_CASE}\s*\()${FUNCTION}(?:${BODY}${isHeader ? '' : `|${OPEN_PARENS}`})`),
    rule('function', 0, 3, re`(?!${UPPER_CASE})${QUALIFIER}«~?${CAPITALIZED}»\s*(?=${PARENS}[^;{]*[{:])${BODY}`),
    rule('declaration', 1, 1, re`(?=extern\b)${TYPES}«»\s*[;,\[]`),
    rule('field', 2, 2, re`${TYPES}\(\*\s*«»\)\s*\(`),
    rule('variable', 2, 0, re`${TYPES}${QUALIFIER}(?!__[a-z_]+\s*[;=])«»\s*(?:[;=\[{]|,[^()]*;|__\w)`),
    rule('field', 0, 2, re`(?=static\s+const|constexpr\b)${TYPES}«»\s*[;=\[{]`),
    ...(isHeader ? [rule('field', 0, 2, re`${TYPES}«»\s*(?:;|\[[^=]*;|:\s*\d|,[^()]*;|(?<=_\s|^ {2}\S.{0,99})=|${UPPER_CASE})`)] : []),
    rule('variable', 0, 1, re`${TYPES}«»\s*(?:[;\[]|=(?!=)|,[^()]*;)(?<!\);)`),
    rule('member', 0, 2, re`${ONE_LEVEL}«${UPPER_CASE}|k${CAPITALIZED}»(?:\s*=(?!=)[^;]*$|\s*,${END})`),
  ];
}
