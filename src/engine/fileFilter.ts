import { below, isUnder, parentOf, paths } from '../files/paths';
import type { Target } from '../access/roots';
import type { Globs } from '../request/globs';
import { GlobSet } from '../files/globSet';
import { isAbsoluteGlob } from '../files/globSyntax';
import { ignoresCase } from '../files/letterCase';

/** What a call's `include`, `exclude` and `type` come to. */
export interface Filters extends Globs {
  type: string[];
  /** Where `path` is a glob: globs for a file's real path. */
  path?: string[];
}

export const NO_FILTERS: Filters = { include: [], includeNot: [], exclude: [], keep: [], type: [] };

export type FilterField = 'path' | 'include' | 'exclude' | 'type';

/** Applies a call's filters to the files of one target. */
export class FileFilter {
  private readonly tests: [FilterField, (relative: string) => boolean][] = [];

  constructor(
    readonly filters: Filters,
    private readonly target: Target,
  ) {
    const { include, includeNot, exclude, keep, type, path } = filters;
    if (path) {
      const [globs, top] = [GlobSet.of(path, 'any'), paths.forGlobs(target.root.real)];
      this.tests.push(['path', (relative) => globs.hasFile(below(top, relative))]);
    }
    if (type.length > 0) this.tests.push(['type', this.matcher(type, 'any')]);
    if (include.length > 0) this.tests.push(['include', this.matcher(include, 'any')]);
    if (includeNot.length > 0) {
      const negated = this.matcher(includeNot, 'any');
      this.tests.push(['include', (relative) => !negated(relative)]);
    }
    if (exclude.length > 0) {
      const letterCase = ignoresCase(target.root.real) ? 'any' : 'exact';
      const [excluded, kept] = [this.matcher(exclude, letterCase), this.matcher(keep, letterCase)];
      this.tests.push(['exclude', (relative) => !excluded(relative) || kept(relative)]);
    }
  }

  get isEmpty(): boolean {
    return this.tests.length === 0;
  }

  /** Whether it names the files that it wants, and not only those that it does not. */
  get selects(): boolean {
    const { include, type, path = [] } = this.filters;
    return include.length + type.length + path.length > 0;
  }

  passes(relative: string): boolean {
    for (const [, test] of this.tests) if (!test(relative)) return false;
    return true;
  }

  /** The fields that keep a file out. */
  objections(relative: string): FilterField[] {
    return this.tests.filter(([, test]) => !test(relative)).map(([field]) => field);
  }

  /** A glob may be written from `path`, from a workspace folder, as an answer spells it, or from the disk's root. */
  private matcher(globs: string[], letterCase: 'exact' | 'any'): (relative: string) => boolean {
    const { root, bases, named, relative: own } = this.target;
    const views = [...new Set([...bases, root.real])].map((base): View => {
      const down = paths.within(root.real, base);
      return down === undefined ? { strip: '', add: paths.within(base, root.real) ?? '' } : { strip: down, add: '' };
    });
    if (root.prefix && !paths.isAbsolute(root.prefix)) views.push({ strip: '', add: root.prefix.slice(0, -1) });
    const absoluteViews = [
      { strip: '', add: paths.forGlobs(root.real) },
      { strip: own, add: paths.forGlobs(named) },
    ];
    const absolute = globs.filter(isAbsoluteGlob).map((glob) => glob.replace(/^\//, ''));
    const anywhere = GlobSet.of([...globs.filter((glob) => !isAbsoluteGlob(glob)), ...absolute], letterCase);
    // A drive letter comes in either case.
    const fromTop = GlobSet.of(absolute, paths.native.sep === '/' ? letterCase : 'any');
    const matches = (set: GlobSet, list: View[], relative: string): boolean =>
      list.some(
        ({ strip, add }) =>
          isUnder(strip, relative) && set.hasFile(below(add, relative.slice(strip ? strip.length + 1 : 0))),
      );
    const globViews = viewsOfPathGlob(this.target);
    return (relative) =>
      matches(anywhere, views, relative) ||
      (globViews !== undefined && matches(anywhere, globViews(relative), relative)) ||
      (absolute.length > 0 && matches(fromTop, absoluteViews, relative));
  }
}

/** Where `path` is a glob: the views from the folders above a file that it matches. */
function viewsOfPathGlob({ globs, root }: Target): ((relative: string) => View[]) | undefined {
  if (!globs) return undefined;
  const ofFolders = globs.filter((glob) => glob.endsWith('/**')).map((glob) => glob.slice(0, -3));
  const [folders, top] = [GlobSet.of(ofFolders, 'any'), paths.forGlobs(root.real)];
  // Files mostly come folder by folder.
  let last: { folder: string; views: View[] } | undefined;
  return (relative) => {
    const folder = parentOf(relative);
    if (last?.folder === folder) return last.views;
    last = { folder, views: [] };
    for (let above = folder ? below(top, folder) : top; above !== ''; above = parentOf(above)) {
      if (!folders.hasFile(above)) continue;
      // One of the two is empty. The folder is above the root where that is a nested workspace folder.
      last.views.push({ strip: above.slice(top ? top.length + 1 : 0), add: top.slice(above.length + 1) });
    }
    return last.views;
  };
}

/** How to respell a path from the root: take this folder off its front, then put that one on. */
interface View {
  strip: string;
  add: string;
}
