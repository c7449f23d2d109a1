import picomatch from 'picomatch';
import { CLASS, GROUP } from './globSyntax';
import { attempt } from './realPath';

/** A glob's pieces: a group, a class, an escape, any number of folders, or one character. */
const PIECE = new RegExp(`[?*+@!]${GROUP}|${CLASS}|\\\\.|(?<=^|/)\\*\\*/|.`, 'gs');
const FOLDERS = '**/';
/** `posix` reads `[!a]` as a negation. With `strictSlashes`, a class takes no slash after it. */
const CLASS_OPTIONS: picomatch.PicomatchOptions = { posix: true, strictSlashes: true };

/**
 * Tests a whole path against globs. The regexes that glob libraries make try every way to share a name among
 * its stars, which takes minutes for `*a*a*a*a*a*b`. Here a glob becomes a regex that takes linear time. One with
 * a group, such as `!(a|b)`, is matched by sets of positions, which never tries a combination of them either.
 */
export function globMatcher(globs: readonly string[], flags: string): (path: string) => boolean {
  const all = globs.map(piecesOf);
  const plain = all.filter((pieces) => !pieces.some(isGroup)).map(regexOf);
  const regex = new RegExp(`^(?:${plain.join('|') || '[]'})`, flags);
  const grouped = all.filter((pieces) => pieces.some(isGroup)).map((pieces) => sequence(pieces, flags));
  if (grouped.length === 0) return (path) => regex.test(path);
  return (path) => regex.test(path) || grouped.some((match) => match(path, [path.length]).includes(0));
}

/** A glob that the last name of each matching path matches. */
export function lastName(glob: string): string {
  const pieces = piecesOf(glob);
  const name = pieces.slice(pieces.findLastIndex((piece) => piece.endsWith('/')) + 1);
  return name.join('').includes('/') ? '*' : name.map((piece) => (isGroup(piece) ? '*' : piece)).join('');
}

function piecesOf(glob: string): string[] {
  return glob.replace(/(?<=^|\/)\*\*$/, '**/*').match(PIECE) ?? [];
}

function isGroup(piece: string): boolean {
  return /^[?*+@!]\(/.test(piece);
}

function splitAt(separator: string, pieces: string[]): string[][] {
  const parts: string[][] = [[]];
  for (const piece of pieces) {
    if (piece === separator) parts.push([]);
    else parts[parts.length - 1].push(piece);
  }
  return parts;
}

/** The regex for a piece that stands for one character. That of a class matches its own text too, as in `app/[id]`. */
function sourceOf(piece: string): string {
  if (piece === '?') return '[^/]';
  if (piece.length === 1 || piece[0] === '\\') return piece.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  return `(?!/)${attempt(() => new RegExp(picomatch.parse(piece, CLASS_OPTIONS).output).source) ?? '[]'}`;
}

function regexOf(pieces: string[]): string {
  const runsOf = (block: string[]): string[] => splitAt('*', block).map((run) => run.map(sourceOf).join(''));
  const blocks = splitAt(FOLDERS, pieces).map((block) => withGaps(runsOf(block), '[^/]'));
  return `${withGaps(blocks, '[^/]+/')}$`;
}

/**
 * Joins regexes with any number of `filler` between them. Each but the last is taken at the first place where it
 * fits. A later place could only leave less room for the rest, so there is nothing to try again.
 */
function withGaps([first, ...rest]: string[], filler: string): string {
  return first + rest.map((part, i) => `(?:${i < rest.length - 1 ? `(?!${part})` : ''}${filler})*?${part}`).join('');
}

/** Given where in a path a part of a glob may end, says where it may start. Most paths fail at their end. */
type Step = (path: string, ends: number[]) => number[];

function sequence(pieces: string[], flags: string): Step {
  const steps = pieces.map((piece) => stepOf(piece, flags));
  return (path, ends) => steps.reduceRight((at, step) => (at.length > 0 ? step(path, at) : at), ends);
}

const star: Step = (path, ends) => {
  const starts: number[] = [];
  for (let at = Math.max(...ends), least = Math.min(...ends), open = false; open || at >= least; at--) {
    open ||= ends.includes(at);
    if (open) starts.push(at);
    if (at === 0 || path[at - 1] === '/') open = false;
  }
  return starts;
};

function stepOf(piece: string, flags: string): Step {
  if (piece === '*') return star;
  if (piece === FOLDERS)
    return repeated((path, ends) =>
      ends.filter((end) => path[end - 1] === '/').map((end) => path.lastIndexOf('/', end - 2) + 1),
    );
  if (!isGroup(piece)) {
    const regex = new RegExp(sourceOf(piece), flags);
    return (path, ends) => ends.filter((end) => end > 0 && regex.test(path[end - 1])).map((end) => end - 1);
  }
  const options = splitAt('|', piecesOf(piece.slice(2, -1))).map((option) => sequence(option, flags));
  const once: Step = (path, ends) => union(options.map((option) => option(path, ends)));
  if (piece[0] === '@') return once;
  if (piece[0] === '?') return (path, ends) => union([ends, once(path, ends)]);
  if (piece[0] === '*') return repeated(once);
  if (piece[0] === '+') return (path, ends) => repeated(once)(path, once(path, ends));
  return (path, ends) => union(ends.map((end) => without(star(path, [end]), once(path, [end]))));
}

function repeated(step: Step): Step {
  return (path, ends) => {
    const reached = [...ends];
    for (let latest = ends; latest.length > 0; reached.push(...latest)) latest = without(step(path, latest), reached);
    return reached;
  };
}

function union(lists: number[][]): number[] {
  return [...new Set(lists[0].concat(...lists.slice(1)))];
}

function without(list: number[], others: number[]): number[] {
  return list.filter((at) => !others.includes(at));
}
