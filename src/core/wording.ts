/** "1 file", "2 files". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** The first few items, and how many are left out. */
export function some(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

// Whatever a reader could take for a line end, or a terminal for a command. Tabs are harmless.
// eslint-disable-next-line no-control-regex
const CONTROL = /[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029]/g;

/** Keeps outside text on one line by spelling out its control characters. */
export function oneLine(text: string): string {
  return text.replace(CONTROL, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The start of a text, never ending inside a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, Math.max(0, length - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** How many UTF-16 units at the start of a text fit in this many UTF-8 bytes. They end on a whole character. */
export function unitsWithin(text: string, bytes: number): number {
  return 3 * text.length <= bytes ? text.length : new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read;
}

/** The start of a text, in at most this many UTF-8 bytes. */
export function clipBytes(text: string, bytes: number): string {
  if (unitsWithin(text, bytes) === text.length) return text;
  const mark = bytes < Buffer.byteLength('…') ? '' : '…';
  return text.slice(0, unitsWithin(text, bytes - Buffer.byteLength(mark))) + mark;
}

/** Outside text inside a sentence. */
export function quote(text: string): string {
  return oneLine(JSON.stringify(clip(text, 200)));
}

/**
 * A path as an answer prints it. It cannot pass for a header, a note or a numbered line,
 * and each spelling is accepted back as `path`.
 */
export function showPath(path: string): string {
  if (oneLine(path) !== path || /^["\s]|\s$/.test(path)) return oneLine(JSON.stringify(path));
  return /^(?:\[|\d+[:-]|--$)/.test(path) ? `./${path}` : path;
}

/** Orders by UTF-16 unit, which is the same in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
