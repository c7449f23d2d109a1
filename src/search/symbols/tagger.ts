import { LRUCache } from 'lru-cache';
import type { Pace } from '../../core/pace';
import { fileTags } from '../../languages/fileTags';
import { Grade, gradeOf, isDataMember } from '../../languages/kinds';
import { definitionAt } from '../../languages/lexicalTags';
import { Source, type Wanted } from '../../languages/source';
import { PackedTags } from '../../languages/tags';
import { Parsers } from '../../languages/tree/parser';
import type { OpenFile } from './files';
import { hashOf, NameSet, usedNames } from './graph';

const CACHE_BYTES = { tags: 12 * 2 ** 20, names: 8 * 2 ** 20, entry: 150 };
/** Only so much of a file counts towards the ranking. */
const RANKED_TEXT = 500_000;
const DEEP_OR_BLANK = /^(?: {5}|\t\t|\s*[})]?;?\s*$)/;

function cacheOf<Value extends { bytes: number }>(maxSize: number): LRUCache<string, Value> {
  return new LRUCache({ maxSize, sizeCalculation: (value, key) => CACHE_BYTES.entry + key.length + value.bytes });
}

/**
 * Works out tags and names for one file at a time, and remembers them until the file changes. That a file has no text
 * is never remembered, so that each search learns of a failure for itself.
 */
export class Tagger {
  private readonly parsers: Parsers;
  private readonly tagCache = cacheOf<PackedTags>(CACHE_BYTES.tags);
  private readonly nameCache = cacheOf<NameSet>(CACHE_BYTES.names);

  constructor(wasmFolder: string) {
    this.parsers = new Parsers(wasmFolder);
  }

  /** Undefined if the tags are too many to hold. */
  async tags(open: OpenFile, wanted: Wanted, pace: Pace): Promise<PackedTags | undefined> {
    const key = keyOf(open, typeof wanted === 'string' ? wanted : [wanted.definitionsOnly, ...wanted.names].join(' '));
    const cached = this.tagCache.get(key);
    const source = cached ? undefined : open.source();
    if (!source) return cached ?? new PackedTags([]);
    const tags = await fileTags(source, wanted, this.parsers, pace);
    const packed = tags && new PackedTags(tags);
    this.tagCache.set(key, packed);
    return packed;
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
    const key = keyOf(open, sort);
    const cached = this.nameCache.get(key);
    const source = cached ? undefined : open.source();
    if (!source?.language) return cached ?? new NameSet(new Int32Array());
    const { path, text } = source;
    const names = find(text.length > RANKED_TEXT ? new Source(path, text.slice(0, RANKED_TEXT)) : source);
    this.nameCache.set(key, names);
    return names;
  }
}

function keyOf({ file, version }: OpenFile, what: string): string {
  return [file.location, version, what].join('\0');
}
