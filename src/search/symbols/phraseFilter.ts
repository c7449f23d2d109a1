/** Judges the tags of a phrase's name. Types are unknown, so that depends on what else was found. */
import { RE2JS } from 're2js';
import { moduleName } from '../../languages/identifiers';
import { isCallable, isType, KEYWORDS } from '../../languages/kinds';
import { languageOf } from '../../languages/languages';
import type { Syntax } from '../../languages/lexical/nonCode';
import type { Tag } from '../../languages/tags';
import { escapeRegex } from '../../request/regex/tree';
import type { Phrase, SymbolQuery } from './query';

/** How surely a tag is what the phrase means. */
export type Likelihood = 'sure' | 'likely' | 'unlikely';

/** A type's name and what it derives from, which may go on in the lines below. Rust has them the other way round. */
const TYPE_HEADER = new RegExp(
  String.raw`\b(?:class|interface|struct|record|trait|object|extension|enum) (?<type>\w+)` +
    String.raw`(?<bases>(?:[^{;\n]|[,:]\r?\n|\n[ \t]+(?=:|extends|implements|include)){1,400})|` +
    String.raw`\bimpl\b(?<traits>[^{;]{1,200}?)\sfor (?<implementer>\w+)`,
  'g',
);

export const same = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

export class PhraseFilter {
  private readonly regex: RE2JS;
  private readonly keywords: string[];
  private readonly mention: RegExp | undefined;
  private readonly seen = { meant: false, kind: false, suffix: false };
  /** The languages in which a use has the qualifier in front. Kindred ones share a syntax. */
  private readonly writtenIn = new Set<Syntax | undefined>();
  /** The files that mention the qualifier. */
  private readonly mentioning = new Set<string>();
  /** In lower case: the types that derive from the qualifier, and the others that define the name. */
  private readonly heirs = new Set<string>();
  private readonly rivals = new Set<string>();

  constructor(
    private readonly phrase: Phrase,
    { ignoreCase, word }: SymbolQuery,
  ) {
    const source = `^(?:${phrase.name})${phrase.exact || word ? '$' : ''}`;
    this.regex = RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    this.keywords = phrase.keyword?.match(/\w+/g) ?? [];
    this.mention = phrase.qualifier === undefined ? undefined : new RegExp(escapeRegex(phrase.qualifier), 'i');
  }

  matches(name: string): boolean {
    return this.regex.matcher(name).find();
  }

  read(text: string, path: string): void {
    if (!this.mention?.test(path) && !this.mention?.test(text)) return;
    this.mentioning.add(path);
    for (const { groups: { type, bases, traits, implementer } = {} } of text.matchAll(TYPE_HEADER)) {
      const names = (bases ?? traits).split(/\W+/);
      if (names.some((name) => name === this.phrase.qualifier)) this.heirs.add((type ?? implementer).toLowerCase());
    }
  }

  survey(tag: Tag, path: string): void {
    const { qualifier } = this.phrase;
    if (tag.endLine && this.keywords.includes(tag.kind)) this.seen.kind = true;
    if (this.hasSuffix(tag)) this.seen.suffix = true;
    if (qualifier === undefined) return;
    const owner = tag.owner?.toLowerCase() ?? '';
    const isOwned = this.isOwned(tag, path, qualifier);
    if (isOwned && tag.endLine) this.seen.meant = true;
    else if (isOwned) this.writtenIn.add(languageOf(path)?.syntax);
    else if (tag.endLine && !this.heirs.has(owner)) this.rivals.add(owner);
  }

  /** Undefined if the phrase asks for a definition, and this is not it. A use is never ruled out. */
  judge(tag: Tag, path: string): Likelihood | undefined {
    const likelihood = this.isOtherSpelling(tag) ? 'unlikely' : this.byQualifier(tag, path);
    if (this.keywords.length === 0) return likelihood;
    const isDeclared = tag.endLine && this.keywords.some((word) => this.declares(word, tag));
    return isDeclared && likelihood !== 'unlikely' ? likelihood : undefined;
  }

  /** Whether the name is written with the phrase's suffix somewhere, and this is what a regex would find besides. */
  isOtherSpelling(tag: Tag): boolean {
    const { suffix, name } = this.phrase;
    if (!this.seen.suffix || this.hasSuffix(tag)) return false;
    // A call of a setter is written as one of the getter is.
    if (suffix === '=') return tag.endLine !== undefined && this.matches(tag.name);
    return tag.name.includes(name.replace(/.\W+$/, ''));
  }

  private hasSuffix({ name, kind }: Tag): boolean {
    const { suffix } = this.phrase;
    if (suffix === undefined || !this.matches(name)) return false;
    return suffix === '=' ? kind === 'setter' || kind === 'property' : name.endsWith(suffix);
  }

  private byQualifier(tag: Tag, path: string): Likelihood {
    const { qualifier } = this.phrase;
    if (qualifier === undefined || this.isOwned(tag, path, qualifier)) return 'sure';
    const { meant } = this.seen;
    const owner = tag.owner?.toLowerCase() ?? '';
    if (this.heirs.has(owner)) return 'likely';
    // With no such member, the qualifier is a variable, a namespace or a subclass, so any definition may be meant.
    if (tag.endLine) {
      const fits = this.writtenIn.size > 0 ? this.writtenIn.has(languageOf(path)?.syntax) : /^\p{Lu}/u.test(qualifier);
      return !meant && fits ? 'likely' : 'unlikely';
    }
    if (meant && this.rivals.size === 0) return 'likely';
    const isRivals = meant && owner !== '' && this.rivals.has(owner);
    return this.mentioning.has(path) && !isRivals ? 'likely' : 'unlikely';
  }

  private isOwned({ owner, endLine }: Tag, path: string, qualifier: string): boolean {
    if (!endLine || owner !== undefined) return same(owner, qualifier);
    return same(moduleName(path), qualifier) || same(path.split('/').at(-2), qualifier);
  }

  /** `class Store` finds a struct too, unless there is a class: the caller may not know the language's word. */
  private declares(keyword: string, { kind }: Tag): boolean {
    if (KEYWORDS.get(keyword) === 'callable') return isCallable(kind) || kind === 'declaration' || kind === 'property';
    if (KEYWORDS.get(keyword) !== 'type') return kind !== 'heading' && kind !== 'constructor';
    return this.seen.kind && keyword !== 'type' ? kind === keyword : isType(kind);
  }
}
