import { RE2JS } from 're2js';
import type { SearchFile } from '../../engine/searchScope';
import type { SymbolFiles } from './files';
import { moduleName } from '../../languages/identifiers';
import type { Phrase, Reading, SymbolQuery } from './query';
import { isCallable, isType, KEYWORDS } from '../../languages/kinds';
import type { Tag } from '../../languages/tags';

/** One way to look for rows: which files, which names in them, and which of their tags. */
export interface Matcher {
  /** Finds a part of every name that can match. */
  hint: RegExp | undefined;
  /** No reference can be a row. */
  definitionsOnly: boolean;
  files(files: SymbolFiles): Promise<SearchFile[]>;
  /** Those of these names that can give a row. */
  accept(names: string[], files: SymbolFiles): Promise<string[]>;
  /** Sees every tag of an accepted name before any is judged. */
  survey(tag: Tag, path: string): void;
  /** How far a tag is from what was sought, 0 being nearest. Undefined if it is no row. */
  distance(tag: Tag, path: string): number | undefined;
}

/** The name itself; it in another letter case, or with another qualifier; and a longer name. */
const Distance = { exact: 0, near: 1, part: 2 };

const same = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** What a phrase picks from the tags of its name. Types are unknown, so that depends on what else was found. */
class PhraseFilter {
  private readonly regex: RE2JS;
  private readonly keywords: string[];
  private readonly seen = { member: false, inModule: false, written: false, kind: false };

  constructor(
    private readonly phrase: Phrase,
    { ignoreCase, word }: SymbolQuery,
  ) {
    const source = `^(?:${phrase.name})${phrase.exact || word ? '$' : ''}`;
    this.regex = RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    this.keywords = phrase.keyword?.match(/\w+/g) ?? [];
  }

  matches(name: string): boolean {
    return this.regex.matcher(name).find();
  }

  survey(tag: Tag, path: string): void {
    const { qualifier } = this.phrase;
    if (tag.endLine && this.keywords.includes(tag.kind)) this.seen.kind = true;
    if (qualifier === undefined) return;
    if (same(tag.owner, qualifier)) this.seen[tag.endLine ? 'member' : 'written'] = true;
    else if (this.isInModule(tag, path, qualifier)) this.seen.inModule = true;
  }

  keeps(tag: Tag, path: string): boolean {
    const { keywords } = this;
    if (keywords.length > 0 && !(tag.endLine && keywords.some((word) => this.declares(word, tag)))) return false;
    const { qualifier } = this.phrase;
    if (qualifier === undefined || same(tag.owner, qualifier)) return true;
    const { member, inModule, written } = this.seen;
    if (tag.endLine) {
      // With no such member, the qualifier is a variable, a namespace or a subclass, so any definition may be meant.
      return member || inModule ? this.isInModule(tag, path, qualifier) : written || /^\p{Lu}/u.test(qualifier);
    }
    if (member) return !/^\p{Lu}/u.test(tag.owner ?? '') || tag.owner === 'Self';
    return inModule && (tag.owner === undefined || tag.kind === 'import');
  }

  private isInModule(tag: Tag, path: string, qualifier: string): boolean {
    if (!tag.endLine || tag.owner !== undefined) return false;
    return same(moduleName(path), qualifier) || same(path.split('/').at(-2), qualifier);
  }

  /** `class Store` finds a struct too, unless there is a class: the caller may not know the language's word. */
  private declares(keyword: string, { kind }: Tag): boolean {
    if (KEYWORDS.get(keyword) === 'callable') return isCallable(kind) || kind === 'declaration' || kind === 'property';
    if (KEYWORDS.get(keyword) !== 'type') return kind !== 'heading' && kind !== 'constructor';
    return this.seen.kind && keyword !== 'type' ? kind === keyword : isType(kind);
  }
}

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
      if (matches[index]) return this.direct.add(name);
      const filters = this.filters.filter((filter) => filter.matches(name));
      return filters.length > 0 && this.filtersOf.set(name, filters);
    });
  }

  survey(tag: Tag, path: string): void {
    for (const filter of this.filtersOf.get(tag.name) ?? []) filter.survey(tag, path);
  }

  distance(tag: Tag, path: string): number | undefined {
    const { name } = tag;
    const kept = this.direct.has(name) || this.filtersOf.get(name)?.some((filter) => filter.keeps(tag, path));
    if (!kept) return undefined;
    const { hints = [], phrases } = this.reading;
    // `store.load()` is surer to be a use of `Store.load` than `other.load()` is.
    const isUnsure = !tag.endLine && phrases.some(({ qualifier }) => qualifier && !same(tag.owner, qualifier));
    if (hints.includes(name.replace(/[?!]$/, ''))) return isUnsure ? Distance.near : Distance.exact;
    return hints.some((hint) => same(hint, name)) ? Distance.near : Distance.part;
  }
}
