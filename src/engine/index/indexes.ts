import { DeniedPaths } from '../../access/denied';
import { paths } from '../../files/paths';
import { realPath } from '../../files/realPath';
import { everywhere, rootsOf, type Root, type Target } from '../../access/roots';
import { worktreesInside } from '../../access/worktrees';
import type { Workspace } from '../../core/workspace';
import { findDenials } from '../denials';
import { SearchScope } from '../searchScope';
import type { Launcher } from '../ripgrep/process';
import { RootIndex, WORTH_INDEXING, type IndexOptions } from './rootIndex';
import { Watches } from './watches';

/** An index that gave up, or found its folder small, is thought about again after this long. */
const RETRY_MS = 30 * 60_000;

/** The indexes of the workspace's folders. */
export class Indexes {
  /** Searches that are scanning now. */
  scans = 0;
  private readonly byRoot = new Map<string, { settings: string; index: RootIndex; started: Promise<void> }>();
  private readonly progress = new Map<string, number>();
  /** For each small folder, the number of files at which a scan last had it counted again. */
  private readonly recountedAt = new Map<string, number>();
  private readonly watches: Watches;
  private realStorage: string | undefined;
  /** As the latest call had it. A call that began earlier must not bring back settings that have changed since. */
  private workspace: Workspace | undefined;

  constructor(
    private readonly options: IndexOptions,
    private readonly launcher: Launcher,
    private readonly onProgress: (percent: number | undefined) => void,
  ) {
    this.watches = new Watches(options.storage);
  }

  /** Called as each call begins. Drops each index that the workspace's folders or settings have outdated. */
  follow(workspace: Workspace): void {
    this.workspace = workspace;
    if (this.byRoot.size === 0) return;
    const targets = everywhere(rootsOf(workspace.folders));
    const wanted = new Map(targets.map((target) => [target.root.real, settingsOf(workspace, target)]));
    for (const [real, { settings, index }] of this.byRoot) {
      if (workspace.index && wanted.get(real) === settings) continue;
      index.retire('the settings changed');
      this.byRoot.delete(real);
    }
  }

  /** The folder's index, in whatever state. */
  of(root: Root): RootIndex | undefined {
    return root.kind === 'workspace' ? this.byRoot.get(root.real)?.index : undefined;
  }

  /** Why a folder's index cannot serve, or undefined if it can. */
  stateOf(root: Root): string | undefined {
    if (!this.workspace?.index) return 'agentGrep.index is off';
    if (root.kind !== 'workspace') return 'the path is outside the workspace, or in another worktree';
    if (this.isStoredIn(root)) return "the extension's storage lies inside this folder";
    const index = this.of(root);
    return index ? index.unready : 'it has not been built yet';
  }

  /** The index, current as of this call, or why the scope cannot use one. */
  async serving(scope: SearchScope): Promise<RootIndex | string> {
    const unready = this.stateOf(scope.root);
    const index = this.of(scope.root);
    if (unready !== undefined || !index) return unready ?? '';
    if (!scope.ignoring) return scope.target.kind === 'file' ? 'the path is one file' : 'ignored files are not indexed';
    if (!(await index.catchUp(scope))) return index.unready ?? 'it is catching up with many changes';
    if (index.tree.lacksTracked) return "Git's list of tracked files cannot be read";
    return index.tree.folders.has(scope.target.relative) ? index : 'the path is not indexed';
  }

  /** What is denied in the workspace now. */
  async denied(workspace: Workspace, roots: Root[], signal: AbortSignal): Promise<DeniedPaths> {
    const findings = everywhere(roots).map(async (target) => {
      const scope = new SearchScope(target, { denied: undefined });
      // To compare every file takes longer than to look at every folder.
      const index = this.of(target.root)?.freshness.method === 'events' ? await this.serving(scope) : '';
      return findDenials(scope, signal, typeof index === 'string' ? undefined : index.tree);
    });
    const denied = new DeniedPaths(workspace.deniedPaths).including(await Promise.all(findings));
    for (const { index } of this.byRoot.values()) index.deny(denied);
    return denied;
  }

  /** Takes note of a scan, which shows what an index has to beat, and whether a small folder has grown. */
  scanned(scope: SearchScope, files: number, ms: number): void {
    const index = this.of(scope.root);
    if (!index || !scope.ignoring || scope.target.relative !== '' || !scope.filter.isEmpty || !scope.recursive) return;
    index.scanMs = Math.min(index.scanMs || ms, ms);
    const { real } = scope.root;
    // A scan also reads files that the index does not count, so the same number is no reason to count again.
    if (!index.retired?.small || files < Math.max(WORTH_INDEXING.files, 1.1 * (this.recountedAt.get(real) ?? 0)))
      return;
    this.recountedAt.set(real, files);
    this.byRoot.delete(real);
  }

  /** Starts the indexes that the workspace lacks. Resolves when they are ready, or have been found of no use. */
  async open(fromScratch = false): Promise<void> {
    const { workspace } = this;
    if (!workspace?.index) return;
    for (const target of everywhere(rootsOf(workspace.folders))) {
      const { real } = target.root;
      const old = this.of(target.root);
      const isDue = fromScratch || !old || (old.retired && performance.now() - old.retired.at > RETRY_MS);
      if (!isDue || this.isStoredIn(target.root)) continue;
      old?.retire('it is being rebuilt');
      const denied = new DeniedPaths(workspace.deniedPaths).through([target]);
      const index = new RootIndex(new SearchScope(target, { denied }), {
        ...this.options,
        workspace,
        launcher: this.launcher,
        watches: this.watches,
        findDenied: (signal) => {
          const latest = this.workspace ?? workspace;
          return this.denied(latest, rootsOf(latest.folders), signal);
        },
        isBusy: () => this.scans > 0,
        onProgress: (share) => this.report(real, share),
      });
      this.byRoot.set(real, { settings: settingsOf(workspace, target), index, started: index.start(fromScratch) });
    }
    await Promise.all([...this.byRoot.values()].map(({ started }) => started));
  }

  dispose(): void {
    this.workspace = undefined;
    for (const { index } of this.byRoot.values()) index.retire('the engine has stopped');
    this.byRoot.clear();
    this.watches.dispose();
  }

  /** The extension never writes in the workspace. */
  private isStoredIn(root: Root): boolean {
    return paths.within(root.real, (this.realStorage ??= realPath(this.options.storage))) !== undefined;
  }

  private report(real: string, share: number | undefined): void {
    const before = this.percent();
    if (share === undefined) this.progress.delete(real);
    else this.progress.set(real, share);
    const now = this.percent();
    if (now !== before) this.onProgress(now);
  }

  private percent(): number | undefined {
    return this.progress.size > 0 ? Math.floor(Math.min(...this.progress.values()) * 100) : undefined;
  }
}

/** All that decides which files an index holds. */
function settingsOf(workspace: Workspace, { root, nestedRoots }: Target): string {
  return JSON.stringify([
    root.named,
    root.excludes,
    root.useIgnoreFiles,
    worktreesInside(root),
    root.encoding,
    root.languageEncodings,
    nestedRoots,
    workspace.deniedPaths,
    workspace.ripgrepCommand,
  ]);
}
