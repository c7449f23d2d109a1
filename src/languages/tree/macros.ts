/** Rewrites what a grammar cannot read into plain code. Names that stay keep their line and column. */
import type { Grammar } from '../languages';
import { blank } from '../lexical/nonCode';

/** A text and its copy with comments and strings blanked, so that patterns see only code and edits reach both. */
class Draft {
  constructor(
    public text: string,
    public code: string,
  ) {}

  /** `edit` gives a replacement with the same lines, or nothing to leave the match alone. */
  replace(pattern: RegExp, edit: (match: RegExpExecArray) => string | undefined, subject = this.code): void {
    let text = '';
    let code = '';
    let done = 0;
    for (const match of subject.matchAll(pattern)) {
      const replacement = edit(match);
      if (replacement === undefined) continue;
      text += this.text.slice(done, match.index) + replacement;
      code += this.code.slice(done, match.index) + replacement;
      done = match.index + match[0].length;
    }
    this.text = text + this.text.slice(done);
    this.code = code + this.code.slice(done);
  }

  erase(pattern: RegExp): void {
    this.replace(pattern, ([found]) => blank(found));
  }
}

/** A directive goes on past a backslash, and to the end of a comment that starts in it. */
const DIRECTIVE = /^([ \t]*)#(?:[^\n\\/"]+|\\\r?\n|"[^"\n]*"|\/\/.*|\/\*[^]*?\*\/|[^\n])*/gm;
const ARGUMENTS = String.raw`\((?:[^(){};]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)`;

