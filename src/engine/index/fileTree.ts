import fs from 'node:fs';
import { DENY_LISTS } from '../../access/denyLists';
import { below, commonFolder, isUnder, parentOf } from '../../files/paths';
import { attempt, statOf } from '../../files/realPath';
import { LIMITS } from '../../core/limits';
import type { Pace } from '../../core/pace';
import type { OnPath } from '../backend';
import { SearchScope } from '../searchScope';
import { kindOf, openable, readFolder, stampOf, stampThrough, type EntryKind } from '../../files/fileNames';
import { IGNORE_FILES, REPOSITORY_MARKS } from '../ignoreRules';

export interface FileNode {
  kind: 'file';
  stamp: number;
  size: number;
  mtimeMs: number;
  /** Ripgrep lists it. A file that changes gets a new node. */
  listed: boolean;
}

export class Folder {
  readonly kind = 'folder';
  readonly children = new Map<string, Child>();
  /** How many of its own files are listed. */
  listed = 0;
  identity = '';
  watcher: fs.FSWatcher | undefined;
  /** Names that may have changed. */
  readonly touched = new Set<string>();

  /** @param isIgnored Ripgrep does not enter it, so only its tracked files are listed. */
  constructor(
    readonly relative: string,
    readonly isIgnored = false,
  ) {}
}

export type Child = FileNode | Folder | { kind: 'link' | 'other' | 'skipped-folder' };

/** What a tree needs from its index, and tells it. */
export interface TreeHost {
  /** The files that ripgrep would search in a folder, and the files and folders that it ignores. */
  list(folder: string, recursive: boolean, found: OnPath, ignored: OnPath): Promise<void>;
  /** Starts to watch a folder, before it is read. */
  watch(folder: Folder, stats: fs.Stats): void;
  unwatch(watcher: fs.FSWatcher): void;
  added(relative: string, file: FileNode): void;
  /** `changed` says that its content may differ whatever its stamp. */
  removed(relative: string, changed: boolean): void;
}

/** Beyond this many folders with new entries, one listing of all that they are in is quicker. */
const SEPARATE_LISTINGS = 4;
const RULE_NAMES = [...IGNORE_FILES, ...REPOSITORY_MARKS];

/**
 * A root's folders and files as they were last seen. Ripgrep decides which of them are ignored, so that
 * a search through the index covers the files that a scan would.
 */
export class FileTree {
  readonly top = new Folder('');
  readonly folders = new Map<string, Folder>();
  readonly links = new Set<string>();
  /** Ignored or not, with whether each is a link. */
  readonly linksAndDenyLists = new Map<string, boolean>();
  /** Ignored files and folders. What such a folder holds is not known. */
  readonly skipped = new Map<string, 'file' | 'folder'>();
  /** Files with several names. A write through another name raises no event here. */
  readonly hardLinked = new Map<string, FileNode>();
  readonly unreadable = new Map<string, unknown>();
  /** Stamps of the ignore files that no watch covers. */
  readonly unwatched = new Map<string, number>();
  /** Stamps of Git's index files, and whether one of them has changed or cannot be read. */
  readonly gitIndexes = new Map<string, number>();
  trackedChanged = false;
  lacksTracked = false;
  /** How many files are listed in all. */
  listed = 0;
  /** Set when a new name for a known file appears: the file's other names must be looked at. */
  gainedLink = false;
  /** Files and folders that ripgrep ignores, and that are searched because Git tracks them. */
  private readonly kept = new Map<string, 'file' | 'folder'>();
  private readonly stale = new Set<Folder>();
  private startOver = true;
  /** Judges new entries. Each update makes its own, which reads the ignore files afresh. */
  private judging!: SearchScope;
  /** New files and folders that wait for ripgrep's verdict. */
  private pending = new Map<Folder, string[]>();
  /** Closed when an update ends, since a watch that is added again before it is removed misses nothing. */
  private readonly oldWatchers: fs.FSWatcher[] = [];

