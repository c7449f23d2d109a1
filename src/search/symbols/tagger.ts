import { FileCache } from './cache';
import type { Clock } from './clock';
import type { Corpus, CorpusFile } from './corpus';
import { hashOf, NameSet, usedNames } from './graph';
import { fileTags } from '../../languages/fileTags';
import { Grade, gradeOf, isDataMember } from '../../languages/kinds';
import { definitionAt } from '../../languages/lexicalTags';
import { Parsers } from '../../languages/tree/parser';
import { Source, type Wanted } from '../../languages/source';
import { PackedTags } from '../../languages/tags';

const TAG_CACHE_BYTES = 12 * 2 ** 20;
const NAME_CACHE_BYTES = 8 * 2 ** 20;
/** Only so much of a file counts towards the ranking. */
const RANKED_TEXT = 500_000;

/** A file at one version, read only if the caches cannot answer. */
export class OpenFile<File extends CorpusFile = CorpusFile> {
  private read?: Source;
  /** Binary or unreadable. That is never cached, so that each search learns of a failure for itself. */
  hasNoText = false;

  private constructor(
    readonly file: File,
    readonly size: number,
    readonly version: string,
    private readonly corpus: Corpus<File>,
  ) {}

  /** Undefined if the file is gone. The state is taken first, so that no text is cached as newer than it is. */
  static of<File extends CorpusFile>(file: File, corpus: Corpus<File>): OpenFile<File> | undefined {
    const state = corpus.state(file);
    return state && new OpenFile(file, state.size, state.version, corpus);
  }

  get source(): Source {
    if (this.read) return this.read;
    const text = this.corpus.read(this.file);
    this.hasNoText = text === undefined;
    return (this.read = new Source(this.file.path, text ?? ''));
  }
}

/** Works out tags and names for one file at a time, and remembers them. */
export class Tagger {
  private readonly parsers: Parsers;
  private readonly tagCache = new FileCache<PackedTags>(TAG_CACHE_BYTES);
  private readonly nameCache = new FileCache<NameSet>(NAME_CACHE_BYTES);

  constructor(wasmFolder: string) {
    this.parsers = new Parsers(wasmFolder);
  }

  /** Undefined if time ran out first, or the tags are too many to hold. */
  async tags(open: OpenFile, wanted: Wanted, clock: Clock): Promise<PackedTags | undefined> {
    const key = `${open.file.location}\0${keyOf(wanted)}`;
    const cached = this.tagCache.get(key, open.version);
    if (cached || clock.expired) return cached;
    const { source } = open;
    if (open.hasNoText) return new PackedTags([]);
    const tags = await fileTags(source, wanted, this.parsers, clock);
    return tags && this.tagCache.set(key, open.version, new PackedTags(tags));
  }

  uses(open: OpenFile): NameSet {
    return this.names(open, 'uses', usedNames);
  }

  /** By the lexical rules, which are close enough for a ranking. */
  defines(open: OpenFile): NameSet {
    return this.names(open, 'defines', (source) => {
      const hashes: number[] = [];
      for (const [row, line] of source.codeLines.entries()) {
        const found = DEEP_OR_BLANK.test(line) ? undefined : definitionAt(source, row);
        if (found && gradeOf(found) >= Grade.definesValue && !isDataMember(found.kind)) hashes.push(hashOf(found.name));
      }
      return new NameSet(Int32Array.from(hashes));
    });
  }

  private names(open: OpenFile, sort: string, find: (source: Source) => NameSet): NameSet {
    const key = `${open.file.location}\0${sort}`;
    const cached = this.nameCache.get(key, open.version);
    if (cached) return cached;
    const { path, text } = open.source;
    if (open.hasNoText) return new NameSet(new Int32Array());
    const source = text.length > RANKED_TEXT ? new Source(path, text.slice(0, RANKED_TEXT)) : open.source;
    return this.nameCache.set(key, open.version, find(source));
  }
}

const DEEP_OR_BLANK = /^(?: {5}|\t\t|\s*[})]?;?\s*$)/;

function keyOf(wanted: Wanted): string {
  if (typeof wanted === 'string') return wanted;
  return [wanted.definitionsOnly ? '=' : '*', ...wanted.names].join(' ');
}
