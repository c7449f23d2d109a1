const ANY_START = /[\w$\x80-\uffff]/g;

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
      const name = this.at(text, start);
      if (name) visit(name, start);
      from = Math.max(start + (name?.length ?? 0), found.index + 1);
      // The rest of a number, such as `0xff`, is no name.
      if (!name && this.continues(text, start)) while (this.continues(text, from)) from++;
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
  /** A name may hold hyphens. */
  shell: new IdentifierSyntax(/[A-Za-z_]\w*(?:-\w+)*/y, /[\w-]/),
};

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
