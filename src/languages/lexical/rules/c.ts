/** C and C++, which have no keyword for a function or variable: a name is defined when types stand before it. */
import { KEYWORD, NOTHING, type Rule, atMargin, indented, rule, when } from '../rule';
import { ANGLES, CAPITALIZED, END, ID, ONE_LEVEL, OPEN_PARENS, PARENS, UPPER_CASE, oneOf, re, sticky } from '../shapes';

const STATEMENT = oneOf(`if else for while do switch case return goto break sizeof new delete throw catch using
  namespace co_return co_await co_yield static_assert friend(?=[^({]*;)`);
const ATTRIBUTE_NAME = re`(?:__\w+|alignas|decltype|${UPPER_CASE})`;
const ATTRIBUTE = re`(?:${ATTRIBUTE_NAME}(?:${PARENS})?|\[\[[^\]]*\]\])`;
const QUALIFIER = re`(?:${ID}(?:${ANGLES})?::){0,6}`;
/** One word of a type, with whatever parts it from the next. */
const TYPE_WORD =
  re`(?:(?!operator\b)\w+(?:[\s*&]+|::|\s?${ANGLES}(?:::|[\s*&]*)|` +
  re`(?=\()(?<=\b${ATTRIBUTE_NAME})${PARENS}[\s*&]+)(?![\s*&])|\[\[[^\]]*\]\]\s|(?<![\w>])::)`;
const TEMPLATE = re`(?:template\s*${ANGLES}\s*|extern\s+"[^"]*"\s+)?`;
/** Types, and then any qualifiers of the name. */
const TYPES = re`${TEMPLATE}(?!${STATEMENT}|${QUALIFIER}~?\w+\s?[(=;](?!\*))${TYPE_WORD}{1,14}`;
const NO_FUNCTION = oneOf('void int __attribute__ __printf __scanf __acquires __releases __must_hold');
const OPERATOR = re`operator(?:\s*(?:\(\)|[^\w\s(]+)|\s+\w+)`;
const FUNCTION = re`(?!${STATEMENT}|${NO_FUNCTION})«${OPERATOR}|~?${ID}»\s*(?!\(\s*\*)`;
const AFTER_PARAMETERS = re`${oneOf(re`const noexcept override final try throw requires __\w+ ${UPPER_CASE}`)}|->|&`;
const BODY = re`${PARENS}(?:${END}|\s*(?:\{|:(?!:)|(?:${AFTER_PARAMETERS})[^;{]*(?:\{|$)))`;
const WRAPPED_PARAMETERS = re`(?=\(\s*(?:$|[\w:]+(?:${ANGLES})?[\s*&]+\w))${OPEN_PARENS}`;
const INLINE = re`(?=${TEMPLATE}(?:\w+\s+){0,3}(?:\w{0,9}_|force)?(?:inline|constexpr)\b|^static\b)`;
const AFTER_BODY = re`\}[\s*]*(?:__\w+(?:${PARENS})?\s+)?(?!__)«»\s*(?:[;,]|__)`;
const AFTER_FIELD = re`(?:;|\[[^=]*;|:\s*\d|,[^()]*;|(?<=_\s|^ {2}\S.{0,99})=|${UPPER_CASE}\()`;
/** By a common convention, the name of a field ends with an underscore. */
const MEMBER_NAME = re`${ID}(?<=_)`;
const PLAIN_VARIABLE = re`(?:const )?(?:struct \w+|unsigned \w+|int|char|bool|long|void) \**«»`;

/** Most lines are calls, assignments, control flow and wrapped parameters, and this rules them out in one step. */
const MAY_DEFINE =
  re`(?!(?:if|return|else|case|goto|for|while)\b)(?:` +
  re`\w+(?:[\s*&]+[\w(~<"{:](?![\w\s*,]*(?:\)(?<!\(\*.*)|,$))|<|::)|^\w+\s*\(|` +
  re`_?[A-Z]\w*(?:\s*[(,=]|${END})|k[A-Z]|#\s*d|\}\s*[\w*]|[~\[:]|__a|operator)`;

/** A return type on a line of its own. */
export const C_PREFIX = sticky(
  re`(?!template\b|${STATEMENT})(?=[^a-z]*[a-z]|[A-Z]+\s*$)[\w:]` +
    re`(?:[\w\s*&:<>,]|(?<=[a-z])\(\)(?=>)|(?<=__|[A-Z])${PARENS})*` +
    re`(?<=[\w*&>]|__\(\(.{1,80}\)\)|[A-Z]\(.{1,80}\))${END}`,
);

/** A body behind a macro, as in `SYSCALL_DEFINE0(sync) {`. */
export const C_BLOCKS: Rule[] = [atMargin('function', re`«${UPPER_CASE}»\s*${PARENS}\s*\{`)];

