/** The line end that a text uses. */
export function lineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function splice(text: string, from: number, to: number, middle: string): string {
  return text.slice(0, from) + middle + text.slice(to);
}

/** The text, ready for another line to be added. */
export function withLastLineEnded(text: string): string {
  return text === '' || text.endsWith('\n') ? text : text + lineEnd(text);
}
