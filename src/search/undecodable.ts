/** Finds the files in which a pattern outside ASCII cannot match, since they are not in their configured encoding. */
import type { AdvisedNote } from '../core/result';
import { plural } from '../core/wording';
import { Report } from '../engine/backend';
import { UNDECODABLE_MARK } from '../engine/index/grams';
import type { Searcher } from '../engine/searcher';
import type { SearchFile } from '../engine/searchScope';
import { utf8Of } from '../files/fileText';
import { compilePattern, type Pattern } from '../request/pattern';
import { nodesOf, type SetItem } from '../request/regex/tree';
import { Matches } from './lines/matches';
import { listOf } from './notes';
import type { Plan } from './plan';

/** What an undecodable byte is shown as. */
const REPLACEMENT = '\ufffd';

export async function undecodableNote(plan: Plan, searcher: Searcher, signal: AbortSignal): Promise<AdvisedNote[]> {
  if (!leavesAscii(plan.search.pattern)) return [];
  const pattern = compilePattern(REPLACEMENT, {});
  const sink = new Matches(pattern, { perFile: 0, ranks: false });
  const job = { pattern, sink, most: 1, lookUp: UNDECODABLE_MARK, signal, report: new Report() };
  await searcher.search(plan.scopes, job).catch((error: Error) => signal.aborted || Promise.reject(error));
  const files = [...sink.files].map(({ file }) => file).filter(hasBadBytes);
  if (files.length === 0) return [];
  const encodings = [...new Set(files.map((file) => file.configuredEncoding))].join(' or ');
  const names = listOf(files.map(({ path }) => path));
  return [
    {
      code: 'undecodable',
      message: `Only ASCII can match in ${plural(files.length, 'file')} not in files.encoding (${encodings}): ${names}.`,
      advice: 'Search for an ASCII part of the text.',
    },
  ];
}

function leavesAscii({ tree }: Pattern): boolean {
  const isBeyond = (item: SetItem): boolean =>
    item.kind === 'range' ? item.to > 0x7f : item.kind === 'named' && item.text.startsWith('\\p');
  return [...nodesOf(tree)].some(([node]) =>
    node.kind === 'char'
      ? node.char > '\x7f' && node.char !== REPLACEMENT
      : node.kind === 'set' && !node.negated && node.items.some(isBeyond),
  );
}

/** A file in UTF-8 may hold the replacement character itself. */
function hasBadBytes(file: SearchFile): boolean {
  if (file.encoding !== 'utf8') return true;
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for (const piece of utf8Of(file, false)) decoder.decode(piece, { stream: true });
    decoder.decode();
    return false;
  } catch (error) {
    return error instanceof TypeError;
  }
}
