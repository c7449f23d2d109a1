import { LIMITS } from '../../core/limits';
import { Scanner, UnclosedClass } from './scanner';
import { edit, nodesOf, RegexError, type Node } from './tree';

export interface Flags {
  /** Ignore case. */
  i: boolean;
  /** `.` matches a newline. */
  s: boolean;
}

export interface Parsed {
  /** The pattern with every bracket, anchor and backslash that cannot be syntax escaped. */
  source: string;
  tree: Node;
}

/** Parses ripgrep's regex syntax, with PCRE2's look-around and back-references. Throws a `RegexError`. */
export function parseRegex(source: string, flags: Flags): Parsed {
  const asText = new Set<number>();
  const parse = (): Node => new Parser(source, asText, { ...flags, m: true, u: true }).parse();
  let tree: Node;
  try {
    tree = parse();
  } catch (error) {
    if (!(error instanceof RegexError && isInName(source, error.position))) throw error;
    // The `\S` of `App\Services\Mail` is as little an escape as its `\M`.
    for (const piece of source.matchAll(NAME_SEPARATORS)) if (piece[0] === '\\') asText.add(piece.index);
    asText.add(error.position);
    tree = parse();
  }
  if (asText.size === 0) return { source, tree };
  for (const [node] of nodesOf(tree)) if (isStrayAnchor(node, source, asText)) asText.add(node.start);
  // Errors are found in the text as typed, so that their positions are the caller's.
  parse();
  const escapes = [...asText].map((start) => ({ start, end: start, text: '\\' }));
  return parseRegex(edit(source, escapes), flags);
}

/** A lone backslash that stands before a part of a name or path. An escaped backslash and a class match whole. */
const NAME_SEPARATORS = /\\(?=[A-Z]\w|[A-Z](?<![ABDPSW]))|(?<=[\w:])\\(?=[a-z][a-z\d_])|\\.|\[(?:\\.|[^\\\]])*\]/gs;

/** Whether a bad escape is part of a name such as `App\Models\User`, and not another engine's `\Z`, `\K` or `\Q…\E`. */
function isInName(source: string, at: number): boolean {
  const [before, rest] = [source.slice(0, at), source.slice(at)];
  if (/(?<!\\)\[[^\]]*$/.test(before) || /^\\Q.*\\E(?![a-z])/.test(rest)) return false;
  if (rest.startsWith('\\K')) return /[A-Z]\w*$/.test(before) && /^\\K\w/.test(rest);
  return /^\\(?![ux][\da-f]*\d)[a-z]\w/i.test(rest) || (/\w$/.test(before) && /^\\(?![EGHNRVZ])[A-Z]/.test(rest));
}

