import type { DeniedPaths } from '../access/denied';
import type { Location } from '../access/locate';
import { locateAll } from '../access/places';
import { everywhere, placeOf, rootsOf, type Root } from '../access/roots';
import { worktreesOf } from '../access/worktrees';
import type { ConsentNeeded, Request } from '../core/protocol';
import { Report } from '../engine/backend';
import { findDenials, topOf } from '../engine/denials';
import { FileFilter, NO_FILTERS } from '../engine/fileFilter';
import type { Searcher } from '../engine/searcher';
import { SearchScope, type SearchFile } from '../engine/searchScope';
import { paths } from '../files/paths';
import { realPath, statOf } from '../files/realPath';
import { typeGlobs } from '../request/fileTypes';
import { settleGlobs } from '../request/globs';
import type { Input } from '../request/schema';
import { readSearch, type Search } from '../request/search';
import { withoutFolderName } from './folderName';
import { fromAnotherMachine, notFound } from './missingPath';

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
): Promise<Plan | ConsentNeeded> {
  const search = readSearch(call);
  const { input } = search;
  const roots = rootsOf(workspace.folders);
  const isAgent = caller.kind === 'agent';
  const worktrees = worktreesOf(isAgent ? roots : []);
  const denied = isAgent ? await searcher.denied(workspace, roots, signal) : undefined;
  const rights = { workspace, caller, denied, roots, worktrees: [...worktrees.values()].flat() };
  let location = locateAll(input.path, rights);
  if (denied && location.kind !== 'needs-consent') {
    rights.denied = await deniedAt(location, denied, worktrees, input, signal);
    if (rights.denied !== denied) location = locateAll(input.path, rights);
  }
  // No process is started for a pattern that the index rules out everywhere.
  await searcher.backend.check(search.pattern, signal);
  if (location.kind === 'needs-consent') {
    const { named, real, withWorkspace } = location;
    const foreign = await fromAnotherMachine(named, rights, searcher, signal);
    if (foreign) throw foreign;
    return { ask: 'consent', place: { named, real }, ...(withWorkspace && { withWorkspace }) };
  }
  if (location.kind === 'missing') throw await notFound(location, rights, searcher, signal);

  const targets = location.targets.filter((target) => input.recursive !== false || !input.path || !target.nested);
  const options = {
    recursive: input.recursive,
    includeAll: input.include_all,
    denied: rights.denied?.through(targets),
  };
  const scopesWith = (filters = NO_FILTERS): SearchScope[] =>
    targets.map(
      (target) =>
        new SearchScope(target, { ...options, filters: { ...filters, ...(target.globs && { path: target.globs }) } }),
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
  const filters = {
    ...(await withoutFolderName(await settleGlobs(search.globs, exists), targets, exists)),
    type: await typeGlobs(input.type ?? '', exists),
  };
  const searched = [...new Set(targets.map(({ root }) => root))];
  return {
    search,
    scopes: scopesWith(filters),
    roots: searched.some(({ kind }) => kind === 'worktree') ? searched : roots,
    ambiguous: searched.filter((root) => root.kind === 'worktree' || worktrees.has(root)),
    gone: location.gone,
    places: targets.map(placeOf),
  };
}

/** Adds what is denied in the places that a default search of the workspace does not enter. */
async function deniedAt(
  location: Exclude<Location, { kind: 'needs-consent' }>,
  denied: DeniedPaths,
  worktrees: Map<Root, Root[]>,
  { recursive, include_all: includeAll }: Input,
  signal: AbortSignal,
): Promise<DeniedPaths> {
  const targets = location.kind === 'found' ? location.targets : [];
  const roots = new Set(location.kind === 'found' ? targets.map(({ root }) => root) : [location.within]);
  const pairs = [...worktrees].flatMap(([own, others]) => others.map((twin) => ({ own, twin })));
  // Leads come from all of a searched worktree.
  const twins = pairs.map(({ twin }) => twin).filter((twin) => roots.has(twin));
  // The workspace's rules hold for the same files there, and in a worktree inside it, which leads and `include_all` reach.
  const isInner = (own: Root, twin: Root): boolean =>
    !paths.isAbsolute(twin.prefix) || Boolean(paths.within(own.real, twin.real));
  const aliases = pairs
    .filter(({ own, twin }) => roots.has(twin) || (!denied.isBuiltIn && isInner(own, twin)))
    .map(({ own, twin }) => ({ real: twin.real, named: own.real }));
  const scopes = targets
    .map((target) => new SearchScope(target, { recursive, includeAll, denied: undefined }))
    .filter(({ root, target, ignoring }) => root.kind === 'outside' || (!ignoring && target.kind === 'folder'))
    .concat(everywhere(twins).map((target) => new SearchScope(target, { denied: undefined })));
  const findings = await Promise.all(scopes.map((scope) => findDenials(scope, signal)));
  if (location.kind === 'missing' && location.within.kind === 'outside')
    findings.push({ tops: [topOf(location.within)], entries: [], covers: () => false });
  return (findings.length > 0 ? denied.including(findings) : denied).alsoAs(aliases);
}

/** Whether each place that the plan searches is still where its name leads. */
export function isInPlace({ scopes }: Plan): boolean {
  return scopes.every(({ target }) => realPath(target.named) === placeOf(target) && statOf(placeOf(target)));
}
