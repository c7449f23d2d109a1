import os from 'node:os';
import { distance } from 'fastest-levenshtein';
import type { Missing, Rights } from '../access/locate';
import { everywhere, exists, targetsAt, type Target } from '../access/roots';
import { isPartOfCheckout } from '../access/worktrees';
import { GrepError } from '../core/errors';
import { linked } from '../core/signals';
import { byText, quote, showPath } from '../core/wording';
import { Report } from '../engine/backend';
import type { Searcher } from '../engine/searcher';
import { SearchScope } from '../engine/searchScope';
import { readFolder } from '../files/fileNames';
import { below, isUnder, parentOf, paths } from '../files/paths';
import { attempt, statOf } from '../files/realPath';
import { OTHER_WORKTREE } from './notes';

const SUGGESTED = 3;
/** Suggestions are not worth a long wait. */
const SUGGESTING_MS = 2_000;

/** The error for a path that does not exist, with the nearest that do. */
export async function notFound(
  missing: Missing,
  rights: Rights,
  searcher: Searcher,
  cancel: AbortSignal,
): Promise<GrepError> {
  const { within: root, real, typed } = missing;
  const wanted = paths.within(root.real, real) ?? '';
  const whole = { root, relative: '', kind: 'folder', named: root.named } as const;
  const targets: Target[] =
    root.kind === 'workspace' ? everywhere(rights.roots) : exists(root) ? targetsAt([], whole) : [];
  const scopes = targets.map((target) => new SearchScope(target, { denied: rights.denied?.through(targets) }));
  const known = await listed(scopes, searcher, cancel);
  // Ignored files are not listed, but those beside the missing one are likely candidates.
  const scope = scopes.find((each) => each.root === root);
  let folder = parentOf(wanted);
  while (scope && folder !== '' && !statOf(scope.locationOf(folder))?.isDirectory()) folder = parentOf(folder);
  for (const [name, kind] of (scope && attempt(() => readFolder(scope.locationOf(folder)))) ?? []) {
    const relative = below(folder, name);
    if (scope && !scope.isDenied(kind === 'folder' ? below(relative, '\0') : relative))
      known.push(scope.file(relative).path);
  }
  const nearest = nearestPaths(root.prefix + wanted, known).filter(
    (path) => root.kind === 'workspace' || path.startsWith(root.prefix),
  );
  if (root.kind === 'outside') nearest.unshift(...(await sameInWorkspace(real, rights, searcher, cancel)));
  else nearest.unshift(...byEnding(wanted, known));
  const advice =
    nearest.length > 0
      ? `The nearest are ${[...new Set(nearest)].map(showPath).join(', ')}.`
      : 'Leave path out to search the workspace.';
  const hasTwins = root.kind === 'workspace' && rights.worktrees.length > 0;
  const where = hasTwins || isPartOfCheckout(root) ? ` in ${showPath(root.named)}` : '';
  const cause = `${quote(typed)} does not exist${where}`;
  return new GrepError('PathNotFound', cause, hasTwins ? `${advice} ${OTHER_WORKTREE}` : advice);
}

/**
 * The error for a path from a container, a build server or another person's stack trace, if the workspace has that file.
 * It judges by the text alone, since nothing outside may be looked at before consent.
 */
export async function fromAnotherMachine(
  named: string,
  rights: Rights,
  searcher: Searcher,
  cancel: AbortSignal,
): Promise<GrepError | undefined> {
  const areaOf = (location: string): string =>
    /^(?:[a-z]:\/)?(?:(?:home|users)\/)?[^/]*/.exec(paths.forGlobs(location).toLowerCase())?.[0] ?? '';
  const local = [os.homedir(), ...rights.roots.flatMap((root) => [root.named, root.real])].map(areaOf);
  const same = local.includes(areaOf(named)) ? [] : await sameInWorkspace(named, rights, searcher, cancel);
  if (same.length === 0) return undefined;
  const advice = `The workspace has ${same.map(showPath).join(', ')}. For the file outside, give its folder as path.`;
  return new GrepError('PathNotFound', `${quote(named)} is not in the workspace`, advice);
}

