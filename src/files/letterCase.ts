import fs from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { attempt, statOf } from './realPath';

const known = new LRUCache<string, boolean>({ max: 100 });

/** Whether names in this folder open in any letter case. It depends on the volume or the folder, not on the system. */
export function ignoresCase(folder: string): boolean {
  const cached = known.get(folder);
  if (cached !== undefined) return cached;
  const names = attempt(() => fs.readdirSync(folder)) ?? [];
  const name = names.find((each) => /[a-z]/i.test(each));
  if (name === undefined) return false;
  const other = name.replace(/[a-z]/i, (letter) => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase()));
  const verdict = !names.includes(other) && statOf(path.join(folder, other)) !== undefined;
  known.set(folder, verdict);
  return verdict;
}
