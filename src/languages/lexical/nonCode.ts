/** Finds comments and string literals. */
import { escapeRegex } from '../../request/regex/tree';

export interface Form {
  /** A regex for the opening mark, with no groups that capture. */
  open: string;
  /** The closing mark, or how to derive it from the opening one. With none, the form ends with its line. */
  close?: string | ((open: string) => string);
  role: 'comment' | 'string' | 'heredoc';
  /** The marks that matter inside, when they are more than the closing one. */
  stops?: RegExp;
  /** A stop that opens another level, which needs its own closing mark. */
  nests?: string;
  /** A stop that opens code, and ends in `{` or `(`. */
  code?: string;
}

export interface Syntax {
  forms: Form[];
  /** Any form's opening mark: group n + 1 is form n. */
  openers: RegExp;
  /** The same, at one place only. */
  opener: RegExp;
}

export interface NonCode {
  start: number;
  end: number;
  isComment: boolean;
}

/** Strings inside the code inside strings go this deep at most, so that no text can exhaust the stack. */
const MAX_INTERPOLATIONS = 16;

export function syntaxOf(...forms: Form[]): Syntax {
  const source = forms.map((form) => `(${form.open})`).join('|') || '[]';
  return { forms, openers: new RegExp(source, 'g'), opener: new RegExp(source, 'y') };
}

export function comment(open: string, close?: Form['close']): Form {
  return { open, close, role: 'comment' };
}

/** A form in which each further `nests` mark needs a closing mark of its own. */
export function nesting(role: Form['role'], open: string, nests: string, close: string): Form {
  const escape = role === 'string' ? '\\\\[^]|' : '';
  return { open, close, role, stops: new RegExp(`${escape}${escapeRegex(nests)}|${escapeRegex(close)}`, 'g'), nests };
}

/** A string in which a backslash means nothing. */
export function raw(open: string, close: Form['close']): Form {
  return { open, close, role: 'string' };
}

/** A string with backslash escapes. */
export function quoted(open: string, close: string, span: 'line' | 'lines', code?: string): Form {
  const stops = [code && escapeRegex(code), '\\\\(?:\\r\\n|[^])', escapeRegex(close), span === 'line' && '\\n'];
  return { open, close, role: 'string', stops: new RegExp(stops.filter(Boolean).join('|'), 'g'), code };
}

/** A literal that `open` matches whole. */
export function token(open: string): Form {
  return { open, close: '', role: 'string' };
}

/** Lines that run from the next one to the one that repeats the opening mark's last word. */
export function heredoc(open: string): Form {
  return { open, role: 'heredoc' };
}

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

export function lineEndAt(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** Yields the comments and strings of a text in order. One that is never closed runs to the end of the text. */
export class NonCodeScanner {
  private offset = 0;
  /** The body of a heredoc whose opening line is still being read. */
  private pending: NonCode | undefined;
  /** A match that lies beyond the pending body, kept so that no stretch is searched twice. */
  private ahead: RegExpExecArray | null | undefined;

  constructor(
    private readonly syntax: Syntax,
    private readonly text: string,
  ) {}

  next(): NonCode | undefined {
    for (;;) {
      const match = this.peek();
      if (this.pending && (!match || match.index >= this.pending.start)) {
        const body = { ...this.pending, start: Math.max(this.pending.start, this.offset) };
        this.pending = undefined;
        if (body.start >= body.end) continue;
        this.offset = body.end;
        return body;
      }
      if (!match) return undefined;
      const form = this.formOf(match);
      if (form.role !== 'heredoc') {
        this.offset = this.endOf(form, match, 0);
        return { start: match.index, end: this.offset, isComment: form.role === 'comment' };
      }
      this.offset = match.index + match[0].length;
      const start = this.pending?.start ?? lineEndAt(this.text, this.offset);
      this.pending = { start, end: this.heredocEnd(match[0], this.pending?.end ?? start), isComment: false };
    }
  }

  private peek(): RegExpExecArray | null {
    if (this.ahead === undefined || (this.ahead && this.ahead.index < this.offset)) {
      this.ahead = find(this.syntax.openers, this.text, this.offset);
    }
    return this.ahead;
  }

  private formOf(match: RegExpExecArray): Form {
    let group = 1;
    while (match[group] === undefined) group++;
    return this.syntax.forms[group - 1];
  }

  private endOf(form: Form, match: RegExpExecArray, level: number): number {
    const { text } = this;
    let offset = match.index + match[0].length;
    if (form.close === undefined) return lineEndAt(text, offset);
    const close = typeof form.close === 'string' ? form.close : form.close(match[0]);
    if (!form.stops) {
      const at = text.indexOf(close, offset);
      return at < 0 ? text.length : at + close.length;
    }
    let depth = 1;
    for (let stop; (stop = find(form.stops, text, offset));) {
      const mark = stop[0];
      offset = stop.index + mark.length;
      if (mark === '\n') return stop.index;
      if (mark === close && --depth === 0) return offset;
      if (mark === form.nests) depth++;
      if (mark === form.code) offset = this.codeEnd(offset, mark[1], level + 1);
    }
    return text.length;
  }

  /** Where the code inside a string ends. */
  private codeEnd(from: number, open: string, level: number): number {
    const { text } = this;
    if (level > MAX_INTERPOLATIONS) return text.length;
    const close = open === '{' ? '}' : ')';
    for (let offset = from, depth = 1; offset < text.length; offset++) {
      if (text[offset] === open) depth++;
      else if (text[offset] === close && --depth === 0) return offset + 1;
      const match = find(this.syntax.opener, text, offset);
      const form = match && this.formOf(match);
      if (form && form.role !== 'heredoc') offset = this.endOf(form, match, level) - 1;
    }
    return text.length;
  }

  private heredocEnd(opener: string, from: number): number {
    const word = opener.replace(/^<+[-~]?\s*|['"\\]/g, '');
    const last = find(new RegExp(`\\n[ \\t]*${word}(?=[ \\t]*(?:[\\r\\n;,)]|$))`, 'g'), this.text, from);
    return last ? last.index + last[0].length : this.text.length;
  }
}

/** Spaces in place of everything but line ends. */
export const blank = (text: string): string => text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));

/** `text` from `from` to `to`, with the spans blanked. Line ends and the quotes around a string stay. */
export function blanked(text: string, spans: Iterable<NonCode>, from: number, to: number): string {
  let result = '';
  let offset = from;
  for (const span of spans) {
    const isQuoted = !span.isComment && span.end - span.start > 1 && '"\'`'.includes(text[span.start]);
    const start = Math.max(offset, isQuoted ? span.start + 1 : span.start);
    const end = Math.min(to, isQuoted && text[span.end - 1] === text[span.start] ? span.end - 1 : span.end);
    if (start >= end) continue;
    result += text.slice(offset, start) + blank(text.slice(start, end));
    offset = end;
  }
  return result + text.slice(offset, to);
}
