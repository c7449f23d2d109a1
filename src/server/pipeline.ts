import type { DeniedPaths } from '../access/denied';
import { paths } from '../files/paths';
import { realPath } from '../files/realPath';
import { encodingAt, rootOf, rootsOf } from '../access/roots';
import { enclosingScopes } from '../search/enclosing';
import { FileChanged } from '../search/picks';
import { GrepError } from '../core/errors';
import type { Outcome } from '../core/result';
import type { Workspace } from '../core/workspace';
import type { Backend } from '../engine/backend';
import { withBackend } from '../engine/chooseBackend';
import { Indexes } from '../engine/index/indexes';
import type { IndexOptions } from '../engine/index/rootIndex';
import { Launcher } from '../engine/ripgrep/process';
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

  constructor(
    private readonly options: PipelineOptions,
    events: PipelineEvents,
  ) {
    this.launcher = new Launcher(options.ripgrep, (pid, running) => events.process(pid, running));
    this.indexes = new Indexes(options, this.launcher, (percent) => events.indexing(percent));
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
      const { scopes, places } = await makePlan(read, this.searcher(backend, rights.denied), time.searching);
      return { ask: scopes[0].root.kind === 'outside' ? 'nothing' : 'confirmation', places };
    });
  }

  run(request: RunRequest, cancel: AbortSignal, onProgress?: (sofar: Outcome) => void): Promise<Outcome> {
    const { workspace, approved } = request;
    return this.withBackend(workspace, cancel, async (backend, time) => {
      for (let tries = 1; ; tries++) {
        const read = readRequest(request);
        const searcher = this.searcher(backend, read.rights.denied);
        const plan = await makePlan(read, searcher, time.searching);
        if (approved && plan.places.join('\0') !== approved.join('\0')) {
          throw new GrepError(
            'PermissionDenied',
            'the path no longer leads to the place that was approved',
            'Call again.',
          );
        }
        // The search itself starts no process for a pattern that the index rules out everywhere.
        await backend.check(plan.search.pattern, time.searching);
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
          if (used) setImmediate(() => void this.indexes.open().catch(console.error));
        }
      }
    });
  }

  highlight({ call, texts, workspace }: Argument<'highlight'>, cancel: AbortSignal): Promise<Reply<'highlight'>> {
    return this.withBackend(workspace, cancel, async (backend, time) =>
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
    this.indexes.follow(workspace);
    await this.indexes.open(fromScratch);
    return rootsOf(workspace.folders).map((root) => ({ folder: root.named, unready: this.indexes.stateOf(root) }));
  }

  dispose(): void {
    this.indexes.dispose();
    this.launcher.killAll();
  }

  private searcher(backend: Backend, denied: DeniedPaths | undefined): Searcher {
    return new Searcher(backend, this.indexes, this.unsavedTexts(denied));
  }

  /** By real path. The filter judges that; a text that was opened under a denied name is left out here. */
  private unsavedTexts(denied: DeniedPaths | undefined): Map<string, string> {
    const allowed = [...this.unsaved].filter(([path]) => !denied?.hasFile(paths.forGlobs(path)));
    return new Map(allowed.map(([path, text]) => [realPath(path), text]));
  }

  /** Begins a call: takes up its settings, and does its work under the time limit. */
  private withBackend<T>(
    workspace: Workspace,
    cancel: AbortSignal,
    work: (backend: Backend, time: TimeLimit) => Promise<T>,
  ): Promise<T> {
    this.indexes.follow(workspace);
    return withBackend(this.launcher, workspace.ripgrepCommand, (backend) => {
      const time = new TimeLimit(workspace.timeoutSeconds, cancel);
      return work(backend, time).finally(() => time.close());
    });
  }
}
