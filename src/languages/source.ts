import { languageOf, type Language } from './languages';
import { maskNonCode } from './lexical/scopes';
import { IDENTIFIERS, type IdentifierSyntax } from './identifiers';

/** Where a name stands. */
export interface Place {
  /** 0-based. */
  row: number;
  column: number;
  name: string;
}

/** The names that a search wants from one file. */
export interface Focus {
  names: Set<string>;
  /** Finds a part of each of them faster than a walk over every name does. */
  hint?: RegExp;
  definitionsOnly?: boolean;
}

/** What to tag: the places of some names, the definitions outside functions, or every definition. */
export type Wanted = Focus | 'outline' | 'definitions';

/** A file's text, and the views of it that several steps need, each made once. */
export class Source {
  readonly language: Language | undefined;
  readonly identifiers: IdentifierSyntax;
  private views: { lines?: string[]; code?: string; codeLines?: string[] } = {};

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.language = languageOf(path);
    this.identifiers = this.language?.identifiers ?? IDENTIFIERS.plain;
  }

  get lines(): string[] {
    return (this.views.lines ??= this.text.split('\n'));
  }

  /** The text with comments and strings turned to spaces. */
  get code(): string {
    return (this.views.code ??= this.language ? maskNonCode(this.language, this.text) : this.text);
  }

  get codeLines(): string[] {
    return (this.views.codeLines ??= this.code.split('\n'));
  }

  /** Every place where a wanted name is written, be it code or not. */
  places({ names, hint }: Focus): Place[] {
    const places: Place[] = [];
    const { lines } = this;
    let row = 0;
    let rowStart = 0;
    this.identifiers.each(this.text, hint, (name, index) => {
      if (!names.has(name)) return;
      while (index > rowStart + lines[row].length) rowStart += lines[row++].length + 1;
      places.push({ row, column: index - rowStart, name });
    });
    return places;
  }

  isCode({ row, column, name }: Place): boolean {
    return this.codeLines[row].startsWith(name, column);
  }
}
