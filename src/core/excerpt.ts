/** As much of a line as a page can show. */
export interface Excerpt {
  text: string;
  /** The UTF-16 column of `text[0]`. */
  start: number;
  /** Where in `text` the match starts. */
  match: number;
  /** The line goes on past `text`. */
  more?: boolean;
}

/** Where a line's match starts. Ripgrep counts bytes, and tree-sitter UTF-16 units. */
export type Column = { bytes: number } | { units: number };

export function excerptOf(bytes: string, column: number): Excerpt {
  if (!/[\x80-\xff]/.test(bytes)) return { text: bytes, start: 0, match: column };
  const buffer = Buffer.from(bytes, 'latin1');
  return { text: buffer.toString(), start: 0, match: buffer.toString('utf8', 0, column).length };
}

/** A line, or a window of `width` around its match, marked with … where it is cut. */
export function windowOf(
  { text, start, match, more }: Excerpt,
  width: number,
  matchLength: number,
): { text: string; cut: boolean; column: number } {
  if (start === 0 && !more && text.length <= width) return { text, cut: false, column: 0 };
  // The marks count, unless they would crowd out the match.
  const room = width < 20 ? width : width - 2;
  const lead = Math.max(0, Math.floor(Math.min(room / 3, (room - matchLength) / 2)));
  let from = Math.max(0, Math.min(match - lead, text.length - room));
  let to = Math.min(text.length, from + room);
  const splitsPair = (index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00;
  if (splitsPair(from)) from++;
  if (splitsPair(to)) to--;
  const head = start + from > 0 ? '…' : '';
  return {
    text: head + text.slice(from, to) + (to < text.length || more ? '…' : ''),
    cut: true,
    column: start + from - head.length,
  };
}
