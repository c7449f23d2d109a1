import fs from 'node:fs';
import { below, commonFolder, isUnder } from '../../files/paths';
import { attempt, statOf } from '../../files/realPath';
import { LIMITS } from '../../core/limits';
import type { Pace } from '../../core/pace';
import type { SearchScope } from '../searchScope';
import { kindOf, openable, readFolder, stampOf, type EntryKind } from '../../files/fileNames';
import { IGNORE_FILES, IgnoreRules, REPOSITORY_MARKS } from '../ignoreRules';

export interface FileNode {
  kind: 'file';
  stamp: number;
  size: number;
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
  /** Names that may have changed, and whether only in content. */
  readonly touched = new Map<string, boolean>();

  constructor(readonly relative: string) {}
}

export type Child = FileNode | Folder | { kind: 'link' | 'other' | 'skipped-folder' };

/** What a tree needs from its index, and tells it. */
export interface TreeHost {
  /** The files that ripgrep would search in a folder. */
  list(folder: string, recursive: boolean, found: (relative: string) => void): Promise<void>;
  /** Starts to watch a folder, before it is read. */
  watch(folder: Folder, stats: fs.Stats): void;
  unwatch(watcher: fs.FSWatcher): void;
  added(relative: string, file: FileNode): void;
  /** `changed` says that its content may differ whatever its stamp. */
  removed(relative: string, changed: boolean): void;
}

/** Beyond this many folders with new files, one listing of all that they are in is quicker. */
const SEPARATE_LISTINGS = 4;

/**
 * A root's folders and files as they were last seen. Ripgrep decides which files are listed, so that
 * a search through the index covers the files that a scan would.
 */
export class FileTree {
  readonly top = new Folder('');
  readonly folders = new Map<string, Folder>();
  readonly links = new Set<string>();
  /** Ignored files and folders. What such a folder holds is not known. */
  readonly skipped = new Map<string, 'file' | 'folder'>();
  /** Files with several names. A write through another name raises no event here. */
  readonly hardLinked = new Map<string, FileNode>();
  readonly unreadable = new Map<string, unknown>();
  /** Stamps of the ignore files that no watch covers. */
  readonly unwatched = new Map<string, number>();
  /** How many files are listed in all. */
  listed = 0;
  /** Set when a new name for a known file appears: the file's other names must be looked at. */
  gainedLink = false;
  private readonly stale = new Set<Folder>();

  private startOver = true;
  private rules!: IgnoreRules;
  /** New files that wait for ripgrep's verdict. */
  private pending = new Map<Folder, string[]>();

  constructor(
    readonly scope: SearchScope,
    private readonly host: TreeHost,
    private readonly pace: Pace,
  ) {}

  get isStale(): boolean {
    return this.startOver || this.stale.size > 0;
  }

  touch(folder: Folder, name: string, edited: boolean): void {
    folder.touched.set(name, edited && folder.touched.get(name) !== false);
    this.stale.add(folder);
  }

  /** Has everything read again. */
  markAllStale(): void {
    this.startOver = true;
  }

  /** Brings the tree up to date with all that has been touched. */
  async update(): Promise<void> {
    this.rules = new IgnoreRules(this.scope.root.real);
    const stale = [...this.stale].map((folder) => [folder, new Map(folder.touched)] as const);
    for (const [folder] of stale) folder.touched.clear();
    this.stale.clear();
    const rulesChanged = (touched: Map<string, boolean>): boolean =>
      [...IGNORE_FILES, ...REPOSITORY_MARKS].some((name) => touched.has(name));
    if (this.startOver || stale.some(([folder, touched]) => folder === this.top && rulesChanged(touched))) {
      this.startOver = false;
      this.unwatched.clear();
      await this.reread(this.top);
      this.gainedLink = false;
    } else {
      for (const [folder, touched] of stale) {
        if (this.folders.get(folder.relative) !== folder) continue;
        // An event spells a name that is not UTF-8 with loss.
        if (rulesChanged(touched) || [...touched.keys()].some((name) => name.includes('\ufffd')))
          await this.reread(folder);
        else for (const [name, edited] of touched) await this.look(folder, name, edited);
      }
    }
    this.rules.globalRules();
    for (const location of this.rules.unwatched)
      if (!this.unwatched.has(location)) this.unwatched.set(location, stampThrough(location));
    await this.settle();
  }

  dispose(): void {
    for (const { watcher } of this.folders.values()) if (watcher) this.host.unwatch(watcher);
    // The links stay known, for answers that cannot wait to look for them.
    for (const map of [this.folders, this.top.children, this.skipped, this.hardLinked]) map.clear();
  }

  /** Reads a folder and all below it afresh. Files whose stamps hold keep their signatures. */
  private async reread(folder: Folder): Promise<void> {
    const watchers: fs.FSWatcher[] = [];
    this.empty(folder, watchers);
    try {
      await this.read(folder);
    } finally {
      // Only now: a watch that is added again before it is removed stays in place, and misses nothing.
      for (const watcher of watchers) this.host.unwatch(watcher);
    }
  }

  private async read(folder: Folder): Promise<void> {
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
    for (const [name, kind] of entries) {
      if (this.pace.due) await this.pace.rest();
      if (kind === 'folder') await this.addFolder(folder, name);
      else this.addLeaf(folder, name, kind, undefined);
    }
  }

