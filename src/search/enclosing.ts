import { attempt, statOf } from '../files/realPath';
import type { Scope } from '../core/result';

import { openable } from '../files/fileNames';
import { textOf, type TextSource } from '../files/fileText';
import { languageOf } from '../languages/languages';
import { scopesAt } from '../languages/lexical/scopes';

/** A larger file is generated, and reading it whole would cost more than the search did. */
const LARGEST_SOURCE = 3_000_000;

/** The function or type around each of these lines, where the lexical rules are sure of it. */
export function enclosingScopes(file: TextSource, lines: number[]): (Scope | undefined)[] {
  const language = languageOf(file.location);
  if (!language || (file.unsaved?.length ?? statOf(openable(file.location))?.size ?? 0) > LARGEST_SOURCE) return [];
  const text = attempt(() => textOf(file));
  return text === undefined ? [] : scopesAt(language, text, lines);
}
