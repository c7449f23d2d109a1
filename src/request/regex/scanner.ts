import { LIMITS } from '../../core/limits';
import { RegexError, type Assertion, type SetItem } from './tree';

export type Escape =
  | { kind: 'char'; char: string }
  | { kind: 'named'; text: string }
  | { kind: 'assert'; name: Assertion }
  | { kind: 'backreference' };

const CONTROLS: Record<string, string> = { a: '\x07', f: '\f', t: '\t', n: '\n', r: '\r', v: '\v' };
const ASSERTIONS: Record<string, Assertion> = { A: 'A', z: 'z', b: 'b', B: 'B', '<': 'start', '>': 'end' };
const HEX_DIGITS: Record<string, RegExp> = { x: /[\da-f]{2}/iy, u: /[\da-f]{4}/iy, U: /[\da-f]{8}/iy };
const POSIX_CLASS = /\[:\^?(?:alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit):\]/y;

/** What the `x` flag leaves out of a pattern. */
const SPACE = /(?:\p{White_Space}|#[^\n]*)*/uy;

export class UnclosedClass extends RegexError {}

/** Reads the parts of a regex that stand for one character: escapes and bracket classes. */
export class Scanner {
  at = 0;

  constructor(
    readonly source: string,
    /** Positions of special characters to read as text. */
    readonly asText: Set<number>,
    protected flags: Record<string, boolean>,
  ) {}

  get done(): boolean {
    return this.at >= this.source.length;
  }

  /** The next character, unless it is to be read as text. */
  get syntax(): string | undefined {
    return this.asText.has(this.at) ? undefined : this.source[this.at];
  }

  /** Consumes what a sticky regex matches here. */
  take(regex: RegExp): RegExpExecArray | null {
    regex.lastIndex = this.at;
    const match = regex.exec(this.source);
    if (match) this.at = regex.lastIndex;
    return match;
  }

  char(): string {
    const char = String.fromCodePoint(this.source.codePointAt(this.at) ?? 0);
    this.at += char.length;
    return char;
  }

  skipSpace(): void {
    if (this.flags.x) this.take(SPACE);
  }

  escape(): Escape {
    const start = this.at++;
    if (this.done) throw new RegexError(start, 'the pattern ends in a lone backslash');
    if (this.take(/[1-9]\d*|k<\w+>|k\{\w+\}|k'\w+'|g\{-?\w+\}|g-?\d+/y)) return { kind: 'backreference' };
    const boundary = this.take(/b\{((?:start|end)(?:-half)?)\}/y);
    if (boundary) return { kind: 'assert', name: boundary[1] as Assertion };
    if (this.take(/[dswDSW]|[pP](?:\{[^}]*\}|[CLMNPSZclmnpsz])/y))
      return { kind: 'named', text: this.source.slice(start, this.at) };
    const char = this.char();
    if (char in CONTROLS) return { kind: 'char', char: CONTROLS[char] };
    if (char in ASSERTIONS) return { kind: 'assert', name: ASSERTIONS[char] };
    if (char in HEX_DIGITS) {
      const digits = this.take(/\{([\da-f]+)\}/iy)?.[1] ?? this.take(HEX_DIGITS[char])?.[0];
      const code = parseInt(digits ?? '', 16);
      if (code <= 0x10ffff && (code < 0xd800 || code > 0xdfff))
        return { kind: 'char', char: String.fromCodePoint(code) };
      throw new RegexError(start, `\\${char} needs the hex digits of a Unicode character`);
    }
    if (/[a-z\d]/i.test(char) || char > '\x7f') throw new RegexError(start, `\\${char} is not a known escape`);
    return { kind: 'char', char };
  }

  bracket(depth = 0): { negated: boolean; items: SetItem[] } {
    const start = this.at++;
    if (depth > LIMITS.patternDepth) throw new RegexError(start, 'classes are nested too deeply');
    this.skipSpace();
    const negated = this.take(/\^/y) !== null;
    this.skipSpace();
    // At the start of a class these stand for themselves.
    const leading = this.take(/-+|\]/y)?.[0].charCodeAt(0);
    const items: SetItem[] = leading ? [{ kind: 'range', from: leading, to: leading }] : [];
    for (this.skipSpace(); !this.take(/\]/y); this.skipSpace()) {
      if (this.done) throw new UnclosedClass(start, 'a [ is never closed');
      const posix = this.take(POSIX_CLASS);
      if (posix) items.push({ kind: 'named', text: posix[0] });
      else if (this.syntax === '[' || this.take(/&&|--|~~/y)) {
        if (this.syntax === '[' && !this.take(POSIX_CLASS)) this.bracket(depth + 1);
        items.push({ kind: 'compound' });
      } else items.push(this.range());
    }
    return { negated, items };
  }

  private range(): SetItem {
    const start = this.at;
    const first = this.member();
    this.skipSpace();
    const hyphen = this.at;
    if (!this.take(/-/y)) return first;
    this.skipSpace();
    if (this.done || ']-'.includes(this.source[this.at])) {
      this.at = hyphen;
      return first;
    }
    const last = this.member();
    if (first.kind !== 'range' || last.kind !== 'range') {
      throw new RegexError(start, 'a range needs a character at each end (write \\- for a hyphen)');
    }
    if (first.from > last.to) throw new RegexError(start, 'a range runs backwards');
    return { kind: 'range', from: first.from, to: last.to };
  }

  private member(): SetItem {
    const start = this.at;
    const item: Escape = this.syntax === '\\' ? this.escape() : { kind: 'char', char: this.char() };
    if (item.kind === 'named') return item;
    if (item.kind !== 'char') throw new RegexError(start, 'this escape cannot stand in a class');
    const code = item.char.codePointAt(0) ?? 0;
    return { kind: 'range', from: code, to: code };
  }
}
