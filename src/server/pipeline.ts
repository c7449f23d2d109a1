import type { DeniedPaths } from '../access/denied';
import { paths } from '../files/paths';
import { realPath } from '../files/realPath';
import { encodingAt, rootOf, rootsOf, type Root } from '../access/roots';
import { enclosingScopes } from '../search/enclosing';
import { FileChanged } from '../search/picks';
import { GrepError } from '../core/errors';
import type { Outcome } from '../core/result';
import type { Workspace } from '../core/workspace';
import type { Backend } from '../engine/backend';
import { Fallback } from '../engine/fallback/fallback';
import { Indexes } from '../engine/index/indexes';
import type { IndexOptions } from '../engine/index/rootIndex';
import { Launcher, Unstartable } from '../engine/ripgrep/process';
import { Ripgrep } from '../engine/ripgrep/ripgrep';
import { Searcher } from '../engine/searcher';
import { readSearch } from '../request/search';
import { SymbolFinder } from '../search/symbols/finder';
import { makePlan, readRequest } from '../search/plan';
import type { Approval, Argument, Installation, Reply, Request, RunRequest, UnsavedChanges } from '../core/protocol';
import { Run } from './run';
import { SymbolSearch } from '../search/symbolSearch';
import { TextSearch } from '../search/textSearch';
import { TimeLimit } from './timeLimit';

/** Tests lengthen the look for leads, so that they do not depend on the machine's load. */
export type PipelineOptions = Installation & IndexOptions & { leadBudgetMs?: number };

export interface PipelineEvents {
  process(pid: number, running: boolean): void;
  indexing(percent: number | undefined): void;
}

/** A search whose files change under it is run again, this many times in all. */
const TRIES = 3;

/** Everything between a call and its answer. The tool and the views share one, in the engine's process. */
export class Pipeline {
  private readonly launcher: Launcher;
  private readonly indexes: Indexes;
  private readonly symbols: SymbolFinder;
  /** By the path that the editor has. */
  private readonly unsaved = new Map<string, string>();
  private disposed = false;

  constructor(
    private readonly options: PipelineOptions,
    events: PipelineEvents,
  ) {
    this.launcher = new Launcher(options.ripgrep, (pid, running) => events.process(pid, running));
    this.indexes = new Indexes(options, (percent) => events.indexing(percent));
    this.symbols = new SymbolFinder(options.wasm);
    this.launcher.makeExecutable();
  }

  updateUnsaved(changes: UnsavedChanges): void {
    for (const [path, text] of changes) {
      if (text === null) this.unsaved.delete(path);
      else this.unsaved.set(path, text);
    }
  }

  /** Checks all that can be checked before anybody is asked. */
  async prepare(request: Request, cancel: AbortSignal): Promise<Approval> {
    const read = readRequest(request);
    const { search, location, rights } = read;
    return this.withBackend(request.workspace, cancel, async (backend, time) => {
      await backend.check(search.pattern, time.searching);
      if (location.kind === 'needs-consent')
        return { ask: 'consent', place: { named: location.named, real: location.real } };
      const { scopes, places } = await makePlan(
        read,
        this.searcher(backend, request.workspace, rights),
        time.searching,
      );
      return { ask: scopes[0].root.kind === 'outside' ? 'nothing' : 'confirmation', places };
    });
  }

