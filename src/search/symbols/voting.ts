/** Chooses the files whose references decide the order of a search's rows. */
import type { Clock } from './clock';
import { byPath, centralFirst } from './collector';
import type { Corpus, CorpusFile } from './corpus';
import { hashOf, MAX_DEFINERS, NameSet, rankFiles, type GraphFile } from './graph';
import type { TaggedFile } from './order';
import { OpenFile, type Tagger } from './tagger';

/**
 * A scope of up to this many files votes whole. In a larger one the voters are the files with rows, which are also
 * the ones that know which definition is meant.
 */
const MAX_VOTERS = 300;
const MAX_VOTER_BYTES = 8 * 2 ** 20;

export interface Graded<File> extends TaggedFile<File> {
  /** For each tag: how well it answers the search, or undefined if it is no row. */
  grades: (number | undefined)[];
}

/** The rank of the files with rows, by location. */
export async function weigh<File extends CorpusFile>(
  found: Graded<File>[],
  list: () => Promise<File[]>,
  corpus: Corpus<File>,
  tagger: Tagger,
  clock: Clock,
): Promise<Map<string, number>> {
  if (found.length < 2 || clock.expired) return new Map();
  const definers = new Map<File, NameSet>();
  for (const { file, tags, grades } of found) {
    if (clock.due) await clock.rest();
    const defined = tags.unpack().filter((tag, row) => tag.endLine && grades[row] !== undefined);
    if (defined.length > 0) definers.set(file, new NameSet(Int32Array.from(defined, (tag) => hashOf(tag.name))));
  }
  const scope = found.length <= MAX_VOTERS ? await list() : undefined;
  const whole = scope && scope.length <= MAX_VOTERS ? centralFirst(scope) : undefined;
  const withRows = centralFirst(found.map(({ file }) => file)).sort((a, b) => +definers.has(b) - +definers.has(a));
  const voters = new Map((whole ?? withRows.slice(0, MAX_VOTERS)).map((file) => [file.location, file]));
  // A file of stubs would collect the votes for every name whose real definer is not among the voters.
  const isOnSoughtNames = !whole && definers.size <= MAX_DEFINERS && found.length > 2 * definers.size;

  const nodes: (GraphFile & CorpusFile)[] = [];
  let bytes = 0;
  for (const file of voters.values()) {
    if (clock.due) await clock.rest();
    if (clock.expired) break;
    const open = OpenFile.of(file, corpus);
    if (!open || bytes + open.size > MAX_VOTER_BYTES) continue;
    bytes += open.size;
    const defines = (isOnSoughtNames && definers.get(file)) || tagger.defines(open);
    nodes.push({ path: file.path, location: file.location, uses: tagger.uses(open), defines });
  }
  const ranks = await rankFiles(nodes.sort(byPath), clock);
  return new Map(nodes.map(({ location }, index) => [location, ranks[index].weight]));
}
