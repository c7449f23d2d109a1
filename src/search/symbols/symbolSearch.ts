import { Pace } from '../../core/pace';
import type { Task } from '../../engine/backend';
import type { Searcher } from '../../engine/searcher';
import { Grade } from '../../languages/kinds';
import { PackedTags, type Tag } from '../../languages/tags';
import type { Finder } from '../finder';
import type { RowCandidate } from '../found';
import type { Slot } from '../order';
import type { Plan } from '../plan';
import { Collector } from './collector';
import { SymbolFiles } from './files';
import { byFile, groupOf, isUnlikely, matchGroups, outlineGroups, type SymbolGroup } from './groups';
import { NameMatcher, type Matcher } from './matcher';
import { queryKind, readQuery } from './query';
import type { Tagger } from './tagger';
import { weigh } from './voting';
import { fileDistance, LooseWordMatcher, WordMatcher } from './wordMatcher';
import { Words } from './words';

/** The `symbols` mode. */
export class SymbolSearch implements Finder<SymbolGroup> {
  approximate = false;
  /** Makes groups of whatever has been collected, so that a search which is stopped keeps that. */
  private group: (pace: Pace) => Promise<SymbolGroup[]> | SymbolGroup[] = () => [];

  constructor(
    private readonly plan: Plan,
    private readonly searcher: Searcher,
    private readonly tagger: Tagger,
  ) {}

  async find(task: Task): Promise<void> {
    const { input, sort } = this.plan.search;
    const query = {
      pattern: input.pattern,
      literal: input.literal ?? false,
      ignoreCase: input.ignore_case,
      word: input.word,
    };
    const files = new SymbolFiles(this.plan, this.searcher, task);
    if (queryKind(query) === 'outline') {
      const collector = new Collector(files, this.tagger);
      this.group = (pace) => outlineGroups(collector, pace);
      return collector.addOutlines();
    }
    const reading = readQuery(query);
    const names = new NameMatcher(query, reading);
    const words = new Words(reading.words ?? '');
    let groups = await this.match(files, words.count > 0 ? new WordMatcher(words, names) : names);
    if (words.count > 0) {
      if (groups.length === 0) {
        groups = await this.match(files, new LooseWordMatcher(words));
        this.approximate = groups.length > 0;
      }
      await addNamedFiles(groups, files, words);
    }
    if (sort === 'relevance') await weigh(groups, files, this.tagger);
  }

  async groups(signal: AbortSignal): Promise<SymbolGroup[]> {
    const groups = await this.group(new Pace(signal));
    return this.plan.search.sort === 'relevance' ? groups : byFile(groups);
  }

  rows(slots: Slot<SymbolGroup>[]): RowCandidate[] {
    const unpacked = new Map<PackedTags, Tag[]>();
    return slots.map(({ group, n }) => {
      const { file, stamp, section, tags, rows } = group;
      if (!unpacked.has(tags)) unpacked.set(tags, tags.unpack());
      const { line, column, name, kind, startLine, endLine, scope } = (unpacked.get(tags) as Tag[])[rows[n]];
      const definition = endLine !== undefined;
      const symbol = { name, kind, startLine, endLine, role: definition ? 'definition' : 'reference' } as const;
      const place = { file, stamp, line, lastLine: line, column: { units: column } };
      return { ...place, section, scope, symbol, definition, unlikely: isUnlikely(group) };
    });
  }

  private async match(files: SymbolFiles, matcher: Matcher): Promise<SymbolGroup[]> {
    const collector = new Collector(files, this.tagger);
    this.group = (pace) => matchGroups(collector, matcher, pace);
    await collector.addMatches(matcher);
    const groups = await this.group(files.pace);
    this.group = () => groups;
    return groups;
  }
}

/** Adds a row on the first line of each file whose name holds the words, unless a symbol in it is a row already. */
async function addNamedFiles(groups: SymbolGroup[], files: SymbolFiles, words: Words): Promise<void> {
  const withRows = new Set(groups.map(({ file }) => file.location));
  for (const file of await files.list()) {
    if (files.pace.due) await files.pace.rest();
    const distance = fileDistance(words, file.relative);
    if (distance === undefined || withRows.has(file.location) || !files.hasText(file)) continue;
    const name = file.relative.slice(file.relative.lastIndexOf('/') + 1);
    const tags = new PackedTags([{ line: 1, column: 0, name, kind: 'file', endLine: 1 }]);
    groups.push(groupOf({ file, stamp: undefined, tags }, [0], distance, Grade.definesLike));
  }
}