  constructor(
    readonly scope: SearchScope,
    private readonly host: TreeHost,
    private readonly pace: Pace,
  ) {}

  get isStale(): boolean {
    return this.startOver || this.trackedChanged || this.stale.size > 0;
  }

  /** The listed files in a folder and below it. */
  *filesIn(subfolder: string): Generator<string> {
    for (const { relative, children } of this.folders.values()) {
      for (const [name, child] of isUnder(subfolder, relative) ? children : [])
        if (child.kind === 'file' && child.listed) yield below(relative, name);
    }
  }

  touch(folder: Folder, name: string): void {
    folder.touched.add(name);
    this.stale.add(folder);
  }

  /** Has everything read again. */
  markAllStale(): void {
    this.startOver = true;
  }

  /** Brings the tree up to date with all that has been touched. */
  async update(): Promise<void> {
    const { root, target } = this.scope;
    // An exclusion that depends on a neighbouring file is left to each search.
    const excludes = root.excludes.filter(({ when }) => !when);
    this.judging = new SearchScope({ ...target, root: { ...root, excludes } }, { denied: undefined });
    try {
      if (this.trackedChanged) this.touchRetracked();
      await this.readTouched();
      do {
        for (const location of this.judging.rules.unwatched)
          if (!this.unwatched.has(location)) this.unwatched.set(location, stampThrough(location));
        await this.askRipgrep();
      } while (this.pending.size > 0);
      const { stamps, unreadable } = this.judging.rules.tracked;
      for (const [location, stamp] of stamps) if (!this.gitIndexes.has(location)) this.gitIndexes.set(location, stamp);
      this.lacksTracked ||= unreadable.size > 0;
    } finally {
      for (const watcher of this.oldWatchers.splice(0)) this.host.unwatch(watcher);
    }
  }

  dispose(): void {
    for (const { watcher } of this.folders.values()) if (watcher) this.host.unwatch(watcher);
    for (const map of [this.folders, this.top.children, this.links, this.skipped, this.kept, this.hardLinked])
      map.clear();
  }

  /** Git writes its index often, and seldom changes which ignored files it tracks. Only those are judged again. */
  private touchRetracked(): void {
    this.trackedChanged = this.lacksTracked = false;
    this.gitIndexes.clear();
    const { rules, skips } = this.judging;
    rules.readFor('');
    for (const entries of [this.skipped, this.kept]) {
      for (const [relative, kind] of entries) {
        const isKept = !skips.hasFolder(relative) && rules.keeps(relative, kind === 'folder');
        const parent = isKept !== (entries === this.kept) && this.folders.get(parentOf(relative));
        if (!parent) continue;
        this.skipped.delete(relative);
        this.touch(parent, relative.slice(relative.lastIndexOf('/') + 1));
      }
    }
  }

  private async readTouched(): Promise<void> {
    const stale = new Map([...this.stale].map((folder) => [folder, [...folder.touched]]));
    for (const folder of this.stale) folder.touched.clear();
    this.stale.clear();
    if (this.startOver || stale.get(this.top)?.some((name) => RULE_NAMES.includes(name))) {
      this.startOver = false;
      this.unwatched.clear();
      this.judging.rules.readFor('');
      await this.read(this.top);
      this.gainedLink = false;
      return;
    }
    for (const [folder, names] of stale) {
      if (this.folders.get(folder.relative) !== folder) continue;
      // An event spells a name that is not UTF-8 with loss, and in a closed folder every name seems to be gone.
      const needsAll = names.some((name) => RULE_NAMES.includes(name) || name.includes('\ufffd'));
      if (needsAll || !isOpen(this.scope.locationOf(folder.relative))) await this.read(folder);
      else for (const name of names) await this.readEntry(folder, name);
    }
  }

