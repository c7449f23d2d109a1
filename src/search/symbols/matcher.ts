import type { SearchFile } from '../../engine/searchScope';
import type { Tag } from '../../languages/tags';
import type { SymbolFiles } from './files';
import { PhraseFilter, same } from './phraseFilter';
import type { Reading, SymbolQuery } from './query';

/** One way to look for rows: which files, which names in them, and which of their tags. */
export interface Matcher {
  /** Finds a part of every name that can match. */
  hint: RegExp | undefined;
  /** No reference can be a row. */
  definitionsOnly: boolean;
  files(files: SymbolFiles): Promise<SearchFile[]>;
  /** Those of these names that can give a row. */
  accept(names: string[], files: SymbolFiles): Promise<string[]>;
  /** Sees each file that holds an accepted name. */
  read(text: string, path: string): void;
  /** Sees every tag of an accepted name before any is judged. */
  survey(tag: Tag, path: string): void;
  /** How far a tag is from what was sought, 0 being nearest. Undefined if it is no row. */
  distance(tag: Tag, path: string): number | undefined;
}

/** The name itself; it in another letter case, or with another qualifier; and a longer name. */
const Distance = { exact: 0, near: 1, part: 2 };

/** Added to the distance of a tag that may only share the name, which puts it after every other row. */
export const UNLIKELY = 10_000;

/** Names by the search's own pattern, and by the phrases in it. */
export class NameMatcher implements Matcher {
  readonly hint: RegExp | undefined;
  readonly definitionsOnly: boolean;
  private readonly filters: PhraseFilter[];
  private readonly direct = new Set<string>();
  private readonly filtersOf = new Map<string, PhraseFilter[]>();

  constructor(
    query: SymbolQuery,
    private readonly reading: Reading,
  ) {
    this.filters = reading.phrases.map((phrase) => new PhraseFilter(phrase, query));
    this.definitionsOnly = !reading.direct && reading.phrases.every((phrase) => phrase.keyword);
    this.hint = reading.hints && new RegExp(reading.hints.join('|') || '[]', 'gi');
  }

  async files(files: SymbolFiles): Promise<SearchFile[]> {
    const { direct, phrases, hints } = this.reading;
    if (phrases.length === 0) return direct ? files.withPattern() : [];
    return hints ? files.withRegex(`(?i)${hints.join('|')}`) : files.list();
  }

  async accept(names: string[], files: SymbolFiles): Promise<string[]> {
    const matches = this.reading.direct ? await files.matchNames(names) : [];
    return names.filter((name, index) => {
      const filters = this.filters.filter((filter) => filter.matches(name));
      if (filters.length > 0) this.filtersOf.set(name, filters);
      if (matches[index]) this.direct.add(name);
      return matches[index] || filters.length > 0;
    });
  }

  read(text: string, path: string): void {
    for (const filter of this.filters) filter.read(text, path);
  }

  survey(tag: Tag, path: string): void {
    for (const filter of this.filtersOf.get(tag.name) ?? []) filter.survey(tag, path);
  }

  distance(tag: Tag, path: string): number | undefined {
    const { name } = tag;
    const verdicts = (this.filtersOf.get(name) ?? []).flatMap((filter) => filter.judge(tag, path) ?? []);
    if (this.direct.has(name)) {
      verdicts.push(this.filters.some((filter) => filter.isOtherSpelling(tag)) ? 'unlikely' : 'sure');
    }
    if (verdicts.length === 0) return undefined;
    const isUnlikely = tag.kind === 'part' || verdicts.every((verdict) => verdict === 'unlikely');
    const { hints = [] } = this.reading;
    const stem = name.replace(/[?!]$/, '');
    // `visible` is not quite `visible?`, unless a phrase spells that.
    const isExact = hints.includes(stem) && (stem === name || this.filtersOf.has(name)) && verdicts.includes('sure');
    const distance = isExact ? Distance.exact : hints.some((hint) => same(hint, stem)) ? Distance.near : Distance.part;
    return distance + (isUnlikely ? UNLIKELY : 0);
  }
}
