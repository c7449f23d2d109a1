/** Turns tags into groups of rows, which are then ordered as those of any mode are. */
import type { Pace } from '../../core/pace';
import { fileClass } from '../../languages/fileClass';
import { Grade, gradeOf, isCallable, isType } from '../../languages/kinds';
import type { Tag } from '../../languages/tags';
import type { RowGroup } from '../order';
import type { Collector, TaggedFile } from './collector';
import { hashOf, NameSet, rankFiles } from './graph';
import { UNLIKELY, type Matcher } from './matcher';

export interface SymbolGroup extends RowGroup, Omit<TaggedFile, 'file'> {
  /** Indexes into `tags`, the best first. */
  rows: number[];
  weight: number;
}

/** A row's section is its distance from what was sought, plus this for a reference. Only `UNLIKELY` counts for more. */
const REFERENCES = 1_000;

/** What a definition counts for in an outline. */
const WORTH = { unused: 0.3, type: 2, callable: 1, other: 0.5, hidden: 0.3, member: 0.5 };

export function groupOf(tagged: TaggedFile, rows: number[], section: number, grade: number = Grade.none): SymbolGroup {
  return { ...tagged, rows, count: rows.length, section, grade, weight: 1 };
}

/** For each file: its definitions and its references, each by how near their names are to what was sought. */
export async function matchGroups({ tagged }: Collector, matcher: Matcher, pace: Pace): Promise<SymbolGroup[]> {
  for (const { file, tags } of tagged) {
    if (pace.due) await pace.rest();
    for (const tag of tags.unpack()) matcher.survey(tag, file.relative);
  }
  const groups: SymbolGroup[] = [];
  for (const each of tagged) {
    if (pace.due) await pace.rest();
    const tags = each.tags.unpack();
    const sections = new Map<number, number[]>();
    tags.forEach((tag, row) => {
      const distance = matcher.distance(tag, each.file.relative);
      if (distance === undefined) return;
      const section = distance + (tag.endLine ? 0 : REFERENCES);
      if (!sections.get(section)?.push(row)) sections.set(section, [row]);
    });
    // An import shows less of how a name is used than any other reference does.
    const worth = (row: number): number => gradeOf(tags[row]) - Number(tags[row].kind === 'import');
    for (const [section, rows] of sections) {
      rows.sort((a, b) => worth(b) - worth(a));
      groups.push(groupOf(each, rows, section, gradeOf(tags[rows[0]])));
    }
  }
  return groups;
}

/** Source before the rest, then files by how much others refer to them, each with its most used definitions first. */
export async function outlineGroups({ tagged, uses }: Collector, pace: Pace): Promise<SymbolGroup[]> {
  const nodes = [];
  for (const { file, tags } of tagged) {
    if (pace.due) await pace.rest();
    const defines = new NameSet(Int32Array.from(tags.unpack(), (tag) => hashOf(tag.name)));
    nodes.push({ file, defines, uses: uses.get(file) as NameSet });
  }
  const groups: SymbolGroup[] = [];
  for (const [index, { weight, votes }] of (await rankFiles(nodes, pace)).entries()) {
    if (pace.due) await pace.rest();
    const each = tagged[index];
    const worth = each.tags.unpack().map((tag, row) => worthOf(tag, votes[row]));
    const rows = [...worth.keys()].sort((a, b) => worth[b] - worth[a]);
    if (rows.length > 0) groups.push({ ...groupOf(each, rows, fileClass(each.file.relative)), weight });
  }
  return groups;
}

function worthOf({ kind, name, owner, local, line, endLine = line }: Tag, votes: number): number {
  const sort = isType(kind) ? WORTH.type : isCallable(kind) && kind !== 'constructor' ? WORTH.callable : WORTH.other;
  const reach = (local || name.startsWith('_') ? WORTH.hidden : 1) * (owner === undefined ? 1 : WORTH.member);
  return (WORTH.unused + votes) * sort * reach * (1 + Math.log10(endLine - line + 1));
}

export const isUnlikely = ({ section }: SymbolGroup): boolean => section >= UNLIKELY;

/** For the sorts that keep a file's rows together, from the top: a group of its likely rows, and one of the rest. */
export function byFile(groups: SymbolGroup[]): SymbolGroup[] {
  return [0, UNLIKELY].flatMap((section) => {
    const merged = new Map<TaggedFile['file'], SymbolGroup>();
    for (const group of groups.filter((each) => isUnlikely(each) === section > 0)) {
      const rows = group.rows.concat(merged.get(group.file)?.rows ?? []).sort((a, b) => a - b);
      merged.set(group.file, groupOf(group, rows, section));
    }
    return [...merged.values()];
  });
}
