import { realPath } from '../files/realPath';
import { Alternatives } from './alternatives';
import type { Answer, FittedPage } from '../answer/framer';
import { Matches } from './matches';
import { filesPage, rowsPage } from '../answer/page';
import { FileChanged, picksOf } from './picks';
import { rank } from './ranking';
import { remainingAfter, slotsOf } from './slots';
import type { Totals } from '../answer/text';
import type { AdvisedNote } from '../core/result';
import type { Task } from '../engine/backend';
import type { Searcher } from '../engine/searcher';
import type { Plan } from './plan';

/** What every answer is framed with. */
export type Framing = Pick<Answer, 'maxBytes'> & { notes: AdvisedNote[]; partial: boolean };

/** One mode's way from a plan to a page. */
export interface Finder {
  /** What it found before being stopped still counts. */
  find(task: Task): Promise<void>;
  readonly totals: Omit<Totals, 'partial'>;
  /** Why it left something out, if it did so by itself. */
  readonly shortfall: string | undefined;
  page(framing: Framing, signal: AbortSignal): Promise<FittedPage>;
}

/** The `lines`, `paths` and `count` modes. They run the same search, so they cannot disagree. */
export class TextSearch implements Finder {
  readonly shortfall = undefined;
  private readonly matches: Matches;
  private readonly alternatives: Alternatives;

  constructor(
    private readonly plan: Plan,
    private readonly searcher: Searcher,
  ) {
    const { search } = plan;
    const { pattern, mode, sort, offset, limit } = search;
    this.alternatives = new Alternatives(search);
    this.matches = new Matches(pattern, {
      perFile: mode === 'lines' ? offset + limit : 0,
      ranks: sort === 'relevance',
      observe: this.alternatives.isIdle
        ? undefined
        : (bytes) => this.alternatives.observe(bytes, this.rowCount <= limit),
    });
  }

  private get rowCount(): number {
    return this.plan.search.mode === 'lines' ? this.matches.total : this.matches.files.size;
  }

  get totals(): Omit<Totals, 'partial'> {
    return { rows: this.rowCount, files: this.matches.files.size, lines: this.matches.total };
  }

  find(task: Task): Promise<void> {
    return this.searcher.search(this.plan.scopes, { ...task, pattern: this.plan.search.pattern, sink: this.matches });
  }

  async page({ maxBytes, notes, partial }: Framing, signal: AbortSignal): Promise<FittedPage> {
    const { search, roots } = this.plan;
    const { mode, offset, limit, sort } = search;
    // A search that is still running goes on adding to its matches, so all that a page needs is taken now.
    const totals = { ...this.totals, partial };
    const ranked = rank(this.matches.files, sort, offset + limit);
    const slots = mode === 'lines' ? slotsOf(ranked, search) : [];
    const shown = mode === 'lines' ? slots.map(({ matches }) => matches) : ranked.slice(offset, offset + limit);
    const counts = new Map(shown.map(({ file, count }) => [file, count]));
    for (const file of counts.keys()) {
      // Ripgrep follows a link that took a listed file's place.
      if (file.scope.denied && file.unsaved === undefined && realPath(file.location) !== file.location)
        throw new FileChanged(file);
    }
    const mayBeComplete = !partial && totals.rows <= limit && totals.rows > 0;
    const dead = mayBeComplete ? await this.alternatives.note([...counts.keys()], this.searcher, signal) : [];
    const answer: Answer = {
      search,
      roots,
      totals,
      maxBytes,
      notes: (complete) => (complete ? [...notes, ...dead] : notes),
      totalOf: (file) => counts.get(file) ?? 0,
      remaining: (returned) =>
        mode === 'lines'
          ? remainingAfter(ranked, offset + returned, sort)
          : ranked.slice(offset + returned).map(({ file }) => [file.path, 1]),
    };
    if (mode !== 'lines') return filesPage(answer, [...counts.keys()]);
    return rowsPage(answer, await picksOf(slots, this.matches, this.searcher, signal), signal);
  }
}
