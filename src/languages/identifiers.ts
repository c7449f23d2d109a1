import { matchesAt } from './lexical/shapes';

const ANY_START = /[\w$\x80-\uffff]/g;
const NUMBER = /\d\w*/y;

/** How one language spells names. */
export class IdentifierSyntax {
  /** `name` is sticky. `part` matches any one character of a name. */
  constructor(
    private readonly name: RegExp,
    private readonly part: RegExp,
  ) {}

  /** The name that starts at this index. */
  at(text: string, index: number): string | undefined {
    this.name.lastIndex = index;
    return this.name.test(text) ? text.slice(index, this.name.lastIndex) : undefined;
  }

  /** Visits each name that holds a match of `hint`, a global regex. With no hint, it visits every name. */
  each(text: string, hint: RegExp | undefined, visit: (name: string, index: number) => void): void {
    const finder = hint ?? ANY_START;
    for (let from = 0; ;) {
      finder.lastIndex = from;
      const found = finder.exec(text);
      if (!found) return;
      let start = found.index;
      while (start > from && this.continues(text, start - 1)) start--;
      for (from = start; from <= found.index;) {
        const name = this.at(text, from);
        if (name && from + name.length > found.index) visit(name, from);
        // The rest of a number, such as `0xff`, is no name.
        from = name ? from + name.length : matchesAt(NUMBER, text, from) ? NUMBER.lastIndex : from + 1;
      }
    }
  }

  private continues(text: string, index: number): boolean {
    const code = text.charCodeAt(index);
    if (code >= 0xd800 && code <= 0xdfff) return this.part.test(text.substr(code < 0xdc00 ? index : index - 1, 2));
    return this.part.test(text.charAt(index));
  }
}

export const IDENTIFIERS = {
  plain: new IdentifierSyntax(/[\p{ID_Start}_]\p{ID_Continue}*/uy, /\p{ID_Continue}/u),
  /** `$` is a letter. */
  dollar: new IdentifierSyntax(/[\p{ID_Start}_$][\p{ID_Continue}$]*/uy, /[\p{ID_Continue}$]/u),
  /** A name may end in `?` or `!`. */
  ruby: new IdentifierSyntax(/[\p{ID_Start}_]\p{ID_Continue}*(?:[?!](?![=\w]))?/uy, /\p{ID_Continue}/u),
  /** A name may hold hyphens, unless it is a variable's. */
  shell: new IdentifierSyntax(
    /(?<=\$\{?)[A-Za-z_]\w*|[\p{ID_Start}_]\p{ID_Continue}*(?:-\w+)*/uy,
    /[\p{ID_Continue}-]/u,
  ),
  /** For a file that may use the names of any language. */
  any: new IdentifierSyntax(
    /(?:\$(?=\w)|[\p{ID_Start}_])[\p{ID_Continue}$]*(?:-\w+)*(?:[?!](?![=\w]))?/uy,
    /[\p{ID_Continue}$-]/u,
  ),
};

/** The words in a name such as `make-release`, `$store` or `valid?`, each of which may be a use of another name. */
export function wordsIn(name: string): { word: string; offset: number }[] {
  if (!/[-$?!]/.test(name)) return [];
  return [...name.matchAll(/[^-$?!]+/g)].map(({ 0: word, index: offset }) => ({ word, offset }));
}

/** The last name in a stretch of code such as `*pkg.Store[T]` or `Store.prototype`. */
export function lastName(code: string): string | undefined {
  const path = code.slice(0, 200).replace(/[[<][^]*|\.prototype$/, '');
  return path.match(/[\p{ID_Continue}$]+/gu)?.at(-1);
}

/** The name that stands before a `.`, `::` or `->` in front of this column: `''` if that is no plain name. */
export function qualifierAt(line: string, column: number): string | undefined {
  const before = line.slice(Math.max(0, column - 80), column);
  if (!/(?:[^.]\.|^\.|::\$?|->|\\)$/.test(before)) return undefined;
  return /([\p{ID_Continue}$]*)(?:[?!&]?\.|::\$?|\??->|\\)$/u.exec(before)?.[1].replace(/^\$(?=.)/, '');
}

/** What other files call this one: its name without extensions, or its folder's where that stands for it. */
export function moduleName(path: string): string {
  const parts = path.split('/');
  const stem = parts[parts.length - 1].replace(/(?<=.)\..*/, '');
  const isFolder = path.endsWith('.go') || /^(?:index|mod|lib|__init__)$/.test(stem);
  return isFolder && parts.length > 1 ? parts[parts.length - 2] : stem;
}
