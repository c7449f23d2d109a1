/** Reads a pattern as its author meant it: a name, plain words, or a piece of code such as `class Foo`. */
import { attempt } from '../../files/realPath';
import { KEYWORDS } from '../../languages/kinds';
import { namesOf, requirementOf, type Requirement } from '../../request/regex/literals';
import { parseRegex, type Parsed } from '../../request/regex/parser';
import { escapeRegex, type Node } from '../../request/regex/tree';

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
  /** The `?`, `!` or `=` with which Ruby ends a name. */
  suffix?: string;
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
  String.raw`^(?:.*[ .:>\\])??(?<qualifier>${ID})?(?:\.prototype)?(?:\(\))?` +
    String.raw`(?:\??\.|::\$?|\??->|#|\\(?=[A-Z]\w))(?<name>${ID}[?!=]?)(?: ?\(.*|\\b)?$`,
);
const CALL = pattern(String.raw`^(?:[\w<>\[\],:*& ]*[ *&])?(?<name>${ID}|\(\w+(?:\|\w+)+\))!? ?\([^|]*$`);
const INTRODUCED = pattern(
  String.raw`^(?:[$@:]+(?=\w)|(?:(?:new|await|import|extends|implements|impl|${MODIFIER}) )+)(?<name>${ID})(?:\\b)?$`,
);
const SUFFIXED = pattern(String.raw`^:?(?<name>${ID}[?!=])(?:\(.*)?$`);
const PLAIN_WORDS = /^[\p{L}\p{N}_]+(?:(?: +|-)[\p{L}\p{N}_]+)+$/u;
/** Code words that no name is made of. */
const NOT_ENGLISH = /^(?:def|fn|func|const|var|let|pub|struct|typedef|impl|void|int) /;

const parse = (regex: string): Parsed => parseRegex(regex, { i: false, s: false });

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
  const suffix = /(?<=\w)[?!=]$/.exec(name)?.[0];
  // `$` is a letter here. A suffix may be no part of the name: a regex's `?`, a Rust macro's `!`, or an assignment.
  const stem = (suffix ? name.slice(0, -1) : name).replaceAll('$', String.raw`\$`);
  const regex = suffix && suffix !== '=' ? `${stem}[${suffix}]?` : stem;
  return { name: regex, exact, keyword, suffix, qualifier: isSelf ? undefined : qualifier?.replace(/^\$(?=.)/, '') };
}

function phraseOf(code: string): Phrase | undefined {
  const declared = DECLARATION.exec(code)?.groups;
  // In `type checker options`, the first word is no keyword.
  if (declared && !/^ (?!struct|interface|extends|implements|func)\w/.test(declared.rest ?? '')) {
    const receiver = /(\w+)(?:\[.*\])? *$/.exec(declared.receiver ?? '')?.[1];
    const qualifier = declared.qualifier ?? (/^[A-Z]| \*?\w+$/.test(declared.receiver ?? '') ? receiver : undefined);
    const name = declared.name + (/^=(?:\(|$)/.test(declared.rest ?? '') ? '=' : '');
    return phrase(name, !!declared.rest, qualifier, declared.keyword);
  }
  const named = (QUALIFIED.exec(code) ?? SUFFIXED.exec(code) ?? CALL.exec(code) ?? INTRODUCED.exec(code))?.groups;
  return named && phrase(named.name, true, named.qualifier);
}

/** Runs of word characters, as long as can be, of which every match holds one. An empty one says nothing. */
function requiredRuns(requirement: Requirement): string[] {
  if (typeof requirement === 'string') return [requirement.split(/\W/).sort((a, b) => b.length - a.length)[0]];
  if ('any' in requirement) return requirement.any.flatMap(requiredRuns);
  const shortest = (runs: string[]): number => Math.min(...runs.map((run) => run.length));
  return requirement.all.map(requiredRuns).sort((a, b) => shortest(b) - shortest(a))[0] ?? [''];
}

/** A requirement is in lower case, so each run that was typed as a whole name gets its own case back. */
function hintsOf(tree: Node): string[] {
  const typed = namesOf(tree);
  return requiredRuns(requirementOf(tree)).flatMap((run) => {
    const names = typed.filter((name) => name.toLowerCase() === run);
    return names.length > 0 ? names : [run];
  });
}

/** Past this length a pattern is no piece of code that somebody typed, and the patterns above would take too long. */
const MAX_PHRASE = 200;
/** Parentheses that belong to the regex, as in `get(User)?`, and not to a call. */
const REGEX_GROUP = /^[^ (]*(?<!\\)\([^ ,()]+\)[^ (]*$/;

export function readQuery({ pattern: typed, literal }: SymbolQuery): Reading {
  const phrases: Phrase[] = [];
  const hints: string[] = [];
  let direct = false;
  const { source, tree } = parse(literal ? escapeRegex(typed) : typed);
  for (const node of tree.kind === 'choice' ? tree.items : [tree]) {
    const branch = literal ? typed : source.slice(node.start, node.end);
    const code = literal ? branch.trim() : asCode(branch);
    const isCode = code.length <= MAX_PHRASE && (literal || !REGEX_GROUP.test(branch) || branch.includes('\\s'));
    const found = isCode ? phraseOf(code) : undefined;
    // What looks like a wildcard is none in literal text, or if it does not compile, as in `let x[n-1]`.
    const name = found && !(literal && /[.[(]|\\w/.test(found.name)) && attempt(() => parse(found.name));
    if (name) {
      phrases.push(found);
      hints.push(...hintsOf(name.tree));
    } else if (/^ *\w+ *$/.test(branch) && code !== branch) {
      phrases.push({ name: code, exact: true });
      hints.push(code);
    }
    // No name holds a space or `()`, but `a.b` may still mean `a_b`.
    const hasSpace = node.kind === 'sequence' && node.items.some((item) => item.kind === 'char' && item.char === ' ');
    if (hasSpace || branch.endsWith('()')) continue;
    direct = true;
    hints.push(...hintsOf(node));
  }
  const text = typed.trim();
  const words = PLAIN_WORDS.test(text) && !(phrases.length > 0 && NOT_ENGLISH.test(text)) ? text : undefined;
  // A shell function may have hyphens in its name.
  if (words) return { direct, phrases, words, hints: direct ? [text] : phrases.map(({ name }) => name) };
  return { direct, phrases, hints: hints.includes('') ? undefined : [...new Set(hints)] };
}

export function queryKind(query: SymbolQuery): 'outline' | 'words' | 'name' {
  if (!query.literal && /^\.[*+]?$/.test(query.pattern)) return 'outline';
  const { phrases, words } = readQuery(query);
  return words && phrases.length === 0 ? 'words' : 'name';
}
