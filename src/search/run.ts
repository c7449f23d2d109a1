import type { AdvisedNote, Diagnostics } from '../core/result';
import { Report } from '../engine/backend';
import { patternFlags } from '../engine/ripgrep/flags';
import type { Searcher } from '../engine/searcher';
import type { SearchFile } from '../engine/searchScope';
import { realPath } from '../files/realPath';
import { namesSetting } from '../request/pattern';
import { FileChanged, type Finder } from './finder';
import { rowsAreFiles, type Found } from './found';
import { explainEmpty } from './leads/empty';
import { linksNote } from './links';
import { loadLines } from './loadLines';
import { deniedNote, timeoutNote, unreadableNote, worktreeNote } from './notes';
import { pageOf } from './order';
import type { Plan } from './plan';
import { undecodableNote } from './undecodable';

/** A call's clock. */
export interface Time {
  /** Aborted when time is up. */
  readonly searching: AbortSignal;
  /** Aborted a little later, so that what was found can still be fetched. */
  readonly answering: AbortSignal;
  /** Aborted only by the caller, or by the end of the call. */
  readonly cancelled: AbortSignal;
  readonly seconds: number;
  readonly elapsed: number;
}

/** One search under a plan, in any mode: finds the rows, orders them, and loads those of the page. */
export class Run {
  private readonly report = new Report();
  private readonly leftOut = new Set<SearchFile>();
  private undecodable: AdvisedNote[] = [];
  private state: 'running' | 'finished' | 'timed-out' = 'running';

  constructor(
    private readonly plan: Plan,
    private readonly searcher: Searcher,
    private readonly finder: Finder,
    private readonly time: Time,
  ) {
    for (const root of plan.gone) this.report.unreadable.set(root.prefix || '.', 'the folder is gone');
  }

  /** Resolves when the search has ended, or its time has. */
  async search(): Promise<void> {
    const { searching, cancelled } = this.time;
    try {
      const finding = this.finder.find({ signal: searching, report: this.report });
      [, this.undecodable] = await Promise.all([finding, undecodableNote(this.plan, this.searcher, searching)]);
      this.state = 'finished';
    } catch (error) {
      if (error !== searching.reason || cancelled.aborted) throw error;
      this.state = 'timed-out';
    }
  }

  /** Gives up on a file that changes faster than it can be searched. */
  leaveOut(file: SearchFile): void {
    this.leftOut.add(file);
    this.report.unreadable.set(file.path, 'it keeps changing');
  }

  /** The page of what has been found so far, or undefined if that is nothing. Throws `FileChanged`. */
  async page(maxBytes: number): Promise<Found | undefined> {
    const { finder, time } = this;
    const { search, scopes } = this.plan;
    const groups = (await finder.groups(time.cancelled)).filter(({ file }) => !this.leftOut.has(file));
    if (groups.length === 0) return undefined;
    // A search that is still running goes on adding to its groups, so all that a page needs of them is taken now.
    const counts = new Map<SearchFile, number>();
    for (const { file, count } of groups) counts.set(file, (counts.get(file) ?? 0) + count);
    const matches = groups.reduce((sum, { count }) => sum + count, 0);
    const totals = { rows: rowsAreFiles(search) ? counts.size : matches, matches };
    const { slots, passed } = pageOf(groups, search);
    const files = [...new Set(slots.map(({ group }) => group.file))];
    // Ripgrep follows a link that took a listed file's place.
    const swapped = files.find(
      ({ scope, unsaved, location }) => scope.denied && unsaved === undefined && realPath(location) !== location,
    );
    if (swapped) throw new FileChanged(swapped);

    const candidates = rowsAreFiles(search) ? [] : await finder.rows(slots, time.answering);
    if (candidates.length < slots.length && !rowsAreFiles(search)) this.state = 'timed-out';
    const isWhole = slots.length === totals.rows && !this.partial;
    const notesIfWhole = (isWhole && (await finder.notesIfWhole?.(files, time.answering))) || [];
    const loaded = await loadLines(candidates, search, maxBytes, time.cancelled);
    const mayBeDenied =
      scopes.some(({ filter }) => filter.filters.include.length > 0 || filter.filters.path) ||
      namesSetting(search.pattern);
    const denied = mayBeDenied ? await this.searcher.deniedFiles(scopes, time.cancelled) : [];
    const task = { signal: time.cancelled, report: this.report };
    const links = this.state === 'finished' ? await linksNote(scopes, this.searcher, task, false) : [];
    const notes = [...deniedNote(denied), ...links];
    return { ...this.found(notes), ...loaded, counts, passed, files, totals, notesIfWhole };
  }

  /** The answer when nothing matched. The look for leads may take `budgetMs`, or as long as the search took. */
  async empty(budgetMs: number): Promise<Found> {
    const { plan, searcher, time } = this;
    if (this.state === 'timed-out') throw time.searching.reason as Error;
    const request = { ...plan, searcher, budgetMs: Math.max(budgetMs, time.elapsed), signal: time.cancelled };
    const { notes, ...empty } = await explainEmpty(request, this.report);
    return { ...this.found(notes), empty };
  }

  private get partial(): boolean {
    return this.state !== 'finished' || this.report.unreadable.size > 0;
  }

  /** An answer with no rows, and these notes after those that any answer may have. */
  private found(ownNotes: AdvisedNote[]): Found {
    const { search, roots, ambiguous } = this.plan;
    const notes: AdvisedNote[] = [
      ...worktreeNote(ambiguous),
      ...(this.state === 'timed-out' ? [timeoutNote(this.time.seconds)] : []),
      ...unreadableNote(this.report.unreadable),
      ...this.undecodable,
      ...search.notes,
      ...this.searcher.backend.notes(search.pattern),
      ...ownNotes,
    ];
    return {
      ...{ search, roots, notes, partial: this.partial, approximate: this.finder.approximate },
      ...{ counts: new Map(), passed: new Map(), files: [], rows: [], lines: new Map(), notesIfWhole: [] },
      totals: { rows: 0, matches: 0 },
      elapsedMs: Math.round(this.time.elapsed),
      diagnostics: this.diagnostics(),
    };
  }

  private diagnostics(): Diagnostics {
    const { search, scopes } = this.plan;
    const { searched, ruledOut, binaries, unreadable, unindexed } = this.report;
    const globs = Object.entries(scopes[0].filter.filters).filter(([, list]: [string, string[]]) => list.length > 0);
    return {
      engine: this.searcher.backend.name,
      pattern: search.pattern.source,
      flags: patternFlags(search.pattern),
      filters: {
        ...Object.fromEntries(globs),
        recursive: scopes[0].recursive,
        ignore_files: scopes.some((scope) => scope.ignoring),
      },
      files_searched: searched,
      files_skipped: { binary: binaries.length, unreadable: unreadable.size, ruled_out_by_index: ruledOut },
      index: unindexed === undefined ? { used: true } : { used: false, reason: unindexed },
    };
  }
}
