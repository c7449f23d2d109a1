import { excerptOf } from '../../core/excerpt';
import type { AdvisedNote } from '../../core/result';
import { Report, type Sink, type Task } from '../../engine/backend';
import type { Searcher } from '../../engine/searcher';
import type { SearchFile } from '../../engine/searchScope';
import { Grade } from '../../languages/kinds';
import { languageOf } from '../../languages/languages';
import { FileChanged, type Finder } from '../finder';
import type { RowCandidate } from '../found';
import type { Slot } from '../order';
import type { Plan } from '../plan';
import { Alternatives } from './alternatives';
import { isNewRow, Matches, type FileMatches, type Hit } from './matches';

/** A match, counted from the top of its file. */
interface Wanted {
  file: SearchFile;
  ordinal: number;
  hit: Hit | undefined;
}

/** The `lines`, `paths` and `count` modes. They run the same search, so they cannot disagree. */
export class LineSearch implements Finder<FileMatches> {
  private readonly matches: Matches;
  private readonly alternatives: Alternatives;

  constructor(
    private readonly plan: Plan,
    private readonly searcher: Searcher,
  ) {
    const { pattern, mode, sort, offset, limit } = plan.search;
    const mayFitPage = (): boolean => (mode === 'lines' ? this.matches.total : this.matches.files.size) <= limit;
    this.alternatives = new Alternatives(plan.search);
    this.matches = new Matches(pattern, {
      perFile: mode === 'lines' ? offset + limit : 0,
      ranks: sort === 'relevance',
      observe: this.alternatives.isIdle ? undefined : (bytes) => this.alternatives.observe(bytes, mayFitPage()),
    });
  }

  find(task: Task): Promise<void> {
    return this.searcher.search(this.plan.scopes, { ...task, pattern: this.matches.pattern, sink: this.matches });
  }

  groups(): FileMatches[] {
    return [...this.matches.files];
  }

  async rows(slots: Slot<FileMatches>[], signal: AbortSignal): Promise<RowCandidate[]> {
    const wanted = slots.map(({ group, n }): Wanted => {
      const ordinal = group.ordinalAt(n);
      return { file: group.file, ordinal, hit: group.hit(ordinal) };
    });
    await this.fetch(
      wanted.filter(({ hit }) => !hit),
      signal,
    ).catch((error: Error) => signal.aborted || Promise.reject(error));
    const rows: RowCandidate[] = [];
    for (const { file, hit } of wanted) {
      if (hit) rows.push(this.rowOf(file, hit));
      else if (signal.aborted) break;
      else throw new FileChanged(file);
    }
    return rows;
  }

  notesIfWhole(files: SearchFile[], signal: AbortSignal): Promise<AdvisedNote[]> {
    return this.alternatives.note(files, this.searcher, signal);
  }

  private rowOf(file: SearchFile, { line, endLine, column, bytes }: Hit): RowCandidate {
    const row = { file, section: 0, line, lastLine: endLine, column: { bytes: column } };
    if (bytes === undefined) return row;
    const { definers } = this.matches;
    const language = file.notebook?.places[line - 1]?.isCode === false ? undefined : languageOf(file.languagePath);
    const grade = language && !definers.isIdle ? definers.grade(language, bytes, column) : Grade.none;
    const definition = grade !== Grade.none && grade !== 'local';
    return { ...row, excerpt: excerptOf(bytes, column), definition };
  }

  /** Fills in the hits that the search had no room to keep, by searching their files again. */
  private async fetch(wanted: Wanted[], signal: AbortSignal): Promise<void> {
    if (wanted.length === 0) return;
    const { pattern } = this.matches;
    const byFile = new Map<SearchFile, Map<number, Wanted>>();
    for (const row of wanted)
      byFile.set(row.file, (byFile.get(row.file) ?? new Map<number, Wanted>()).set(row.ordinal, row));
    const sink: Sink = {
      open(file) {
        const rows = byFile.get(file);
        let [ordinal, lastLine] = [0, 0];
        const add = (line: number, column: number, bytes: string | undefined, endLine: number): void => {
          const row = isNewRow(pattern, line, lastLine) && rows?.get(ordinal++);
          lastLine = line;
          // A copy, since a slice would keep its whole chunk of output alive.
          if (row) row.hit = { line, endLine, column, bytes: bytes && Buffer.from(bytes, 'latin1').toString('latin1') };
        };
        return { add };
      },
    };
    const most = Math.max(...wanted.map(({ ordinal }) => ordinal)) + 1;
    await this.searcher.searchFiles([...byFile.keys()], { pattern, sink, signal, most, report: new Report() });
  }
}
