import { LRUCache } from 'lru-cache';
import { globMatcher, lastName } from './globMatcher';

const compiled = new LRUCache<string, GlobSet>({ max: 100 });
const MOST_FOLDERS = 50_000;

/**
 * Tests paths against globs with `*`, `**`, `?`, `[]` and Bash's groups. It runs on every file of a large tree,
 * so a glob that ends in `/**` is tried once for each folder, and any other only on files whose name fits.
 */
export class GlobSet {
  private readonly folder: (path: string) => boolean;
  private readonly name: (path: string) => boolean;
  private readonly path: (path: string) => boolean;
  private readonly hasFolders: boolean;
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
    const ofFiles = globs.filter((glob) => !glob.endsWith('/**'));
    const ofFolders = globs.filter((glob) => glob.endsWith('/**'));
    this.folder = inEitherForm(ofFolders, flags);
    this.path = inEitherForm(ofFiles, flags);
    this.name = inEitherForm(ofFiles.map(lastName), flags);
    this.hasFolders = ofFolders.length > 0;
  }

  /** Paths use `/`, and have none in front. */
  hasFile(path: string): boolean {
    const slash = path.lastIndexOf('/');
    if (this.name(path.slice(slash + 1)) && this.path(path)) return true;
    if (slash <= 0 || !this.hasFolders) return false;
    // Files mostly come folder by folder.
    if (slash !== this.last.folder.length || !path.startsWith(this.last.folder)) {
      const folder = path.slice(0, slash);
      this.last = { folder, verdict: this.hasFolder(folder) };
    }
    return this.last.verdict;
  }

  /** Whether everything in this folder matches. */
  hasFolder(path: string): boolean {
    let verdict = this.folders.get(path);
    if (verdict === undefined) {
      if (this.folders.size >= MOST_FOLDERS) this.folders.clear();
      this.folders.set(path, (verdict = this.folder(`${path}/any`)));
    }
    return verdict;
  }
}

/** An accent may be a character of its own, as macOS often has it, in a glob or in a name. */
function inEitherForm(globs: string[], flags: string): (path: string) => boolean {
  const matches = globMatcher(
    globs.map((glob) => glob.normalize()),
    flags,
  );
  return globs.some((glob) => /\P{ASCII}/u.test(glob)) ? (path) => matches(path.normalize()) : matches;
}
