import { expand } from 'brace-expansion';
import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';

/** One typed glob in `GlobSet`'s syntax, with `[]`, `{}` and `@()` as syntax. Braces make it several. */
export function asSyntax(text: string): string[] {
  // Bash keeps the spaces in `{a, b}`, and reads `{a}` and `${a,b}` as text. Escapes must survive the expansion.
  const tidy = text
    // A group stays within one name, so a choice of paths becomes braces.
    .replace(/(?<![\\?*+!@])@?\(([^()]*\|[^()]*)\)/g, (group, inner: string) =>
      inner.includes('/') ? `{${inner.replaceAll('|', ',')}}` : group,
    )
    .replace(/\{[^{}]*\}/g, (braces) => braces.replace(/\s*([{,|}])\s*/g, '$1').replace(/\|(?![^(]*\))/g, ','))
    .replace(/(?<![\\{])\{([^{},]+)\}/g, (braces, inner: string) => (inner.includes('..') ? braces : inner))
    .replace(/\\(.)|\$/gs, (escape, char?: string) => `\0${(char ?? escape).charCodeAt(0)}\0`);
  const globs = expand(tidy, { max: LIMITS.expandedGlobs + 1 });
  if (globs.length > LIMITS.expandedGlobs) throw tooManyGlobs();
  return globs.map((glob) => glob.replace(SYNTAX, keepSyntax).replace(/\0(\d+)\0/g, escapeCode));
}

/** One typed glob in which only `*` and `?` are special, as in `app/[id]/*`. */
export function asText(text: string): string {
  return text.replace(/[\\"$^+|(){}[\]@!]/g, '\\$&');
}

/** Regex sources for a group's parentheses, which may hold one more level, and for a class. */
export const GROUP = String.raw`\((?:\\.|[^\\()]|\((?:\\.|[^\\()])*\))*\)`;
export const CLASS = String.raw`\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\\\]/])*\]`;
const SYNTAX = new RegExp(`[?*+@!]?${GROUP}|${CLASS}|["^+|(){}[\\]@!]`, 'g');

function keepSyntax(piece: string): string {
  const isText = piece.length === 1 || (piece.startsWith('(') && !piece.includes('|'));
  return isText ? asText(piece) : piece.startsWith('[') ? piece : piece.replace(/(?<![?*+@!])\(/g, '@(');
}

function escapeCode(_marker: string, code: string): string {
  return String.fromCharCode(Number(code)).replace(/[!-.:-@[-^`{-~]/, '\\$&');
}

export function tooManyGlobs(): GrepError {
  const cause = `there are over ${LIMITS.globs} globs, or they expand to over ${LIMITS.expandedGlobs}`;
  return new GrepError('InvalidArgument', cause, 'Use fewer, wider globs.');
}

export function isAbsoluteGlob(glob: string): boolean {
  return /^(?:[a-z]:)?\//i.test(glob);
}

/**
 * Spells out where a glob applies: at any depth if it has no slash, and to what a folder holds.
 * `wildFolders` lets a last name with a wildcard mean a folder too. That suits leaving out (`*.egg-info`),
 * but to include `*.js` is not to include all of a folder named `chart.js`.
 */
export function place(glob: string, wildFolders: boolean): string[] {
  const names = glob.split('/').filter((name) => name !== '' && name !== '.');
  if (names.length === 0) return ['**'];
  const anywhere = !glob.replace(/\/+$/, '').includes('/');
  const steps = names.flatMap((name) => {
    // `**.ts` means `**/*.ts`.
    const single = name.replace(/\*{2,}/g, '*');
    return /^\*{2,}$/.test(name) ? ['**'] : /^\*\*[^(]/.test(name) ? ['**', single] : [single];
  });
  const path = [...(anywhere ? ['**'] : []), ...steps].filter((step, i, all) => step !== '**' || all[i - 1] !== '**');
  const whole = (glob.startsWith('/') ? '/' : '') + path.join('/');
  const last = path[path.length - 1];
  if (last === '**') return [whole];
  if (glob.endsWith('/')) return [`${whole}/**`];
  return wildFolders || !/[*?]/.test(last) ? [whole, `${whole}/**`] : [whole];
}
