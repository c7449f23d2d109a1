import { createHash, randomUUID } from 'node:crypto';
import { Pace } from '../../core/pace';
import type { Task } from '../../engine/backend';
import { sniff } from '../../engine/binary';
import type { Searcher } from '../../engine/searcher';
import type { SearchFile } from '../../engine/searchScope';
import { isUnsettled, openable, stampOf } from '../../files/fileNames';
import { textOf } from '../../files/fileText';
import { codeOf, isNotebook } from '../../files/notebook';
import { attempt, statOf } from '../../files/realPath';
import { Source } from '../../languages/source';
import { compilePattern, type Pattern } from '../../request/pattern';
import { edit, nodesOf } from '../../request/regex/tree';
import { Matches } from '../lines/matches';
import type { Plan } from '../plan';

/** The pattern for lines that may hold a name which this one matches: its anchors are the name's, not the line's. */
export function unanchored({ source, tree }: Pattern): string {
  const edits = [...nodesOf(tree)].flatMap(([node]) => {
    const isAnchor = node.kind === 'assert' && ['^', '$', 'A', 'z'].includes(node.name);
    return isAnchor ? [{ start: node.start, end: node.end, text: '(?:)' }] : [];
  });
  return edit(source, edits).replace(/^\(\?:\)(?![*+?{])|(?<!\\)\(\?:\)$/g, '') || '(?:)';
}

/** A file at one version, read only if the caches cannot answer. */
export interface OpenFile {
  file: SearchFile;
  size: number;
  /** Of the file on disk. A text that is held in memory has none. */
  stamp: number | undefined;
  /** Changes whenever its text does. */
  version: string;
  /** Undefined if it is binary or unreadable. */
  source(): Source | undefined;
}

/** The files that one `symbols` search may read. */
export class SymbolFiles {
  readonly pace: Pace;
  private listed: Promise<SearchFile[]> | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly searcher: Searcher,
    readonly task: Task,
  ) {
    this.pace = new Pace(task.signal);
  }

  async list(): Promise<SearchFile[]> {
    const files = await (this.listed ??= this.searcher.list(this.plan.scopes, this.task));
    this.task.report.searched ||= files.length;
    return files;
  }

  /** The files with a line that may hold a name which the search's own pattern matches. */
  withPattern(): Promise<SearchFile[]> {
    const { pattern } = this.plan.search;
    // Look-around sees a name's ends, which a line does not have there.
    if (pattern.engine === 'pcre2') return this.list();
    return this.withRegex(unanchored(pattern), pattern.ignoreCase);
  }

  /** The files with a line that matches this regex, in ripgrep's syntax. */
  async withRegex(regex: string, ignoreCase = false): Promise<SearchFile[]> {
    const pattern = compilePattern(regex, { ignore_case: ignoreCase });
    const sink = new Matches(pattern, { perFile: 0, ranks: false });
    const { report } = this.task;
    // Each search covers the same files, so the last one's counts stand for all.
    report.searched = report.ruledOut = report.binaries.length = 0;
    await this.searcher.search(this.plan.scopes, { ...this.task, pattern, sink, most: 1 });
    return [...sink.files].map(({ file }) => file);
  }

  /** Whether the search's own pattern, with its options, matches each of these names. */
  async matchNames(names: string[]): Promise<boolean[]> {
    const { input } = this.plan.search;
    const pattern = compilePattern(input.pattern, { ...input, multiline: false });
    return (await this.searcher.backend.spans(pattern, names, this.task.signal)).map((spans) => spans.length > 0);
  }

  /** Undefined if the file is gone. Its version is taken first, so that no text is cached as newer than it is. */
  open(file: SearchFile): OpenFile | undefined {
    let read: [Source | undefined] | undefined;
    const source = (): Source | undefined => (read ??= [this.read(file)])[0];
    // Its rows need their cells, whatever the caches hold. A failure is reported when its text is asked for.
    if (isNotebook(file.relative)) attempt(() => sniff(file));
    const held = file.notebook ? codeOf(file.notebook) : file.unsaved;
    if (held !== undefined) {
      const version = createHash('sha256').update(file.languagePath).update(held).digest('base64');
      return { file, size: held.length, stamp: undefined, version, source };
    }
    const stats = statOf(openable(file.location));
    if (!stats) return undefined;
    const stamp = stampOf(stats);
    // A second change in the same clock tick would leave the stamp as it is.
    const version = isUnsettled(stats) ? randomUUID() : `${stamp} ${file.configuredEncoding}`;
    return { file, size: stats.size, stamp, version, source };
  }

  /** Whether the file has a first line to show. Only its start is read. */
  hasText(file: SearchFile): boolean {
    return Boolean(this.open(file)?.size && attempt(() => sniff(file)));
  }

  private read(file: SearchFile): Source | undefined {
    try {
      if (!sniff(file)) return undefined;
      return new Source(file.languagePath, file.notebook ? codeOf(file.notebook) : textOf(file));
    } catch (error) {
      return void this.task.report.failed(file, error);
    }
  }
}
