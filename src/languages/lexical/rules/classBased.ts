/** Languages whose members stand behind modifiers: Java, C#, Dart, Kotlin, Scala, Swift and PHP. */
import { KEYWORD, NOTHING, type Rule, atMargin, indented, rule, variable } from '../rule';
import {
  ANGLES,
  ANNOTATION,
  CAPITALIZED,
  END,
  ID,
  ONE_LEVEL,
  OPEN_PARENS,
  PARENS,
  SQUARES,
  UPPER_CASE,
  modifier,
  oneOf,
  re,
  sticky,
} from '../shapes';

const ANNOTATIONS = `(?:${ANNOTATION})*`;
const STATEMENT = oneOf(`return new else throw await yield case goto assert import package using namespace if for
  foreach while switch catch lock is as in out and or not when where from select extends implements throws do`);
const TYPE_NAME = re`(?:${ID}(?:${ANGLES})?(?:\.|::)){0,8}${ID}(?:\s?${ANGLES})?`;
const TYPE = re`(?!${STATEMENT})(?:${TYPE_NAME}|(?=\([^()]*,)${PARENS})(?:[?*]|\[,*\]){0,4}\s+`;

/** Members that start with their type, as in `static int count(...)`. */
function typedMembers(marks: string, words: string): Rule[] {
  const some = `${marks}(?:${modifier(words)}${marks})+`;
  const any = `${marks}(?:${modifier(words)}${marks})*(?!${oneOf(words)})`;
  const method =
    re`${any}(?:${ANGLES}\s*${marks})?${TYPE}(?:${ID}(?:${ANGLES})?\.){0,4}(?!${STATEMENT})` +
    re`«operator\s*[^\w\s(]+|${ID}»(?:${ANGLES})?\s*`;
  return [
    rule(
      KEYWORD,
      re`${any}(?:record\s+)?@?(class|interface|enum|record|struct|mixin)\s+«»` +
        re`(?:\s*[{<(:;]|\s+${oneOf('extends implements permits with on where')}|${END})`,
    ),
    rule('type', re`${any}(?:delegate|typedef)\s+(?:${TYPE})?«»\s*[(<=]`),
    rule('declaration', re`${method}${PARENS}(?:[^{=;]*;|\s*default\b)`),
    rule('method', re`${method}(?:${PARENS}(?:\s*(?:[{:]|=>|throws\b|where\b|async\b)|${END})|${OPEN_PARENS})`),
    rule('constructor', re`${some}«${CAPITALIZED}»\s*\(`),
    indented('constructor', re`${marks}(?!${UPPER_CASE})«~?${CAPITALIZED}»\s*${PARENS}\s*(?:[{:]|throws\b)`),
    rule('field', re`(?!(?:final|const)\s+(?!static\b))${some}${TYPE}(?!this\b)«»(?:\s*[=;,{\[]|${END})`),
    indented('property', re`${marks}${TYPE}«»\s*\{\s*(?:get|set|init)\b`),
    indented('field', re`const\s+${TYPE}«${CAPITALIZED}»\s*=`),
    // A local variable is seldom declared without a value.
    indented('field', re`${ONE_LEVEL}${any}${TYPE}«»;`),
    atMargin('variable', re`${any}${TYPE}«»\s*(?:=(?![=>])|;)`),
  ];
}

export const JAVA_RULES: Rule[] = [
  ...typedMembers(
    ANNOTATIONS,
    `public private protected static final abstract default synchronized native strictfp
    transient volatile sealed non-sealed`,
  ),
  // No method's body is indented so little.
  indented('field', re`(?<=^(?:\t| {2}))${ANNOTATIONS}(?:final\s+)?${TYPE}«»\s*=`),
  indented('member', re`(?<=^(?:\t{1,2}| {2}| {4}| {8}))«${UPPER_CASE}»(?:${PARENS})?(?:\s*[,;{])?${END}`),
];

export const CSHARP_RULES: Rule[] = [
  ...typedMembers(
    re`(?:${SQUARES}\s*)*`,
    `public private protected internal static readonly const abstract virtual
    override sealed async partial extern unsafe volatile required event ref file implicit explicit
    (?<=(?:public|private|protected|internal|static)\\s)new new(?=\\s(?:public|private|protected|internal|static))`,
  ),
  indented('member', re`(?<=^(?:\t{1,2}| {4}| {8}))«${CAPITALIZED}»(?:\s*=\s*-?\d[^;,]*(?:,|$)|,)?${END}`),
];

export const DART_RULES: Rule[] = typedMembers(
  ANNOTATIONS,
  'static final const late abstract external factory sealed base',
);

const KOTLIN =
  ANNOTATIONS +
  modifier(`public private protected internal open abstract final override sealed data enum
  annotation inner value inline suspend operator infix tailrec external const lateinit expect actual companion
  fun(?=\\sinterface)`) +
  '*';
