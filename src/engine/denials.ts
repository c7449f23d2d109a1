/** Finds what a project itself denies: its deny lists, and the links whose names are denied. */
import path from 'node:path';
import type { Findings } from '../access/denyLists';
import type { Root } from '../access/roots';
import { checkoutOf } from '../access/worktrees';
import { Pace } from '../core/pace';
import { below, paths } from '../files/paths';
import { listingAt, listingsOf, type Listing } from './folderListings';
import type { FileTree } from './index/fileTree';
import type { RootIndex } from './index/rootIndex';
import type { SearchScope } from './searchScope';
import { NOISE } from './skipRules';

/** Ignored folders can hold any amount of build output. The look takes in this many, the shallowest first. */
const MOST_IGNORED_FOLDERS = 100;

/** Looks through a scope's folders, and those above it. A `tree` must be current, and saves reading what it holds. */
export async function findDenials(scope: SearchScope, signal: AbortSignal, tree?: FileTree): Promise<Findings> {
  const { root, target } = scope;
  const entries: Findings['entries'] = [];
  const add = (folder: string, { links, denyLists }: Listing, withLinks = true): void => {
    for (const name of denyLists) entries.push({ location: path.join(folder, name), isLink: false });
    for (const name of withLinks ? links : []) entries.push({ location: path.join(folder, name), isLink: true });
  };
  const listings = tree || target.kind === 'file' ? new Map<string, Listing>() : await listingsOf(scope, signal);
  const entered = tree?.folders ?? listings;
  const ignored: string[] = [];
  for (const [relative, isLink] of tree?.linksAndDenyLists ?? [])
    entries.push({ location: scope.locationOf(relative), isLink });
  tree?.skipped.forEach((kind, relative) => kind === 'folder' && ignored.push(relative));
  for (const [relative, listing] of listings) {
    // A package manager's links lead to the project's own source.
    if (listing.links.length + listing.denyLists.length > 0)
      add(scope.locationOf(relative), listing, scope.ignoring || !isNoise(relative));
    for (const name of scope.recursive ? listing.folders : [])
      if (!entered.has(below(relative, name))) ignored.push(below(relative, name));
  }

  const pace = new Pace(signal);
  const queue = ignored.filter((folder) => !isNoise(folder)).sort();
  for (let i = 0; i < Math.min(queue.length, MOST_IGNORED_FOLDERS); i++) {
    if (pace.due) await pace.rest();
    const listing = listingAt(scope.locationOf(queue[i]));
    add(scope.locationOf(queue[i]), listing);
    for (const name of queue.length < MOST_IGNORED_FOLDERS ? listing.folders : [])
      if (!NOISE.includes(name)) queue.push(below(queue[i], name));
  }

  const top = topOf(root);
  for (let folder = path.join(root.real, target.relative); paths.within(top, folder);) {
    folder = path.dirname(folder);
    add(folder, listingAt(folder));
  }
  const covers = (folder: string): boolean => {
    const relative = paths.within(root.real, folder);
    return relative !== undefined && entered.has(relative);
  };
  return { tops: [top], entries, covers };
}

/** The highest folder whose deny lists count. Outside, nothing says where a project without a repository starts. */
export function topOf({ real, kind }: Root): string {
  return checkoutOf(real) ?? (kind === 'outside' ? path.parse(real).root : real);
}

function isNoise(relative: string): boolean {
  return relative.split('/').some((name) => NOISE.includes(name));
}

/** The call's plan has just looked at these folders. A file that is newer than that is still judged if it matches. */
export const JUST_CHECKED_MS = 500;
const judged = new WeakMap<Listing, { key: string; names: string[] }>();

/** The denied files that a walk of the scope would meet, whatever its filters say, and the ignored ones that it selects. */
export async function deniedIn(scope: SearchScope, index: RootIndex | string, signal: AbortSignal): Promise<string[]> {
  const { denied, target } = scope;
  if (!denied || target.kind === 'file') return [];
  if (typeof index !== 'string') {
    const ignored = [...index.tree.skipped.keys()]
      .filter((relative) => index.tree.skipped.get(relative) === 'file' && scope.contains(relative))
      .filter((relative) => scope.filter.passes(relative) && scope.isDenied(relative));
    return index.deniedIn(scope).concat(ignored);
  }
  const pace = new Pace(signal);
  const files: string[] = [];
  for (const [folder, listing] of await listingsOf(scope, signal, JUST_CHECKED_MS)) {
    if (pace.due) await pace.rest();
    let verdict = judged.get(listing);
    if (verdict?.key !== denied.key) {
      verdict = { key: denied.key, names: listing.files.filter((name) => scope.isDenied(below(folder, name))) };
      judged.set(listing, verdict);
    }
    for (const name of verdict.names) files.push(below(folder, name));
  }
  return files;
}
