import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { ignoresCase } from '../files/letterCase';
import { isUnder, paths } from '../files/paths';
import { statOf } from '../files/realPath';
import type { Root, Target } from '../access/roots';
import { worktreesInside } from '../access/worktrees';
import { GlobSet } from '../files/globSet';
import { asSyntax, place } from '../files/globSyntax';

export const VERSION_CONTROL = ['.git', '.hg', '.svn', '.jj', '.bzr'];

/** Folders that only tools write. `build`, `dist`, `vendor` and `venv` are not among them: projects keep source there. */
export const NOISE = [
  ...VERSION_CONTROL,
  ...['node_modules', 'bower_components', '.pnpm-store', '.next', '.nuxt', '.svelte-kit', '.turbo', '.parcel-cache'],
  ...['__pycache__', '.venv', '.tox', '.nox', '.mypy_cache', '.pytest_cache', '.ruff_cache', '.ipynb_checkpoints'],
  ...['.gradle', '.terraform', '.dart_tool'],
];

const known = new LRUCache<string, SkipRules>({ max: 50 });

/** What is skipped besides ignored files: noise folders, other worktrees, and what the editor's settings exclude. */
export class SkipRules {
  readonly globs: GlobSet;
  private readonly conditional: { globs: GlobSet; when: string }[];

  static of({ root, relative }: Target): SkipRules {
    const worktrees = worktreesInside(root).filter((worktree) => !isUnder(worktree, relative));
    const letterCase = ignoresCase(root.real) ? 'any' : 'exact';
    const key = JSON.stringify([root.named, root.real, root.excludes, worktrees, letterCase]);
    const rules = known.get(key) ?? new SkipRules(root, worktrees, letterCase);
    known.set(key, rules);
    return rules;
  }

  private constructor(
    private readonly root: Root,
    readonly worktrees: string[],
    letterCase: 'any' | 'exact',
  ) {
    const prefix = `${paths.withSlashes(root.named)}/`;
    // The editor anchors these globs at the folder, even those with no slash.
    const read = (glob: string): string[] => {
      const text = glob.trim().replaceAll('\\', '/');
      const relative = text.startsWith(prefix) ? text.slice(prefix.length) : text;
      return /^\.?\/?$/.test(relative) ? [] : asSyntax(relative).flatMap((each) => place(`./${each}`, true));
    };
    const always = root.excludes.filter(({ when }) => !when).map(({ glob }) => glob);
    this.globs = GlobSet.of([...new Set([...NOISE.map((name) => `**/${name}`), ...always].flatMap(read))], letterCase);
    this.conditional = root.excludes.flatMap(({ glob, when }) => {
      // A condition is about a file, and not about what a folder of that name holds.
      const isOfFiles = (each: string): boolean => glob.endsWith('**') || !each.endsWith('/**');
      return when ? [{ globs: GlobSet.of(read(glob).filter(isOfFiles), letterCase), when }] : [];
    });
  }

  get hasConditions(): boolean {
    return this.conditional.length > 0;
  }

  hasFolder(relative: string): boolean {
    return relative !== '' && (this.globs.hasFolder(relative) || this.isInWorktree(relative));
  }

  /** Skipped because of a file beside it, as `a.js` is beside `a.ts`. */
  hasBySibling(relative: string): boolean {
    return this.conditional.some(({ globs, when }) => {
      if (!globs.hasFile(relative)) return false;
      const { dir, name } = path.posix.parse(relative);
      const sibling = when.replace('$(basename)', () => name);
      return statOf(path.join(this.root.real, dir, sibling)) !== undefined;
    });
  }

  hasFile(relative: string): boolean {
    return this.globs.hasFile(relative) || this.isInWorktree(relative) || this.hasBySibling(relative);
  }

  private isInWorktree(relative: string): boolean {
    return this.worktrees.some((worktree) => isUnder(worktree, relative));
  }
}
