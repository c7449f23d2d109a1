import fs from 'node:fs';
import path from 'node:path';
import { ripgrep, ripgrepCounts } from './peers';

/** A pattern is rare if no more files than this match it. */
const RARE_FILES = 50;

/** What the contract searches, in ripgrep's flags. */
export const CONTRACT_FLAGS = ['--hidden', '--no-require-git', '--glob=!.git'];

/** Draws patterns from a tree's own text: names, alternations, and regexes around a name, in turn. */
export async function drawRare(folder: string, count: number, random: () => number) {
  const pick = <T>(list: T[]) => list[Math.floor(random() * list.length)];
  const { output } = await ripgrep(folder, ['--files', '--null', '--no-require-git', '.'], true);
  const files = output
    .split('\0')
    .filter((file) => /\.(?:[ch]|[jt]s|go|py|rs|java|kt|rb|php|cs)$/.test(file))
    .sort();
  const name = (): string => {
    for (let tries = 0; tries < 100 && files.length > 0; tries++) {
      const found = pick(
        fs.readFileSync(path.join(folder, pick(files)), 'latin1').match(/\b[A-Za-z_]\w{7,40}\b/g) ?? [],
      );
      if (found) return found;
    }
    throw new Error(`${folder} has too few long names in source files.`);
  };
  const around = [
    (n: string) => `\\b${n}\\b`,
    (n: string) => `${n}\\s*[(=,;]`,
    (n: string) => `\\w+\\s.*${n}`,
    (n: string) => `(?i)${n}`,
    (n: string) => `^.*${n}\\w*`,
  ];
  const kinds = [name, () => [name(), name(), name()].slice(0, pick([2, 3])).join('|'), () => pick(around)(name())];
  const patterns = new Set<string>();
  for (let tries = 0; patterns.size < count; tries++) {
    if (tries > 50 * count) throw new Error(`${folder} has too few rare names.`);
    const pattern = kinds[patterns.size % kinds.length]();
    const matching = (await ripgrepCounts(folder, ['--no-require-git', '--regexp', pattern, '.']))?.size ?? 0;
    if (matching > 0 && matching <= RARE_FILES) patterns.add(pattern);
  }
  return [...patterns];
}

/** Patterns that no index can narrow. */
export const WITHOUT_LITERAL = [
  '[A-Z]{40}',
  '\\d{25}',
  '^.{300,}$',
  '\\b[a-z]{3}\\d[A-Z]{3}\\b',
  'zq',
  '\\t \\t \\t',
  '[^\\x00-\\x7f]{8}',
];

/** A name with two letters swapped, as a typo makes it. */
export function mistype(name: string) {
  const at = Math.floor(name.length / 2);
  return name.slice(0, at - 1) + name[at] + name[at - 1] + name.slice(at + 1);
}