const RECEIVER = re`(?:${ANGLES}\s*)?(?:${ID}(?:${ANGLES})?\??\.){0,4}`;

const KOTLIN_FUNCTION = re`${KOTLIN}fun\s+${RECEIVER}«${ID}|\x60[^\x60]+\x60»\s*`;

/** A primary constructor may stand unindented under its class's name. */
export const KOTLIN_CONTINUATION = sticky(
  re`[{:>=]|where\b|(?=(?:@?\w+[\s\n]+){0,3}constructor\()(?<=\bclass [^\n({]{1,200}\n\s{0,20})`,
);

export const KOTLIN_RULES: Rule[] = [
  rule('declaration', re`${KOTLIN_FUNCTION}${PARENS}[^{=]*$`),
  rule('function', re`${KOTLIN_FUNCTION}\(`),
  rule(KEYWORD, re`${KOTLIN}(class|interface|object)\s+«»`),
  rule('type', re`${KOTLIN}typealias\s+«»`),
  indented('constructor', re`${KOTLIN}«constructor»\s*\(`),
  variable(re`va[lr]\s+${RECEIVER}«»\s*=`),
  indented(NOTHING, re`(?=[v@])(?!${ONE_LEVEL})${ANNOTATIONS}va[lr]\s+«».*[^,]$`),
  rule('property', re`${KOTLIN}va[lr]\s+${RECEIVER}«»(?![.<])`),
  indented('member', re`(?<=^(?: {2}| {4}))«${UPPER_CASE}»(?:${PARENS})?[,;]${END}`),
];

const SCALA_MODIFIER = oneOf('private protected override final sealed abstract implicit lazy case inline');
const SCALA = re`${ANNOTATIONS}(?:${SCALA_MODIFIER}(?:\[\w+\])?\s+)*`;

export const SCALA_RULES: Rule[] = [
  rule('function', re`${SCALA}def\s+«»`),
  rule(KEYWORD, re`${SCALA}(class|trait|object|enum|type)\s+«»`),
  variable(re`va[lr]\s+«»\s*[:=]`),
  rule('field', re`${SCALA}va[lr]\s+«»\s*[:=]`),
];

const SWIFT = re`${ANNOTATIONS}(?:${oneOf(`public private fileprivate internal package open static final override
  mutating nonmutating convenience required lazy weak unowned indirect dynamic nonisolated
  class(?=\\s+(?:func|var|let|override|final)\\b)`)}(?:\(\w+\))?\s+)*`;

export const SWIFT_RULES: Rule[] = [
  // Either a protocol's requirement, or a signature that wraps after its parameters.
  rule('declaration', re`${SWIFT}func\s+«»(?:${ANGLES})?${PARENS}[^{]*$`),
  rule('function', re`${SWIFT}func\s+«${ID}|[^\w\s(]+»\s*[(<]`),
  indented('constructor', re`${SWIFT}«init|deinit|subscript»[?!]?\s*[(<{]`),
  variable(re`(?:let|var)\s+«»\s*=`),
  rule('property', re`${SWIFT}(?:let|var)\s+«»\s*[:=]`),
  rule(KEYWORD, re`${SWIFT}(class|struct|enum|protocol|actor)\s+«»(?:\s*[{<:]|${END})`),
  rule('type', re`${SWIFT}(?:typealias|associatedtype)\s+«»`),
  indented('member', re`${SWIFT}case\s+«»(?:${PARENS})?(?:\s*=|,[^:]*$|${END})`),
];

export const SWIFT_BLOCKS: Rule[] = [rule('impl', re`${SWIFT}extension\s+(?:${ID}\.)*«»(?!\.)`)];

const PHP_MODIFIER = modifier('public private protected static final abstract readonly var');
const PHP = re`(?:<\?php\s+)?(?:#${SQUARES}\s*)*${PHP_MODIFIER}*`;

export const PHP_RULES: Rule[] = [
  rule('declaration', re`${PHP}function\s+&?«»\s*${PARENS}[^{;]*;`),
  rule('function', re`${PHP}function\s+&?«»\s*\(`),
  rule(KEYWORD, re`${PHP}(class|interface|trait|enum)\s+«»(?:\s*[{:]|\s+(?:extends|implements)\b|${END})`),
  rule('constant', re`${PHP}const\s+(?:\??${ID}\s+)?«»\s*=`),
  rule('constant', re`\\?define\(\s*['"]«»['"]`),
  rule('field', re`${PHP_MODIFIER}+(?:(?!\$)[\w\\?|]+\s+)?\$«»`),
  indented('member', re`case\s+«»\s*[=;]`),
  variable(re`\$«»\s*=(?![=>])`),
];
