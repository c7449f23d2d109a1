import { LRUCache } from 'lru-cache';
import { DeniedPaths } from '../access/denied';
import { locate, type Location, type Missing, type Rights } from '../access/locate';
import { below, parentOf, paths } from '../files/paths';
import { attempt, statOf } from '../files/realPath';
import { everywhere, rootsOf, targetsAt, type Root, type Target } from '../access/roots';
import { worktreesOf } from '../access/worktrees';
import { nearestPaths } from './nearestPaths';
import { OTHER_WORKTREE } from './notes';
import { GrepError } from '../core/errors';
import { linked } from '../core/signals';
import { quote, showPath } from '../core/wording';
import { SearchScope, type SearchFile } from '../engine/searchScope';
import { Report } from '../engine/backend';
import { FileFilter, NO_FILTERS } from '../engine/fileFilter';
import { readFolder } from '../files/fileNames';
import type { Searcher } from '../engine/searcher';
import { typeGlobs } from '../request/fileTypes';
import { settleGlobs } from '../request/globs';
import { readSearch, type Search } from '../request/search';
import type { Request } from '../core/protocol';

/** A valid call, with the files that it may read. */
export interface Plan {
  search: Search;
  scopes: SearchScope[];
  /** Where leads are sought: the workspace's folders, or the worktree that `path` is in. */
  roots: Root[];
  /** The searched folders that exist in several Git worktrees. */
  ambiguous: Root[];
  /** Workspace folders that should have been searched, and no longer exist. */
  gone: Root[];
  /** The real places that `path` leads to. */
  places: string[];
}

/** Suggestions for a missing path are not worth a long wait. */
const SUGGESTING_MS = 2_000;

/** A call is read when it is prepared, and again when it runs. */
const searches = new LRUCache<string, Search>({ max: 20 });

/** The part of planning that needs no engine. */
export function readRequest({ call, workspace, caller }: Request): {
  search: Search;
  rights: Rights;
  location: Location;
  /** The workspace folders that other Git worktrees have too. */
  shared: Root[];
} {
  const key = JSON.stringify(call);
  const search = searches.get(key) ?? readSearch(call);
  searches.set(key, search);
  const denied = caller.kind === 'agent' ? new DeniedPaths(workspace.deniedPaths) : undefined;
  const roots = rootsOf(workspace.folders);
  const worktrees = caller.kind === 'agent' ? worktreesOf(roots) : new Map<Root, Root[]>();
  const rights = { workspace, caller, denied, roots, worktrees: [...worktrees.values()].flat() };
  return { search, rights, location: locate(search.input.path, rights), shared: [...worktrees.keys()] };
}

export async function makePlan(
  { search, rights, location, shared }: ReturnType<typeof readRequest>,
  searcher: Searcher,
  signal: AbortSignal,
): Promise<Plan> {
  const { input } = search;
  if (location.kind === 'needs-consent') {
    throw new GrepError(
      'PermissionDenied',
      `${quote(location.named)} is outside the workspace, and no search of it was allowed`,
      'Call again, so that the user is asked.',
    );
  }
  if (location.kind === 'missing') throw await notFound(input.path ?? '', location, rights, searcher, signal);
  const { gone } = location;
  const targets = location.targets.filter((target) => input.recursive !== false || !input.path || !target.nested);
  const denied = rights.denied?.through(targets);
  const scopesWith = (filters = NO_FILTERS): SearchScope[] =>
    targets.map(
      (target) =>
        new SearchScope(target, { filters, recursive: input.recursive, includeAll: input.include_all, denied }),
    );
  // Only an ambiguous glob or an unlisted extension needs to know what exists.
  let listing: Promise<SearchFile[][]> | undefined;
  const exists = async (globs: string[]): Promise<boolean> => {
    listing ??= Promise.all(scopesWith().map((scope) => searcher.list([scope], { signal, report: new Report() })));
    return (await listing).some((files, i) => {
      const filter = new FileFilter({ ...NO_FILTERS, include: globs }, targets[i]);
      return files.some((file) => filter.passes(file.relative));
    });
  };
  const filters = { ...(await settleGlobs(search.globs, exists)), type: await typeGlobs(input.type ?? '', exists) };
  const places = targets.map(({ root, relative }) => paths.native.join(root.real, relative));
  const searched = [...new Set(targets.map(({ root }) => root))];
  const roots = searched[0].kind === 'worktree' ? searched : rights.roots;
  const ambiguous = searched.filter((root) => root.kind === 'worktree' || shared.includes(root));
  return { search, scopes: scopesWith(filters), roots, ambiguous, gone, places };
}

async function notFound(
  typed: string,
  missing: Missing,
  rights: Rights,
  searcher: Searcher,
  cancel: AbortSignal,
): Promise<GrepError> {
  const { within: root, real } = missing;
  const wanted = paths.within(root.real, real) ?? '';
  const whole = { root, relative: '', kind: 'folder', named: root.named } as const;
  const targets: Target[] = root.kind === 'workspace' ? everywhere(rights.roots) : targetsAt([], whole);
  const scopes = targets.map((target) => new SearchScope(target, { denied: rights.denied?.through(targets) }));
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), SUGGESTING_MS);
  const files = await searcher
    .list(scopes, { signal: linked(cancel, stop), report: new Report() })
    .catch((error: Error) => (stop.signal.aborted ? [] : Promise.reject(error)))
    .finally(() => clearTimeout(timer));
  cancel.throwIfAborted();
  const known = files.map((file) => file.path);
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
  const advice = /[*?]/.test(typed)
    ? 'Globs go in include; path is one file or folder.'
    : nearest.length > 0
      ? `The nearest are ${nearest.map(showPath).join(', ')}.`
      : 'Leave path out to search the workspace.';
  if (root.kind !== 'workspace' || rights.worktrees.length === 0)
    return new GrepError('PathNotFound', `${quote(typed)} does not exist`, advice);
  const cause = `${quote(typed)} does not exist in ${showPath(root.named)}`;
  return new GrepError('PathNotFound', cause, `${advice} ${OTHER_WORKTREE}`);
}
