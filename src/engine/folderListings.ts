/** What folders hold now. A folder's stamp changes with the names in it, so each is read only when that has changed. */
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { DENY_LISTS } from '../access/denyLists';
import { Pace } from '../core/pace';
import { isUnsettled, openable, readFolder, stampOf, stampThrough, type EntryKind } from '../files/fileNames';
import { below, parentOf } from '../files/paths';
import { attempt, statOf } from '../files/realPath';
import { IGNORE_FILES, REPOSITORY_MARKS } from './ignoreRules';
import { SearchScope } from './searchScope';

/** The names in one folder, ignored ones too. */
export interface Listing {
  /** NaN if a further change could leave it as it is. */
  stamp: number;
  /** When its stamp was last compared. */
  checked: number;
  files: string[];
  folders: string[];
  links: string[];
  denyLists: string[];
  ignoreFiles: string[];
  /** The subfolders that a search enters, and all that their verdicts rested on. */
  entered?: { rules: string; folders: string[] };
}

const MOST_NAMES = 1_000_000;
const listings = new LRUCache<string, Listing>({
  maxSize: MOST_NAMES,
  sizeCalculation: ({ files, folders }) => 10 + files.length + folders.length,
});
/** For each root, Git's lists and the ignore files that lie in none of its folders. */
const unwatched = new LRUCache<string, Set<string>>({ max: 50 });

/** One that was checked in the last `trustMs` is taken as it is. */
export function listingAt(location: string, trustMs = 0): Listing {
  const checked = performance.now();
  const old = listings.get(location);
  if (old && checked - old.checked < trustMs) return old;
  const stats = statOf(openable(location));
  const stamp = stats && !isUnsettled(stats) ? stampOf(stats) : NaN;
  if (old?.stamp === stamp) return Object.assign(old, { checked });
  const entries = attempt(() => readFolder(location)) ?? new Map<string, EntryKind>();
  const named = (kind: EntryKind): string[] => [...entries.keys()].filter((name) => entries.get(name) === kind);
  const listing: Listing = {
    ...{ stamp, checked, files: named('file'), folders: named('folder').sort(), links: named('link') },
    denyLists: DENY_LISTS.filter((name) => entries.has(name)),
    ignoreFiles: [...IGNORE_FILES, ...REPOSITORY_MARKS].filter((name) => entries.has(name)),
  };
  listings.set(location, listing);
  return listing;
}

/** Each folder that a scope enters, whatever its filters say, by its path from the root. */
export async function listingsOf(scope: SearchScope, signal: AbortSignal, trustMs = 0): Promise<Map<string, Listing>> {
  const { root, target, ignoring, recursive } = scope;
  const whole = new SearchScope(target, { ignoring, denied: undefined });
  const stampsOf = (locations: string[]): string => locations.map((location) => `${stampThrough(location)},`).join('');
  const rulesIn = (folder: string, { ignoreFiles }: Listing): string =>
    stampsOf(ignoreFiles.map((name) => path.join(scope.locationOf(folder), name)));
  const rulesAbove = (folder: string): string =>
    folder === ''
      ? JSON.stringify([root, target.nestedRoots]) + stampsOf([...outer])
      : rulesAbove(parentOf(folder)) + rulesIn(parentOf(folder), listingAt(scope.locationOf(parentOf(folder))));
  const outer = unwatched.get(root.real) ?? new Set();
  const pace = new Pace(signal);
  const found = new Map<string, Listing>();
  const queue = [{ relative: target.relative, above: rulesAbove(target.relative) }];
  let hasJudged = false;
  for (const { relative, above } of queue) {
    if (pace.due) await pace.rest();
    const listing = listingAt(scope.locationOf(relative), trustMs);
    found.set(relative, listing);
    if (!recursive || listing.folders.length === 0) continue;
    const rules = above + rulesIn(relative, listing);
    let folders = ignoring && listing.entered?.rules === rules ? listing.entered.folders : undefined;
    if (!folders) {
      folders = listing.folders
        .map((name) => below(relative, name))
        .filter((folder) => whole.judge(folder, 'folder', 'disk') === 'searched');
      if (ignoring) [listing.entered, hasJudged] = [{ rules, folders }, true];
    }
    for (const folder of folders) queue.push({ relative: folder, above: rules });
  }
  if (hasJudged)
    unwatched.set(root.real, new Set([...outer, ...whole.rules.unwatched, ...whole.rules.tracked.stamps.keys()]));
  return found;
}
