import { Clock, type Time } from './clock';
import { centralFirst, Collector } from './collector';
import type { Corpus, CorpusFile } from './corpus';
import { hashOf, NameSet, rankFiles, type GraphFile } from './graph';
import { NameMatcher, type Matcher } from './matcher';
import { listOf, matchRuns, outlineRuns, type Run, type SymbolHit, type SymbolList, type TaggedFile } from './order';
import { queryKind, readQuery, type SymbolQuery } from './query';
import { Tagger } from './tagger';
import { PackedTags } from '../../languages/tags';
import { weigh, type Graded } from './voting';
import { LooseWordMatcher, remoteness, WordMatcher } from './wordMatcher';
import { Words } from './words';

export type { SymbolHit, SymbolList, SymbolQuery };

/** Tagging stops this share of the time early, which leaves enough to put the rows in order. */
const ORDERING_SHARE = 0.1;
/** Files named by the words do not end the look for symbols, unless there are this many. */
const FILE_ROWS_SEEN = 100;

/** Finds and orders the rows of `symbols` mode. One instance serves every search, and holds the caches. */
export class SymbolFinder {
  private readonly tagger: Tagger;

  constructor(wasmFolder: string) {
    this.tagger = new Tagger(wasmFolder);
  }

  async find<File extends CorpusFile>(query: SymbolQuery, corpus: Corpus<File>, time: Time): Promise<SymbolList<File>> {
    time.signal.throwIfAborted();
    const now = performance.now();
    const clock = new Clock({ ...time, deadline: now + (time.deadline - now) * (1 - ORDERING_SHARE) });
    const search = new Search(corpus, this.tagger, clock);
    if (queryKind(query) === 'outline') return search.outline();
    const reading = readQuery(query);
    const names = new NameMatcher(query, reading);
    const words = new Words(reading.words ?? '');
    if (words.count === 0) return search.matches(names);
    const strict = await search.matches(new WordMatcher(words, names), words);
    const isAnswered = strict.unparsed > 0 || strict.slice(0, FILE_ROWS_SEEN).some((hit) => hit.kind !== 'file');
    if (isAnswered) return strict;
    const loose = await search.matches(new LooseWordMatcher(words), words);
    return { ...loose, approximate: loose.total > strict.total };
  }
}

class Search<File extends CorpusFile> {
  private listed?: Promise<File[]>;

  constructor(
    private readonly corpus: Corpus<File>,
    private readonly tagger: Tagger,
    private readonly clock: Clock,
  ) {}

  async outline(): Promise<SymbolList<File>> {
    const { tagger, clock } = this;
    const files = centralFirst(await this.list());
    const collector = new Collector(this.corpus, tagger, clock);
    const nodes: (GraphFile & TaggedFile<File>)[] = [];
    for await (const open of collector.open(files)) {
      const uses = tagger.uses(open);
      // Whoever asks about one file wants the functions inside its functions too.
      const tagged = await collector.add(open, files.length === 1 ? 'definitions' : 'outline', uses.bytes);
      if (!tagged) continue;
      const defines = new NameSet(Int32Array.from(tagged.tags.unpack(), (tag) => hashOf(tag.name)));
      nodes.push({ ...tagged, path: open.file.path, uses, defines });
    }
    const ranks = await rankFiles(nodes, clock);
    const total = nodes.reduce((sum, { tags }) => sum + tags.length, 0);
    const runs: Run<File>[][] = [];
    for (const [index, { file, tags }] of nodes.entries()) {
      if (clock.due) await clock.rest();
      if (tags.length > 0) runs.push(outlineRuns({ file, tags }, ranks[index], total));
    }
    return listOf(runs.flat(), collector.unparsed);
  }

  async matches(matcher: Matcher, words?: Words): Promise<SymbolList<File>> {
    const { clock } = this;
    const collector = new Collector(this.corpus, this.tagger, clock);
    await collector.addMatches(matcher);
    for (const { file, tags } of collector.tagged) {
      if (clock.due) await clock.rest();
      for (const tag of tags.unpack()) matcher.survey(tag, file.path);
    }
    const graded = new Map<string, Graded<File>>();
    for (const { file, tags } of collector.tagged) {
      if (clock.due) await clock.rest();
      const grades = tags.unpack().map((tag) => matcher.grade(tag, file.path));
      if (grades.some((grade) => grade !== undefined)) graded.set(file.location, { file, tags, grades });
    }
    if (words) await this.addNamedFiles(words, graded);

    const found = [...graded.values()];
    const total = found.reduce((sum, { grades }) => sum + grades.filter((grade) => grade !== undefined).length, 0);
    const weights = await weigh(found, () => this.list(), this.corpus, this.tagger, clock);
    const runs: Run<File>[][] = [];
    for (const { file, tags, grades } of found) {
      if (clock.due) await clock.rest();
      runs.push(matchRuns({ file, tags }, grades, weights.get(file.location) ?? 1, total));
    }
    return listOf(runs.flat(), collector.unparsed);
  }

  private list(): Promise<File[]> {
    return (this.listed ??= this.corpus.list());
  }

  /** A row on the first line of each file whose name holds the words, unless a symbol in it is a row already. */
  private async addNamedFiles(words: Words, graded: Map<string, Graded<File>>): Promise<void> {
    const [rarest] = words.stems;
    for (const file of await this.list()) {
      if (this.clock.due) await this.clock.rest();
      if (!file.path.toLowerCase().includes(rarest) || graded.has(file.location)) continue;
      const [name, folder = ''] = file.path.split('/').reverse();
      const own = words.countIn(name);
      if (own === 0 || words.countIn(name, folder) < words.count || !this.corpus.read(file)) continue;
      const tags = new PackedTags([{ line: 1, column: 0, name, kind: 'file', endLine: 1 }]);
      graded.set(file.location, { file, tags, grades: [(own === words.count ? 1 : 2) + remoteness(file.path)] });
    }
  }
}
