/** Languages whose members stand behind modifiers: Java, C#, Dart, Kotlin, Scala, Swift and PHP. */
import {
  ANGLES,
  ANNOTATION,
  CAPITALIZED,
  END,
  ID,
  KEYWORD,
  ONE_LEVEL,
  OPEN_PARENS,
  PARENS,
  type Rule,
  SQUARES,
  UPPER_CASE,
  modifier,
  oneOf,
  re,
  rule,
  sticky,
} from '../rule';

const ANNOTATIONS = `(?:${ANNOTATION})*`;
const STATEMENT = oneOf(`return new else throw await yield case goto assert import package using namespace if for
  foreach while switch catch lock is as in out and or not when where from select extends implements throws do`);
const TYPE_NAME = re`(?:${ID}(?:${ANGLES})?(?:\.|::)){0,8}${ID}(?:\s?${ANGLES})?`;
const TYPE = re`(?!${STATEMENT})(?:${TYPE_NAME}|(?=\([^()]*,)${PARENS})(?:[?*]|\[,*\]){0,4}\s+`;

/** Annotations or attributes on a line of their own. */
export const ANNOTATION_PREFIX = sticky(re`(?:${ANNOTATION})+(?:${END}|${OPEN_PARENS})`);
export const ATTRIBUTE_PREFIX = sticky(re`#?\[`);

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
      3,
      3,
      re`${any}(?:record\s+)?@?(class|interface|enum|record|struct|mixin)\s+«»` +
        re`(?:\s*[{<(:;]|\s+${oneOf('extends implements permits with on where')}|${END})`,
    ),
    rule('type', 3, 3, re`${any}(?:delegate|typedef)\s+(?:${TYPE})?«»\s*[(<=]`),
    rule('prototype', 1, 1, re`${method}${PARENS}(?:[^{=;]*;|\s*default\b)`),
    rule('method', 3, 3, re`${method}(?:${PARENS}(?:\s*(?:[{:]|=>|throws\b|where\b|async\b)|${END})|${OPEN_PARENS})`),
    rule('constructor', 3, 3, re`${some}«${CAPITALIZED}»\s*\(`),
    rule('constructor', 0, 3, re`${marks}(?!${UPPER_CASE})«~?${CAPITALIZED}»\s*${PARENS}\s*(?:[{:]|throws\b)`),
    rule('field', 2, 2, re`(?!(?:final|const)\s+(?!static\b))${some}${TYPE}(?!this\b)«»(?:\s*[=;,{\[]|${END})`),
    rule('property', 0, 2, re`${marks}${TYPE}«»\s*\{\s*(?:get|set|init)\b`),
    // A local variable is seldom declared without a value.
    rule('field', 0, 2, re`${ONE_LEVEL}${any}${TYPE}«»;`),
    rule('variable', 2, 1, re`${any}${TYPE}«»\s*(?:=(?![=>])|;)`),
  ];
}

export const JAVA_RULES: Rule[] = [
  ...typedMembers(
    ANNOTATIONS,
    `public private protected static final abstract default synchronized native strictfp
    transient volatile sealed non-sealed`,
  ),
  rule('member', 0, 2, re`(?<=^(?:\t{1,2}| {2}| {4}| {8}))«${UPPER_CASE}»(?:${PARENS})?(?:\s*[,;{])?${END}`),
];

export const CSHARP_RULES: Rule[] = [
  rule('namespace', 1, 1, re`namespace\s+(?:${ID}\.)*«»(?!\.)`),
  ...typedMembers(
    re`(?:${SQUARES}\s*)*`,
    `public private protected internal static readonly const abstract virtual
    override sealed async partial extern unsafe volatile required event ref file implicit explicit
    (?<=(?:public|private|protected|internal|static)\\s)new new(?=\\s(?:public|private|protected|internal|static))`,
  ),
  rule('member', 0, 2, re`(?<=^(?:\t{1,2}| {4}| {8}))«${CAPITALIZED}»(?:\s*=\s*-?\d[^;,]*(?:,|$)|,)?${END}`),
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
  rule('prototype', 1, 1, re`${KOTLIN_FUNCTION}${PARENS}[^{=]*$`),
  rule('function', 3, 3, re`${KOTLIN_FUNCTION}\(`),
  rule(KEYWORD, 3, 3, re`${KOTLIN}(class|interface|object)\s+«»`),
  rule('type', 3, 3, re`${KOTLIN}typealias\s+«»`),
  rule('constructor', 0, 1, re`${KOTLIN}«constructor»\s*\(`),
  rule('variable', 2, 1, re`va[lr]\s+${RECEIVER}«»\s*=`),
  rule('property', 2, 2, re`${KOTLIN}va[lr]\s+${RECEIVER}«»(?![.<])`),
  rule('member', 0, 2, re`(?<=^(?: {2}| {4}))«${UPPER_CASE}»(?:${PARENS})?[,;]${END}`),
];