  /** Reads a folder and all below it afresh. Files whose stamps hold keep their Bloom filters. */
  private async read(folder: Folder): Promise<void> {
    this.empty(folder);
    const location = this.scope.locationOf(folder.relative);
    const stats = statOf(openable(location));
    this.folders.set(folder.relative, folder);
    folder.identity = identityOf(stats);
    let entries = new Map<string, EntryKind>();
    try {
      if (stats) this.host.watch(folder, stats);
      entries = readFolder(location);
    } catch (error) {
      this.unreadable.set(folder.relative, error);
    }
    if (RULE_NAMES.some((name) => entries.has(name))) this.judging.rules.readFor(folder.relative);
    for (const [name, kind] of entries) {
      if (this.pace.due) await this.pace.rest();
      if (kind === 'folder') await this.addFolder(folder, name);
      else this.addLeaf(folder, name, kind, undefined);
    }
  }

  private async readEntry(folder: Folder, name: string): Promise<void> {
    if (this.pace.due) await this.pace.rest();
    const relative = below(folder.relative, name);
    const before = folder.children.get(name);
    const stats = statOf(openable(this.scope.locationOf(relative)));
    // A file that is saved by writing another and renaming it keeps its name, and so its verdict.
    const isJudged = before?.kind === 'file' && (before.listed ? !this.kept.has(relative) : this.skipped.has(relative));
    const wasLinked = this.hardLinked.has(relative);
    this.remove(folder, name, true);
    if (stats?.isDirectory()) await this.addFolder(folder, name);
    else if (stats) this.addLeaf(folder, name, kindOf(stats), isJudged ? before.listed : undefined);
    if (stats?.isFile() && stats.nlink > 1 && !wasLinked) this.gainedLink = true;
  }

  /** Our own reading of the ignore files says whether to enter a folder, until ripgrep confirms or corrects it. */
  private async addFolder(parent: Folder, name: string): Promise<void> {
    const relative = below(parent.relative, name);
    const verdict = this.judging.judge(relative, 'folder', 'disk');
    if (verdict === 'searched' && !parent.isIgnored) return this.enter(parent, name);
    parent.children.set(name, { kind: 'skipped-folder' });
    if (verdict === 'skipped') this.skipped.set(relative, 'folder');
    if (this.judging.wantsFolder(relative)) this.wantVerdict(parent, name);
  }

  private async enter(parent: Folder, name: string, isIgnored = parent.isIgnored): Promise<void> {
    const folder = new Folder(below(parent.relative, name), isIgnored);
    parent.children.set(name, folder);
    this.skipped.delete(folder.relative);
    if (isIgnored) this.kept.set(folder.relative, 'folder');
    else this.wantVerdict(parent, name);
    await this.read(folder);
  }

  private addLeaf(folder: Folder, name: string, kind: EntryKind, listed: boolean | undefined): void {
    const relative = below(folder.relative, name);
    if (kind === 'link' || DENY_LISTS.includes(name)) this.linksAndDenyLists.set(relative, kind === 'link');
    if (kind !== 'file') {
      folder.children.set(name, { kind: kind === 'link' ? 'link' : 'other' });
      if (kind === 'link' && this.judging.judge(relative, kind, 'disk') === 'searched') this.links.add(relative);
      return;
    }
    const stats = statOf(openable(this.scope.locationOf(relative)));
    const { size = 0, mtimeMs = 0 } = stats ?? {};
    const file: FileNode = { kind, stamp: stampOf(stats), size, mtimeMs, listed: false };
    folder.children.set(name, file);
    if (stats && stats.nlink > 1) {
      this.hardLinked.set(relative, file);
      this.gainedLink ||= listed === undefined;
    }
    if (listed === undefined) this.wantVerdict(folder, name);
    else this.setListed(folder, relative, file, listed);
  }

  private wantVerdict(folder: Folder, name: string): void {
    if (!this.pending.get(folder)?.push(name)) this.pending.set(folder, [name]);
  }

  private setListed(folder: Folder, relative: string, file: FileNode, listed: boolean): void {
    if (!listed || !this.judging.accepts(relative)) return void this.skipped.set(relative, 'file');
    if (++this.listed > LIMITS.indexedFiles) throw new Error(`the folder has over ${LIMITS.indexedFiles} files`);
    file.listed = true;
    folder.listed++;
    this.host.added(relative, file);
  }

