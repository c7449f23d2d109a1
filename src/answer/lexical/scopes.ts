import type { Scope } from '../../core/result';
import { definitionOn } from './definitions';
import type { Language } from './languages';

export function maskNonCode(language: Language, text: string): string {
  return text.replace(language.nonCode, (found) => found.replace(/./g, ' '));
}

export function scopesAt(language: Language, text: string, lines: number[]): (Scope | undefined)[] {
  const rows = maskNonCode(language, text).split('\n');
  const scopes: Scope[] = [];
  rows.forEach((row, index) => {
    const definition = definitionOn(language, row);
    if (!definition) return;
    let end = index;
    for (let next = index + 1; next < rows.length; next++) {
      const indent = rows[next].search(/\S/);
      if (indent < 0) continue;
      if (indent <= row.search(/\S/) && rows[next][indent] !== '}') break;
      end = next;
    }
    scopes.push({ name: definition.name, start_line: index + 1, end_line: end + 1 });
  });
  return lines.map((line) => scopes.findLast((scope) => scope.start_line <= line && line <= scope.end_line));
}
