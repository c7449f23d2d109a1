import { languageOf, languageOfScript, type Language } from './languages';
import { inertSpans } from './lexical/inert';
import { blanked } from './lexical/nonCode';
import { maskNonCode } from './lexical/scopes';
import { matchesAt } from './lexical/shapes';
import { IDENTIFIERS, type IdentifierSyntax, wordsIn } from './identifiers';
import { otherDialect } from './otherFiles';

/** Where a name stands. */
export interface Place {
  /** 0-based. */
  row: number;
  column: number;
  name: string;
  /** It is one word of what the file's language takes for a longer name. */
  isPart?: boolean;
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

/** One misread quote turns the rest of its line inside out, and a line this long may be a whole minified program. */
const LONG_LINE = 1_000;
const QUOTED_WORDS = /(?<=["'][\w ./-]{0,200})[\w ./-]{0,200}["']/y;

/** On such a line, only words between quotes are sure to be a string: code there would have an operator. */
const isDoubtful = (line: string, column: number): boolean =>
  line.length > LONG_LINE && !matchesAt(QUOTED_WORDS, line, column);

/** A file's text, and the views of it that several steps need, each made once. */
export class Source {
  readonly language: Language | undefined;
  readonly identifiers: IdentifierSyntax;
  private views: { lines?: string[]; code?: string; codeLines?: string[]; liveLines?: string[] } = {};

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.language = languageOf(path) ?? languageOfScript(text);
    this.identifiers = this.language ? (this.language.identifiers ?? IDENTIFIERS.plain) : IDENTIFIERS.any;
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

  /** Every name that holds a match of `hint`, and the words in each. */
  names(hint: RegExp | undefined): Set<string> {
    const names = new Set<string>();
    this.identifiers.each(this.text, hint, (name) => names.add(name));
    for (const name of names) for (const { word } of wordsIn(name)) names.add(word);
    return names;
  }

  /** Every place where a wanted name is written, be it code or not. */
  places({ names, hint }: Focus): Place[] {
    const places: Place[] = [];
    const { lines } = this;
    let row = 0;
    let rowStart = 0;
    this.identifiers.each(this.text, hint, (name, index) => {
      for (const { word, offset } of names.has(name) ? [{ word: name, offset: 0 }] : wordsIn(name)) {
        if (!names.has(word)) continue;
        while (index > rowStart + lines[row].length) rowStart += lines[row++].length + 1;
        places.push({ row, column: index + offset - rowStart, name: word, isPart: word !== name && !!this.language });
      }
    });
    return places;
  }

  isCode({ row, column, name }: Place): boolean {
    return this.codeLines[row].startsWith(name, column);
  }

  /** False only where the lexical rules know of a comment, a plain string or prose. */
  mayBeUse(place: Place): boolean {
    const { text, language } = this;
    const isCode = language && language.layout !== 'sections';
    if (isCode && (this.isCode(place) || isDoubtful(this.lines[place.row], place.column))) return true;
    const dialect = isCode ? language : otherDialect(this.path);
    this.views.liveLines ??= blanked(text, inertSpans(text, dialect), 0, text.length).split('\n');
    return this.views.liveLines[place.row].startsWith(place.name, place.column);
  }
}
