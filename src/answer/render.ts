import { LIMITS } from '../core/limits';
import { withAdvice, type Outcome } from '../core/result';
import { clipBytes, unitsWithin } from '../core/wording';
import { rowsAreFiles, type Found } from '../search/found';
import { fitFiles, fitRows } from './fit';
import { headerOf, notesOf } from './header';

/** The answer for what a search found, in at most `maxBytes` of text. It reads nothing and changes nothing. */
export function render(found: Found, maxBytes: number): Outcome {
  const { search, totals, counts } = found;
  const { page, body, shown, columns, dataSize } = (rowsAreFiles(search) ? fitFiles : fitRows)(found, maxBytes);
  const notes = notesOf(found, shown.length);
  // Only a budget too small for the header and one short row is met by this cut.
  const text = clipBytes((headerOf(found, shown, maxBytes, 'final') + body).toWellFormed(), maxBytes);
  return {
    result: {
      ...page,
      count_total: totals.rows,
      count_returned: shown.length,
      files_total: counts.size,
      truncated: search.offset + shown.length < totals.rows,
      partial: found.partial,
      elapsed_ms: found.elapsedMs,
      notes: notes.map(withAdvice),
      diagnostics: found.diagnostics,
    },
    text: partsOf(text),
    notes,
    files: [...new Set(shown)].map((file) => ({
      path: file.path,
      location: file.location,
      total: counts.get(file) ?? 0,
    })),
    leads: found.empty?.leads ?? [],
    columns,
    size: text.length + dataSize,
  };
}

/**
 * Copilot's Local harness moves any one text part over 8,192 characters to a file, so a long answer goes in several.
 * They end at line ends where they can, and joined they are the text.
 */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (let rest = text; rest !== ''; rest = rest.slice(parts[parts.length - 1].length)) {
    const most = unitsWithin(rest, LIMITS.defaultBytes);
    parts.push(rest.slice(0, most === rest.length ? most : rest.lastIndexOf('\n', most - 1) + 1 || most));
  }
  return parts;
}
