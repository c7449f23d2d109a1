import type { Scope } from '../../core/result';
import { type Definition, definitionOn, firstMatch } from './definitions';
import { familyOf, isCallable, isContainer } from '../kinds';
import type { Language } from '../languages';
import { type NonCode, NonCodeScanner, blanked } from './nonCode';
import { Outline, type Statement, isCloser } from './outline';
import { PARENS, matchesAt, re, sticky } from './shapes';

/** A statement is judged by this many characters from its start, and by its last line. */
const MAX_HEAD = 1500;
/** Real code is never nested deeper, and the limit bounds the work for one line. */
const MAX_NESTING = 100;
/** A block with parameters. Directly inside a type it is a member, named by a rule or not. */
const MEMBER_BLOCK = sticky(
  re`(?![(<]|#?\w+\??:\s)(?:[^=({]|(?<=operator\s?[^\w\s]{0,2})=)*(?:${PARENS}[^;{=(]*)+(?:\{|=>)`,
);
const PARAMETER = sticky(re`\w+\??:`);

/** The same text with comments and the contents of strings turned to spaces. */
export function maskNonCode(language: Language, text: string): string {
  const scanner = new NonCodeScanner(language.syntax, text);
  const spans: NonCode[] = [];
  for (let span; (span = scanner.next());) spans.push(span);
  return blanked(text, spans, 0, text.length);
}

/** A scope, and the kind of the definition that makes it. */
export interface Enclosing {
  scope: Scope;
  kind: string;
}

/** Gives the scopes that hold a 1-based line, from the innermost outwards, for as long as they are certain. */
export function scopeFinder(language: Language, text: string): (line: number) => Iterable<Enclosing> {
  if (language.layout === 'none') return () => [];
  if (language.layout === 'sections') return sectionFinder(language, text);
  const finder = new StatementScopes(language, text);
  return (line) => finder.around(line);
}

/** The innermost scope of each line. */
export function scopesAt(language: Language, text: string, lines: number[]): (Scope | undefined)[] {
  const around = scopeFinder(language, text);
  return lines.map((line) => {
    const [innermost] = around(line);
    return innermost?.scope;
  });
}

