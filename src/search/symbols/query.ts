/** Reads a pattern as its author meant it: a name, plain words, or a piece of code such as `class Foo`. */
import { KEYWORDS } from '../../languages/kinds';

export interface SymbolQuery {
  /** As typed. */
  pattern: string;
  literal: boolean;
  ignoreCase?: boolean;
  word?: boolean;
}

/** A name taken out of a piece of code. */
export interface Phrase {
  /** A regex for the start of the name, or for all of it if `exact`. */
  name: string;
  exact: boolean;
  /** The word that declares it. Only definitions of its sort are wanted. */
  keyword?: string;
  /** The `Store` of `Store.load`. */
  qualifier?: string;
}

export interface Reading {
  /** Whether the pattern as it stands can match a name. */
  direct: boolean;
  phrases: Phrase[];
  words?: string;
  /** Every name that the pattern or a phrase matches holds one of these, in some letter case. */
  hints?: string[];
}

const KEYWORD = [...KEYWORDS.keys()].join('|');
const MODIFIER =
  String.raw`export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async|` +
  'unsafe|extern|inline|override|virtual|sealed|partial|data|void|int|bool';

const ID = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
/** A name in which wildcards and a group of alternatives may stand. */
const NAME = String.raw`(?:[\p{ID_Continue}$]|\\w[*+]?|\.[*+]|\[[\w-]+\][*+]?|\((?:\?:)?\w+(?:\|\w+)+\))+[?!]?`;
const pattern = (source: string): RegExp => new RegExp(source, 'u');

const DECLARATION = pattern(
  String.raw`^(?:(?:${MODIFIER}) )*#? ?(?<keyword>${KEYWORD}|\((?:\?:)?(?:${KEYWORD})(?:\|(?:${KEYWORD}))+\))\*?` +
    String.raw`(?: ?\((?<receiver>[^()|]*)\) ?| |(?=\.\*))` +
    String.raw`(?:(?<qualifier>${ID})\.(?![*+]))?(?<name>${NAME})(?<rest>[ (<:={].*|\\b)?$`,
);
const QUALIFIED = pattern(
  String.raw`^(?:.*[ .:])??(?<qualifier>${ID})?(?:\.prototype)?(?:\(\))?` +
    String.raw`(?:\??\.|::\$?|->|#)(?<name>${ID}[?!]?)(?: ?\(.*|\\b)?$`,
);
const CALL = pattern(String.raw`^(?:[\w<>\[\],:*& ]*[ *&])?(?<name>${ID}|\(\w+(?:\|\w+)+\))!? ?\([^|]*$`);
const INTRODUCED = pattern(
  String.raw`^(?:[$@:]+(?=\w)|(?:(?:new|await|import|extends|implements|impl|${MODIFIER}) )+)(?<name>${ID})(?:\\b)?$`,
);
const PLAIN_WORDS = /^[\p{L}\p{N}_]+(?:(?: +|-)[\p{L}\p{N}_]+)+$/u;
/** Code words that no name is made of. */
const NOT_ENGLISH = /^(?:def|fn|func|const|var|let|pub|struct|typedef|impl|void|int) /;

/** The alternatives at the top level of a regex. */
function branchesOf(regex: string): string[] {
  const branches = [''];
  let depth = 0;
  for (const [token] of regex.matchAll(/\\[^]|\[(?:\\[^]|[^\]\\])*\]|[^]/g)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    if (token === '|' && depth === 0) branches.push('');
    else branches[branches.length - 1] += token;
  }
  return branches;
}

/** A branch as the code that it stands for: no anchors, single spaces, punctuation unescaped. */
function asCode(branch: string): string {
  return branch
    .replace(/^(?:\^|\\b|\\s[*+]?)+/, '')
    .replace(/(?<!\\)\$$/, String.raw`\b`)
    .replace(/(?:\\s[*+]?| [*+](?= |$)| )+/g, ' ')
    .replace(/\\([^\w\s])/g, '$1')
    .trim();
}

