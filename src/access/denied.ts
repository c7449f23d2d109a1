import fs from 'node:fs';
import type { Workspace } from '../core/workspace';
import { openable, pathFromBytes } from '../files/fileNames';
import { GlobSet } from '../files/globSet';
import { asSyntax, asText, place } from '../files/globSyntax';
import { isUnder, parentOf, paths } from '../files/paths';
import { attempt } from '../files/realPath';
import { DenyLists, type Findings } from './denyLists';
import { placeOf, type Target } from './roots';
import { isSecretName, SECRET_PATHS } from './secretNames';

/** A place that has another name, under which it is judged too. */
interface Alias {
  real: string;
  named: string;
}

const NOTHING_FOUND: Findings = { tops: [], entries: [], covers: () => false };
const BUILT_IN = SECRET_PATHS.flatMap((glob) =>
  glob.endsWith('/') ? [`**/${glob}**`] : [`**/${glob}`, `**/${glob}[-._~]*`],
);
const SECRET_FOLDERS = SECRET_PATHS.map((glob) => glob.split('/')[0]);

/** The paths that never reach a model. All paths here are absolute, as `Paths.forGlobs` spells them. */
export class DeniedPaths {
  /** Differs whenever the rules do, except by a deny list in a folder that was not looked through. */
  readonly key: string;
  /** Whether the built-in rules and the settings are all that there is. */
  readonly isPlain: boolean;
  private readonly globs: GlobSet;
  private readonly exempt: GlobSet;
  private readonly lists: DenyLists;
  /** The files that denied names lead to. */
  private readonly linked = new Set<string>();
  private readonly aliases: Alias[];

  constructor(
    private readonly settings: Workspace['deniedPaths'],
    private readonly findings = NOTHING_FOUND,
    /** The names by which a call reaches its places. */
    private readonly named: Alias[] = [],
  ) {
    const [user, workspace] = [settings.user, settings.workspace].map((list) =>
      list.map((glob) => glob.trim()).filter(Boolean),
    );
    const added = [...user, ...workspace]
      .filter((glob) => !glob.startsWith('!'))
      .flatMap((glob) => atAnyDepth(glob, true));
    const exempt = user.filter((glob) => /^!./.test(glob)).flatMap((glob) => atAnyDepth(glob.slice(1), false));
    this.globs = GlobSet.of([...BUILT_IN, ...added], 'any');
    this.exempt = GlobSet.of(exempt, 'any');
    this.lists = new DenyLists(findings);
    this.aliases = [...named];
    const links = findings.entries.filter(({ isLink }) => isLink).map(({ location }) => location);
    for (const link of [...new Set(links)].sort()) this.follow(link, added.length + this.lists.texts.size > 0);
    this.isPlain = this.lists.texts.size + this.linked.size + this.aliases.length === 0;
    this.key = JSON.stringify([settings, [...this.lists.texts], [...this.linked], this.aliases]);
  }

  /** The same rules, with what a look through further folders has found. */
  including(more: Findings[]): DeniedPaths {
    const all = [this.findings, ...more];
    const findings = {
      tops: all.flatMap(({ tops }) => tops),
      entries: all.flatMap(({ entries }) => entries),
      covers: (folder: string) => all.some((each) => each.covers(folder)),
    };
    return new DeniedPaths(this.settings, findings, this.named);
  }

  /** The same rules for a call that reaches these places by these names. They bind all that it reads, leads too. */
  through(targets: Target[]): DeniedPaths {
    return this.alsoAs(targets.map((target) => ({ real: placeOf(target), named: target.named })));
  }

  /** The same rules, under which each of these places is also judged by its other name. */
  alsoAs(places: Alias[]): DeniedPaths {
    const aliases = places
      .map(({ real, named }) => ({ real: paths.forGlobs(real), named: paths.forGlobs(named) }))
      .filter(({ real, named }) => real !== named);
    return aliases.length > 0 ? new DeniedPaths(this.settings, this.findings, [...this.named, ...aliases]) : this;
  }

  /** A last name of NUL stands for any file that only its folder could deny. */
  hasFile(path: string): boolean {
    if (path.endsWith('/\0')) return this.hasFolder(parentOf(path));
    return this.underAnyName(path, (each) => this.linked.has(each) || this.namesFile(each));
  }

  /** Whether nothing is denied by its place, so that a name gets the same verdict in every folder. */
  get isBuiltIn(): boolean {
    return this.isPlain && this.settings.user.length + this.settings.workspace.length === 0;
  }

  /** Whether a file in a denied folder may still be read. */
  get hasExemptions(): boolean {
    return this.exempt.globs.length > 0;
  }

  hasFolder(path: string): boolean {
    return this.underAnyName(path, (each) => this.namesFolder(each));
  }

  private underAnyName(path: string, isDenied: (path: string) => boolean): boolean {
    if (isDenied(path)) return true;
    return this.aliases.some(({ real, named }) => isUnder(real, path) && isDenied(named + path.slice(real.length)));
  }

  private namesFile(path: string): boolean {
    const isListed =
      isSecretName(path.slice(path.lastIndexOf('/') + 1)) || this.globs.hasFile(path) || this.lists.has(path, false);
    return isListed && !this.exempt.hasFile(path);
  }

  private namesFolder(path: string): boolean {
    return path !== '' && (this.globs.hasFolder(path) || this.lists.has(path, true)) && !this.exempt.hasFolder(path);
  }

  /**
   * Denies what a link leads to, as far as its name is denied.
   * @param mayHoldDenied Whether rules other than the built-in ones could name a file below any link.
   */
  private follow(link: string, mayHoldDenied: boolean): void {
    const named = paths.forGlobs(link);
    const isDenied = this.namesFile(named);
    if (!isDenied && !mayHoldDenied && !SECRET_FOLDERS.includes(paths.native.basename(link).toLowerCase())) return;
    const real = attempt(() => {
      if (paths.isNetwork(fs.readlinkSync(openable(link)))) return undefined;
      return pathFromBytes(fs.realpathSync.native(openable(link), 'buffer'));
    });
    if (real === undefined) return;
    if (!attempt(() => fs.statSync(openable(real)).isDirectory())) {
      if (isDenied && !this.exempt.hasFile(paths.forGlobs(real))) this.linked.add(paths.forGlobs(real));
    } else if (!this.namesFolder(parentOf(named))) {
      // Build output that is denied as a whole often links back to the source.
      this.aliases.push({ real: paths.forGlobs(real), named });
    }
  }
}

/** A bare name denies a folder's files too, but exempts only a file. */
function atAnyDepth(typed: string, folders: boolean): string[] {
  const text = paths.expandHome(typed).replaceAll('\\', '/');
  return [...new Set([asText(text), ...asSyntax(text)])].flatMap((glob) => {
    const placed = place(`**/${glob}`, true);
    return folders ? placed : placed.slice(0, 1);
  });
}
