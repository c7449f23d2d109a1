/** Tags one file: by tree-sitter where that can read it, and otherwise by the lexical rules. */
import type { Pace } from '../core/pace';
import { isDataMember } from './kinds';
import { lexicalTags } from './lexicalTags';
import type { Source, Wanted } from './source';
import { onePerLine, type Tag } from './tags';
import type { Parsers } from './tree/parser';
import { treeTags } from './tree/treeTags';

/** Past this size a file is generated, and splitting it into lines all at once would cost too much memory. */
const MAX_PRUNED = 2_000_000;
/** Minified code has no bodies on lines of their own to skip. */
const MINIFIED = { size: 50_000, lineLength: 1_000 };

/** In the file's order. Undefined if the tags are too many to hold. */
export async function fileTags(
  source: Source,
  wanted: Wanted,
  parsers: Parsers,
  pace: Pace,
): Promise<Tag[] | undefined> {
  const grammar = source.language?.grammar;
  const parsed = grammar && isParseable(source) ? await treeTags(source, grammar, wanted, parsers, pace) : undefined;
  const tags = parsed ?? (await lexicalTags(source, typeof wanted === 'string' ? undefined : wanted, pace));
  return tags && onePerLine(tags.filter((tag) => isWanted(tag, wanted)));
}

function isParseable(source: Source): boolean {
  const { length } = source.text;
  return length <= MAX_PRUNED && (length < MINIFIED.size || length / source.lines.length < MINIFIED.lineLength);
}

function isWanted({ kind, local, endLine }: Tag, wanted: Wanted): boolean {
  if (typeof wanted !== 'string') return endLine !== undefined || !wanted.definitionsOnly;
  if (endLine === undefined) return false;
  // A local macro is an include guard.
  return !isDataMember(kind) && (!local || (wanted === 'definitions' && kind !== 'macro'));
}