/** Text cannot follow the end of a line, or precede its start. So the `$` of `$this` and `${x}` is text too. */
function isStrayAnchor({ kind, start, end }: Node, source: string, asText: Set<number>): boolean {
  if (kind !== 'assert' || /\(\?\w*x/.test(source)) return false;
  if (source[start] === '^') return /(?<!\\)[\w ]$/.test(source.slice(0, start));
  const mayEndLine = /^(?:$|[|)*+?\r\n^]|\\[nrsxuzbBDW]|\(\?|\(\\[nrs]|\[[\\^])/;
  return source[start] === '$' && (asText.has(end) || !mayEndLine.test(source.slice(end)));
}

const AMBIGUOUS = 'and more than one bracket could be meant as text';
const GROUP_ROLES = [
  [/\?<?[=!]/y, 'lookaround'],
  [/\?>/y, 'atomic'],
  [/\?P?<[\p{L}_][\p{L}\p{N}_.[\]]*>/uy, 'plain'],
] as const;

class Parser extends Scanner {
  private depth = 0;
  /** Bare `( )` pairs so far, and whether a `\(` waits for its `)`: a stray bracket could pair with these. */
  private pairs = 0;
  private textParenOpen = false;

  parse(): Node {
    return this.choice();
  }

  private choice(): Node {
    const start = this.at;
    const items = [this.sequence()];
    while (this.take(/\|/y)) items.push(this.sequence());
    return items.length === 1 ? items[0] : { kind: 'choice', items, start, end: this.at };
  }

  private sequence(): Node {
    const start = this.at;
    const items: Node[] = [];
    for (this.skipSpace(); !this.done && this.syntax !== '|'; this.skipSpace()) {
      if (this.syntax === ')' && this.depth > 0) break;
      if (!this.repeat(items)) items.push(this.atom());
    }
    return { kind: 'sequence', items, start, end: this.at };
  }

  /** Wraps the last item if a repetition follows it. */
  private repeat(items: Node[]): boolean {
    const start = this.at;
    if (!this.syntax || !'*+?{'.includes(this.syntax)) return false;
    const body = items.at(-1);
    const missing = !body || body.kind === 'flags';
    if (!missing && this.take(/\{,\d+\}/y))
      throw new RegexError(start, 'a repetition needs its lower bound, as in {0,3}');
    const match = this.take(missing ? /[*+?]/y : /[*+?]|\{\s*(\d+)\s*(?:(,)\s*(?:(\d+)\s*)?)?\}/y);
    if (!match) return false;
    if (missing) {
      // In `f(*args` the bracket turns out to be text, and the star with it.
      if (this.source[start - 1] !== '(' || this.source.includes(')', start)) {
        throw new RegexError(start, `${match[0]} has nothing before it to repeat`);
      }
      for (this.at = start; this.syntax === match[0]; this.at++) this.asText.add(this.at);
      return true;
    }
    const [symbol, from, comma, to] = match;
    const min = from ? Number(from) : symbol === '+' ? 1 : 0;
    const max = symbol === '?' ? 1 : from && !comma ? min : Number(to ?? Infinity);
    if (min > max) throw new RegexError(start, 'a repetition runs backwards');
    let stacked = this.depth;
    for (let inner: Node = body; inner.kind === 'repeat'; inner = inner.body) stacked++;
    if (stacked > LIMITS.patternDepth) throw new RegexError(start, 'repetitions are nested too deeply');
    if (from) this.skipSpace();
    const lazy = (this.take(/\?/y) !== null) !== Boolean(this.flags.U);
    items[items.length - 1] = { kind: 'repeat', min, max, lazy, body, start: body.start, end: this.at };
    return true;
  }

  private atom(): Node {
    const start = this.at;
    const fold = this.flags.i;
    switch (this.syntax) {
      case '(':
        return this.group();
      case '[':
        return this.set();
      case '.':
        return { kind: 'dot', newline: this.flags.s, start, end: ++this.at };
      case '^':
        return { kind: 'assert', name: this.flags.m ? '^' : 'A', start, end: ++this.at };
      case '$':
        return { kind: 'assert', name: this.flags.m ? '$' : 'z', start, end: ++this.at };
      case '\\': {
        const escape = this.escape();
        const place = { start, end: this.at, fold };
        if (escape.kind === 'named') return { kind: 'set', negated: false, items: [escape], ...place };
        if (escape.kind !== 'char') return { ...escape, ...place };
        if ('()'.includes(escape.char)) this.textParenOpen = escape.char === '(';
        return this.literal(escape.char, start);
      }
      case ')':
        if (this.pairs > 0 && !this.textParenOpen) throw new RegexError(start, `a ) was never opened, ${AMBIGUOUS}`);
        this.asText.add(start);
        break;
      case '{':
        this.asText.add(start);
        break;
      default:
    }
    return this.literal(this.char(), start);
  }

  private literal(char: string, start: number): Node {
    const place = { start, end: this.at, fold: this.flags.i };
    // Without the `u` flag, `\xE9` is a byte and not a character.
    if (!this.flags.u && char > '\x7f') return { kind: 'set', negated: false, items: [{ kind: 'compound' }], ...place };
    return { kind: 'char', char, ...place };
  }

  private set(): Node {
    const start = this.at;
    if (this.source.lastIndexOf(']') > start) {
      try {
        const { negated, items } = this.bracket();
        if (!this.flags.u) items.push({ kind: 'compound' });
        return { kind: 'set', negated, items, fold: this.flags.i, start, end: this.at };
      } catch (error) {
        if (!(error instanceof UnclosedClass)) throw error;
      }
      this.at = start;
      // Other engines read a [ inside a class as itself: `[^[]`, `[[(]`.
      const inner = /^\[(?:\^(?:\\.|[^\]\\[])*|\W*?)\[/.exec(this.source.slice(start))?.[0];
      const innerAt = start + (inner?.length ?? 0) - 1;
      if (inner && !inner.startsWith('[]') && !this.asText.has(innerAt)) {
        this.asText.add(innerAt);
        return this.set();
      }
      if (/^\[(?!\])(?:\\.|[^\]\\])*\]/.test(this.source.slice(start))) {
        throw new RegexError(start, `a [ is never closed, ${AMBIGUOUS}`);
      }
    }
    this.asText.add(start);
    return this.literal(this.char(), start);
  }

  private group(): Node {
    const start = this.at++;
    if (this.take(/\?P=\w+\)/y)) return { kind: 'backreference', start, end: this.at };
    const outer = this.flags;
    let role: 'capture' | 'plain' | 'lookaround' | 'atomic' = 'capture';
    if (this.source[this.at] === '?') {
      const known = GROUP_ROLES.find(([opening]) => this.take(opening));
      role = known?.[1] ?? 'plain';
      if (!known && this.readFlags(start) === ')') return { kind: 'flags', start, end: this.at };
    }
    if (++this.depth > LIMITS.patternDepth) throw new RegexError(start, 'groups are nested too deeply');
    const pairsBefore = this.pairs;
    const body = this.choice();
    this.depth--;
    this.flags = outer;
    if (this.take(/\)/y)) {
      if (role === 'capture') this.pairs++;
    } else if (role !== 'capture') throw new RegexError(start, 'a group is never closed');
    else if (this.pairs > pairsBefore) throw new RegexError(start, `a ( is never closed, ${AMBIGUOUS}`);
    else this.asText.add(start);
    return { kind: 'group', role, body, start, end: this.at };
  }

  /** Reads `?i-s:` or `?i-s)`, and returns its last character. */
  private readFlags(start: number): string {
    const match = this.take(/\?(?!\))([imsUuxR]*)(?:-([imsUuxR]+))?([:)])/y);
    if (!match) throw new RegexError(start, '(? starts no known kind of group');
    const flags = { ...this.flags };
    for (const flag of match[1]) flags[flag] = true;
    for (const flag of match[2] ?? '') flags[flag] = false;
    this.flags = flags;
    return match[3];
  }
}
