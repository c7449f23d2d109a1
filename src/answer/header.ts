/** What stands before a page's rows. It comes first, so that no cut can hide it. */
import { withAdvice, type AdvisedNote } from '../core/result';
import { clip, clipBytes, oneLine, plural, showPath } from '../core/wording';
import { rowsAreFiles, type Found, type FoundFile } from '../search/found';
import { whereMostAre } from './whereMostAre';

/** Room for saying where the rest is: these bytes, or this share of a small page. */
const WHERE = { bytes: 260, share: 1 / 8 };

export function notesOf({ notes, notesIfWhole, totals }: Found, shown: number): AdvisedNote[] {
  return shown === totals.rows ? [...notes, ...notesIfWhole] : notes;
}

/**
 * The header of a page whose rows are in these files, one for each row. No path or numbered line starts with a bracket.
 * Working out where the rest is reads every file's count, so a `draft` only keeps room for that.
 */
export function headerOf(found: Found, shown: FoundFile[], maxBytes: number, stage: 'draft' | 'final'): string {
  const next = found.search.offset + shown.length;
  const room = Math.min(WHERE.bytes, Math.ceil(maxBytes * WHERE.share));
  const where = (): string =>
    stage === 'draft' ? ' '.repeat(room) : clipBytes(whereMostAre(rest(found, shown)), room);
  const left = found.totals.rows - next;
  return [
    totalsLine(found, shown.length),
    ...foldersLine(found, shown),
    ...(left > 0 ? [`${left} more; ${where()}. Narrow the search, or continue with offset: ${next}`] : []),
    ...noteLines(notesOf(found, shown.length)),
  ]
    .map((line) => `[${line}]`)
    .join('\n');
}

function totalsLine({ search, totals, counts, partial, approximate, empty }: Found, shown: number): string {
  const { mode, offset, pattern, input } = search;
  if (empty) {
    const sought = `${mode === 'symbols' ? 'symbols' : 'matches'} for \`${oneLine(clip(input.pattern, 200))}\``;
    const files = empty.files === undefined ? '' : ` in ${plural(empty.files, 'file')}`;
    return `0 ${sought}${files}${empty.scope}${partial ? '; incomplete' : ''}`;
  }
  const files = plural(counts.size, 'file');
  const noun = mode === 'symbols' ? ['occurrence'] : pattern.reach === 'multiline' ? ['match', 'matches'] : ['line'];
  const parts = [mode === 'paths' ? files : `${plural(totals.matches, noun[0], noun[1])} in ${files}`];
  if (offset >= totals.rows) parts.push(`offset ${offset} is past the last`);
  else if (shown === 0) parts.push('showing none');
  else if (shown < totals.rows)
    parts.push(`showing ${mode === 'count' ? 'files ' : ''}${offset + 1}-${offset + shown}`);
  if (approximate) parts.push('no name has all the words, these have some');
  return (partial ? 'At least ' : '') + parts.join('; ');
}

/** With several folders, a path starts with a folder's name, and other tools need to know where that is. */
function foldersLine({ roots, empty }: Found, shown: FoundFile[]): string[] {
  const folders = roots.filter((root) => root.kind === 'workspace' && root.prefix);
  if (folders.length === 0) return [];
  const paths = empty?.leads.flatMap((lead) => lead.places) ?? shown.map((file) => file.path);
  const prefixes = new Set(paths.map((path) => path.slice(0, path.indexOf('/') + 1)));
  const named = folders
    .filter((root) => prefixes.has(root.prefix))
    .map((root) => `${showPath(root.prefix)} is ${showPath(root.named)}`);
  return named.length > 0 ? [named.join('; ')] : [];
}

/** Notes that share a message, as those of a combined lead do, share a line. */
function noteLines(notes: AdvisedNote[]): string[] {
  const codes = new Map<string, string[]>();
  for (const { code, message } of notes.map(withAdvice)) codes.set(message, [...(codes.get(message) ?? []), code]);
  return [...codes].map(([message, list]) => `${list.join(', ')}: ${message}`);
}

/** How many of each file's rows follow the page. */
function rest({ search, counts, passed }: Found, shown: FoundFile[]): [path: string, count: number][] {
  const had = new Map(passed);
  for (const file of shown) had.set(file, (had.get(file) ?? 0) + 1);
  const rows: [string, number][] = [];
  for (const [file, count] of counts) {
    const left = (rowsAreFiles(search) ? 1 : count) - (had.get(file) ?? 0);
    if (left > 0) rows.push([file.path, left]);
  }
  return rows;
}