  run(request: RunRequest, cancel: AbortSignal, onProgress?: (sofar: Outcome) => void): Promise<Outcome> {
    const { workspace, approved } = request;
    return this.withBackend(workspace, cancel, async (backend, time) => {
      for (let tries = 1; ; tries++) {
        const read = readRequest(request);
        const searcher = this.searcher(backend, workspace, read.rights);
        const plan = await makePlan(read, searcher, time.searching);
        if (approved && plan.places.join('\0') !== approved.join('\0')) {
          throw new GrepError(
            'PermissionDenied',
            'the path no longer leads to the place that was approved',
            'Call again.',
          );
        }
        // No process is started for a pattern that the index rules out everywhere, so a person's must be checked here.
        if (!approved || backend instanceof Fallback) await backend.check(plan.search.pattern, time.searching);
        const finder =
          plan.search.mode === 'symbols'
            ? new SymbolSearch(plan, searcher, this.symbols, time.deadline)
            : new TextSearch(plan, searcher);
        try {
          return await new Run(request, plan, searcher, finder, time, this.options.leadBudgetMs).outcome(onProgress);
        } catch (error) {
          if (!(error instanceof FileChanged) || tries === TRIES) throw error;
        } finally {
          // After the answer has gone out.
          const used = plan.scopes.some((scope) => scope.root.kind === 'workspace' && scope.target.kind === 'folder');
          if (used) setImmediate(() => void this.openIndexes(workspace, plan.roots, false).catch(console.error));
        }
      }
    });
  }

  highlight({ call, texts, workspace }: Argument<'highlight'>, cancel: AbortSignal): Promise<Reply<'highlight'>> {
    return this.withBackend(workspace, cancel, (backend, time) =>
      backend.spans(readSearch(call).pattern, texts, time.searching),
    );
  }

  scopes({ location, lines, workspace }: Argument<'scopes'>): Reply<'scopes'> {
    const home = rootOf(rootsOf(workspace.folders), location);
    const setting = home ? encodingAt(home.root, home.relative) : workspace.encoding;
    const scopes = enclosingScopes(
      { location, configuredEncoding: setting, unsaved: this.unsavedTexts(undefined).get(location) },
      lines,
    );
    return lines.map((_, i) => scopes[i] ?? null);
  }

  async index({ workspace, fromScratch }: Argument<'index'>): Promise<Reply<'index'>> {
    const roots = rootsOf(workspace.folders);
    await this.openIndexes(workspace, roots, fromScratch);
    return roots.map((root) => ({ folder: root.named, unready: this.indexes.stateOf(root, workspace) }));
  }

  dispose(): void {
    this.disposed = true;
    this.indexes.dispose();
    this.launcher.killAll();
  }

  private async openIndexes(workspace: Workspace, roots: Root[], fromScratch: boolean): Promise<void> {
    if (this.disposed) return;
    this.indexes.follow(workspace, roots);
    const ripgrep = new Ripgrep(this.launcher, workspace.ripgrepCommand);
    const list: Backend['list'] = (...what) =>
      ripgrep
        .list(...what)
        .catch((error) =>
          error instanceof Unstartable ? new Fallback(error.message).list(...what) : Promise.reject(error as Error),
        );
    await this.indexes.open(workspace, roots, { list }, fromScratch);
  }

  private searcher(
    backend: Backend,
    workspace: Workspace,
    { roots, denied }: { roots: Root[]; denied: DeniedPaths | undefined },
  ): Searcher {
    this.indexes.follow(workspace, roots);
    return new Searcher(backend, this.indexes, workspace, this.unsavedTexts(denied));
  }

  /** By real path. The filter judges that; a text that was opened under a denied name is left out here. */
  private unsavedTexts(denied: DeniedPaths | undefined): Map<string, string> {
    const allowed = [...this.unsaved].filter(([path]) => !denied?.hasFile(paths.forGlobs(path)));
    return new Map(allowed.map(([path, text]) => [realPath(path), text]));
  }

  /** Does some work with ripgrep or, if that cannot serve, with the fallback. */
  private async withBackend<T>(
    workspace: Workspace,
    cancel: AbortSignal,
    work: (backend: Backend, time: TimeLimit) => Promise<T>,
  ): Promise<T> {
    const attempt = async (backend: Backend): Promise<T> => {
      const time = new TimeLimit(workspace.timeoutSeconds, cancel);
      try {
        return await work(backend, time);
      } finally {
        time.close();
      }
    };
    try {
      return await attempt(new Ripgrep(this.launcher, workspace.ripgrepCommand));
    } catch (error) {
      if (!(error instanceof Unstartable)) throw error;
      return attempt(new Fallback(error.message));
    }
  }
}