function sectionFinder(language: Language, text: string): (line: number) => Enclosing[] {
  const rows = text
    .replace(/^\ufeff/, '')
    .trimEnd()
    .split('\n');
  const masked = maskNonCode(language, rows.join('\n')).split('\n');
  const open: (Enclosing & { level: number })[] = [];
  let lastFilled = 0;
  const sections = rows.map((row, index) => {
    const heading = masked[index].startsWith('#') ? definitionOn(language, row) : undefined;
    if (heading) {
      const level = row.search(/[^#]/);
      for (let top; (top = open.at(-1)) && top.level >= level; open.pop()) top.scope.end_line = lastFilled;
      open.push({
        level,
        kind: heading.kind,
        scope: { name: heading.name, start_line: index + 1, end_line: rows.length },
      });
    }
    if (row.trim()) lastFilled = index + 1;
    return open.toReversed();
  });
  return (line) => sections[line - 1]?.filter(({ scope }) => line <= scope.end_line) ?? [];
}

interface Head {
  code: string;
  definition: Definition | undefined;
  /** It was named by one of the language's `blocks`, which hold only for a statement with a single block. */
  isBlock?: boolean;
}

class StatementScopes {
  private readonly outline: Outline;
  private readonly heads = new Map<Statement, Head>();

  constructor(
    private readonly language: Language,
    private readonly text: string,
  ) {
    this.outline = new Outline(language, text);
  }

  *around(line: number): Generator<Enclosing> {
    let member: Head | undefined;
    let statement = this.outline.statementAt(line);
    for (let level = 0; statement && level < MAX_NESTING; statement = statement.parent, level++) {
      const head = this.headOf(statement);
      const { name, kind } = head.definition ?? { name: '', kind: '' };
      const isScope = this.isScope(statement, head);
      if (isScope) this.outline.finish(statement);
      if (statement.endLine < line) continue;
      if (kind === 'unsure') return;
      if (isScope) {
        const isInUnnamedMember = isContainer(kind) && member !== undefined && this.isUnnamedMember(member);
        if (isInUnnamedMember || (head.isBlock && statement.closers > 1)) return;
        if (!this.endsWell(statement, kind)) return;
        yield { kind, scope: { name, start_line: statement.first.line, end_line: statement.endLine } };
      }
      member = head;
    }
  }

  /** Functions, types and modules are scopes. So is any other definition of several lines, at the top or in a type. */
  private isScope(statement: Statement, head: Head): boolean {
    const kind = head.definition?.kind ?? '';
    if (isContainer(kind) || (isCallable(kind) && this.hasBody(head))) return true;
    const { first, parent } = statement;
    if (!familyOf(kind) || statement.endLine === first.line) return false;
    // A run of macro calls reads as a signature that never ends.
    if ((isCallable(kind) || kind === 'declaration') && !head.code.endsWith(';')) return false;
    return !parent || first.indent === 0 || isContainer(this.headOf(parent).definition?.kind ?? '');
  }

  private headOf(statement: Statement): Head {
    let head = this.heads.get(statement);
    if (!head) {
      // Rules tell top-level lines from nested ones, and some count one level of indentation.
      const margin = statement.first.indent > 0 ? '\t' : '';
      const code = this.groupKeyword(statement) + this.codeOf(statement);
      head = this.mayDefine(statement, code) ? this.named(margin, code) : { code, definition: undefined };
      this.heads.set(statement, head);
    }
    return head;
  }

  /** The end of a block defines nothing, and nor does a parameter, though its type may look like a function. */
  private mayDefine({ first, parent }: Statement, code: string): boolean {
    if (isCloser(this.text, first)) return false;
    return !(parent && this.text[parent.own.end - 1] === '(' && matchesAt(PARAMETER, code, 0));
  }

  private named(margin: string, code: string): Head {
    const definition = definitionOn(this.language, margin + code);
    if (definition && isCallable(definition.kind)) return { code, definition };
    const block = firstMatch(this.language.blocks ?? [], margin + code, margin.length);
    return { code, definition: block ?? definition, isBlock: block !== undefined };
  }

  /** The statement as one line, less its middle if it is long. */
  private codeOf(statement: Statement): string {
    const { outline } = this;
    outline.finish(statement, MAX_HEAD);
    const { header } = statement;
    const limit = header.start + MAX_HEAD;
    if (this.language.layout !== 'braces') return outline.code(header, Math.min(header.end, limit));
    if (statement.last && statement.last.end <= limit) return outline.code(header, statement.last.end);
    const start = outline.code(header, limit);
    // Only a typedef has its name at its end. Reading to the end of every other statement would cost the whole file.
    if (!start.startsWith('typedef')) return start;
    outline.finish(statement);
    const last = statement.last ?? header;
    return `${start} ${outline.code(last, Math.min(last.end, last.start + MAX_HEAD))}`;
  }

  private groupKeyword({ parent }: Statement): string {
    const { group } = this.language;
    if (!group || !parent || !matchesAt(group, this.text, parent.first.start)) return '';
    return `${this.text.slice(parent.first.start, group.lastIndex)} `;
  }

  private hasBody({ code }: Head): boolean {
    return this.language.layout !== 'braces' || /\{|=>|\)[^()]*=|= ?function/.test(code);
  }

  private isUnnamedMember({ code, definition }: Head): boolean {
    return this.language.layout === 'braces' && !definition && matchesAt(MEMBER_BLOCK, code, 0);
  }

  /** Whether the statement's last line is the kind that closes its first. If not, some bracket or quote was misread. */
  private endsWell(statement: Statement, kind: string): boolean {
    const { first, header, own, last, endLine } = statement;
    const { layout, closer } = this.language;
    if (!last || endLine === Infinity) return false;
    if (layout === 'braces' && last !== first && isCloser(this.text, last)) {
      // A function that is called on the spot is not what its variable names.
      if (this.text.startsWith('}(', last.start)) return false;
      return last.indent === first.indent || (own.indent > first.indent && last.indent >= own.indent);
    }
    if (!closer || !(isCallable(kind) || isContainer(kind))) return true;
    if (last === header) return /(?:\bend|\}),?\s*$|[\s)]=\s|\bdo:/.test(this.headOf(statement).code);
    return last === own && matchesAt(closer, this.text, last.start);
  }
}