async function sameInWorkspace(
  location: string,
  rights: Rights,
  searcher: Searcher,
  cancel: AbortSignal,
): Promise<string[]> {
  const targets = everywhere(rights.roots);
  const scopes = targets.map((target) => new SearchScope(target, { denied: rights.denied?.through(targets) }));
  return byEnding(paths.forGlobs(location), await listed(scopes, searcher, cancel));
}

/** The files that share the most of their last names with a path: at least two, or all that they have. */
function byEnding(wanted: string, known: string[]): string[] {
  const names = wanted.split('/');
  const named = known.filter((path) => `/${path}`.endsWith(`/${names.at(-1)}`)).sort(byText);
  for (let from = Math.max(0, names.length - 50); from < names.length; from++) {
    const ending = names.slice(from).join('/');
    const same = named.filter((path) => path === ending || (from < names.length - 1 && path.endsWith(`/${ending}`)));
    if (same.length > 0) return same.slice(0, SUGGESTED);
  }
  return [];
}

/** The paths of these scopes' files, or none if listing them takes too long. */
async function listed(scopes: SearchScope[], searcher: Searcher, cancel: AbortSignal): Promise<string[]> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), SUGGESTING_MS);
  const files = await searcher
    .list(scopes, { signal: linked(cancel, stop), report: new Report() })
    .catch((error: Error) => (stop.signal.aborted ? [] : Promise.reject(error)))
    .finally(() => clearTimeout(timer));
  cancel.throwIfAborted();
  return files.map((file) => file.path);
}

/** Of these paths and their folders, the few that a path which does not exist most likely meant. */
function nearestPaths(wanted: string, known: Iterable<string>): string[] {
  const all = new Set<string>();
  for (const path of known) for (let each = path; each !== '' && !all.has(each); each = parentOf(each)) all.add(each);
  const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const stemOf = (name: string): string => name.replace(/(?<=.)\.[^.]*$/, '');
  const name = nameOf(wanted).slice(0, 255);
  const stem = stemOf(name);
  const tolerance = Math.max(1, Math.floor(name.length / 3));
  const scored: [score: number, path: string][] = [];
  for (const path of all) {
    const other = nameOf(path);
    const isSibling = parentOf(path) === parentOf(wanted);
    let gap = Math.abs(other.length - name.length) <= tolerance ? distance(name, other) : Infinity;
    if (stemOf(other) === stem) gap = Math.min(gap, 1);
    else if (isSibling && stem.length >= 3 && other.includes(stem)) gap = Math.min(gap, tolerance);
    // The name counts most, and the way to it settles ties.
    if (gap <= tolerance)
      scored.push([
        gap + distance(wanted.slice(-255), path) / Math.max(wanted.length, path.length) - Number(isSibling) / 2,
        path,
      ]);
  }
  const nearest = scored.sort((a, b) => a[0] - b[0] || byText(a[1], b[1])).map(([, path]) => path);
  let folder = parentOf(wanted);
  while (folder !== '' && !all.has(folder)) folder = parentOf(folder);
  if (nearest.length > 0) return [...new Set([...nearest, folder])].filter(Boolean).slice(0, SUGGESTED);
  // With no likeness to go by, the largest folders at that place show how the project is laid out.
  const sizes = new Map<string, number>();
  for (const path of all) {
    const slash = isUnder(folder, path) ? path.indexOf('/', folder.length + 1) : -1;
    if (slash > 0) sizes.set(path.slice(0, slash), (sizes.get(path.slice(0, slash)) ?? 0) + 1);
  }
  const largest = [...sizes].sort((a, b) => b[1] - a[1] || byText(a[0], b[0])).map(([path]) => path);
  return [folder, ...largest].filter(Boolean).slice(0, 2 * SUGGESTED);
}