const KEYWORD_RULES = when(re`[#}]|type|using|concept|namespace|inline n|template`, [
  rule('macro', re`#\s*define\s+«»`),
  atMargin('type', AFTER_BODY),
  indented('field', AFTER_BODY),
  rule('type', re`typedef\s+${TYPE_WORD}{1,14}(?:\((?:\w+\s+)?\*?(?=\w+\)\s*\())?«»\s*(?:[;,\[)]|\((?!\s*\*))`),
  rule('type', re`typedef\s+\w+\s*\{.*\}[\s*]*«»[^{}\s]*(?:\s*,[^{}]{0,200})?$`),
  rule('type', re`${TEMPLATE}(?:using|concept)\s+«»\s*=`),
  rule(NOTHING, re`(?:inline\s+)?namespace\s+${QUALIFIER}«»`),
]);

const TAG_RULES = when(re`template|(?:\w+ ){0,2}(?:struct|union|enum|class)\s+(?!\w+ \*)`, [
  rule(
    KEYWORD,
    re`${TEMPLATE}(?:(?:typedef|static|const)\s+){0,2}(struct|union|enum|class)\s+` +
      re`(?:(?:class|struct)\s+)?(?:${ATTRIBUTE}\s+(?!final\b)){0,2}${QUALIFIER}(?!class\b)` +
      re`«»(?:${ANGLES})?(?:\s+final)?(?:\s*(?:\{|:(?!:))|${END})`,
  ),
  rule(NOTHING, re`${TEMPLATE}(?:struct|union|enum|class)\s+«»\s*;`),
]);

function functionRules(isHeader: boolean): Rule {
  return when(re`[^(;=]*\(|template|[^(;=]*operator`, [
    atMargin('variable', re`(?:static\s+)?(?:DEFINE_\w+|LIST_HEAD)\(«»\s*[,)]`),
    when(re`[^;{]*(?:\{|$)`, [
      atMargin('function', re`(?:[A-Z]+_)?TEST\w*\((?:\w+, ?)*«»\)(?:\s*\{|${END})`),
      rule('function', re`${TYPES}${FUNCTION}${BODY}`),
      rule('function', re`${isHeader ? INLINE : '(?!extern)'}${TYPES}${FUNCTION}${WRAPPED_PARAMETERS}`),
      ...(isHeader ? [indented('declaration', re`${ONE_LEVEL}${TYPES}${FUNCTION}${WRAPPED_PARAMETERS}`)] : []),
      // With no type before it, a name in capitals is a macro being used.
      atMargin(
        'function',
        re`${TEMPLATE}(?!${UPPER_CASE}\s*\()${QUALIFIER}${FUNCTION}` +
          re`(?=(?<=::\S{1,99}\s?)|\(\w+::|\((?:\s*(?:\)|void\b|$)|[^()]*[\w>][\s*&]+\w))` +
          re`(?:${BODY}${isHeader ? '' : `|${OPEN_PARENS}`})`,
      ),
      indented(
        'function',
        re`(?!${UPPER_CASE})${QUALIFIER}«~?_?${CAPITALIZED}|${OPERATOR}»\s*` + re`(?=${PARENS}[^;{]*[{:])${BODY}`,
      ),
    ]),
    rule('field', re`${TYPES}\(\*\s*«»\)\s*(?:${PARENS}\s*[;=]|${OPEN_PARENS})`),
    // In a header this is a constructor or destructor. In a source file, `Lock lock(&mutex);` is a local variable.
    isHeader
      ? indented('declaration', re`(?!${UPPER_CASE})(?=~|\w+\((?:const |\w+[&*]* \w))«~?${CAPITALIZED}»\(`)
      : indented(NOTHING, re`${TYPES}«»\((?!\)|void\b|[^()]*[\w>](?:[*&]|\s+[*&]*\w))`),
    rule('declaration', re`${TYPES}(?!${ATTRIBUTE_NAME}\()${FUNCTION}\(`),
  ]);
}

/**
 * One line cannot tell a field from a local variable, nor a wrapped prototype from a wrapped definition.
 * In a header each is most often the former, and in a source file the latter.
 */
export function cRules(file: 'header' | 'source'): Rule[] {
  const isHeader = file === 'header';
  return [
    when(MAY_DEFINE, [
      // The commonest of these lines by far, so they are spared the rules between.
      isHeader ? indented('field', `${PLAIN_VARIABLE};`) : indented(NOTHING, `${PLAIN_VARIABLE}(?<!_)(?:;| = )`),
      TAG_RULES,
      KEYWORD_RULES,
      functionRules(isHeader),
      rule('declaration', re`(?=extern\b)${TYPES}«»\s*[;,\[]`),
      atMargin('variable', re`${TYPES}(?!__[a-z_]+\s*[;=])«»\s*(?:[;=\[{]|,[^()]*;|__\w)`),
      indented('field', re`(?=static\s+const|constexpr\b)${TYPES}«»\s*[;=\[{]`),
      indented('field', re`${TYPES}«${isHeader ? '' : MEMBER_NAME}»\s*${AFTER_FIELD}`),
      indented(
        'member',
        re`${ONE_LEVEL}(?!NULL\b)«${UPPER_CASE}|k${CAPITALIZED}»` + re`(?:\s*=(?!=)[^;]*$|(?:\s*,|(?<=\sk\w+))${END})`,
      ),
    ]),
  ];
}
