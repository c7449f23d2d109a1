import type { DeniedPaths } from '../access/denied';
import { below, isUnder, paths } from '../files/paths';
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
  denied: DeniedPaths | undefined;
}

/** A file that a search may read. */
export class SearchFile {
  /** The editor's text, if it has unsaved changes. */
  unsaved: string | undefined;

  constructor(
    readonly scope: SearchScope,
    readonly relative: string,
    /** In bytes, where the index knows it. */
    readonly size?: number,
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

  /** The encoding that the settings give it. */
  get configuredEncoding(): string {
    return encodingAt(this.scope.root, this.relative);
  }

  get location(): string {
    return this.scope.locationOf(this.relative);
  }
}

/**
 * One target with every rule that decides which of its files are searched. `accepts` is the authority:
 * each path from ripgrep, the fallback, the index, a buffer or a lead passes through it.
 */
export class SearchScope {
  readonly root: Root;
  readonly filter: FileFilter;
  readonly skips: SkipRules;
  readonly denied: DeniedPaths | undefined;
  readonly recursive: boolean;
  /** Whether ignore files, exclude settings and noise folders apply. */
  readonly ignoring: boolean;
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
    this.skips = SkipRules.of(root);
    this.denied = options.denied;
    this.recursive = options.recursive ?? true;
    this.realPrefix = paths.forGlobs(root.real);
    this.locationPrefix = paths.native.join(root.real, paths.native.sep);
    this.ignoring = !options.includeAll && target.kind === 'folder' && !this.isInsideSkipped();
  }

  get rules(): IgnoreRules {
    return (this.ownRules ??= new IgnoreRules(this.root.real));
  }

  /** The target's absolute paths, as resolved and as named, in the spelling of globs. */
  get spellings(): string[] {
    return [below(this.realPrefix, this.target.relative), ...(this.denied?.links ?? []).map(({ named }) => named)];
  }

  file(relative: string): SearchFile {
    return new SearchFile(this, relative);
  }

  locationOf(relative: string): string {
    return this.locationPrefix + (paths.native.sep === '/' ? relative : relative.replaceAll('/', '\\'));
  }

  /** Everything but ignore files, which whoever lists the files applies. */
  accepts(relative: string): boolean {
    return this.selects(relative) && !this.isDenied(relative);
  }

  /** `accepts`, for a file that the index has found to be neither skipped by a glob nor denied where it is. */
  acceptsIndexed(relative: string): boolean {
    const mayDiffer = Boolean(this.denied?.links.length) || this.skips.hasConditions;
    return mayDiffer ? this.accepts(relative) : this.contains(relative) && this.filter.passes(relative);
  }

  /** Whether the call asks for this file, denied or not. */
  selects(relative: string): boolean {
    return this.contains(relative) && this.filter.passes(relative) && !(this.ignoring && this.skips.hasFile(relative));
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

  /** Whether a search misses anything if this file or folder cannot be read. */
  isSearchedPath(relative: string): boolean {
    if (!statOf(this.locationOf(relative))?.isDirectory()) return this.accepts(relative);
    return relative === this.target.relative || this.wantsFolder(relative);
  }

  /** Whether the call could select files in this folder. */
  wantsFolder(relative: string): boolean {
    // A file that nothing but its folder could rule out.
    const inner = below(relative, '\0');
    const leftOut = this.isDenied(inner) || this.filter.objections(inner).includes('exclude');
    return this.contains(inner) && !leftOut && !(this.ignoring && this.skips.hasFolder(relative));
  }

  /** Whoever names a skipped place wants all of it, such as a dependency's `dist`. */
  private isInsideSkipped(): boolean {
    const { relative } = this.target;
    if (this.root.kind === 'outside')
      return this.realPrefix.split('/').some((name) => NOISE.includes(name)) || this.rules.rootIsIgnored;
    return relative !== '' && (this.skips.hasFolder(relative) || this.rules.ignores(relative, true));
  }
}
