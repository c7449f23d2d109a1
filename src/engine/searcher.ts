import { isNotebook } from '../files/notebook';
import type { DeniedPaths } from '../access/denied';
import type { Root } from '../access/roots';
import type { Workspace } from '../core/workspace';
import { below, parentOf, paths } from '../files/paths';
import { Pace } from '../core/pace';
import { requirementOf } from '../request/regex/literals';
import { SearchFile, SearchScope } from './searchScope';
import { Report, type Backend, type Job, type OnPath, type Task, type Walker } from './backend';
import { isText } from './binary';
import { deniedIn, JUST_CHECKED_MS } from './denials';
import { findTrackedAmong, findTrackedBesides } from './git/trackedSearch';
import { listingsOf } from './folderListings';
import { passesAll, queryOf, type Query } from './index/grams';
import type { Indexes } from './index/indexes';
import type { RootIndex } from './index/rootIndex';
import { surveyByWalking, surveyOfIndex, type Survey } from './survey';

/** Listed files go to the backend this often, so that a slow listing does not hold back the first matches. */
const HANDOVER_MS = 60;
/** To name more files than this to ripgrep, with none ruled out, takes longer than its own walk. */
const MOST_UNFILTERED_NAMES = 10_000;
const EVERY_FILE = queryOf({ all: [] });

interface ScopeLinks {
  links: string[];
  searches: (relative: string, kind: 'file' | 'folder') => boolean;
}

/**
 * Finds one call's files and matches: through the index where that is ready, and otherwise by a scan.
 * Either way, a file with unsaved changes is searched as the editor shows it.
 */
export class Searcher {
  constructor(
    readonly backend: Backend,
    private readonly indexes: Indexes,
    /** Unsaved texts, by real path. */
    private readonly unsaved: ReadonlyMap<string, string>,
  ) {}

  async search(scopes: SearchScope[], job: Job): Promise<void> {
    await Promise.all(scopes.map((scope) => this.searchScope(scope, job)));
  }

  /** Searches these files, or those of them that are text. */
  async searchFiles(files: SearchFile[], job: Job): Promise<void> {
    const pace = new Pace(job.signal);
    const byRoot = new Map<string, SearchFile[]>();
    for (const file of files) {
      if ((file.encoding === undefined || isNotebook(file.relative)) && pace.due) await pace.rest();
      const { real } = file.scope.root;
      if (isText(file, job) && !byRoot.get(real)?.push(file)) byRoot.set(real, [file]);
    }
    await Promise.all([...byRoot.values()].map((group) => this.backend.search(group, job)));
  }

  /** Every file in these scopes that is not known to be binary. */
  async list(scopes: SearchScope[], task: Task): Promise<SearchFile[]> {
    const lists = scopes.map(async (scope) => {
      const index = await this.indexes.serving(scope);
      const files: SearchFile[] = typeof index === 'string' ? [] : index.select(scope, EVERY_FILE).files;
      if (typeof index === 'string') {
        task.report.unindexed ??= index;
        await this.listScope(
          scope,
          task,
          offerTo(scope, (file) => files.push(file)),
        );
      }
      const unsaved = this.unsavedIn(scope);
      return files.filter((file) => !unsaved.has(file.relative)).concat([...unsaved.values()]);
    });
    return (await Promise.all(lists)).flat();
  }

  async survey(scope: SearchScope, task: Task): Promise<Survey> {
    const { kind, relative } = scope.target;
    if (kind === 'file') return { skipped: new Map(), selected: Number(scope.accepts(relative)) };
    const index = await this.indexes.serving(scope);
    return typeof index === 'string' ? surveyByWalking(scope, task) : surveyOfIndex(scope, index);
  }

  /** What is denied to an agent in these workspace folders now. */
  denied(workspace: Workspace, roots: Root[], signal: AbortSignal): Promise<DeniedPaths> {
    return this.indexes.denied(workspace, roots, signal);
  }

  /** The denied files that these scopes select, ignored ones included. */
  async deniedFiles(scopes: SearchScope[], signal: AbortSignal): Promise<SearchFile[]> {
    const lists = scopes.map(async (scope) => {
      const denied = scope.denied ? await deniedIn(scope, await this.indexes.serving(scope), signal) : [];
      return denied.filter((relative) => scope.filter.passes(relative)).map((relative) => scope.file(relative));
    });
    return (await Promise.all(lists)).flat();
  }

  /** A file as the editor shows it. */
  fileAt(scope: SearchScope, relative: string): SearchFile {
    const file = scope.file(relative);
    if (this.unsaved.size > 0) file.unsaved = this.unsaved.get(file.location);
    return file;
  }

