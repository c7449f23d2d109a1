/** The table of languages, with one row for each. */
import { byFileName } from './byFileName';
import { IDENTIFIERS, type IdentifierSyntax } from './identifiers';
import * as embedded from './lexical/embedded';
import type { Code } from './lexical/inert';
import { comment, heredoc, nesting, quoted, raw, syntaxOf, token } from './lexical/nonCode';
import { type Rule } from './lexical/rule';
import { ANNOTATION, OPEN_PARENS, re, sticky } from './lexical/shapes';
import { C_BLOCKS, C_PREFIX, cRules } from './lexical/rules/c';
import * as classBased from './lexical/rules/classBased';
import { JAVASCRIPT_BLOCKS, JAVASCRIPT_RULES } from './lexical/rules/javascript';
import * as keyword from './lexical/rules/keyword';
import * as queries from './tree/queries';

export interface Grammar {
  /** The file is `tree-sitter-<wasm>.wasm`. */
  wasm: string;
  query: string;
  /** What has to be rewritten before the grammar can read the text. */
  macros?: 'c' | 'directives' | 'rust';
}

export interface Language extends Code {
  name: string;
  /** Extensions with their dot, and whole file names. */
  files: string;
  /** The programs that a script's first line may name. */
  interpreters?: string;
  /** With none, the lexical rules give its symbols too. */
  grammar?: Grammar;
  identifiers?: IdentifierSyntax;
  /** What bounds a definition: brackets, indentation, indentation and a closing word, or the next heading. */
  layout: 'braces' | 'indent' | 'closer' | 'sections' | 'none';
  /** The first rule that matches a line says what it defines. */
  rules: Rule[];
  /** Scopes that are no definition on a line by itself, such as Rust's `impl`. They see a whole statement, not one line. */
  blocks?: Rule[];
  /** A line of nothing but decorators, annotations or attributes. The range of the definition below starts with it. */
  decorator?: RegExp;
  /** A line that starts the signature below it. */
  prefix?: RegExp;
  /** The start of a line that goes on with the statement above, though it is not indented. */
  continuation?: RegExp;
  /** In the `closer` layout: the start of a definition's last line. */
  closer?: RegExp;
  /** The start of a group whose members each read as if they had its keyword, such as Go's `type (`. */
  group?: RegExp;
  /** The start of a line that is for a preprocessor, and no part of any statement. */
  directive?: RegExp;
}

const SLASHES = comment('//');
const BLOCK = comment(re`/\*`, '*/');
const NESTING_BLOCK = nesting('comment', re`/\*`, '/*', '*/');
const HASH = comment('#');
const DOUBLE = quoted('"', '"', 'line');
// After a letter or digit, an apostrophe is prose in markup, or separates digits.
const SINGLE = quoted(re`'(?<!\w')`, "'", 'line');
const CHARACTER = token(re`'(?:[^'\\\n]|[\ud800-\udbff].|\\.[^'\n]{0,8})'`);
const TRIPLE = quoted('"""', '"""', 'lines');
const LONG_SINGLE = quoted("'", "'", 'lines');
const REGEX_BODY = re`(?![*/>])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,100}\]){1,400}/`;
const BRACKET_PAIRS = ['()', '[]', '{}', '<>'];

const C_SYNTAX = syntaxOf(
  SLASHES,
  BLOCK,
  raw(re`"(?<=R")[^\s()\\"]{0,16}\(`, (open) => `)${open.slice(1, -1)}"`),
  DOUBLE,
  CHARACTER,
);
const JAVASCRIPT_SYNTAX = syntaxOf(
  comment('//(?<!https?://)'),
  BLOCK,
  DOUBLE,
  SINGLE,
  quoted('`', '`', 'lines', '${'),
  token(re`/(?<=(?:[(,=:\[!&|?;{\n]|=>|return)[ \t]{0,40}/)${REGEX_BODY}`),
);
const KOTLIN_SYNTAX = syntaxOf(SLASHES, NESTING_BLOCK, raw('"""', '"""'), quoted('"', '"', 'line', '${'), CHARACTER);
const RUBY_SYNTAX = syntaxOf(
  comment(re`#(?<![$?]#)`),
  comment(re`=(?<=^=|\n=)begin`, '\n=end'),
  comment(re`_(?<=\n_)_END__`, '\0'),
  quoted(re`"(?<![$?]")`, '"', 'lines', '#{'),
  quoted(re`'(?<![$?]')`, "'", 'lines'),
  heredoc(re`<<(?:[-~]['"]?[A-Za-z_]|['"]?[A-Z])\w*['"]?`),
  token(re`/(?<=(?:[(,=~\[!&|{\n]|\b(?:if|when|unless|and|or))[ \t]{0,40}/|\w /(?![ =]))${REGEX_BODY}`),
  ...BRACKET_PAIRS.map(([open, close]) => nesting('string', re`%(?<![\w)\]]%)[qQwWiIrx]?[${open}]`, open, close)),
);

