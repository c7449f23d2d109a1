import type { Target } from '../access/roots';
import { asText } from '../files/globSyntax';
import { paths } from '../files/paths';
import { statOf } from '../files/realPath';
import type { Globs } from '../request/globs';

/** Reads `shop/src/**` in a folder called `shop` as `src/**`, where the glob as it stands leads nowhere. */
export async function withoutFolderName(
  globs: Globs,
  targets: Target[],
  exists: (globs: string[]) => Promise<boolean>,
): Promise<Globs> {
  const folders = [...new Set(targets.flatMap(({ root, bases }) => [root.named, root.real, ...bases]))];
  const names = folders.map((folder) => asText(paths.native.basename(folder)));
  const shortened = async (glob: string, leavesOut: boolean): Promise<string[]> => {
    const [, anywhere, name, rest] = /^(\*\*\/)?([^/]+)\/(.+)/s.exec(glob) ?? [];
    // To leave out a folder of that name is never to leave out everything.
    if (!names.includes(name) || (rest === '**' && (leavesOut || anywhere))) return [];
    const start = `${name}/${rest}`.replace(/\/[^/]*[*?[(].*/s, '');
    const isThere = anywhere
      ? await exists([`**/${start}`, `**/${start}/**`])
      : folders.some((folder) => statOf(paths.native.join(folder, start.replace(/\\(.)/g, '$1'))));
    if (isThere) return [];
    // Among several places, it holds only in the one that it names.
    const named = folders.filter((_, i) => names[i] === name);
    return targets.length === 1 ? [rest] : named.map((folder) => `${asText(paths.withSlashes(folder))}/${rest}`);
  };
  const result = { ...globs };
  for (const list of ['include', 'includeNot', 'exclude', 'keep'] as const) {
    const leavesOut = list === 'includeNot' || list === 'exclude';
    result[list] = globs[list].concat(...(await Promise.all(globs[list].map((glob) => shortened(glob, leavesOut)))));
  }
  return result;
}
