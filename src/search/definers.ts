import type { Pattern } from '../request/pattern';
import { namesOf } from '../request/regex/literals';
import { escapeRegex } from '../request/regex/tree';
import { definitionOn } from '../languages/lexical/definitions';
import type { Language } from '../languages/languages';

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

/** `read` is in `thread` and `already`. */
const SHORTEST_PART = 5;

/** Nobody looks for the definition of these, and they are on millions of lines. */
const KEYWORDS = new Set(
  `struct class enum union interface typedef func function def fn static const void int char long unsigned
  public private return if else for while include define import export`.split(/\s+/),
);

/** Judges matching lines, given as UTF-8 bytes, one to a character. */
export class Definers {
  private readonly names: Set<string>;
  /** The names that are long enough to mean something as part of another. */
  private readonly parts: string[];
  /** With no such name, a line must hold one whole, which is far quicker to test than the rules are. */
  private readonly whole: RegExp | undefined;

  constructor(private readonly pattern: Pattern) {
    this.names = new Set(
      namesOf(pattern.tree)
        .filter((name) => !KEYWORDS.has(name))
        .map((name) => this.fold(Buffer.from(name).toString('latin1'))),
    );
    this.parts = [...this.names].filter((name) => name.length >= SHORTEST_PART).slice(-20);
    const names = [...this.names].map(escapeRegex).join('|');
    if (this.parts.length === 0) this.whole = new RegExp(`(?<!\\w)(?:${names})(?!\\w)`, pattern.ignoreCase ? 'i' : '');
  }

  /** A pattern that spells out no name has no definition. */
  get isIdle(): boolean {
    return this.names.size === 0;
  }

  grade(language: Language, bytes: string, column: number): number {
    const definition = this.whole?.test(bytes) === false ? undefined : definitionOn(language, bytes);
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