  /** Applies ripgrep's verdicts to the new entries. A folder that was wrongly skipped brings more of them. */
  private async askRipgrep(): Promise<void> {
    const { pending } = this;
    this.pending = new Map();
    const ignored = new Set<string>();
    const found = (relative: string): void => {
      const folder = this.folders.get(parentOf(relative));
      const file = folder?.children.get(relative.slice(relative.lastIndexOf('/') + 1));
      if (folder && file?.kind === 'file' && !file.listed && pending.has(folder) && !folder.isIgnored)
        this.setListed(folder, relative, file, true);
    };
    const list = (folder: string, recursive: boolean): Promise<void> =>
      this.host.list(folder, recursive, found, (relative) => ignored.add(relative));
    const folders = [...pending.keys()]
      .filter(({ isIgnored }) => !isIgnored)
      .map(({ relative }) => relative)
      .filter((each) => this.folders.has(each));
    // A name that is not UTF-8 cannot be an argument.
    if (folders.some((folder) => !folder.isWellFormed())) await list('', true);
    else if (folders.length > SEPARATE_LISTINGS) await list(folders.reduce(commonFolder), true);
    else await Promise.all(folders.map((folder) => list(folder, false)));
    for (const [folder, names] of pending) {
      for (const name of this.folders.get(folder.relative) === folder ? names : []) {
        const child = folder.children.get(name);
        if (!child || (child.kind === 'file' && child.listed)) continue;
        const relative = below(folder.relative, name);
        if (this.pace.due) await this.pace.rest();
        if (folder.isIgnored || ignored.has(relative) || ignored.has(openable(relative).toString()))
          await this.applyIgnored(folder, name, child);
        else if (child.kind === 'skipped-folder') await this.enter(folder, name);
      }
    }
  }

  /** Skips an entry that ripgrep ignores, unless it is kept for being tracked. */
  private async applyIgnored(parent: Folder, name: string, child: Child): Promise<void> {
    const relative = below(parent.relative, name);
    const { rules, skips } = this.judging;
    const isKept = !skips.hasFolder(relative) && rules.keeps(relative, child.kind !== 'file');
    if (child instanceof Folder) {
      this.empty(child);
      parent.children.set(name, { kind: 'skipped-folder' });
    }
    if (!isKept) this.skipped.set(relative, child.kind === 'file' ? 'file' : 'folder');
    else if (child.kind !== 'file') await this.enter(parent, name, true);
    else {
      this.kept.set(relative, 'file');
      this.setListed(parent, relative, child, true);
    }
  }

  private empty(folder: Folder): void {
    for (const name of folder.children.keys()) this.remove(folder, name, false);
    if (folder.watcher) this.oldWatchers.push(folder.watcher);
    folder.watcher = undefined;
    this.pending.delete(folder);
    this.folders.delete(folder.relative);
    this.unreadable.delete(folder.relative);
  }

  private remove(folder: Folder, name: string, changed: boolean): void {
    const child = folder.children.get(name);
    const relative = below(folder.relative, name);
    folder.children.delete(name);
    for (const set of [this.links, this.linksAndDenyLists, this.skipped, this.kept, this.hardLinked])
      set.delete(relative);
    if (child instanceof Folder) this.empty(child);
    else if (child?.kind === 'file' && child.listed) {
      folder.listed--;
      this.listed--;
      this.host.removed(relative, changed);
    }
  }
}

function isOpen(folder: string): boolean {
  return attempt(() => fs.accessSync(openable(folder), fs.constants.R_OK | fs.constants.X_OK) ?? true) ?? false;
}

/** Changes when a folder is replaced, or opened or closed to us. */
export function identityOf(stats: fs.Stats | undefined): string {
  return stats ? [stats.dev, stats.ino, stats.mode, stats.uid, stats.gid].join() : '';
}
