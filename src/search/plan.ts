import { DeniedPaths } from '../access/denied';
import { locate } from '../access/locate';
import { rootsOf, type Root, type Target } from '../access/roots';
import { worktreesOf } from '../access/worktrees';
import type { Request } from '../core/protocol';
import type { Grant } from '../core/workspace';
import { Report } from '../engine/backend';
import { FileFilter, NO_FILTERS } from '../engine/fileFilter';
import type { Searcher } from '../engine/searcher';
import { SearchScope, type SearchFile } from '../engine/searchScope';
import { paths } from '../files/paths';
import { realPath, statOf } from '../files/realPath';
import { typeGlobs } from '../request/fileTypes';
import { settleGlobs } from '../request/globs';
import { readSearch, type Search } from '../request/search';
import { notFound } from './missingPath';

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

/** Checks all that can be checked before anybody is asked. Gives the place to ask about, if it needs consent. */
export async function makePlan(
  { call, workspace, caller }: Request,
  searcher: Searcher,
  signal: AbortSignal,
): Promise<Plan | Grant> {
  const search = readSearch(call);
  const { input } = search;
  const roots = rootsOf(workspace.folders);
  const isAgent = caller.kind === 'agent';
  const worktrees = worktreesOf(isAgent ? roots : []);
  const denied = isAgent ? new DeniedPaths(workspace.deniedPaths) : undefined;
  const rights = { workspace, caller, denied, roots, worktrees: [...worktrees.values()].flat() };
  const location = locate(input.path, rights);
  // No process is started for a pattern that the index rules out everywhere.
  await searcher.backend.check(search.pattern, signal);
  if (location.kind === 'needs-consent') return { named: location.named, real: location.real };
  if (location.kind === 'missing') throw await notFound(input.path ?? '', location, rights, searcher, signal);

  const targets = location.targets.filter((target) => input.recursive !== false || !input.path || !target.nested);
  const options = { recursive: input.recursive, includeAll: input.include_all, denied: denied?.through(targets) };
  const scopesWith = (filters = NO_FILTERS): SearchScope[] =>
    targets.map((target) => new SearchScope(target, { ...options, filters }));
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
  const searched = [...new Set(targets.map(({ root }) => root))];
  return {
    search,
    scopes: scopesWith(filters),
    roots: searched[0].kind === 'worktree' ? searched : roots,
    ambiguous: searched.filter((root) => root.kind === 'worktree' || worktrees.has(root)),
    gone: location.gone,
    places: targets.map(placeOf),
  };
}

/** Whether each place that the plan searches is still where its name leads. */
export function isInPlace({ scopes }: Plan): boolean {
  return scopes.every(({ target }) => realPath(target.named) === placeOf(target) && statOf(placeOf(target)));
}

function placeOf({ root, relative }: Target): string {
  return paths.native.join(root.real, relative);
}
