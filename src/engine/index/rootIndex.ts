import fs from 'node:fs/promises';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { DeniedPaths } from '../../access/denied';
import { isUnder } from '../../files/paths';
import { Pace } from '../../core/pace';
import { linked } from '../../core/signals';
import { timeoutSeconds } from '../../core/timeout';
import type { Workspace } from '../../core/workspace';
import { SearchScope, SearchFile } from '../searchScope';
import { Report, type OnPath } from '../backend';
import { withBackend } from '../chooseBackend';
import type { Launcher } from '../ripgrep/process';
import { FileTree, type FileNode } from './fileTree';
import { Freshness } from './freshness';
import type { Query } from './grams';
import { BloomFilters } from './bloomFilters';
import { indexFiles } from './indexFiles';
import { load, storageFile, store, sweep } from './storage';
import type { Watches } from './watches';

export interface IndexOptions {
  /** A folder of the extension's own. */
  storage: string;
  indexerScript: string;
  /** Tests set these, to index a few files as soon as they are written, and to take the path of other systems. */
  always?: boolean;
  minimumAgeMs?: number;
  freshness?: 'compare';
}

export interface IndexHost extends IndexOptions {
  workspace: Workspace;
  launcher: Launcher;
  watches: Watches;
  /** Finds what is denied now, and tells each index. */
  findDenied(signal: AbortSignal): Promise<unknown>;
  /** Whether a search is scanning, which background work must not slow. */
  isBusy(): boolean;
  /** The share of a build that is done, or undefined when none is running. */
  onProgress(share: number | undefined): void;
}

/** Below both, ripgrep scans a folder in a few tens of milliseconds. */
export const WORTH_INDEXING = { files: 3_000, bytes: 50_000_000 };
/** Changed files are searched directly, so indexing them can wait for the edits to end. */
const UPKEEP_DELAY_MS = 1_000;
/**
 * A file that was written so lately may well be written again. A log would be indexed over and over, and further
 * writes through a memory map raise no event and leave the mtime as it is until the system has written the page out.
 */
const MINIMUM_AGE_MS = 60_000;
const AUDIT_INTERVAL_MS = 60_000;
/** Fewer changes than this are quicker to index again on reopening than to store now. */
const WORTH_STORING = 300;
const BUSY_PAUSE_MS = 40;
/** A listing may take this many times a search's time limit, since an index is worth most where the disk is slow. */
const LISTING_TIME_FACTOR = 10;

/** One workspace folder's index: its files, their Bloom filters, and the upkeep of both. */
export class RootIndex {
  /** Why it cannot serve a search. Undefined once it can. */
  unready: string | undefined = 'it is being built';
  /** It has stopped, and holds nothing. */
  retired: { at: number; small: boolean } | undefined;
  readonly tree: FileTree;
  readonly freshness: Freshness;
  /** Listed files that have no current entry. */
  readonly unindexed = new Map<string, FileNode>();
  /** Listed files that are denied, and so never read. A project may deny most of itself. */
  private readonly denied = new Set<string>();
  /** What a scan of the whole folder takes, as far as is known. */
  scanMs = 0;
  private blooms = new BloomFilters();
  private readonly stop = new AbortController();
  private readonly file: string;
  private upkeep: NodeJS.Timeout | 'running' | undefined = 'running';
  private upkeepWanted = false;
  /** Runs when the next file is old enough to index. */
  private due: NodeJS.Timeout | undefined;
  private auditWanted = false;
  private audited = performance.now();

  /** @param scope The whole root, with an agent's denied paths. */
  constructor(
    readonly scope: SearchScope,
    private readonly host: IndexHost,
  ) {
    const { signal } = this.stop;
    const pace = new Pace(signal, () => (host.isBusy() ? sleep(BUSY_PAUSE_MS) : setImmediate()));
    this.file = storageFile(host.storage, scope.root);
    this.tree = new FileTree(
      scope,
      {
        list: (...what) => this.list(...what),
        watch: (folder, stats) => this.freshness.watch(folder, stats),
        unwatch: (watcher) => host.watches.remove(watcher),
        added: (relative, file) => this.added(relative, file),
        removed: (relative, changed) => this.removed(relative, changed),
      },
      pace,
    );
    this.freshness = new Freshness(this.tree, host.watches, pace, host.freshness ?? 'events', () => this.wantUpkeep());
  }

