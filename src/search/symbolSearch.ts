import { createHash, randomUUID } from 'node:crypto';
import { statOf } from '../files/realPath';
import type { Answer, FittedPage } from '../answer/framer';
import { Matches } from './matches';
import { rowsPage } from '../answer/page';
import type { Pick } from './picks';
import { byPath, plainRank } from './ranking';
import type { Totals } from '../answer/text';
import { plural } from '../core/wording';
import type { SearchFile } from '../engine/searchScope';
import type { Task } from '../engine/backend';
import { isUnsettled, openable, stampOf } from '../files/fileNames';
import { textOf } from '../files/fileText';
import { sniff } from '../engine/binary';
import type { Searcher } from '../engine/searcher';
import { compilePattern, type Pattern } from '../request/pattern';
import { edit, nodesOf } from '../request/regex/tree';
import type { Corpus } from './symbols/corpus';
import type { SymbolFinder, SymbolHit, SymbolList } from './symbols/finder';
import type { Plan } from './plan';
import type { Finder, Framing } from './textSearch';

/** The pattern for lines that may hold a name which this one matches: its anchors are the name's, not the line's. */
export function unanchored({ source, tree }: Pattern): string {
  const edits = [...nodesOf(tree)].flatMap(([node]) => {
    const isAnchor = node.kind === 'assert' && ['^', '$', 'A', 'z'].includes(node.name);
    return isAnchor ? [{ start: node.start, end: node.end, text: '(?:)' }] : [];
  });
  return edit(source, edits).replace(/^\(\?:\)(?![*+?{])|(?<!\\)\(\?:\)$/g, '') || '(?:)';
}

/** The `symbols` mode. */
export class SymbolSearch implements Finder {
  private list: SymbolList<SearchFile> | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly searcher: Searcher,
    private readonly symbols: SymbolFinder,
    private readonly deadline: number,
  ) {}

  get totals(): Omit<Totals, 'partial'> {
    const rows = this.list?.total ?? 0;
    return { rows, lines: rows, files: this.list?.files.size ?? 0 };
  }

  get shortfall(): string | undefined {
    return this.list?.unparsed
      ? `${plural(this.list.unparsed, 'file')} were too many or too large to parse`
      : undefined;
  }

  async find(task: Task): Promise<void> {
    const { pattern, literal = false, ignore_case: ignoreCase, word } = this.plan.search.input;
    const time = { deadline: this.deadline, signal: task.signal };
    this.list = await this.symbols.find(
      { pattern, literal, ignoreCase, word },
      new ScopeCorpus(this.plan, this.searcher, task),
      time,
    );
  }

  page({ maxBytes, notes, partial }: Framing, signal: AbortSignal): Promise<FittedPage> {
    const { search, roots } = this.plan;
    const { offset, limit, sort } = search;
    const files = this.list?.files ?? new Map<SearchFile, number>();
    const ranks =
      sort === 'relevance' ? undefined : [...files.keys()].map((file) => ({ file, rank: plainRank(file, sort) }));
    const order = ranks?.sort((a, b) => a.rank - b.rank || byPath(a.file, b.file)).map(({ file }) => file);
    const slice = (start: number, end: number): SymbolHit<SearchFile>[] => this.list?.slice(start, end, order) ?? [];
    const answer: Answer = {
      search,
      roots,
      totals: { ...this.totals, partial, approximate: this.list?.approximate },
      maxBytes,
      notes: () => notes,
      totalOf: (file) => files.get(file) ?? 0,
      remaining(returned) {
        const left = new Map(files);
        for (const { file } of slice(0, offset + returned)) left.set(file, (left.get(file) ?? 0) - 1);
        return [...left].filter(([, count]) => count > 0).map(([file, count]) => [file.path, count]);
      },
    };
    return rowsPage(answer, slice(offset, offset + limit).map(pickOf), signal);
  }
}

function pickOf({ file, line, column, scope, ...symbol }: SymbolHit<SearchFile>): Pick {
  return {
    file,
    line,
    lastLine: line,
    column: { units: column },
    scope,
    symbol,
    definition: symbol.role === 'definition',
  };
}

/** The files in a plan's scope, as the symbol finder sees them. */
class ScopeCorpus implements Corpus<SearchFile> {
  constructor(
    private readonly plan: Plan,
    private readonly searcher: Searcher,
    private readonly task: Task,
  ) {}

  async list(): Promise<SearchFile[]> {
    const files = await this.searcher.list(this.plan.scopes, this.task);
    this.task.report.searched ||= files.length;
    return files;
  }

  withPattern(): Promise<SearchFile[]> {
    const { pattern } = this.plan.search;
    // Look-around sees a name's ends, which a line does not have there.
    if (pattern.engine === 'pcre2') return this.list();
    return this.matching(compilePattern(unanchored(pattern), { ignore_case: pattern.ignoreCase }));
  }

  withRegex(regex: string): Promise<SearchFile[]> {
    return this.matching(compilePattern(regex, {}));
  }

  async matchNames(names: string[]): Promise<boolean[]> {
    const { input } = this.plan.search;
    const pattern = compilePattern(input.pattern, { ...input, multiline: false });
    return (await this.searcher.backend.spans(pattern, names, this.task.signal)).map((spans) => spans.length > 0);
  }

  state(file: SearchFile): { size: number; version: string } | undefined {
    const { unsaved } = file;
    if (unsaved !== undefined)
      return { size: unsaved.length, version: createHash('sha256').update(unsaved).digest('base64') };
    const stats = statOf(openable(file.location));
    // A second change in the same clock tick would leave the stamp as it is.
    return (
      stats && {
        size: stats.size,
        version: isUnsettled(stats) ? randomUUID() : `${stampOf(stats)} ${file.configuredEncoding}`,
      }
    );
  }

  read(file: SearchFile): string | undefined {
    try {
      return sniff(file) ? textOf(file) : undefined;
    } catch (error) {
      return void this.task.report.failed(file, error);
    }
  }

  private async matching(pattern: Pattern): Promise<SearchFile[]> {
    const sink = new Matches(pattern, { perFile: 0, ranks: false });
    const { report } = this.task;
    // Each search covers the same files, so the last one's counts stand for all.
    report.searched = report.ruledOut = report.binaries.length = 0;
    await this.searcher.search(this.plan.scopes, { ...this.task, pattern, sink, most: 1 });
    return [...sink.files].map(({ file }) => file);
  }
}
