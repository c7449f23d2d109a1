import type { Pattern } from '../request/pattern';
import { namesOf } from '../request/regex/literals';
import { escapeRegex } from '../request/regex/tree';
import { Grade, gradeOf } from '../languages/kinds';
import { namingOn } from '../languages/lexical/definitions';
import { NOTHING } from '../languages/lexical/rule';
import type { Language } from '../languages/languages';

/** `read` is in `thread` and `already`. */
const SHORTEST_PART = 5;

/** Nobody looks for the definition of these, and they are on millions of lines. */
const KEYWORDS = new Set(
  `struct class enum union interface typedef func function def fn static const void int char long unsigned
  public private return if else for while include define import export`.split(/\s+/),
);

/** Judges matching lines, given as UTF-8 bytes, one to a character. */
export class LineGrader {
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

  /** `local` is a line that declares the name as a local variable, or as a field that looks like one. */
  grade(language: Language, bytes: string, column: number): number | 'local' {
    const definition = this.whole?.test(bytes) === false ? undefined : namingOn(language, bytes);
    if (!definition) return Grade.none;
    const { start } = definition;
    const name = this.fold(definition.name);
    const grade = gradeOf(definition);
    if (this.names.has(name)) return definition.kind === NOTHING ? 'local' : grade;
    if (grade < Grade.definesValue || column >= start + name.length) return Grade.none;
    // An earlier match on the line may hide one inside the name, which a whole word cannot be.
    const holdsMatch = column >= start || (!this.pattern.word && this.parts.some((part) => name.includes(part)));
    return holdsMatch ? Grade.definesLike : Grade.none;
  }

  private fold(name: string): string {
    return this.pattern.ignoreCase ? name.toLowerCase() : name;
  }
}
