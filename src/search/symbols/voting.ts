/** Settles the order of files that define a name equally well, by how much other files refer to them. */
import type { SearchFile } from '../../engine/searchScope';
import { moduleName } from '../../languages/identifiers';
import { Grade } from '../../languages/kinds';
import { byPath } from '../order';
import { centralFirst, mayDefine } from './collector';
import type { SymbolFiles } from './files';
import { hashOf, MAX_DEFINERS, NameSet, rankFiles, type GraphFile } from './graph';
import type { SymbolGroup } from './groups';
import type { Tagger } from './tagger';

/**
 * A scope of up to this many files votes whole. In a larger one the voters are the files with rows, which are also
 * the ones that know which definition is meant.
 */
const MAX_VOTERS = 300;
const MAX_VOTER_BYTES = 8 * 2 ** 20;
/** What a file's weight is multiplied by when the file is named after its definition. */
const NAMESAKE = 3;

/** Sets the weight of each group of definitions. */
export async function weigh(groups: SymbolGroup[], files: SymbolFiles, tagger: Tagger): Promise<void> {
  const { pace } = files;
  const defining = groups.filter(({ grade }) => grade !== Grade.none);
  if (defining.length < 2) return;
  const defined = new Map<string, number[]>();
  for (const group of defining) {
    if (pace.due) await pace.rest();
    const { file, rows } = group;
    const tags = group.tags.unpack();
    defined.set(file.location, rows.map((row) => hashOf(tags[row].name)).concat(defined.get(file.location) ?? []));
    if (rows.some((row) => tags[row].name === moduleName(file.relative))) group.weight = NAMESAKE;
  }
  const found = [...new Set(groups.map(({ file }) => file))];
  const scope = found.length <= MAX_VOTERS ? await files.list() : found;
  const isWhole = scope.length <= MAX_VOTERS;
  const defines = (file: SearchFile): number => Number(defined.has(file.location));
  const voters = centralFirst((isWhole ? scope : found).filter(mayDefine));
  if (!isWhole) voters.sort((a, b) => defines(b) - defines(a));
  // A file of stubs would collect the votes for every name whose real definer is not among the voters.
  const isOnSoughtNames = !isWhole && defined.size <= MAX_DEFINERS && found.length > 2 * defined.size;

  const nodes: GraphFile[] = [];
  let bytes = 0;
  for (const file of voters.slice(0, MAX_VOTERS)) {
    if (pace.due) await pace.rest();
    const open = files.open(file);
    if (!open || bytes + open.size > MAX_VOTER_BYTES) continue;
    bytes += open.size;
    const sought = isOnSoughtNames && defined.get(file.location);
    const names = sought ? new NameSet(Int32Array.from(sought)) : tagger.defines(open);
    nodes.push({ file, uses: tagger.uses(open), defines: names });
  }
  const ranks = await rankFiles(
    nodes.sort((a, b) => byPath(a.file, b.file)),
    pace,
  );
  const weights = new Map(nodes.map(({ file }, index) => [file.location, ranks[index].weight]));
  for (const group of defining) group.weight *= weights.get(group.file.location) ?? 1;
}
