import fs from 'node:fs';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '../core/limits';
import { isUnsettled, openable, stampOf } from '../files/fileNames';
import { textOf } from '../files/fileText';
import { parseNotebook, type Notebook } from '../files/notebook';

const CACHE_BYTES = { all: 32 * 2 ** 20, line: 60 };

/** Most of a notebook is often pictures, which take far longer to pass over than its text takes to search. */
const cache = new LRUCache<string, Notebook>({
  maxSize: CACHE_BYTES.all,
  sizeCalculation: ({ text, places }, key) => key.length + text.length + places.length * CACHE_BYTES.line,
});

/** Undefined if the file is no valid notebook. Throws if it cannot be read. */
export function readNotebook(location: string, unsaved: string | undefined): Notebook | undefined {
  if (unsaved !== undefined) return parseNotebook(unsaved);
  const stats = fs.lstatSync(openable(location));
  if (stats.size > LIMITS.notebookBytes) throw new Error(`a notebook over ${LIMITS.notebookBytes / 2 ** 20} MB`);
  const key = `${stampOf(stats)} ${location}`;
  // The format is UTF-8, whatever the settings say.
  const notebook = cache.get(key) ?? parseNotebook(textOf({ location, unsaved, configuredEncoding: 'utf8' }));
  if (!isUnsettled(stats)) cache.set(key, notebook);
  return notebook;
}
