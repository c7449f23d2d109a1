import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { quote } from '../core/wording';
import { asSyntax, asText, GROUP, place, tooManyGlobs } from '../files/globSyntax';
import { LINE_SUFFIX } from '../files/paths';

/** One way to read some typed text, and the ways that remain if it is not this one. */
interface Reading {
  negated: boolean;
  globs: string[];
  otherwise: Reading[];
}

/** `include` and `exclude` as typed, before the file tree has settled what is ambiguous. */
export interface TypedGlobs {
  include: Reading[];
  exclude: Reading[];
}

/** Globs in `GlobSet`'s syntax. */
export interface Globs {
  include: string[];
  /** From `include`'s `!` globs. */
  includeNot: string[];
  exclude: string[];
  /** From `exclude`'s `!` globs: exceptions to it. */
  keep: string[];
}

export function readGlobs(include: string | undefined, exclude: string[] = []): TypedGlobs {
  const lists = [include === undefined ? [] : unpack(include), exclude.flatMap(unpack)];
  if (lists.flat().length > LIMITS.globs) throw tooManyGlobs();
  const reader = new Reader();
  return {
    include: lists[0].flatMap((text) => reader.list(text)),
    exclude: lists[1].flatMap((text) => reader.list(text)),
  };
}

/** Brackets around a whole list, as JSON or a regex has them. Those of `(auth)` and `[...slug]` are part of a name. */
const BRACKETED = new RegExp(String.raw`^\s*(?:@?${GROUP}|\[(?:[^[\]]|\[[^\]]*\])*\])\s*$`);

/** Takes a list out of its brackets. */
function unpack(text: string): string[] {
  if (text.length > LIMITS.pathLength || text.includes('\0')) {
    const cause = `the glob ${quote(text)} holds a NUL or has over ${LIMITS.pathLength} characters`;
    throw new GrepError('InvalidArgument', cause, 'Give a shorter one.');
  }
  const inner = /^\s*\[\s*(["'].*["'])?\s*\]\s*$/s.exec(text);
  if (inner) return [(inner[1] ?? '').replaceAll('\\\\', '\\')];
  const isList = BRACKETED.test(text) && /[,|/]|\*[^\]]/.test(text);
  return [isList ? text.trim().replace(/^@?.(?:\?:)?|.$/gs, '') : text];
}

class Reader {
  private typed = 0;
  private expanded = 0;

  list(raw: string): Reading[] {
    const byCommas = split(raw, /[,|;\n]/);
    const pieces = byCommas.length > 1 ? byCommas : split(byCommas[0] ?? '', /\s/);
    if (pieces.length <= 1) return pieces.flatMap((piece) => this.one(piece, true));
    const bySpaces = byCommas.length <= 1;
    // The rest of `!Old Stuff/**` is no glob to include.
    const isTail = (piece: string): boolean => bySpaces && pieces[0].startsWith('!') && !/^[!*]/.test(piece);
    const otherwise = pieces.flatMap((piece) => (isTail(piece) ? [] : this.list(piece)));
    // No file is named `*.ts,*.js` or `*.ts *.js`.
    if (pieces.every((piece) => (bySpaces ? /\*\.\w+$/.test(piece) : piece.includes('*')))) return otherwise;
    return this.one(raw, false).map((whole) => ({ negated: whole.negated, globs: flatten(whole), otherwise }));
  }

  /** One glob: its most literal reading first. */
  private one(raw: string, counted: boolean): Reading[] {
    const unquoted = raw.replace(/^[\s"'`]+|[\s"'`]+$/g, '');
    const negated = /^!(?!\(.*\)(?!\/))/.test(unquoted);
    const text = negated ? unquoted.slice(1) : unquoted;
    if (text === '') return [];
    if (counted && ++this.typed > LIMITS.globs) throw tooManyGlobs();
    const slashes = text.replaceAll('\\', '/');
    // `*.[ch]` and `{a,b}` are syntax beyond doubt, but the `[id]` of `[id]/*.{a,b}` may be a name.
    const hasChoice = /\{[^}]*,|\|/.test(slashes);
    const literal = (): string[] => (hasChoice ? asSyntax(slashes.replace(/[[\]]/g, '\\$&')) : [asText(slashes)]);
    const ways = [...(/\*\.?\[/.test(slashes) ? [] : [literal()]), asSyntax(slashes)];
    if (/\\[^\w./]/.test(text)) ways.splice(/\\[*?]/.test(text) ? ways.length : 0, 0, asSyntax(text));
    if (LINE_SUFFIX.test(slashes)) ways.push([asText(slashes.replace(LINE_SUFFIX, ''))]);
    if (/\{[^}]*,[^}]*$/.test(text) && counted) {
      throw new GrepError('InvalidArgument', `the glob ${quote(text)} never closes its {`, 'Add the }.');
    }
    this.expanded += counted ? Math.max(...ways.map((globs) => globs.length)) : 0;
    if (this.expanded > LIMITS.expandedGlobs) throw tooManyGlobs();
    const distinct = [...new Map(ways.map((globs) => [globs.join('\0'), globs])).values()];
    return distinct.reduceRight<Reading[]>((otherwise, globs) => [{ negated, globs, otherwise }], []);
  }
}

function flatten(reading: Reading): string[] {
  return [...reading.globs, ...reading.otherwise.flatMap(flatten)];
}

/** Splits outside brackets, and drops blank pieces. */
export function split(text: string, separator: RegExp): string[] {
  const pieces = [''];
  const closers: string[] = [];
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    const closer = ')]}'['([{'.indexOf(char)] as string | undefined;
    if (closer && (char === '{' || text.includes(closer, i))) closers.push(closer);
    else if (char === closers.at(-1)) closers.pop();
    if (closers.length === 0 && separator.test(char)) pieces.push('');
    else pieces[pieces.length - 1] += char;
  }
  return pieces.map((piece) => piece.trim()).filter((piece) => piece !== '');
}

/** To include, any reading will do. To exclude, the first that names something that exists wins. */
export async function settleGlobs(typed: TypedGlobs, exists: (globs: string[]) => Promise<boolean>): Promise<Globs> {
  const settled: Globs = { include: [], includeNot: [], exclude: [], keep: [] };
  const settle = async (readings: Reading[], listFor: (negated: boolean) => keyof Globs): Promise<void> => {
    for (const { negated, globs, otherwise } of readings) {
      const list = listFor(negated);
      const leavesOut = list === 'exclude' || list === 'includeNot';
      // A bare `.ts` is a hidden file's name, or an extension.
      const extensions = leavesOut ? [] : globs.filter((glob) => /^\.\w+$/.test(glob)).map((glob) => `*${glob}`);
      const placed = [...new Set([...globs, ...extensions])].flatMap((glob) => place(glob, leavesOut));
      const wins = leavesOut && (otherwise.length === 0 || (await exists(placed)));
      if (wins || !leavesOut) settled[list].push(...placed);
      if (!wins) await settle(otherwise, listFor);
    }
  };
  await settle(typed.include, (negated) => (negated ? 'includeNot' : 'include'));
  // With nothing to be an exception to, `!` is ripgrep's way to say "exclude".
  const hasPositive = (reading: Reading): boolean => !reading.negated || reading.otherwise.some(hasPositive);
  const exceptions = typed.exclude.some(hasPositive);
  await settle(typed.exclude, (negated) => (negated && exceptions ? 'keep' : 'exclude'));
  return settled;
}
