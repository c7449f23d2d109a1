import type { SearchService } from '../../tool/searchService';
import type { FileNode, MatchNode } from './resultSet';

/** Fills in what rows lack, their spans and scopes, for those that are about to be shown. */
export class Annotator {
  private readonly spanRuns = new WeakMap<MatchNode, Promise<void>>();
  private readonly scopeRuns = new WeakMap<MatchNode, Promise<void>>();

  constructor(
    private readonly service: Pick<SearchService, 'highlight' | 'scopes'>,
    /** A row without these is still worth showing, so a failure is only reported. */
    private readonly report: (error: unknown) => void,
  ) {}

  /** One run serves all these matches, which are of one search. */
  spans(matches: MatchNode[]): Promise<void> {
    const lacking = matches.filter((match) => match.spans === undefined);
    return this.once(this.spanRuns, lacking, async (fresh, { set }) => {
      const spans = await this.service.highlight(
        set.call,
        fresh.map(({ row }) => row.text),
      );
      fresh.forEach((match, index) => (match.spans = spans[index] ?? []));
    });
  }

  scopes(file: FileNode): Promise<void> {
    const lacking = file.matches.filter((match) => match.scope === undefined);
    return this.once(this.scopeRuns, lacking, async (fresh) => {
      const scopes = await this.service.scopes(
        file.location,
        fresh.map(({ line }) => line),
      );
      fresh.forEach((match, index) => (match.scope = scopes[index] ?? null));
    });
  }

  private async once(
    runs: WeakMap<MatchNode, Promise<void>>,
    matches: MatchNode[],
    work: (fresh: MatchNode[], file: FileNode) => Promise<void>,
  ): Promise<void> {
    const fresh = matches.filter((match) => !runs.has(match));
    if (fresh[0]) {
      const run = work(fresh, fresh[0].file).catch(this.report);
      for (const match of fresh) runs.set(match, run);
    }
    await Promise.all(new Set(matches.flatMap((match) => runs.get(match) ?? [])));
  }
}