const DIRECTIVE = sticky('#');
const ANNOTATIONS = sticky(re`(?:${ANNOTATION})+(?:$|${OPEN_PARENS})`);
const ATTRIBUTES = sticky(re`#?\[`);
const C: Omit<Language, 'name' | 'files' | 'rules'> = {
  grammar: { wasm: 'cpp', query: queries.C, macros: 'c' },
  syntax: C_SYNTAX,
  layout: 'braces',
  blocks: C_BLOCKS,
  decorator: sticky(re`template\s*<|\[\[.*\]\]$`),
  prefix: C_PREFIX,
  directive: DIRECTIVE,
  continuation: sticky(re`[{:]|->|(?:noexcept|requires)\b|__(?:acquires|releases|must_hold)\(`),
};
const JAVASCRIPT: Omit<Language, 'name' | 'files'> = {
  identifiers: IDENTIFIERS.dollar,
  syntax: JAVASCRIPT_SYNTAX,
  embedded: embedded.JAVASCRIPT,
  layout: 'braces',
  rules: JAVASCRIPT_RULES,
  blocks: JAVASCRIPT_BLOCKS,
  decorator: ANNOTATIONS,
  continuation: sticky('[{>|&?:.=]'),
};
const BRACE_OR_CLAUSE = sticky(re`[{:>=]|(?:where|throws|extends|implements)\b`);
const END_WORD = sticky(re`end\b`);

