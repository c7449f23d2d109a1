import type { Note } from '../../core/result';
import { quote, some } from '../../core/wording';
import type { SearchFile } from '../../engine/searchScope';
import { Report } from '../../engine/backend';
import type { Searcher } from '../../engine/searcher';
import { compilePattern } from '../../request/pattern';
import { branchesOf, escapeRegex } from '../../request/regex/tree';
import type { Search } from '../../request/search';
import { excerptOf } from '../../core/excerpt';
import { Matches } from './matches';

const WORD = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}]`;

/** Watches the rows of `a|b|c` for plain-text branches that none of them holds. */
export class Alternatives {
  private unseen: { text: string; ignoreCase: boolean; regex: RegExp }[] = [];
  private missedText = false;

  constructor(private readonly search: Search) {
    const branches = branchesOf(search.pattern.tree);
    if (branches.length < 2 || search.offset > 0) return;
    for (const nodes of branches) {
      const chars = nodes.filter((node) => node.kind === 'char');
      if (
        chars.length === 0 ||
        chars.length < nodes.length ||
        chars.some(({ char, fold }) => char === '\n' || fold !== chars[0].fold)
      )
        continue;
      const text = chars.map(({ char }) => char).join('');
      const source = search.pattern.word ? `(?<!${WORD})${escapeRegex(text)}(?!${WORD})` : escapeRegex(text);
      this.unseen.push({ text, ignoreCase: chars[0].fold, regex: new RegExp(source, chars[0].fold ? 'iu' : 'u') });
    }
  }

  get isIdle(): boolean {
    return this.unseen.length === 0;
  }

  /** @param possiblyComplete Whether the answer may still fit one page. If not, nothing will be said. */
  observe(bytes: string | undefined, possiblyComplete: boolean): void {
    if (this.isIdle || !possiblyComplete) return;
    // A row's bytes are only its first line, and a long line has none.
    this.missedText ||= bytes === undefined || this.search.pattern.reach !== 'line';
    if (bytes === undefined) return;
    const { text } = excerptOf(bytes, 0);
    this.unseen = this.unseen.filter(({ regex }) => !regex.test(text));
  }

  /** @param files Every file that matched. */
  async note(files: SearchFile[], searcher: Searcher, signal: AbortSignal): Promise<Note[]> {
    const dead: string[] = [];
    for (const { text, ignoreCase } of this.unseen) {
      const pattern = compilePattern(text, { literal: true, ignore_case: ignoreCase, word: this.search.pattern.word });
      const sink = new Matches(pattern, { perFile: 0, ranks: false });
      if (this.missedText) await searcher.searchFiles(files, { pattern, sink, signal, most: 1, report: new Report() });
      if (sink.total === 0) dead.push(quote(text));
    }
    return dead.length > 0 ? [{ code: 'unmatched_alternatives', message: some([...new Set(dead)], 12) }] : [];
  }
}
