import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { LRUCache } from 'lru-cache';
import { systemCode } from '../core/errors';
import { openable } from '../files/fileNames';
import { encodingOf } from '../files/fileText';
import { isUnder, parentOf, paths } from '../files/paths';

/** The files in which a project lists, in the syntax of `.gitignore`, what models must not read. */
export const DENY_LISTS = [
  '.copilotignore',
  '.aiignore',
  '.aiexclude',
  '.cursorignore',
  '.geminiignore',
  '.clineignore',
];

/** What a look through some folders has found. Paths are absolute and real. */
export interface Findings {
  /** Deny lists count in these folders and below them. */
  tops: string[];
  /** The deny lists and the links among the folders' entries. */
  entries: { location: string; isLink: boolean }[];
  /** Whether a folder was among them. One that was not is asked for its lists when a path in it is judged. */
  covers(folder: string): boolean;
}

interface List {
  /** The length of its folder's path with its slash, which a path below it starts with. */
  length: number;
  rules: Ignore;
}

const parsed = new LRUCache<string, Ignore>({ max: 100 });

/**
 * Applies a project's deny lists. Each stands alone, so a `!` line undoes only lines of its own file.
 * It remembers what it has read, so an instance serves one call.
 */
export class DenyLists {
  /** The text of each list that was found, by its location. */
  readonly texts = new Map<string, string>();
  private readonly tops: [forGlobs: string, real: string][];
  private readonly byFolder = new Map<string, List[]>();

  constructor(private readonly findings: Findings) {
    this.tops = findings.tops.map((top) => [paths.forGlobs(top), top]);
    const found = findings.entries.map(({ location }) => location);
    for (const location of found.filter((each) => DENY_LISTS.includes(path.basename(each))).sort())
      this.texts.set(location, readList(location) ?? '');
  }

  /** Paths are absolute, as `Paths.forGlobs` spells them. */
  has(entry: string, isFolder: boolean): boolean {
    return this.listsFor(parentOf(entry)).some(({ length, rules }) =>
      rules.ignores(entry.slice(length).normalize() + (isFolder ? '/' : '')),
    );
  }

  private listsFor(folder: string): List[] {
    let lists = this.byFolder.get(folder);
    if (!lists) {
      const top = this.tops.find(([each]) => isUnder(each, folder));
      const above = top && folder !== '' ? this.listsFor(parentOf(folder)) : [];
      const own = top ? this.textsIn(path.join(top[1], folder.slice(top[0].length))) : [];
      const length = folder === '' ? 0 : folder.length + 1;
      lists = above.concat(own.map((text) => ({ length, rules: rulesOf(text) })));
      this.byFolder.set(folder, lists);
    }
    return lists;
  }

  private textsIn(folder: string): string[] {
    const isCovered = this.findings.covers(folder);
    if (isCovered && this.texts.size === 0) return [];
    const start = folder.endsWith(path.sep) ? folder : folder + path.sep;
    return DENY_LISTS.flatMap((name) => (isCovered ? this.texts.get(start + name) : readList(start + name)) ?? []);
  }
}

function rulesOf(text: string): Ignore {
  const rules = parsed.get(text) ?? ignore({ ignorecase: true, allowRelativePaths: true }).add(text.normalize());
  parsed.set(text, rules);
  return rules;
}

/** A list that is there and cannot be read denies all that it could. */
function readList(location: string): string | undefined {
  let isThere = false;
  try {
    isThere = fs.statSync(openable(location), { throwIfNoEntry: false })?.isFile() ?? false;
    const bytes = isThere ? fs.readFileSync(openable(location)) : undefined;
    // Windows PowerShell writes UTF-16. The decoder drops a byte-order mark.
    return bytes && new TextDecoder(encodingOf(bytes, 'utf8')[0].replace('utf', 'utf-')).decode(bytes);
  } catch (error) {
    return isThere && systemCode(error) !== 'ENOENT' ? '*' : undefined;
  }
}
