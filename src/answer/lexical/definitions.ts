import type { Language } from './languages';

export interface Definition {
  name: string;
  kind: string;
  /** Index of the name in the line. */
  start: number;
  strength: 1 | 2 | 3;
}

const KEYWORD = /^\s*(?:(?:export|async) )*(function|func|def|class|type|interface) (\w+)/;

export function definitionOn(_language: Language, line: string): Definition | undefined {
  const match = KEYWORD.exec(line);
  if (!match) return undefined;
  return { name: match[2], kind: match[1], start: match[0].length - match[2].length, strength: 3 };
}
