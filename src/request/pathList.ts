/** The other things that a `path` may mean when, as one path, it names nothing. */
import { LIMITS } from '../core/limits';
import { asSyntax, asText, place } from '../files/globSyntax';
import { attempt } from '../files/realPath';
import { split } from './globs';

/** The places that the text lists, as JSON or by the strongest separator that it has. Empty if it is no list. */
export function listedPaths(text: string): string[] {
  const json: unknown = attempt(() => JSON.parse(text) as unknown);
  const isArray = Array.isArray(json) && json.every((item) => typeof item === 'string');
  const inner = /^\s*(?:\[([^[\]]*[,"'][^[\]]*)\]|\(([^()]*[,|][^()]*)\))\s*$/.exec(text)?.slice(1).join('');
  const byCommas = split(inner ?? text, /[,|;\n]/);
  const bySpaces = text.match(/"[^"]*"|'[^']*'|(?:\{[^}]*\}|\S)+/g) ?? [];
  const pieces = isArray ? json.filter((item) => item.trim()) : byCommas[0] === text.trim() ? bySpaces : byCommas;
  const isList = text.length <= LIMITS.pathLength && pieces.length <= LIMITS.globs && pieces[0] !== text.trim();
  return isList ? pieces : [];
}

/** A glob as the folder that it starts from, and globs in `GlobSet`'s syntax for what is below that. */
export function splitGlob(typed: string): { folder: string; globs: string[] } | undefined {
  const text = typed
    .trim()
    .replace(/^(["'`])(.*)\1$/s, '$2')
    .replaceAll('\\', '/');
  // `[id]` and `(auth)` are more often names than syntax, and `//?/` starts a long Windows path.
  const wildcard = text.search(/\*|(?<!^\/\/)\?|\{[^}]*,|\([^)]*\|/);
  if (wildcard < 0 || text.length > LIMITS.pathLength) return undefined;
  const folder = text.slice(0, text.lastIndexOf('/', wildcard) + 1);
  const rest = text.slice(folder.length);
  // As in `include`, only a glob with no slash matches at any depth.
  const globs = [...new Set([asText(rest), ...asSyntax(rest)])].flatMap((glob) =>
    place(folder ? `./${glob}` : glob, true),
  );
  return { folder: folder || '.', globs };
}
