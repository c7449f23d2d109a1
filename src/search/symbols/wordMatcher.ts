import type { Corpus, CorpusFile } from './corpus';
import { moduleName } from '../../languages/identifiers';
import type { Matcher } from './matcher';
import { standing } from './standing';
import type { Tag } from '../../languages/tags';
import { partsOf, type Words } from './words';

/** Further words narrow the files little, and the regex grows with the square of their number. */
const NARROWING_WORDS = 4;

/** Definitions whose own name holds every word. `other` adds the rows of a second reading, as for `class loader`. */
export class WordMatcher implements Matcher {
  readonly hint: RegExp;
  readonly definitionsOnly: boolean;

  constructor(
    protected readonly words: Words,
    private readonly other?: Matcher,
  ) {
    this.definitionsOnly = other?.definitionsOnly ?? true;
    this.hint = new RegExp(words.stems.join('|'), 'giu');
  }

  async files<File extends CorpusFile>(corpus: Corpus<File>): Promise<File[]> {
    const found = await corpus.withRegex(this.pairs(this.words.stems.slice(0, 2)));
    return this.other ? union(found, await this.other.files(corpus)) : found;
  }

  async accept(names: string[], corpus: Corpus): Promise<string[]> {
    const others = (await this.other?.accept(names, corpus)) ?? [];
    return [...others, ...names.filter((name) => this.words.countIn(name) === this.words.count)];
  }

  survey(tag: Tag, path: string): void {
    this.other?.survey(tag, path);
  }

  grade(tag: Tag, path: string): number | undefined {
    const other = this.other?.grade(tag, path);
    if (!tag.endLine || this.words.countIn(tag.name) < this.words.count) return other;
    return this.spare(tag.name, this.words.count) + remoteness(path);
  }

  /** 0, 1 or 2, by the parts of a name that no word accounts for. */
  protected spare(name: string, matched: number): number {
    return Math.min(2, Math.max(0, partsOf(name).length - matched));
  }

  /** A regex for a name that holds any two of these stems. */
  protected pairs(stems: string[]): string {
    if (stems.length < 2) return `(?i)${stems[0]}`;
    const others = (first: number): string => stems.filter((_, at) => at !== first).join('|');
    return `(?i)${stems.map((stem, at) => String.raw`${stem}[\w-]*(?:${others(at)})`).join('|')}`;
  }
}

/**
 * For when no name holds every word: names that hold at least two and half of them. Of two words, a name may hold one
 * if its type or file supplies the other, as `Config.parse` does for `parse config`.
 */
export class LooseWordMatcher extends WordMatcher {
  override async files<File extends CorpusFile>(corpus: Corpus<File>): Promise<File[]> {
    const stems = this.words.stems.slice(0, NARROWING_WORDS);
    if (stems.length !== 2) return corpus.withRegex(this.pairs(stems));
    const each: File[][] = [];
    for (const stem of stems) each.push(await corpus.withRegex(`(?i)${stem}`));
    const holders = each.map((files) => new Set(files.map((file) => file.location)));
    const holdsBoth = ({ location, path }: File): boolean =>
      holders.every((files, at) => files.has(location) || moduleName(path).toLowerCase().includes(stems[at]));
    return union(each[0].filter(holdsBoth), each[1].filter(holdsBoth));
  }

  override accept(names: string[]): Promise<string[]> {
    return Promise.resolve(names.filter((name) => this.words.countIn(name) >= this.words.count / 2));
  }

  override grade({ name, owner, endLine }: Tag, path: string): number | undefined {
    if (!endLine) return undefined;
    const { count } = this.words;
    const own = this.words.countIn(name);
    const around = this.words.countIn(owner ?? '', moduleName(path));
    const all = this.words.countIn(name, owner ?? '', moduleName(path));
    if (own < 2 && !(all === count && all > around)) return undefined;
    return (2 * count - own - all) * 3 + this.spare(name, own) + remoteness(path);
  }
}

/** Tests and docs are full of wordy names, so theirs count as no closer than the loosest in source. */
export function remoteness(path: string): number {
  return standing(path) === 0 ? 0 : 2;
}

function union<File extends CorpusFile>(first: File[], second: File[]): File[] {
  return [...new Map([...first, ...second].map((file) => [file.location, file])).values()];
}