const SCALA_MODIFIER = oneOf('private protected override final sealed abstract implicit lazy case inline');
const SCALA = re`${ANNOTATIONS}(?:${SCALA_MODIFIER}(?:\[\w+\])?\s+)*`;

export const SCALA_RULES: Rule[] = [
  rule('function', 3, 3, re`${SCALA}def\s+«»`),
  rule(KEYWORD, 3, 3, re`${SCALA}(class|trait|object|enum|type)\s+«»`),
  rule('variable', 2, 1, re`va[lr]\s+«»\s*[:=]`),
  rule('field', 2, 2, re`${SCALA}va[lr]\s+«»\s*[:=]`),
];

const SWIFT = re`${ANNOTATIONS}(?:${oneOf(`public private fileprivate internal package open static final override
  mutating nonmutating convenience required lazy weak unowned indirect dynamic nonisolated
  class(?=\\s+(?:func|var|let|override|final)\\b)`)}(?:\(\w+\))?\s+)*`;

export const SWIFT_RULES: Rule[] = [
  // Either a protocol's requirement, or a signature that wraps after its parameters.
  rule('prototype', 2, 2, re`${SWIFT}func\s+«»(?:${ANGLES})?${PARENS}[^{]*$`),
  rule('function', 3, 3, re`${SWIFT}func\s+«${ID}|[^\w\s(]+»\s*[(<]`),
  rule('constructor', 0, 3, re`${SWIFT}«init|deinit|subscript»[?!]?\s*[(<{]`),
  rule('variable', 2, 1, re`(?:let|var)\s+«»\s*=`),
  rule('property', 2, 2, re`${SWIFT}(?:let|var)\s+«»\s*[:=]`),
  rule(KEYWORD, 3, 3, re`${SWIFT}(class|struct|enum|protocol|actor)\s+«»(?:\s*[{<:]|${END})`),
  rule('type', 3, 3, re`${SWIFT}(?:typealias|associatedtype)\s+«»`),
  rule('member', 0, 2, re`${SWIFT}case\s+«»(?:${PARENS})?(?:\s*=|,[^:]*$|${END})`),
];

export const SWIFT_BLOCKS: Rule[] = [rule('impl', 3, 3, re`${SWIFT}extension\s+(?:${ID}\.)*«»(?!\.)`)];

const PHP_MODIFIER = modifier('public private protected static final abstract readonly var');
const PHP = re`(?:<\?php\s+)?(?:#${SQUARES}\s*)*${PHP_MODIFIER}*`;

export const PHP_RULES: Rule[] = [
  rule('prototype', 1, 1, re`${PHP}function\s+&?«»\s*${PARENS}[^{;]*;`),
  rule('function', 3, 3, re`${PHP}function\s+&?«»\s*\(`),
  rule(KEYWORD, 3, 3, re`${PHP}(class|interface|trait|enum)\s+«»(?:\s*[{:]|\s+(?:extends|implements)\b|${END})`),
  rule('constant', 2, 2, re`${PHP}const\s+(?:\??${ID}\s+)?«»\s*=`),
  rule('constant', 2, 2, re`\\?define\(\s*['"]«»['"]`),
  rule('field', 2, 2, re`${PHP_MODIFIER}+(?:(?!\$)[\w\\?|]+\s+)?\$«»`),
  rule('member', 0, 2, re`case\s+«»\s*[=;]`),
  rule('variable', 2, 1, re`\$«»\s*=(?![=>])`),
];
