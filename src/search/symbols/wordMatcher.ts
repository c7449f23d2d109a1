import type { SearchFile } from '../../engine/searchScope';
import type { SymbolFiles } from './files';
import { moduleName } from '../../languages/identifiers';
import type { Matcher } from './matcher';
import { FileClass, fileClass } from '../../languages/fileClass';
import type { Tag } from '../../languages/tags';
import { partsOf, type Words } from './words';

/** Further words narrow the files little, and the regex grows with the square of their number. */
const NARROWING_WORDS = 4;
/** A name's distance grows with each part that no word accounts for, up to this many. */
const MOST_SPARE = 2;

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

  async files(files: SymbolFiles): Promise<SearchFile[]> {
    const found = await files.withRegex(this.pairs(this.words.stems.slice(0, 2)));
    return this.other ? union(found, await this.other.files(files)) : found;
  }

  async accept(names: string[], files: SymbolFiles): Promise<string[]> {
    const others = (await this.other?.accept(names, files)) ?? [];
    return [...others, ...names.filter((name) => this.words.countIn(name) === this.words.count)];
  }

  read(text: string, path: string): void {
    this.other?.read(text, path);
  }

  survey(tag: Tag, path: string): void {
    this.other?.survey(tag, path);
  }

  distance(tag: Tag, path: string): number | undefined {
    const other = this.other?.distance(tag, path);
    if (!tag.endLine || this.words.countIn(tag.name) < this.words.count) return other;
    return this.spare(tag.name, this.words.count) + remoteness(path);
  }

  /** The parts of a name that no word accounts for. */
  protected spare(name: string, matched: number): number {
    return Math.min(MOST_SPARE, Math.max(0, partsOf(name).length - matched));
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
  override async files(files: SymbolFiles): Promise<SearchFile[]> {
    const stems = this.words.stems.slice(0, NARROWING_WORDS);
    if (stems.length !== 2) return files.withRegex(this.pairs(stems));
    const each: SearchFile[][] = [];
    for (const stem of stems) each.push(await files.withRegex(`(?i)${stem}`));
    const holders = each.map((list) => new Set(list.map((file) => file.location)));
    const holdsBoth = ({ location, path }: SearchFile): boolean =>
      holders.every((held, at) => held.has(location) || moduleName(path).toLowerCase().includes(stems[at]));
    return union(each[0].filter(holdsBoth), each[1].filter(holdsBoth));
  }

  override accept(names: string[]): Promise<string[]> {
    return Promise.resolve(names.filter((name) => this.words.countIn(name) >= this.words.count / 2));
  }

  override distance({ name, owner, endLine }: Tag, path: string): number | undefined {
    if (!endLine) return undefined;
    const { count } = this.words;
    const own = this.words.countIn(name);
    const around = this.words.countIn(owner ?? '', moduleName(path));
    const all = this.words.countIn(name, owner ?? '', moduleName(path));
    if (own < 2 && !(all === count && all > around)) return undefined;
    return (2 * count - own - all) * (MOST_SPARE + 1) + this.spare(name, own) + remoteness(path);
  }
}

/** The distance of a file whose name holds the words, or holds them with its folder's. It follows a symbol's. */
export function fileDistance(words: Words, path: string): number | undefined {
  if (!path.toLowerCase().includes(words.stems[0])) return undefined;
  const [name, folder = ''] = path.split('/').reverse();
  const own = words.countIn(name);
  if (own === 0 || words.countIn(name, folder) < words.count) return undefined;
  return (own === words.count ? 1 : MOST_SPARE) + remoteness(path);
}

/** Tests and docs are full of wordy names, so theirs count as no closer than the loosest in source. */
function remoteness(path: string): number {
  return fileClass(path) === FileClass.source ? 0 : MOST_SPARE;
}

function union(first: SearchFile[], second: SearchFile[]): SearchFile[] {
  return [...new Map([...first, ...second].map((file) => [file.location, file])).values()];
}