  /** Opens the stored index, or builds one. */
  async start(fromScratch: boolean): Promise<void> {
    try {
      await fs.mkdir(this.host.storage, { recursive: true, mode: 0o700 });
      if (fromScratch) await fs.rm(this.file, { force: true });
      this.blooms = await load(this.file);
      await this.host.findDenied(this.stop.signal);
      await this.freshness.catchUp('');
      if (await this.retireIfUseless()) return;
      await this.maintain();
      await sweep(this.host.storage);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Takes up the rules. If they have changed, each file is judged again, and the entries of denied ones are dropped. */
  deny(denied: DeniedPaths): void {
    const before = this.scope.denied?.key;
    this.scope.denied = denied.through([this.scope.target]);
    if (this.scope.denied.key === before) return;
    this.tree.markAllStale();
    this.wantUpkeep();
  }

  /** Whether the tree is current for this scope in time to be of use. */
  async catchUp(scope: SearchScope): Promise<boolean> {
    const { freshness } = this;
    const patience = this.host.always
      ? 60_000
      : 40 + (freshness.method === 'compare' ? 1.5 * (freshness.compareMs ?? 0) : 0);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<boolean>((resolve) => (timer = setTimeout(resolve, patience, false)));
    const done = freshness.catchUp(scope.target.relative).then(
      () => true,
      (error) => void this.fail(error),
    );
    const inTime = await Promise.race([done, late]);
    clearTimeout(timer);
    if (performance.now() - this.audited > AUDIT_INTERVAL_MS)
      [this.audited, this.auditWanted] = [performance.now(), true];
    if (this.auditWanted) this.wantUpkeep();
    this.retireIfSlow();
    return inTime === true && !this.retired;
  }

  /** The scope's files that may match, and its binary ones. Call it as soon as `catchUp` resolves. */
  select(scope: SearchScope, query: Query): { files: SearchFile[]; binaries: SearchFile[] } {
    const files: SearchFile[] = [];
    const binaries: SearchFile[] = [];
    for (const { relative, size } of this.blooms.select(query)) {
      // Under any other setting, only files of plain ASCII are indexed.
      if (scope.judge(relative, 'file', 'index') === 'searched')
        files.push(new SearchFile(scope, relative, size, 'utf8'));
    }
    for (const { relative, size, kind, current } of this.blooms.withoutFilter) {
      if (current && scope.judge(relative, 'file', 'index') === 'searched')
        (kind === 'binary' ? binaries : files).push(new SearchFile(scope, relative, size));
    }
    for (const [relative, { size }] of this.unindexed)
      if (scope.accepts(relative)) files.push(new SearchFile(scope, relative, size));
    for (const relative of this.hasRulesOf(scope) ? [] : this.denied)
      if (scope.accepts(relative)) files.push(scope.file(relative));
    return { files, binaries };
  }

  /** The listed files in a scope that it denies. */
  deniedIn(scope: SearchScope): string[] {
    const inScope = [...this.denied].filter((relative) => scope.contains(relative));
    return this.hasRulesOf(scope) ? inScope : inScope.filter((relative) => scope.isDenied(relative));
  }

  /** How many files the scope has, before its filters. */
  count(scope: SearchScope): number {
    const subfolder = scope.target.relative;
    const isWhole = subfolder === '' && scope.recursive;
    let total = isWhole ? this.tree.listed : 0;
    for (const folder of isWhole ? [] : this.tree.folders.values()) {
      if (scope.recursive ? isUnder(subfolder, folder.relative) : folder.relative === subfolder) total += folder.listed;
    }
    return total - (isWhole && this.hasRulesOf(scope) ? this.denied.size : this.deniedIn(scope).length);
  }

  retire(reason: string, small = false): void {
    if (this.retired) return;
    this.unready = reason;
    this.retired = { at: performance.now(), small };
    this.stop.abort();
    if (this.upkeep !== 'running') clearTimeout(this.upkeep);
    clearTimeout(this.due);
    this.tree.dispose();
    this.unindexed.clear();
    this.denied.clear();
    // A store or load that is under way still uses the memory.
    if (this.upkeep !== 'running') this.blooms.dispose();
    this.blooms = new BloomFilters();
    this.host.onProgress(undefined);
  }

  private async list(relative: string, recursive: boolean, found: OnPath, ignored: OnPath): Promise<void> {
    const { launcher, workspace } = this.host;
    const part = new SearchScope({ ...this.scope.target, relative }, { recursive, ignoring: true, denied: undefined });
    const [start, end] = [performance.now(), new AbortController()];
    const seconds = LISTING_TIME_FACTOR * timeoutSeconds(workspace.timeoutSeconds);
    const timer = setTimeout(() => end.abort(new Error(`listing its files took over ${seconds} s`)), seconds * 1_000);
    const task = { signal: linked(this.stop.signal, end), report: new Report() };
    try {
      await withBackend(launcher, workspace.ripgrepCommand, (backend) => backend.list(part, task, found, ignored));
    } finally {
      clearTimeout(timer);
      end.abort();
    }
    // Listing is over half of a scan.
    if (relative === '' && recursive) this.scanMs ||= (performance.now() - start) * 1.5;
  }

  private hasRulesOf({ denied }: SearchScope): boolean {
    return denied?.key === this.scope.denied?.key;
  }

  private fail(error: unknown): void {
    this.retire(`it failed: ${(error as Error).message}`);
    this.blooms = new BloomFilters();
  }

  private added(relative: string, file: FileNode): void {
    const entry = this.blooms.entries.get(relative);
    if (this.scope.isDenied(relative)) this.denied.add(relative);
    else if (entry?.stamp === file.stamp) entry.current = true;
    else {
      this.unindexed.set(relative, file);
      this.wantUpkeep();
    }
  }

  private removed(relative: string, changed: boolean): void {
    this.unindexed.delete(relative);
    this.denied.delete(relative);
    const entry = this.blooms.entries.get(relative);
    if (entry) entry.current = false;
    if (changed) this.blooms.delete(relative);
  }

  private async retireIfUseless(): Promise<boolean> {
    if (this.host.always) return false;
    let [files, bytes] = [0, 0];
    for (const { current, size, kind } of this.blooms.entries.values())
      if (current) [files, bytes] = [files + 1, bytes + (kind === 'binary' ? 0 : size)];
    for (const { size } of this.unindexed.values()) [files, bytes] = [files + 1, bytes + size];
    if (files < WORTH_INDEXING.files && bytes < WORTH_INDEXING.bytes)
      this.retire('the folder is small enough to scan', true);
    else if (this.freshness.method === 'compare') {
      // Listing is only part of a scan. At best, ripgrep reads 4 GB a second.
      this.scanMs = Math.max(this.scanMs, bytes / 4e6);
      await this.freshness.catchUp('');
      this.retireIfSlow();
    }
    return this.retired !== undefined;
  }

  /** Searching the candidates comes on top of comparing, so comparing has to win by a margin. */
  private retireIfSlow(): void {
    const { method, compareMs = 0 } = this.freshness;
    if (method === 'events' || this.host.always || compareMs < 0.7 * this.scanMs) return;
    this.retire('checking it for changes takes as long as a scan here');
  }

  private wantUpkeep(): void {
    this.upkeepWanted = true;
    if (this.upkeep || this.retired) return;
    this.upkeep = setTimeout(() => void this.keepUp().catch((error) => this.fail(error)), UPKEEP_DELAY_MS).unref();
  }

  private async keepUp(): Promise<void> {
    this.upkeep = 'running';
    this.upkeepWanted = false;
    await this.host.findDenied(this.stop.signal);
    if (this.freshness.method === 'events') {
      // Writes through a memory map, or through a link made elsewhere, raise no event.
      if (this.auditWanted) await this.freshness.audit();
      await this.freshness.catchUp('');
    }
    this.auditWanted = false;
    await this.maintain();
  }

  /** Indexes new and changed files, drops what is gone, and stores the result. */
  private async maintain(): Promise<void> {
    const { blooms, unindexed, scope, host } = this;
    const wasReady = this.unready === undefined;
    const { minimumAgeMs = host.always ? 0 : MINIMUM_AGE_MS } = host;
    const dueMs = await indexFiles(
      { blooms, unindexed, scope, minimumAgeMs, script: host.indexerScript, signal: this.stop.signal },
      (share) => host.onProgress(share),
    );
    this.stop.signal.throwIfAborted();
    this.unready = undefined;
    // While the tree is being read again, an entry that is not current may be about to be.
    if (!this.freshness.isWorking)
      for (const entry of blooms.entries.values()) if (!entry.current) blooms.delete(entry.relative);
    // A full disk costs the next window its head start, and nothing else.
    if (blooms.changes >= (wasReady ? WORTH_STORING : 1)) await store(blooms, this.file).catch(() => {});
    this.upkeep = undefined;
    clearTimeout(this.due);
    if (dueMs < Infinity) this.due = setTimeout(() => this.wantUpkeep(), dueMs).unref();
    if (this.upkeepWanted) this.wantUpkeep();
  }
}
