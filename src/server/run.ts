import { explainEmpty } from '../search/empty';
import type { FittedPage } from '../answer/framer';
import { deniedNote, linksNote, timeoutNote, unreadableNote, worktreeNote } from '../search/notes';
import { foldersLine, noteLines, partsOf } from '../answer/text';
import { LIMITS } from '../core/limits';
import { withAdvice, type AdvisedNote, type Diagnostics, type Lead, type Outcome, type Page } from '../core/result';
import { clipBytes } from '../core/wording';
import { Report } from '../engine/backend';
import { patternFlags } from '../engine/ripgrep/flags';
import type { Searcher } from '../engine/searcher';
import type { Plan } from '../search/plan';
import type { RunRequest } from '../core/protocol';
import { unanchored } from '../search/symbolSearch';
import type { Finder } from '../search/textSearch';
import type { TimeLimit } from './timeLimit';

/** A person sees the first rows of a slow search this soon, and more at each doubling of the time. */
const FIRST_PROGRESS_MS = 50;

/** Carries out one plan: finds the rows, then makes the answer. */
export class Run {
  private readonly report = new Report();
  private timedOut = false;

  constructor(
    private readonly request: RunRequest,
    private readonly plan: Plan,
    private readonly searcher: Searcher,
    private readonly finder: Finder,
    private readonly time: TimeLimit,
    /** The look for leads may take this long, or as long as the search took. */
    private readonly leadBudgetMs = 300,
  ) {
    for (const root of plan.gone) this.report.unreadable.set(root.prefix, 'the folder is gone');
  }

  async outcome(onProgress?: (sofar: Outcome) => void): Promise<Outcome> {
    const stopProgress = onProgress && this.reportProgress(onProgress);
    try {
      await this.finder.find({ signal: this.time.searching, report: this.report });
    } catch (error) {
      if (!this.time.isUp(error)) throw error;
      this.timedOut = true;
    } finally {
      stopProgress?.();
    }
    if (this.finder.totals.rows > 0) return this.withRows(false);
    if (this.timedOut || this.finder.shortfall) throw this.time.error;
    return this.withoutRows();
  }

  private reportProgress(onProgress: (sofar: Outcome) => void): () => void {
    let running = true;
    const tick = async (): Promise<void> => {
      // A page that cannot be made yet is no loss: the final one follows.
      const sofar = this.finder.totals.rows > 0 ? await this.withRows(true).catch(() => undefined) : undefined;
      if (running && sofar) onProgress(sofar);
      if (running)
        timer = setTimeout(() => void tick(), sofar ? Math.max(300, this.time.elapsed) : FIRST_PROGRESS_MS / 2);
    };
    let timer = setTimeout(() => void tick(), FIRST_PROGRESS_MS);
    return () => {
      running = false;
      clearTimeout(timer);
    };
  }

  private get partial(): boolean {
    return this.timedOut || this.finder.shortfall !== undefined || this.report.unreadable.size > 0;
  }

  private get maxBytes(): number {
    const { caller, maxBytes = Infinity } = this.request;
    const isDefaultPage = caller.kind === 'agent' && this.plan.search.input.limit === undefined;
    return Math.min(maxBytes, isDefaultPage ? LIMITS.defaultBytes - 1 : LIMITS.textBytes);
  }

  /** The notes that any answer may have. */
  private notes(): AdvisedNote[] {
    const { search } = this.plan;
    const late = this.timedOut ? `Time ran out after ${this.time.seconds} s` : this.finder.shortfall;
    return [
      ...worktreeNote(this.plan.ambiguous),
      ...(late ? [timeoutNote(late)] : []),
      ...unreadableNote(this.report.unreadable),
      ...search.notes,
      ...this.searcher.backend.notes(search.pattern),
    ];
  }

  private async withRows(unfinished: boolean): Promise<Outcome> {
    const { scopes } = this.plan;
    const links = scopes.flatMap((scope) => this.searcher.knownLinks(scope).map((link) => [scope, link] as const));
    const selectsDenied = scopes[0].filter.filters.include.length > 0;
    const notes = [
      ...this.notes(),
      ...(selectsDenied ? deniedNote(this.report.denied) : []),
      ...linksNote(links, scopes, false),
    ];
    const partial = unfinished || this.partial;
    const { totals } = this.finder;
    return this.assemble(
      await this.finder.page({ maxBytes: this.maxBytes, notes, partial }, this.time.answering),
      totals,
      partial,
      [],
    );
  }

  private async withoutRows(): Promise<Outcome> {
    const { search, scopes, roots } = this.plan;
    const { mode, input, pattern } = search;
    const text = { pattern: unanchored(pattern), literal: false };
    const [typed, baseChange] =
      mode === 'symbols'
        ? [
            { ...input, ...text },
            { mode: 'lines', ...(text.pattern !== pattern.source && text) },
          ]
        : [input, {}];
    const budgetMs = Math.max(this.leadBudgetMs, this.time.elapsed);
    const signal = this.time.cancelled;
    const empty = await explainEmpty(
      { search, typed, baseChange, scopes, roots, searcher: this.searcher, budgetMs, signal },
      this.report,
    );
    const notes = [...this.notes(), ...empty.notes];
    const page: Page = mode === 'count' ? { mode, results: [], lines_total: 0 } : { mode, results: [] };
    const lines = [empty.headline, ...foldersLine(roots), ...noteLines(notes)];
    const fitted = { page, notes, text: clipBytes(lines.join('\n'), this.maxBytes), files: [], columns: [] };
    return this.assemble(fitted, this.finder.totals, this.partial, empty.leads);
  }

  private assemble(
    { page, notes, text, files, columns }: FittedPage,
    totals: Finder['totals'],
    partial: boolean,
    leads: Lead[],
  ): Outcome {
    const result = {
      ...page,
      count_total: totals.rows,
      count_returned: page.results.length,
      files_total: totals.files,
      truncated: this.plan.search.offset + page.results.length < totals.rows,
      partial,
      elapsed_ms: Math.round(this.time.elapsed),
      notes: notes.map(withAdvice),
      diagnostics: this.diagnostics(),
    };
    return { result, text: partsOf(text.toWellFormed()), notes, files, leads, columns };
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