function phrase(name: string, exact: boolean, qualifier?: string, keyword?: string): Phrase {
  const isSelf = /^(?:self|\$?this|cls|Self)$/.test(qualifier ?? '');
  // `$` is a letter here, and a last `?` may be Ruby's.
  const regex = name.replaceAll('$', String.raw`\$`).replace(/(?<=\w)\?$/, String.raw`\??`);
  return { name: regex, exact, keyword, qualifier: isSelf ? undefined : qualifier?.replace(/^\$(?=.)/, '') };
}

function phraseOf(code: string): Phrase | undefined {
  const declared = DECLARATION.exec(code)?.groups;
  // In `type checker options`, the first word is no keyword.
  if (declared && !/^ (?!struct|interface|extends|implements|func)\w/.test(declared.rest ?? '')) {
    const receiver = /(\w+)(?:\[.*\])? *$/.exec(declared.receiver ?? '')?.[1];
    const qualifier = declared.qualifier ?? (/^[A-Z]| \*?\w+$/.test(declared.receiver ?? '') ? receiver : undefined);
    return phrase(declared.name, !!declared.rest, qualifier, declared.keyword);
  }
  const named = (QUALIFIED.exec(code) ?? CALL.exec(code) ?? INTRODUCED.exec(code))?.groups;
  return named && phrase(named.name, true, named.qualifier);
}

/** Text that every match of one branch holds: its longest plain run outside brackets. */
function hintOf(branch: string): string | undefined {
  if (/\\[^wbds\W]|\(\?[a-z]*x/.test(branch)) return undefined;
  const plain = branch
    .replace(/\\[^]/g, '.')
    .replace(/\{.*\}/, '?')
    .replace(/[[(].*[\])]|[[(].*/, '.');
  const runs = plain.replace(/[^][?*]/g, '.').match(/\w+/g) ?? [];
  return runs.sort((a, b) => b.length - a.length)[0];
}

function hintsOf(branch: string): (string | undefined)[] {
  const group = /^(?:\(\?i\))?(?:\^|\\b)?\((?:\?:)?([^()?]*)\)(?:\$|\\b|\\?\(.*)?$/.exec(branch);
  return (group ? branchesOf(group[1]) : [branch]).map(hintOf);
}

/** Past this length a pattern is no piece of code that somebody typed, and the patterns above would take too long. */
const MAX_PHRASE = 200;
/** Parentheses that belong to the regex, as in `get(User)?`, and not to a call. */
const REGEX_GROUP = /^[^ (]*(?<!\\)\([^ ,()]+\)[^ (]*$/;

export function readQuery({ pattern: typed, literal }: SymbolQuery): Reading {
  const phrases: Phrase[] = [];
  const hints: (string | undefined)[] = [];
  let direct = false;
  for (const branch of literal ? [typed] : branchesOf(typed)) {
    const code = literal ? branch.trim() : asCode(branch);
    const isCode = code.length <= MAX_PHRASE && (literal || !REGEX_GROUP.test(branch) || branch.includes('\\s'));
    const found = isCode ? phraseOf(code) : undefined;
    // In literal text, what looks like a wildcard is none.
    if (found && !(literal && /[.[(]|\\w/.test(found.name))) {
      phrases.push(found);
      hints.push(...hintsOf(found.name));
    } else if (/^ *\w+ *$/.test(branch) && code !== branch) {
      phrases.push({ name: code, exact: true });
      hints.push(code);
    }
    // No name holds a space or `()`, but `a.b` may still mean `a_b`.
    if (/^[\w ]* |\(\)$/.test(branch) && !/ [*?{]/.test(branch)) continue;
    direct = true;
    hints.push(...(literal ? [/\w+/.exec(branch)?.[0]] : hintsOf(branch)));
  }
  const text = typed.trim();
  const words = PLAIN_WORDS.test(text) && !(phrases.length > 0 && NOT_ENGLISH.test(text)) ? text : undefined;
  // A shell function may have hyphens in its name.
  if (words) return { direct, phrases, words, hints: direct ? [text] : phrases.map(({ name }) => name) };
  return { direct, phrases, hints: hints.every((hint) => hint !== undefined) ? hints : undefined };
}

export function queryKind(query: SymbolQuery): 'outline' | 'words' | 'name' {
  if (!query.literal && /^\.[*+]?$/.test(query.pattern)) return 'outline';
  const { phrases, words } = readQuery(query);
  return words && phrases.length === 0 ? 'words' : 'name';
}