  /** A scope's links, and a test for what they lead to. After a search that the index served, that is current. */
  async links(scope: SearchScope, { signal, report }: Task): Promise<ScopeLinks> {
    const tree = report.unindexed === undefined ? this.indexes.of(scope.root)?.tree : undefined;
    const source = tree ? 'listing' : 'disk';
    const searches: ScopeLinks['searches'] = (relative, kind) =>
      scope.judge(relative, kind, source) === 'searched' &&
      (!tree || (tree.folders.has(kind === 'folder' ? relative : parentOf(relative)) && !tree.skipped.has(relative)));
    if (scope.target.kind === 'file') return { links: [], searches };
    if (tree) return { links: [...tree.links].filter((link) => scope.contains(link)), searches };
    const whole = new SearchScope(scope.target, { ignoring: scope.ignoring, denied: undefined });
    const links = [...(await listingsOf(scope, signal, scope.denied ? JUST_CHECKED_MS : 0))]
      .flatMap(([folder, listing]) => listing.links.map((name) => below(folder, name)))
      .filter((link) => whole.judge(link, 'link', 'disk') === 'searched');
    return { links, searches };
  }

  private async searchScope(scope: SearchScope, job: Job): Promise<void> {
    const unsaved = this.unsavedIn(scope);
    const { sink } = job;
    // What is on disk under an unsaved file does not count.
    const open = (file: SearchFile): ReturnType<typeof sink.open> =>
      unsaved.has(file.relative) ? { add: () => {} } : sink.open(file);
    const onDisk = unsaved.size > 0 ? { ...job, sink: { open } } : job;
    await Promise.all([this.searchDisk(scope, onDisk), this.searchFiles([...unsaved.values()], job)]);
  }

  private async searchDisk(scope: SearchScope, job: Job): Promise<void> {
    const index = await this.indexes.serving(scope);
    const walk = this.backend.walker(scope);
    if (typeof index !== 'string') {
      const query = queryOf(job.lookUp ?? requirementOf(job.pattern.tree));
      const total = index.count(scope);
      // As after a fresh clone, or a switch to a distant branch.
      const isMostlyNew = index.unindexed.size > index.tree.listed / 2;
      const isNoHelp = walk && (passesAll(query) || isMostlyNew) && total > MOST_UNFILTERED_NAMES;
      if (!isNoHelp) return this.searchFiles(this.candidates(index, scope, query, total, job), job);
      job.report.unindexed ??= isMostlyNew ? 'most files are not indexed yet' : 'the pattern has no text to look up';
    } else job.report.unindexed ??= index;
    // Other scopes are being searched too, so this one counts its files apart. The report's lists are shared.
    const own = { ...job, report: Object.assign(new Report(), job.report, { searched: 0 }) };
    const start = performance.now();
    this.indexes.scans++;
    try {
      await this.scan(scope, walk, own, walk ? await deniedIn(scope, index, job.signal) : []);
      this.indexes.scanned(scope, own.report.searched, performance.now() - start);
    } finally {
      job.report.searched += own.report.searched;
      this.indexes.scans--;
    }
  }

  private candidates(
    index: RootIndex,
    scope: SearchScope,
    query: Query,
    total: number,
    { report }: Task,
  ): SearchFile[] {
    const { files, binaries } = index.select(scope, query);
    for (const file of binaries) report.binaries.push(file);
    report.ruledOut += total - files.length - binaries.length;
    for (const [folder, error] of index.tree.unreadable)
      if (scope.isSearchedPath(folder)) report.failed(scope.file(folder), error);
    return files;
  }

  private async scan(scope: SearchScope, walk: Walker | undefined, job: Job, denied: string[]): Promise<void> {
    const listed: SearchFile[] = [];
    const searches: Promise<void>[] = [];
    const handOver = (): void => {
      const search = this.searchFiles(listed.splice(0), job);
      // It is awaited below, once the listing has ended.
      search.catch(() => {});
      searches.push(search);
    };
    const timer = setInterval(handOver, HANDOVER_MS);
    try {
      const offer = offerTo(scope, (file) => listed.push(file));
      const ignored = await walk?.(job, offer, denied);
      if (!ignored) await this.listScope(scope, job, offer);
      else if (scope.usesIgnoreFiles) await findTrackedAmong(ignored, scope, job, offer);
    } finally {
      clearInterval(timer);
    }
    handOver();
    await Promise.all(searches);
  }

  private async listScope(scope: SearchScope, task: Task, found: OnPath): Promise<void> {
    if (scope.target.kind === 'file') return found(scope.target.relative);
    const listed: string[] = [];
    await this.backend.list(scope, task, (relative) => {
      listed.push(relative);
      found(relative);
    });
    if (scope.usesIgnoreFiles) await findTrackedBesides(listed, scope, task, found);
  }

  private unsavedIn(scope: SearchScope): Map<string, SearchFile> {
    const files = new Map<string, SearchFile>();
    for (const location of this.unsaved.keys()) {
      const relative = paths.within(scope.root.real, location);
      if (relative && scope.judge(relative, 'file', 'disk') === 'searched')
        files.set(relative, this.fileAt(scope, relative));
    }
    return files;
  }
}

/** Passes on the listed files that the scope searches. */
function offerTo(scope: SearchScope, found: (file: SearchFile) => void): OnPath {
  return (relative, size) => {
    if (scope.accepts(relative)) found(new SearchFile(scope, relative, size));
  };
}
