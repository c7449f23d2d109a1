import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';

const compiled = new LRUCache<string, GlobSet>({ max: 100 });
const MOST_FOLDERS = 50_000;

/**
 * Tests paths against globs in picomatch's syntax. It runs on every file of a large tree, so a glob
 * that ends in `/**` is tried once for each folder, and any other only on files whose name fits.
 */
export class GlobSet {
  private readonly folder: RegExp | undefined;
  private readonly name: RegExp | undefined;
  private readonly path: RegExp | undefined;
  private readonly folders = new Map<string, boolean>();

  private last = { folder: '', verdict: false };

  static of(globs: readonly string[], letterCase: 'exact' | 'any'): GlobSet {
    const key = JSON.stringify([globs, letterCase]);
    const set = compiled.get(key) ?? new GlobSet(globs, letterCase === 'any' ? 'is' : 's');
    compiled.set(key, set);
    return set;
  }

  private constructor(
    readonly globs: readonly string[],
    flags: string,
  ) {
    const options = { dot: true, nobrace: true, nonegate: true, posix: true, windows: false, fastpaths: false };
    const union = (list: string[]): RegExp | undefined =>
      list.length > 0
        ? new RegExp(list.map((glob) => picomatch.makeRe(glob, options).source).join('|'), flags)
        : undefined;
    const ofFiles = globs.filter((glob) => !glob.endsWith('/**'));
    // picomatch lets `a/**` match `a` but not `*/**`, so the folder itself is spelled out.
    this.folder = union(
      globs.filter((glob) => glob.endsWith('/**')).flatMap((glob) => [glob, glob.slice(0, -3) || '**']),
    );
    this.path = union(ofFiles);
    // A slash inside brackets does not start a name.
    this.name = union(ofFiles.map((glob) => (/\/[^/]*[)\]]/.test(glob) ? '*' : glob.slice(glob.lastIndexOf('/') + 1))));
  }

  /** Paths use `/`, and have none in front. */
  hasFile(path: string): boolean {
    const slash = path.lastIndexOf('/');
    if (this.name?.test(path.slice(slash + 1)) && this.path?.test(path)) return true;
    if (slash <= 0 || !this.folder) return false;
    // Files mostly come folder by folder.
    if (slash !== this.last.folder.length || !path.startsWith(this.last.folder)) {
      const folder = path.slice(0, slash);
      this.last = { folder, verdict: this.hasFolder(folder) };
    }
    return this.last.verdict;
  }

  /** Whether everything in this folder matches. */
  hasFolder(path: string): boolean {
    if (!this.folder) return false;
    let verdict = this.folders.get(path);
    if (verdict === undefined) {
      if (this.folders.size >= MOST_FOLDERS) this.folders.clear();
      this.folders.set(path, (verdict = this.folder.test(path)));
    }
    return verdict;
  }
}