export const LANGUAGES: readonly Language[] = [
  { name: 'typescript', files: '.ts .mts .cts', grammar: { wasm: 'typescript', query: queries.TS }, ...JAVASCRIPT },
  { name: 'tsx', files: '.tsx', grammar: { wasm: 'tsx', query: queries.TS }, ...JAVASCRIPT },
  {
    name: 'javascript',
    files: '.js .jsx .mjs .cjs',
    interpreters: 'node',
    grammar: { wasm: 'javascript', query: queries.JS },
    ...JAVASCRIPT,
  },
  {
    name: 'component',
    files: '.vue .svelte',
    ...JAVASCRIPT,
    syntax: syntaxOf(comment('^(?!<script)[^]|</script>', '<script'), ...JAVASCRIPT_SYNTAX.forms),
    embedded: embedded.COMPONENT,
  },
  {
    name: 'python',
    files: '.py .pyi .pyw .bzl',
    interpreters: 'python',
    embedded: embedded.PYTHON,
    nameLists: embedded.PYTHON_EXPORTS,
    grammar: { wasm: 'python', query: queries.PYTHON },
    layout: 'indent',
    rules: keyword.PYTHON_RULES,
    blocks: keyword.PYTHON_BLOCKS,
    decorator: sticky('@'),
    syntax: syntaxOf(HASH, TRIPLE, quoted("'''", "'''", 'lines'), DOUBLE, quoted("'", "'", 'line')),
  },
  {
    name: 'go',
    files: '.go',
    embedded: embedded.GO,
    grammar: { wasm: 'go', query: queries.GO },
    layout: 'braces',
    rules: keyword.GO_RULES,
    group: sticky(re`type\s*(?=\()`),
    syntax: syntaxOf(SLASHES, BLOCK, DOUBLE, CHARACTER, raw('`', '`')),
  },
  {
    name: 'rust',
    files: '.rs',
    embedded: embedded.RUST,
    grammar: { wasm: 'rust', query: queries.RUST, macros: 'rust' },
    layout: 'braces',
    rules: keyword.RUST_RULES,
    blocks: keyword.RUST_BLOCKS,
    decorator: ATTRIBUTES,
    continuation: BRACE_OR_CLAUSE,
    syntax: syntaxOf(
      SLASHES,
      NESTING_BLOCK,
      raw(re`#(?<=\b[bc]?r#)#{0,16}"|"(?<=\b[bc]?r")`, reversed),
      quoted('"', '"', 'lines'),
      CHARACTER,
    ),
  },
  { name: 'c', files: '.c', rules: cRules('source'), ...C },
  { name: 'cpp', files: '.cc .cpp .cxx .c++ .cu .ino', rules: cRules('source'), ...C },
  { name: 'c-header', files: '.h .hh .hpp .hxx .h++ .cuh .inl .ipp', rules: cRules('header'), ...C },
  {
    name: 'java',
    files: '.java',
    embedded: embedded.JAVA,
    grammar: { wasm: 'java', query: queries.JAVA },
    identifiers: IDENTIFIERS.dollar,
    layout: 'braces',
    rules: classBased.JAVA_RULES,
    decorator: ANNOTATIONS,
    continuation: BRACE_OR_CLAUSE,
    syntax: syntaxOf(SLASHES, BLOCK, TRIPLE, DOUBLE, CHARACTER),
  },
  {
    name: 'csharp',
    files: '.cs .csx',
    embedded: embedded.CSHARP,
    grammar: { wasm: 'c-sharp', query: queries.CSHARP, macros: 'directives' },
    layout: 'braces',
    rules: classBased.CSHARP_RULES,
    directive: DIRECTIVE,
    decorator: ATTRIBUTES,
    continuation: BRACE_OR_CLAUSE,
    syntax: syntaxOf(SLASHES, BLOCK, token(re`@\$?"[^"]*(?:""[^"]*)*"?`), raw('"{3,16}', reversed), DOUBLE, CHARACTER),
  },
  {
    name: 'kotlin',
    files: '.kt .kts',
    embedded: embedded.KOTLIN,
    layout: 'braces',
    rules: classBased.KOTLIN_RULES,
    syntax: KOTLIN_SYNTAX,
    decorator: ANNOTATIONS,
    continuation: classBased.KOTLIN_CONTINUATION,
  },
  {
    name: 'scala',
    files: '.scala .sc',
    embedded: embedded.KOTLIN,
    layout: 'braces',
    rules: classBased.SCALA_RULES,
    decorator: ANNOTATIONS,
    syntax: KOTLIN_SYNTAX,
    continuation: BRACE_OR_CLAUSE,
  },
  {
    name: 'swift',
    files: '.swift',
    embedded: embedded.SWIFT,
    layout: 'braces',
    rules: classBased.SWIFT_RULES,
    blocks: classBased.SWIFT_BLOCKS,
    decorator: ANNOTATIONS,
    continuation: sticky(re`[{>]|->|where\b`),
    directive: sticky(re`#(?:if|else|elseif|endif)\b`),
    syntax: syntaxOf(SLASHES, NESTING_BLOCK, raw('#{1,8}"(?:"")?', reversed), TRIPLE, quoted('"', '"', 'line', '\\(')),
  },
  {
    name: 'dart',
    files: '.dart',
    embedded: embedded.DART,
    layout: 'braces',
    rules: classBased.DART_RULES,
    decorator: ANNOTATIONS,
    syntax: syntaxOf(
      SLASHES,
      NESTING_BLOCK,
      TRIPLE,
      quoted("'''", "'''", 'lines'),
      quoted('"', '"', 'line', '${'),
      quoted("'", "'", 'line', '${'),
    ),
  },
  {
    name: 'php',
    files: '.php .phtml',
    interpreters: 'php',
    embedded: embedded.PHP,
    grammar: { wasm: 'php', query: queries.PHP },
    layout: 'braces',
    rules: classBased.PHP_RULES,
    decorator: ATTRIBUTES,
    continuation: BRACE_OR_CLAUSE,
    syntax: syntaxOf(
      comment(re`\?>|^(?!\ufeff?<\?)[^]`, '<?'),
      comment(re`(?://|#(?!\[))[^\n]*?(?=\?>|\n|$)`, ''),
      BLOCK,
      quoted('"', '"', 'lines'),
      LONG_SINGLE,
      heredoc(re`<<<[ ]?['"]?\w+['"]?`),
    ),
  },
  {
    name: 'ruby',
    files: '.rb .rake .gemspec .ru Rakefile Gemfile',
    interpreters: 'ruby',
    embedded: embedded.RUBY,
    grammar: { wasm: 'ruby', query: queries.RUBY },
    identifiers: IDENTIFIERS.ruby,
    layout: 'closer',
    rules: keyword.RUBY_RULES,
    syntax: RUBY_SYNTAX,
    closer: END_WORD,
    continuation: sticky(re`[)\]}]|(?:rescue|ensure|else|elsif|when)\b|(?:private|protected|public)\s*(?:\n|#)`),
  },
  {
    name: 'shell',
    files: '.sh .bash .zsh .ksh .bats .bashrc .zshrc',
    interpreters: 'sh bash zsh ksh dash',
    embedded: embedded.SHELL,
    identifiers: IDENTIFIERS.shell,
    layout: 'closer',
    rules: keyword.SHELL_RULES,
    closer: sticky('[})]'),
    continuation: sticky(re`[{(]\s*\n`),
    syntax: syntaxOf(
      comment(re`#(?<![^\s;]#)`),
      token(re`\\['"]`),
      quoted(re`\$'`, "'", 'lines'),
      raw("'", "'"),
      quoted('"', '"', 'lines', '$('),
      heredoc(re`<<(?<!<<<)-?[ ]?['"\\]?[A-Za-z_]\w*['"]?(?![ ]?\)\))`),
    ),
  },
  {
    name: 'lua',
    files: '.lua',
    layout: 'closer',
    rules: keyword.LUA_RULES,
    closer: END_WORD,
    syntax: syntaxOf(comment(re`--\[=*\[`, longBracket), comment('--'), raw(re`\[=*\[`, longBracket), DOUBLE, SINGLE),
  },
  {
    name: 'elixir',
    files: '.ex .exs',
    embedded: embedded.ELIXIR,
    identifiers: IDENTIFIERS.ruby,
    layout: 'closer',
    rules: keyword.ELIXIR_RULES,
    decorator: sticky(re`@(?:spec|impl|deprecated)\b`),
    closer: END_WORD,
    continuation: sticky(re`\)|(?:rescue|after|catch|else)\b`),
    syntax: syntaxOf(comment(re`#(?<!\S#)(?!\{)`), token(re`\?(?<!\w\?)\\?"`), TRIPLE, quoted('"', '"', 'lines', '#{')),
  },
  {
    name: 'zig',
    files: '.zig',
    layout: 'braces',
    rules: keyword.ZIG_RULES,
    syntax: syntaxOf(SLASHES, raw(re`\\\\`, undefined), DOUBLE, CHARACTER),
  },
  {
    name: 'protobuf',
    files: '.proto',
    layout: 'braces',
    rules: keyword.PROTOBUF_RULES,
    continuation: BRACE_OR_CLAUSE,
    syntax: syntaxOf(SLASHES, BLOCK, DOUBLE, SINGLE),
  },
  {
    name: 'sql',
    files: '.sql',
    embedded: embedded.SQL,
    layout: 'none',
    rules: keyword.SQL_RULES,
    syntax: syntaxOf(comment('--'), BLOCK, raw("'", "'")),
  },
  {
    name: 'markdown',
    files: '.md .markdown .mdx',
    layout: 'sections',
    rules: keyword.MARKDOWN_RULES,
    syntax: syntaxOf(
      comment(re`^---(?=\r?\n\w+:)`, '\n---'),
      comment(re`<(?<=^<|\n<)!--`, '-->'),
      comment(re`[\x60~](?<=(?:^|\n)[ \t]{0,12}.)(?:\x60{2,16}(?![^\n]{0,200}\x60)|~{2,16})`, (fence) => fence),
    ),
  },
];

/** `#"` is closed by `"#`. */
function reversed(open: string): string {
  return [...open].reverse().join('');
}

function longBracket(open: string): string {
  return open.replace('--', '').replaceAll('[', ']');
}

/** Undefined for a file that has no rules for definitions. */
export const languageOf = byFileName(LANGUAGES);

/** The language of a script with no extension, by the interpreter that its first line names. */
export function languageOfScript(text: string): Language | undefined {
  const words: string[] = /^#!.{1,200}/.exec(text)?.[0].match(/[a-z]+/g) ?? [];
  return LANGUAGES.find(({ interpreters }) => interpreters?.split(' ').some((name) => words.includes(name)));
}