/** Annotations: `__init`, `__printf(1, 2)`, and a few that are spelt like ordinary names. */
const ANNOTATIONS = new RegExp(
  String.raw`\b(?:__(?:attribute(?:__)?|declspec|printf|scanf|aligned|section|acquires|releases|must_hold|alloc_size|` +
    String.raw`cond_acquires|counted_by|malloc|free|cleanup)|alignas|(?:[A-Z]+_)*(?:GUARDED_BY|LOCKS_REQUIRED|` +
    String.raw`LOCKS_EXCLUDED|LOCK_FUNCTION))\s*${ARGUMENTS}|` +
    String.raw`\b(?:__(?:(?:mem|dev|net_)?(?:init|exit)(?:data|const|_memblock)?|user|iomem|percpu|rcu|force|bitwise|` +
    String.raw`weak|cold|sched|ref|visible|packed|pure|noreturn|read_mostly|ro_after_init|` +
    String.raw`(?:maybe_|always_)?(?:un)?used|` +
    String.raw`must_check|always_inline|(?:__)?cacheline_\w+|randomize_layout|latent_entropy|kprobes)|` +
    String.raw`asmlinkage|noinline(?:_for_stack)?|notrace|noinstr|nokprobe_inline|Q_OBJECT)\b`,
  'g',
);
/** `class API Store`, `API int load(` and `int WINAPI load(`. */
const EXPORTS = new RegExp(
  [
    String.raw`[A-Z](?<=\b(?:class|struct) .)[A-Z\d_]+(?= (?!final\b)[A-Za-z_]\w*\s*(?:final\b|\{|:[^:]))`,
    String.raw`[A-Z](?<=^[ \t]*(?:(?:static|extern|inline) )?.)[A-Z\d_]+(?=\s+\w+[\s*&]+\w[\w\s*&:]{0,80}\()`,
    String.raw`[A-Z](?<=^\w[\w *]{0,60}[ *].)[A-Z\d_]*(?:API|CALL|CDECL|CALLBACK)(?=\s+\w+\s*\()`,
    String.raw`^[A-Z_]*(?:BEGIN|END)[A-Z_]*[ \t\r]*$`,
  ].join('|'),
  'gm',
);
/** A macro called at the left margin, such as `SYSCALL_DEFINE1(close, …)` or `static DEFINE_MUTEX(lock);`. */
const TOP_LEVEL_CALL = new RegExp(
  String.raw`^((?:(?:static|const|extern) +)*)([A-Z][A-Z\d_]{2,})(${ARGUMENTS});?(?=\s*([^]?))`,
  'gm',
);
/** The same in lower case, such as `module_param(…);`. After a type on the line above it would be a prototype. */
const TOP_LEVEL_STATEMENT = new RegExp(String.raw`^[a-z_](?<=(?:[;}]\s*|\n\s*\n).)\w*${ARGUMENTS};`, 'gm');
const DEFINES = /DEFINE|DECLARE|_HEAD$/;
const NAMES_LAST = /^TEST|_TEST|PER_CPU/;
const LOOP = /\b\w*(?:for_each|foreach|FOREACH|FOR_EACH)\w*(?=\s*\()/g;
/** Names in C that the C++ grammar takes for keywords. */
const CPP_WORDS = new RegExp(
  String.raw`\b(?:new|delete|class|private|public|protected|this|template|namespace|try|catch|operator|virtual|` +
    String.raw`export|module|import|using|friend|concept|requires|final|override)\b`,
  'g',
);
const CPP_SIGNS = /::|^[ \t]*(?:template\s*<|namespace\b[\w\s]*\{|class\s+\w[^;=(]*\{|(?:public|private):)/m;

/** Turns a call that defines a name into a declaration of it, and erases any other. */
function declare([call, modifiers, macro, list, follower]: RegExpExecArray): string | undefined {
  const hasValue = !call.endsWith(';') && (follower === '{' || follower === '=');
  if (!hasValue && !DEFINES.test(macro)) return blank(call);
  const named = NAMES_LAST.test(macro) ? /(?<=[(, ])[A-Za-z_]\w*(?=\s*\)$)/ : /(?<=^\(\s*)[A-Za-z_]\w*(?=\s*[,)])/;
  const name = named.exec(list);
  if (!name) return hasValue ? undefined : blank(call);
  const head = `${modifiers}int${blank(macro.slice(3) + list.slice(0, name.index))}${name[0]}`;
  const rest = blank(call.slice(head.length));
  if (!hasValue) return `${head};${rest.slice(1)}`;
  return follower === '{' ? `${head}(${rest.slice(1, -1)})` : head + rest;
}

const SIGN = String.raw`[ \t]*#[ \t]*`;
const LATER_BRANCH = new RegExp(
  String.raw`^${SIGN}el(?:se|if)\b(?:[^\n]*\n(?!${SIGN}(?:if|el|endif)))*[^\n]*\n(?=${SIGN}(?:el|endif))`,
  'gm',
);

/** Drops the later branches of a conditional whose branches each open or close the same brace. */
function eraseUnevenBranches(draft: Draft): void {
  draft.replace(LATER_BRANCH, ([branch]) =>
    branch.split(/[{(]/).length === branch.split(/[})]/).length ? undefined : blank(branch),
  );
}

/** A macro that wraps items, such as `cfg_net! {`, reads as a nameless `extern` block. */
const ITEM_MACRO = new RegExp(
  String.raw`^[ \t]*[\w:]+! *\{[ \t]*(?=\r?\n\s*(?:#!?\[[^\]]*\]\s*)*` +
    String.raw`(?:pub|fn|struct|enum|impl|use|mod|const|static|trait|type|unsafe|async fn)\b)`,
  'gm',
);

export function rewriteMacros(macros: Grammar['macros'], path: string, text: string, code: string): string {
  const draft = new Draft(text, code);
  if (macros === 'rust') {
    draft.replace(ITEM_MACRO, ([found]) => (found.length < 7 ? undefined : 'extern{'.padEnd(found.length)));
    return draft.text;
  }
  eraseUnevenBranches(draft);
  const { code: masked } = draft;
  draft.replace(
    DIRECTIVE,
    ({ 0: directive, 1: indent, index }) => (masked[index + indent.length] === '#' ? blank(directive) : undefined),
    draft.text,
  );
  if (macros === 'directives') return draft.text;
  draft.erase(ANNOTATIONS);
  draft.erase(EXPORTS);
  draft.erase(TOP_LEVEL_STATEMENT);
  draft.replace(TOP_LEVEL_CALL, declare);
  draft.replace(LOOP, ([found]) => 'while'.padEnd(found.length));
  if (/\.c$/i.test(path) || (/\.h$/i.test(path) && !CPP_SIGNS.test(draft.code))) {
    draft.replace(CPP_WORDS, ([word]) => `_${word.slice(1)}`);
  }
  return draft.text;
}
