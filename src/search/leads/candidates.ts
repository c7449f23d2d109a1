import { isUnder } from '../../files/paths';
import { SearchScope, type SearchFile } from '../../engine/searchScope';
import { Report, type Job } from '../../engine/backend';
import type { Searcher } from '../../engine/searcher';
import { NOISE, VERSION_CONTROL } from '../../engine/skipRules';
import type { Survey } from '../../engine/survey';
import { walk } from '../../engine/walk';
import type { Pattern } from '../../request/pattern';
import { Matches } from '../lines/matches';

/** Why a default search passes a file over, if it does. */
export type Visibility = 'visible' | 'ignored' | 'binary';

/** Ignored files are searched as they are found, this many at a time: there may be too many to list in time. */
const BATCH = 1_500;
/** Ripgrep holds a whole line in memory, and a binary file may be one line. */
const LARGEST_BINARY = 2 ** 24;

/** Finds the files, anywhere that leads may come from, in which a wide pattern matches. */
export class LeadCandidates {
  private readonly found: Record<Visibility, Matches>;

  constructor(
    private readonly pattern: Pattern,
    private readonly searcher: Searcher,
    private readonly signal: AbortSignal,
  ) {
    const sink = (): Matches => new Matches(pattern, { perFile: 0, ranks: false });
    this.found = { visible: sink(), ignored: sink(), binary: sink() };
  }

  /** The files found so far. */
  get files(): Map<SearchFile, Visibility> {
    const visibilities = Object.entries(this.found) as [Visibility, Matches][];
    return new Map(
      visibilities.flatMap(([visibility, { files }]) => [...files].map(({ file }) => [file, visibility] as const)),
    );
  }

  /** @param wanted Whether a binary file is worth a look. */
  async searchVisible(scopes: SearchScope[], wanted: (file: SearchFile) => boolean): Promise<void> {
    const job = this.job('visible');
    await this.searcher.search(scopes, job);
    const binaries = job.report.binaries.filter((file) => (file.size ?? 0) <= LARGEST_BINARY && wanted(file));
    await this.searcher.searchFiles(binaries, { ...this.job('binary'), asText: true });
  }

  /** Searches what a scope skips, starting with what is in the call's own `path`. */
  async searchIgnored(scope: SearchScope, { skipped }: Survey, own: SearchScope[]): Promise<void> {
    const nameOf = (relative: string): string => relative.slice(relative.lastIndexOf('/') + 1);
    const isOwn = (relative: string): boolean =>
      own.some(
        ({ root, target }) =>
          root === scope.root && (isUnder(target.relative, relative) || isUnder(relative, target.relative)),
      );
    const order = (relative: string): number => 2 * Number(NOISE.includes(nameOf(relative))) + Number(!isOwn(relative));
    const entries = [...skipped].filter(([relative]) => !VERSION_CONTROL.includes(nameOf(relative)));
    const { target, denied } = scope;
    const everything = new SearchScope(target, { includeAll: true, denied });
    const job = this.job('ignored');
    const found: SearchFile[] = [];
    const flush = (): Promise<void> => this.searcher.searchFiles(found.splice(0), job);
    const offer = (relative: string): Promise<void> | undefined => {
      if (everything.accepts(relative)) found.push(this.searcher.fileAt(everything, relative));
      return found.length >= BATCH ? flush() : undefined;
    };
    for (const [relative, kind] of entries.sort(([a], [b]) => order(a) - order(b))) {
      if (kind === 'file') await offer(relative);
      else {
        const folder = new SearchScope(
          { ...target, relative, named: scope.locationOf(relative) },
          { includeAll: true, denied },
        );
        await walk(folder, job, (inner, innerKind) => (innerKind === 'file' ? offer(inner) : undefined));
      }
    }
    await flush();
  }

  private job(visibility: Visibility): Job {
    return { pattern: this.pattern, sink: this.found[visibility], signal: this.signal, report: new Report(), most: 1 };
  }
}
