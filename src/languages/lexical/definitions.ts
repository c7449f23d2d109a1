import type { Language } from '../languages';
import { KEYWORD, NOTHING, type Rule } from './rule';
import { matchesAt } from './shapes';

export interface Definition {
  name: string;
  kind: string;
  /** Index of the name in the line. */
  start: number;
}

const SPACE = 32;
const TAB = 9;
const SLASH = 47;
const STAR = 42;

/** What a line defines, judged with no neighbours. A local variable is no definition. */
export function definitionOn(language: Language, line: string): Definition | undefined {
  const found = namingOn(language, line);
  return found?.kind === NOTHING ? undefined : found;
}

/** The name that a line introduces. One that is taken for a local variable has the kind `NOTHING`. */
export function namingOn(language: Language, line: string): Definition | undefined {
  let from = 0;
  let first = 0;
  while (from < line.length && ((first = line.charCodeAt(from)) === SPACE || first === TAB)) from++;
  if (from === line.length || first === SLASH || (first === STAR && line[from + 1] === ' ')) return undefined;
  return firstMatch(language.rules, line.endsWith('\r') ? line.slice(0, -1) : line, from);
}

/** The definition by the first rule that matches at `from`, the line's first visible character. */
export function firstMatch(rules: readonly Rule[], line: string, from: number): Definition | undefined {
  for (const rule of rules) {
    if ('rules' in rule) {
      const found = matchesAt(rule.pattern, line, from) && firstMatch(rule.rules, line, from);
      if (found) return found;
      continue;
    }
    const { pattern } = rule;
    const kind = from === 0 ? rule.atMargin : rule.indented;
    if (kind === undefined) continue;
    pattern.lastIndex = from;
    const match = pattern.exec(line);
    if (!match) continue;
    const name = match[match.length - 1];
    return { name, kind: kind === KEYWORD ? match[1] : kind, start: pattern.lastIndex - name.length };
  }
  return undefined;
}
