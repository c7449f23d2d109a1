/** Reads a text into a tree of statements, by brackets and indentation, and only as far as it is asked to. */
import type { Language } from '../languages';
import { type NonCode, NonCodeScanner, blanked, lineEndAt } from './nonCode';
import { matchesAt, re, sticky } from './shapes';

export interface Statement {
  parent: Statement | undefined;
  /** Its first line of code. */
  first: CodeLine;
  /** Its first line after any decorators. */
  header: CodeLine;
  /** Its latest line that starts outside its brackets. */
  own: CodeLine;
  /** Its last line of code, once that is known. */
  last?: CodeLine;
  /** The number of its last line. It stays infinite when brackets are left open. */
  endLine: number;
  /** How many of the lines directly inside it start with a closing bracket. */
  closers: number;
}

/** A line of code, with any further lines that a string or comment in it runs on to. */
export interface CodeLine {
  line: number;
  endLine: number;
  /** The offsets of its first character of code, and after its last. */
  start: number;
  end: number;
  /** In columns. */
  indent: number;
  /** Brackets open at its start. */
  depth: number;
  /** The index of the first comment or string that is not before it. */
  span: number;
}

const TAB_STOP = 8;
/** By character code: 1 for an opening bracket, and -1 for a closing one. */
export const BRACKETS = new Int8Array(2 ** 16);
for (const pair of ['()', '[]', '{}']) {
  BRACKETS[pair.charCodeAt(0)] = 1;
  BRACKETS[pair.charCodeAt(1)] = -1;
}
const OPERATOR = /[.,:?|&=>+]|extends\b/y;
/** Spares most lines the masking that the test for a decorator needs. */
const DECORATOR_START = /[@#[]|template/y;
const BLANK_LINE_NEXT = /\r?\n\r?\n/y;
/** A label, which the lines indented under it do not continue. */
const LABEL = sticky(re`(?:case\b[^]*|(?!class|struct)\w+(?: \w+)?\s?):$`);
/** No prefix or label is longer, and the limit keeps the cost of a line in proportion to it. */
const MAX_PREFIX = 400;

export class Outline {
  private readonly scanner: NonCodeScanner;
  private readonly spans: NonCode[] = [];
  private span: NonCode | undefined;
  private offset: number;
  private line = 1;
  private depth = 0;
  /** The innermost statement that may yet go on. */
  private open: Statement | undefined;
  private previous: CodeLine | undefined;
  /** The lines of comment since `previous`. */
  private comments: { line: number; indent: number }[] = [];
  /** For each line read, the statement that had begun last. */
  private readonly latest: (Statement | undefined)[] = [undefined];

  constructor(
    private readonly language: Language,
    private readonly text: string,
  ) {
    this.scanner = new NonCodeScanner(language.syntax, text);
    this.span = this.scanner.next();
    this.offset = text.startsWith('\ufeff') ? 1 : 0;
  }

  /** The innermost statement that may hold the line. If it ends sooner, one of its ancestors may. */
  statementAt(line: number): Statement | undefined {
    while (this.line <= line && this.readLine());
    return this.latest[line];
  }

  /** Reads on to the statement's end, or until it is `reach` characters past the start of its header. */
  finish(statement: Statement, reach = Infinity): void {
    while (!statement.last && (this.offset < statement.header.start + reach || this.isDecorator(statement.header))) {
      if (!this.readLine()) return;
    }
  }

  /** The code from the start of a line that has been read, up to an offset, as one line. */
  code(from: CodeLine, to: number): string {
    let end = from.span;
    while (end < this.spans.length && this.spans[end].start < to) end++;
    return blanked(this.text, this.spans.slice(from.span, end), from.start, to).replace(/\s\s+|[\r\n]/g, ' ');
  }

  private readLine(): boolean {
    const { text, language } = this;
    if (this.offset > text.length) return false;
    let indent = 0;
    for (; ; this.offset++) {
      const char = text[this.offset];
      if (char === ' ') indent++;
      else if (char === '\t') indent += TAB_STOP - (indent % TAB_STOP);
      else break;
    }
    const { line, depth } = this;
    const isComment = this.span?.start === this.offset;
    const isDirective = language.directive !== undefined && matchesAt(language.directive, text, this.offset);
    const code = this.scanLine(indent);
    if (isDirective) {
      for (let rest = code; rest && text[rest.end - 1] === '\\' && this.offset < text.length;) rest = this.scanLine(0);
      this.depth = depth;
      // A directive of several lines is a statement to itself, and the one that it interrupts goes on after it.
      if (code && this.line > code.endLine + 1) {
        const directive = { ...statementFrom(code, this.open), last: code, endLine: this.line - 1 };
        while (this.latest.length < this.line) this.latest.push(directive);
      }
    } else if (code) {
      while (this.latest.length < code.line) this.latest.push(this.open);
      this.place(code);
    } else if (isComment && language.layout === 'indent') {
      this.comments.push({ line, indent });
    }
    while (this.latest.length < this.line) this.latest.push(this.open);
    if (this.offset > text.length) while (this.open) this.close(this.open, this.open.first.depth >= this.depth);
    return true;
  }

  /** Moves past the line end, counting brackets. */
  private scanLine(indent: number): CodeLine | undefined {
    const { text } = this;
    const code = { line: 0, endLine: 0, start: -1, end: -1, indent, depth: this.depth, span: this.spans.length };
    let lineEnd = lineEndAt(text, this.offset);
    let change = 0;
    for (let offset = this.offset; ;) {
      const span = this.span && this.span.start <= lineEnd ? this.span : undefined;
      let end = span ? span.start : lineEnd;
      while (offset < end && text.charCodeAt(offset) <= 32) offset++;
      while (end > offset && text.charCodeAt(end - 1) <= 32) end--;
      for (let index = offset; index < end; index++) change += BRACKETS[text.charCodeAt(index)];
      if (span && !span.isComment) end = span.end;
      if (offset < end) {
        if (code.start < 0) {
          code.start = offset;
          code.line = this.line;
        }
        code.end = end;
        code.endLine = this.line;
      }
      if (!span) break;
      for (offset = span.end; lineEnd < offset; this.line++) lineEnd = lineEndAt(text, lineEnd + 1);
      if (!span.isComment) code.endLine = this.line;
      this.spans.push(span);
      this.span = this.scanner.next();
    }
    if (this.language.layout !== 'closer') this.depth += change;
    this.offset = lineEnd + 1;
    this.line++;
    return code.start < 0 ? undefined : code;
  }

  /** Makes the line part of an open statement, or the start of a new one. */
  private place(code: CodeLine): void {
    let relation: Relation = 'after';
    while (this.open && (relation = this.relate(code, this.open)) === 'after') this.close(this.open, true);
    if (this.open && isCloser(this.text, code)) this.open.closers++;
    if (this.open && relation === 'header') Object.assign(this.open, { header: code, own: code, closers: 0 });
    else if (this.open && relation === 'continues') this.open.own = code;
    else this.open = statementFrom(code, this.open);
    this.previous = code;
    if (this.comments.length > 0) this.comments = [];
  }

  private relate(code: CodeLine, statement: Statement): Relation {
    const { text, language } = this;
    const { first, header, own } = statement;
    if (code.depth !== first.depth) return code.depth > first.depth ? 'inside' : 'after';
    const previous = this.previous ?? own;
    const before = text[previous.end - 1];
    if (before === '\\') return 'continues';
    if (language.layout !== 'braces') {
      if (language.closer && own !== header && matchesAt(language.closer, text, own.start)) return 'after';
      if (code.indent !== first.indent) return code.indent > first.indent ? 'inside' : 'after';
      if (this.isDecorator(header)) return 'header';
      return this.starts(language.closer, code) || this.starts(language.continuation, code) ? 'continues' : 'after';
    }
    if (before === ';' || isCloser(text, code) || isCloser(text, first)) return 'after';
    if (before === '}') return code.indent >= first.indent && this.starts(OPERATOR, code) ? 'continues' : 'after';
    if (before === ':' && matchesAt(LABEL, this.between(first, previous), 0)) return 'after';
    if (code.indent > first.indent) return 'continues';
    if (before === ',' && own === header) return 'after';
    if (this.starts(language.continuation, code)) return 'continues';
    if (this.isDecorator(header)) return 'header';
    const isPrefix = language.prefix !== undefined && matchesAt(language.prefix, this.between(own, own), 0);
    return isPrefix && !matchesAt(BLANK_LINE_NEXT, text, previous.end) ? 'continues' : 'after';
  }

  private isDecorator(line: CodeLine): boolean {
    const { decorator } = this.language;
    if (!decorator || !matchesAt(DECORATOR_START, this.text, line.start)) return false;
    return matchesAt(decorator, this.code(line, Math.min(line.end, line.start + MAX_PREFIX)), 0);
  }

  private starts(pattern: RegExp | undefined, code: CodeLine): boolean {
    return pattern !== undefined && matchesAt(pattern, this.text, code.start);
  }

  private between({ start }: CodeLine, { end }: CodeLine): string {
    return this.text.slice(start, Math.min(end, start + MAX_PREFIX));
  }

  private close(statement: Statement, isBalanced: boolean): void {
    statement.last = this.previous ?? statement.first;
    this.open = statement.parent;
    if (!isBalanced) return;
    statement.endLine = statement.last.endLine;
    // Where nothing closes a block, the comments indented under it are its last lines.
    for (const { line, indent } of this.comments) {
      if (indent <= statement.first.indent) break;
      statement.endLine = line;
    }
  }
}

/** A `header` goes on with a statement that has had only decorators so far. */
type Relation = 'inside' | 'header' | 'continues' | 'after';

function statementFrom(first: CodeLine, parent: Statement | undefined): Statement {
  return { parent, first, header: first, own: first, endLine: Infinity, closers: 0 };
}

export function isCloser(text: string, code: CodeLine): boolean {
  return BRACKETS[text.charCodeAt(code.start)] === -1;
}