  /** Looks at one name that may have changed. */
  private async look(folder: Folder, name: string, edited: boolean): Promise<void> {
    if (this.pace.due) await this.pace.rest();
    const relative = below(folder.relative, name);
    const before = folder.children.get(name);
    const stats = statOf(openable(this.scope.locationOf(relative)));
    if (before instanceof Folder && stats?.isDirectory()) return this.reread(before);
    // A file that is saved by writing another and renaming it keeps its name, and so its verdict.
    const judged = before?.kind === 'file' && (before.listed || (edited && this.skipped.has(relative)));
    const wasLinked = this.hardLinked.has(relative);
    const watchers: fs.FSWatcher[] = [];
    this.remove(folder, name, watchers, true);
    for (const watcher of watchers) this.host.unwatch(watcher);
    if (stats?.isDirectory()) await this.addFolder(folder, name);
    else if (stats) this.addLeaf(folder, name, kindOf(stats), judged ? before.listed : undefined);
    if (stats?.isFile() && stats.nlink > 1 && !wasLinked) this.gainedLink = true;
  }

  private async addFolder(parent: Folder, name: string): Promise<void> {
    const relative = below(parent.relative, name);
    if (this.scope.target.nestedRoots.includes(relative)) parent.children.set(name, { kind: 'skipped-folder' });
    else if (this.scope.skips.hasFolder(relative) || this.rules.ignoresEntry(relative, true)) {
      parent.children.set(name, { kind: 'skipped-folder' });
      this.skipped.set(relative, 'folder');
    } else {
      const folder = new Folder(relative);
      parent.children.set(name, folder);
      await this.read(folder);
    }
  }

  private addLeaf(folder: Folder, name: string, kind: EntryKind, listed: boolean | undefined): void {
    const relative = below(folder.relative, name);
    if (kind !== 'file') {
      folder.children.set(name, { kind: kind === 'link' ? 'link' : 'other' });
      if (kind === 'link' && !this.scope.skips.hasFile(relative) && !this.rules.ignoresEntry(relative, false))
        this.links.add(relative);
      return;
    }
    const stats = statOf(openable(this.scope.locationOf(relative)));
    const file: FileNode = { kind, stamp: stampOf(stats), size: stats?.size ?? 0, listed: false };
    folder.children.set(name, file);
    if (stats && stats.nlink > 1) this.hardLinked.set(relative, file);
    if (listed !== undefined) this.judge(folder, relative, file, listed);
    else if (!this.pending.get(folder)?.push(name)) this.pending.set(folder, [name]);
  }

  private judge(folder: Folder, relative: string, file: FileNode, listed: boolean): void {
    if (!listed || this.scope.skips.globs.hasFile(relative)) return void this.skipped.set(relative, 'file');
    this.skipped.delete(relative);
    if (++this.listed > LIMITS.indexedFiles) throw new Error(`the folder has over ${LIMITS.indexedFiles} files`);
    file.listed = true;
    folder.listed++;
    this.host.added(relative, file);
  }

  /** Asks ripgrep about the new files. */
  private async settle(): Promise<void> {
    const { pending } = this;
    this.pending = new Map();
    if (pending.size === 0) return;
    const folders = [...pending.keys()]
      .map((folder) => folder.relative)
      .filter((relative) => this.folders.has(relative));
    const strangers: string[] = [];
    const found = (relative: string): void => {
      const slash = relative.lastIndexOf('/');
      const folder = this.folders.get(relative.slice(0, Math.max(0, slash)));
      const file = folder?.children.get(relative.slice(slash + 1));
      if (!folder) strangers.push(relative);
      else if (file?.kind === 'file' && !file.listed && pending.has(folder)) this.judge(folder, relative, file, true);
    };
    // A name that is not UTF-8 cannot be an argument.
    if (folders.some((folder) => !folder.isWellFormed())) await this.host.list('', true, found);
    else if (folders.length > SEPARATE_LISTINGS) await this.host.list(folders.reduce(commonFolder), true, found);
    else await Promise.all(folders.map((folder) => this.host.list(folder, false, found)));
    for (const [folder, names] of pending) {
      for (const name of this.folders.get(folder.relative) === folder ? names : []) {
        const file = folder.children.get(name);
        if (file?.kind === 'file' && !file.listed) this.skipped.set(below(folder.relative, name), 'file');
      }
    }
    const skippedFolders =
      strangers.length > 0 ? [...this.skipped.keys()].filter((folder) => !this.scope.skips.hasFolder(folder)) : [];
    const disputed = skippedFolders.find((folder) => strangers.some((relative) => isUnder(folder, relative)));
    if (disputed !== undefined) throw new Error(`the ignore rules for ${disputed} are not understood`);
  }

  private empty(folder: Folder, watchers: fs.FSWatcher[]): void {
    for (const name of folder.children.keys()) this.remove(folder, name, watchers, false);
    if (folder.watcher) watchers.push(folder.watcher);
    folder.watcher = undefined;
    this.folders.delete(folder.relative);
    this.unreadable.delete(folder.relative);
  }

  private remove(folder: Folder, name: string, watchers: fs.FSWatcher[], changed: boolean): void {
    const child = folder.children.get(name);
    const relative = below(folder.relative, name);
    folder.children.delete(name);
    for (const set of [this.links, this.skipped, this.hardLinked]) set.delete(relative);
    if (child instanceof Folder) this.empty(child, watchers);
    else if (child?.kind === 'file' && child.listed) {
      folder.listed--;
      this.listed--;
      this.host.removed(relative, changed);
    }
  }
}

/** Changes when a folder is replaced, or opened or closed to us. */
export function identityOf(stats: fs.Stats | undefined): string {
  return stats ? [stats.dev, stats.ino, stats.mode, stats.uid, stats.gid].join() : '';
}

/** The stamp of what a path leads to. A folder's is constant, because all that matters of `.git` is that it exists. */
export function stampThrough(location: string): number {
  const stats = attempt(() => fs.statSync(location, { throwIfNoEntry: false }));
  return stats?.isDirectory() ? 1 : stampOf(stats);
}
