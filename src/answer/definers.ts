import type { Pattern } from '../request/pattern';
import { namesOf } from '../request/regex/literals';
import { definitionOn } from './lexical/definitions';
import type { Language } from './lexical/languages';

/** How surely a line defines what was searched for. */
export const Grade = {
  none: 0,
  /** A heading of that name, or a definition of a longer name that holds the match. */
  definesLike: 1,
  /** A prototype or a local variable of that name. */
  declares: 2,
  /** A constant, a variable or a field of that name. */
  definesValue: 3,
  defines: 4,
} as const;

/** Judges matching lines, given as UTF-8 bytes, one to a character. */
export class Definers {
  private readonly names: Set<string>;
  /** Short enough, and a name would be part of any other. */
  private readonly parts: string[];

  constructor(private readonly pattern: Pattern) {
    this.names = new Set(namesOf(pattern.tree).map((name) => this.fold(Buffer.from(name).toString('latin1'))));
    this.parts = [...this.names].filter((name) => name.length >= 3).slice(-20);
  }

  /** A pattern that spells out no name has no definition. */
  get isIdle(): boolean {
    return this.names.size === 0;
  }

  grade(language: Language, bytes: string, column: number): number {
    const definition = definitionOn(language, bytes);
    if (!definition) return Grade.none;
    const { start, strength } = definition;
    const name = this.fold(definition.name);
    if (this.names.has(name) && definition.kind === 'heading') return Grade.definesLike;
    if (this.names.has(name))
      return strength === 3 ? Grade.defines : strength === 2 ? Grade.definesValue : Grade.declares;
    if (strength === 1 || column >= start + name.length) return Grade.none;
    return column >= start || this.parts.some((part) => name.includes(part)) ? Grade.definesLike : Grade.none;
  }

  private fold(name: string): string {
    return this.pattern.ignoreCase ? name.toLowerCase() : name;
  }
}
