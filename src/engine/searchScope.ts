import type { DeniedPaths } from '../access/denied';
import { below, isUnder, parentOf, paths } from '../files/paths';
import type { EntryKind } from '../files/fileNames';
import type { Notebook } from '../files/notebook';
import { statOf } from '../files/realPath';
import { encodingAt, type Root, type Target } from '../access/roots';
import { FileFilter, NO_FILTERS, type Filters } from './fileFilter';
import { IgnoreRules } from './ignoreRules';
import { NOISE, SkipRules } from './skipRules';

export interface ScopeOptions {
  filters?: Filters;
  /** False keeps to the folder's own files. */
  recursive?: boolean;
  includeAll?: boolean;
  /** Given where it is already known whether ignore files, exclude settings and noise folders apply. */
  ignoring?: boolean;
  denied: DeniedPaths | undefined;
}

/** Whether a path is searched, or else the first of these reasons why not. */
export type Verdict = 'searched' | 'outside' | 'filtered' | 'skipped' | 'denied';

/**
 * Where a path comes from, which says what has been applied to it: from the `disk`, nothing; from a `listing`,
 * ignore files; from the `index`, also the globs that skip or deny it.
 */
export type PathSource = 'disk' | 'listing' | 'index';

/** A file that a search may read. */
export class SearchFile {
  /** The editor's text, if it has unsaved changes. */
  unsaved: string | undefined;
  /** Set once a notebook has been read. Until the answer is written, its lines are counted in this text. */
  notebook: Notebook | undefined;

  constructor(
    readonly scope: SearchScope,
    readonly relative: string,
    /** In bytes, where it is known. */
    public size?: number,
    /** Set once it is known to be text: the encoding to search it in. A byte-order mark overrides `utf8`. */
    public encoding?: string,
  ) {}

  get root(): Root {
    return this.scope.root;
  }

  /** As an answer spells it. */
  get path(): string {
    return (this.scope.root.prefix + this.relative).toWellFormed();
  }

  /** The name that tells its language, which for a notebook is the kernel's. */
  get languagePath(): string {
    return this.notebook ? this.relative + this.notebook.extension : this.relative;
  }

  /** The encoding that the settings give it. */
  get configuredEncoding(): string {
    return encodingAt(this.scope.root, this.relative);
  }

  get location(): string {
    return this.scope.locationOf(this.relative);
  }
}

/** One target, with every rule that decides which of its files are searched. */
export class SearchScope {
  readonly root: Root;
  readonly filter: FileFilter;
  readonly skips: SkipRules;
  /** Only an index changes that of its scope. */
  denied: DeniedPaths | undefined;
  readonly recursive: boolean;
  /** Whether ignore files, exclude settings and noise folders apply. */
  readonly ignoring: boolean;
  /** False where a link, a deny list or a neighbouring file can change the verdict that the index holds. */
  private readonly trustsIndex: boolean;
  private readonly realPrefix: string;
  private readonly locationPrefix: string;
  private ownRules: IgnoreRules | undefined;

  constructor(
    readonly target: Target,
    options: ScopeOptions,
  ) {
    const { root } = target;
    this.root = root;
    this.filter = new FileFilter(options.filters ?? NO_FILTERS, target);
    this.skips = SkipRules.of(target);
    this.denied = options.denied;
    this.recursive = options.recursive ?? true;
    this.realPrefix = paths.forGlobs(root.real);
    this.locationPrefix = paths.native.join(root.real, paths.native.sep);
    this.ignoring = options.ignoring ?? (!options.includeAll && target.kind === 'folder' && !this.isInsideSkipped());
    this.trustsIndex = this.denied?.isPlain !== false && !this.skips.hasConditions;
  }

  get rules(): IgnoreRules {
    return (this.ownRules ??= new IgnoreRules(this.root));
  }

  /** Whether ignore files apply. */
  get usesIgnoreFiles(): boolean {
    return this.ignoring && this.root.useIgnoreFiles !== false;
  }

  file(relative: string): SearchFile {
    return new SearchFile(this, relative);
  }

  locationOf(relative: string): string {
    return this.locationPrefix + (paths.native.sep === '/' ? relative : relative.replaceAll('/', '\\'));
  }

  /**
   * The one verdict on a path, whatever produced it. Ripgrep's own flags only save time.
   * A folder is `searched` if files in it could be.
   */
  judge(relative: string, kind: EntryKind = 'file', source: PathSource = 'listing'): Verdict {
    const isFolder = kind === 'folder';
    // For a folder, a file that nothing but being in it could rule out.
    const file = isFolder ? below(relative, '\0') : relative;
    if (!this.contains(file)) return 'outside';
    if (isFolder ? this.filter.objections(file).includes('exclude') : !this.filter.passes(file)) return 'filtered';
    if (source === 'index' && this.trustsIndex) return 'searched';
    if (this.ignoring && this.isSkipped(relative, isFolder, source)) return 'skipped';
    return this.isDenied(file) ? 'denied' : 'searched';
  }

  /** Whether a listed file is searched. */
  accepts(relative: string): boolean {
    return this.judge(relative) === 'searched';
  }

  wantsFolder(relative: string): boolean {
    return this.judge(relative, 'folder') === 'searched';
  }

  contains(relative: string): boolean {
    const { relative: own, nestedRoots } = this.target;
    if (!isUnder(own, relative)) return false;
    if (!this.recursive && relative.includes('/', own.length + 1)) return false;
    return nestedRoots.length === 0 || !nestedRoots.some((nested) => isUnder(nested, relative));
  }

  isDenied(relative: string): boolean {
    return this.denied?.hasFile(below(this.realPrefix, relative)) ?? false;
  }

  /** The highest folder around a file that is denied as a whole, or else the file. */
  deniedPlaceOf(relative: string): string {
    const folder = parentOf(relative);
    const isWhole = folder.length > this.target.relative.length && this.isDenied(below(folder, '\0'));
    return isWhole && !this.denied?.hasExemptions ? this.deniedPlaceOf(folder) : relative;
  }

  /** Whether a search misses anything if this file or folder cannot be read. */
  isSearchedPath(relative: string): boolean {
    if (!statOf(this.locationOf(relative))?.isDirectory()) return this.accepts(relative);
    return relative === this.target.relative || this.wantsFolder(relative);
  }

  private isSkipped(relative: string, isFolder: boolean, source: PathSource): boolean {
    const isExcluded = isFolder ? this.skips.hasFolder(relative) : this.skips.hasFile(relative);
    return isExcluded || (source === 'disk' && this.rules.excludes(relative, isFolder));
  }

  /** Whoever names a skipped place wants all of it, such as a dependency's `dist`, whatever Git tracks there. */
  private isInsideSkipped(): boolean {
    if (this.root.kind === 'outside')
      return this.realPrefix.split('/').some((name) => NOISE.includes(name)) || this.rules.rootIsIgnored;
    const { relative } = this.target;
    return relative !== '' && (this.skips.hasFolder(relative) || this.rules.ignores(relative, true));
  }
}
