import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { gitFolderOf } from '../../access/worktrees';
import { stampThrough } from '../../files/fileNames';
import { below, parentOf, paths } from '../../files/paths';
import { readTrackedPaths } from './indexFile';

/** One repository's tracked paths, as seen from the root. */
interface Repository {
  /** In the order of their keys. */
  names: string[];
  /** The way down from its top to the root, or from the root to its top. One of them is empty. */
  toRoot: string;
  fromRoot: string;
}

const known = new LRUCache<string, { stamp: number; names: string[] }>({
  maxSize: 2_000_000,
  sizeCalculation: ({ names }) => names.length + 100,
});

/**
 * What Git tracks in a root, in the repositories around it and inside it. Paths are from the root.
 * An instance serves one search, and an index file is read again only when it has changed.
 */
export class TrackedFiles {
  /** The stamps of the index files that were looked for. */
  readonly stamps = new Map<string, number>();
  /** Why each of those could not be read, by its path from the root. */
  readonly unreadable = new Map<string, string>();
  private readonly byFolder = new Map<string, Repository[]>();

  constructor(
    private readonly real: string,
    private readonly ignoresCase: boolean,
  ) {}

  /** The same for all spellings that the file system takes for one path. */
  keyOf(name: string): string {
    return this.ignoresCase ? name.normalize().toLowerCase() : name;
  }

  /** Whether this is a tracked file or a submodule, or a folder that holds one. */
  has(relative: string): boolean {
    return !this.at(relative).next().done;
  }

  /** The tracked paths that are this entry or lie in it, by the repositories around it. */
  *at(relative: string): Generator<string> {
    for (const { names, toRoot, fromRoot } of this.around(parentOf(relative))) {
      const entry = this.keyOf(below(toRoot, relative.slice(fromRoot ? fromRoot.length + 1 : 0)));
      const same = names.at(this.firstFrom(names, entry));
      if (same !== undefined && this.keyOf(same) === entry) yield relative;
      const prefix = entry && `${entry}/`;
      const depth = toRoot ? toRoot.split('/').length : 0;
      for (let i = this.firstFrom(names, prefix); i < names.length && this.keyOf(names[i]).startsWith(prefix); i++)
        yield depth > 0 ? names[i].split('/').slice(depth).join('/') : below(fromRoot, names[i]);
    }
  }

  /** The tracked paths of the repository whose top is this folder, if that is below the root. */
  ofNested(folder: string): string[] {
    const own = folder ? this.around(folder).find(({ fromRoot }) => fromRoot === folder) : undefined;
    return own?.names.map((name) => below(folder, name)) ?? [];
  }

  /** The repositories that this folder is in, which are read on first use. */
  around(folder: string): Repository[] {
    let repositories = this.byFolder.get(folder);
    if (!repositories) {
      repositories = folder ? this.around(parentOf(folder)) : this.above(this.real);
      const own = this.load(path.join(this.real, folder));
      if (own) repositories = [...repositories, { names: own, toRoot: '', fromRoot: folder }];
      this.byFolder.set(folder, repositories);
    }
    return repositories;
  }

  private above(folder: string): Repository[] {
    const top = path.dirname(folder);
    if (top === folder) return [];
    const names = this.load(top);
    return [
      ...this.above(top),
      ...(names ? [{ names, toRoot: paths.within(top, this.real) ?? '', fromRoot: '' }] : []),
    ];
  }

  private load(checkout: string): string[] | undefined {
    const gitFolder = gitFolderOf(checkout);
    if (!gitFolder) return undefined;
    const location = path.join(gitFolder, 'index');
    const stamp = stampThrough(location);
    this.stamps.set(location, stamp);
    const cacheKey = `${this.ignoresCase} ${location}`;
    const cached = known.get(cacheKey);
    if (cached?.stamp === stamp) return cached.names;
    try {
      const names = readTrackedPaths(location);
      // They are nearly in order already, which makes this quick.
      names.sort(this.ignoresCase ? (a, b) => (this.keyOf(a) < this.keyOf(b) ? -1 : 1) : undefined);
      known.set(cacheKey, { stamp, names });
      return names;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      // A repository has no index until something is added.
      if (stamp !== 0 || (code !== 'ENOENT' && code !== 'ENOTDIR')) {
        const relative = paths.withSlashes(path.relative(this.real, path.join(checkout, '.git')));
        this.unreadable.set(relative, `its list of tracked files: ${code ?? message}`);
      }
      return undefined;
    }
  }

  /** The place of the first name that does not sort before this key. */
  private firstFrom(names: string[], key: string): number {
    let [low, high] = [0, names.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.keyOf(names[middle]) < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
