import { LRUCache } from 'lru-cache';
import { DeniedPaths } from '../access/denied';
import { encodingAt, rootOf, rootsOf } from '../access/roots';
import { render } from '../answer/render';
import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Approval, Argument, Installation, Reply, Request, RunRequest, UnsavedChanges } from '../core/protocol';
import type { Outcome } from '../core/result';
import { quote } from '../core/wording';
import type { Workspace } from '../core/workspace';
import type { Backend } from '../engine/backend';
import { withBackend } from '../engine/chooseBackend';
import { Indexes } from '../engine/index/indexes';
import type { IndexOptions } from '../engine/index/rootIndex';
import { Launcher } from '../engine/ripgrep/process';
import { Searcher } from '../engine/searcher';
import { paths } from '../files/paths';
import { realPath } from '../files/realPath';
import { readSearch } from '../request/search';
import type { Found } from '../search/found';
import { LineSearch } from '../search/lines/lineSearch';
import { enclosingScopes } from '../search/loadLines';
import { isInPlace, makePlan, type Plan } from '../search/plan';
import { Run } from '../search/run';
import { SymbolSearch } from '../search/symbols/symbolSearch';
import { Tagger } from '../search/symbols/tagger';
import { carryOut } from './call';
import { TimeLimit } from './timeLimit';

/** Tests lengthen the look for leads, so that they do not depend on the machine's load. */
export type PipelineOptions = Installation & IndexOptions & { leadBudgetMs?: number };

export interface PipelineEvents {
  process(pid: number, running: boolean): void;
  indexing(percent: number | undefined): void;
}

const LEAD_BUDGET_MS = 300;
/** A plan rests on what is on disk. One that has waited longer, as for a person's answer, is made again. */
const PLAN_LIFE_MS = 500;
/** Long enough for a caller to count the tokens of an answer. */
const FOUND_LIFE_MS = 10_000;

/** Everything between a call and its answer. The tool and the views share one, in the engine's process. */
export class Pipeline {
  private readonly launcher: Launcher;
  private readonly indexes: Indexes;
  private readonly tagger: Tagger;
  private readonly plans = new LRUCache<string, Plan>({ max: 50, ttl: PLAN_LIFE_MS });
  /** The rows of answers that may be over their caller's tokens. */
  private readonly kept = new LRUCache<string, Found>({ max: 8, ttl: FOUND_LIFE_MS, ttlAutopurge: true });
  /** By the path that the editor has. */
  private readonly unsaved = new Map<string, string>();

  constructor(
    private readonly options: PipelineOptions,
    events: PipelineEvents,
  ) {
    this.launcher = new Launcher(options.ripgrep, (pid, running) => events.process(pid, running));
    this.indexes = new Indexes(options, this.launcher, (percent) => events.indexing(percent));
    this.tagger = new Tagger(options.wasm);
    this.launcher.makeExecutable();
  }

  updateUnsaved(changes: UnsavedChanges): void {
    for (const [path, text] of changes) {
      if (text === null) this.unsaved.delete(path);
      else this.unsaved.set(path, text);
    }
  }

  /** Checks all that can be checked before anybody is asked. */
  prepare(request: Request, cancel: AbortSignal): Promise<Approval> {
    return this.withBackend(request.workspace, cancel, async (backend, time) => {
      const plan = await makePlan(request, this.searcher(backend, request), time.searching);
      if (!('scopes' in plan)) return plan;
      this.plans.set(keyOf(request), plan);
      return {
        ask: plan.scopes.every(({ root }) => root.kind === 'outside') ? 'nothing' : 'confirmation',
        places: plan.places,
      };
    });
  }

  async run(request: RunRequest, cancel: AbortSignal, onProgress?: (sofar: Outcome) => void): Promise<Outcome> {
    const { workspace, caller, tokenBudget = Infinity } = request;
    return this.withBackend(workspace, cancel, async (backend, time) => {
      const searcher = this.searcher(backend, request);
      const plan = await this.approvedPlan(request, searcher, time.searching);
      const { mode, input } = plan.search;
      const isDefaultPage = caller.kind === 'agent' && input.limit === undefined;
      const maxBytes = Math.min(
        request.maxBytes ?? Infinity,
        isDefaultPage ? LIMITS.defaultBytes - 1 : LIMITS.textBytes,
      );
      const newRun = (): Run => {
        const finder =
          mode === 'symbols' ? new SymbolSearch(plan, searcher, this.tagger) : new LineSearch(plan, searcher);
        return new Run(plan, searcher, finder, time);
      };
      try {
        const found = await carryOut(newRun, {
          time,
          maxBytes,
          leadBudgetMs: this.options.leadBudgetMs ?? LEAD_BUDGET_MS,
          // Symbols cannot be ordered until all are known.
          onProgress: mode === 'symbols' ? undefined : onProgress && ((sofar) => onProgress(render(sofar, maxBytes))),
        });
        if (tokenBudget < maxBytes) this.kept.set(keyOf(request), found);
        return render(found, maxBytes);
      } finally {
        // After the answer has gone out.
        const used = plan.scopes.some((scope) => scope.root.kind === 'workspace' && scope.target.kind === 'folder');
        if (used) setImmediate(() => void this.indexes.open().catch(console.error));
      }
    });
  }

  /** The answer that `run` has just given, in fewer bytes. It searches again only if the rows are no longer kept. */
  shorten(request: Argument<'shorten'>, cancel: AbortSignal): Outcome | Promise<Outcome> {
    const found = this.kept.get(keyOf(request));
    return found ? render(found, request.maxBytes) : this.run(request, cancel);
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

  /** The plan that `prepare` has just made, or else a new one. It must lead to the places that were approved. */
  private async approvedPlan(request: RunRequest, searcher: Searcher, signal: AbortSignal): Promise<Plan> {
    const { approved } = request;
    const key = keyOf(request);
    const prepared = approved && this.plans.get(key);
    this.plans.delete(key);
    const plan = prepared && isInPlace(prepared) ? prepared : await makePlan(request, searcher, signal);
    if (!('scopes' in plan)) {
      const cause = `${quote(plan.place.named)} is outside the workspace, and no consent to search it is in force`;
      throw new GrepError('PermissionDenied', cause, 'Call again, so that the user is asked.');
    }
    if (!approved || plan.places.join('\0') === approved.join('\0')) return plan;
    throw new GrepError('PermissionDenied', 'the path no longer leads to the place that was approved', 'Call again.');
  }

  private searcher(backend: Backend, { workspace, caller }: Request): Searcher {
    const isBound = caller.kind === 'agent' && this.unsaved.size > 0;
    return new Searcher(
      backend,
      this.indexes,
      this.unsavedTexts(isBound ? new DeniedPaths(workspace.deniedPaths) : undefined),
    );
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

function keyOf({ call, workspace, caller }: Request): string {
  return JSON.stringify([call, workspace, caller]);
}
