import fs from 'node:fs';
import { GrepError, systemCode } from '../core/errors';
import { quote } from '../core/wording';
import type { Caller, Grant, Workspace } from '../core/workspace';
import type { DeniedPaths } from './denied';
import { LINE_SUFFIX, paths } from '../files/paths';
import { realPath, statOf } from '../files/realPath';
import { everywhere, exists, outsideRoot, rootOf, targetsAt, type Root, type Target } from './roots';

/** Where a call's `path` leads. */
export type Location =
  | { kind: 'found'; targets: Target[]; gone: Root[] }
  /** Outside the workspace, and not yet looked at. `real` is for the person who is asked. */
  | { kind: 'needs-consent'; named: string; real: string; withWorkspace?: true }
  | Missing;

export interface Missing {
  kind: 'missing';
  typed: string;
  real: string;
  /** The folder, around it, that the caller may read. */
  within: Root;
}

export interface Rights {
  workspace: Workspace;
  roots: Root[];
  /** The workspace's folders in other Git worktrees, which may be read as the workspace may. */
  worktrees: Root[];
  caller: Caller;
  /** Absent for a person. */
  denied: DeniedPaths | undefined;
}

export function locate(typed: string | undefined, rights: Rights): Location {
  if (typed === undefined || typed.trim() === '') return wholeWorkspace(rights);
  let failure: Missing | undefined;
  const readings = paths.readings(typed);
  // Padding must not take a workspace folder's own path outside it.
  const isOutside = (text: string): boolean => paths.isAbsolute(text) && !isInWorkspace(text, rights.roots);
  const inWorkspace = readings.filter((text) => paths.isAbsolute(text) && !isOutside(text));
  for (const reading of inWorkspace.length > 0 ? readings.filter((text) => !isOutside(text)) : readings) {
    const location = locateReading(reading, rights);
    // Consent is for the file, and not for a line of it.
    if (location.kind === 'needs-consent' && LINE_SUFFIX.test(reading)) continue;
    if (location.kind !== 'missing') return location;
    // The tidiest spelling that is still the whole path gives the best suggestions.
    if (!failure || /[\\"'`]|\s$|\/\s|file:/.test(failure.real) || LINE_SUFFIX.test(failure.real)) failure = location;
  }
  // A model often starts a path with the folder's own name.
  const [, first, rest] = /^(?:\.[\\/])?([^\\/]+)(.*)/s.exec(typed.trim()) ?? [];
  const own = rights.roots.find(({ named }) => paths.native.basename(named) === first);
  const retried = own && !rest.includes('..') ? locate(own.named + rest, rights) : undefined;
  return retried?.kind === 'found' ? retried : { ...(failure as Missing), typed };
}

function wholeWorkspace({ roots }: Rights): Location {
  if (roots.length === 0) throw noFolder();
  const gone = roots.filter((root) => !exists(root));
  if (gone.length === roots.length) {
    throw new GrepError(
      'PathNotFound',
      `the workspace folder ${quote(gone[0].named)} is gone`,
      'Open a folder that exists.',
    );
  }
  return { kind: 'found', targets: everywhere(roots), gone };
}

function noFolder(): GrepError {
  return new GrepError('InvalidPath', 'no folder is open', 'Open a folder, or give an absolute path.');
}

function locateReading(reading: string, rights: Rights): Location {
  const { roots } = rights;
  const text = paths.expandHome(reading);
  if (paths.isAbsolute(text)) {
    const named = paths.native.resolve(text);
    if (isInWorkspace(named, roots)) return inside(named, reading, rights);
    if (text !== reading || paths.climbs(text)) throw leaves(reading);
    if (isInWorktree(named, rights)) return inside(named, reading, rights);
    return outside(named, rights);
  }
  if (roots.length === 0) throw noFolder();
  const relative = paths.withSlashes(paths.native.normalize(text)).replace(/^\/+/, '');
  if (/^\.?\/?$/.test(relative)) return wholeWorkspace(rights);
  // An answer's own spelling, with the folder's name in front, wins over a folder's child of that name.
  const labelled = roots
    .filter((root) => root.prefix && `${relative}/`.startsWith(root.prefix))
    .map((root) =>
      inside(paths.native.resolve(root.named, `./${relative.slice(root.prefix.length)}`), reading, rights),
    );
  if (labelled[0]?.kind === 'found') return labelled[0];
  const named = [...new Set(roots.map((root) => paths.native.resolve(root.named, relative)))];
  const locations = named.filter((each) => isInWorkspace(each, roots)).map((each) => inside(each, reading, rights));
  if (locations.length === 0) throw leaves(reading);
  const targets = locations.flatMap((location) => (location.kind === 'found' ? location.targets : []));
  return targets.length > 0
    ? { kind: 'found', targets: withoutOverlap(targets), gone: [] }
    : (labelled[0] ?? locations[0]);
}

/** Links can lead two folders' children to one place. */
function withoutOverlap(targets: Target[]): Target[] {
  const covers = (outer: Target, inner: Target): boolean =>
    outer.root === inner.root && paths.within(`/${outer.relative}`, `/${inner.relative}`) !== undefined;
  return targets.filter(
    (target, i) => !targets.some((other, j) => covers(other, target) && (j < i || !covers(target, other))),
  );
}

function isInWorkspace(named: string, roots: Root[]): boolean {
  return roots.some((root) => [root.named, root.real].some((folder) => paths.within(folder, named) !== undefined));
}

/** A worktree is known by its real path, and the caller may know it through a link, as `/tmp` is one on macOS. */
function isInWorktree(named: string, { worktrees }: Rights): boolean {
  if (isInWorkspace(named, worktrees)) return true;
  return worktrees.length > 0 && !paths.isNetwork(named) && isInWorkspace(realPath(named), worktrees);
}

function leaves(typed: string): GrepError {
  const advice = 'Search inside it, or give the plain absolute path of the other place.';
  return new GrepError('PermissionDenied', `the path ${quote(typed)} leads out of the workspace`, advice);
}

function inside(named: string, typed: string, rights: Rights): Location {
  const real = realPath(named);
  const home = rootOf([...rights.roots, ...rights.worktrees], real);
  if (!home && rights.caller.kind === 'person') return outside(real, rights);
  if (!home) throw leaves(typed);
  const kind = inspect(named, real, typed, rights);
  if (!kind) return { kind: 'missing', typed, real, within: home.root };
  const targets = targetsAt(rights.roots, { ...home, kind, named });
  // A workspace folder inside another worktree is no part of that worktree.
  return { kind: 'found', targets: home.root.kind === 'worktree' ? targets.slice(0, 1) : targets, gone: [] };
}

function outside(named: string, rights: Rights): Location {
  const { caller, workspace, roots, denied } = rights;
  if (denied?.hasFile(paths.forGlobs(named)) || denied?.hasFolder(paths.forGlobs(named))) throw isDenied(named);
  const grants = caller.kind === 'person' ? [grantFor(named)] : [...caller.grants, ...allowed(workspace, named)];
  const covering = grants.filter((grant) =>
    [grant.named, grant.real].some((folder) => paths.within(folder, named) !== undefined),
  );
  if (covering.length === 0)
    return { kind: 'needs-consent', named, real: paths.isNetwork(named) ? named : realPath(named) };
  const real = realPath(named);
  if (rootOf(roots, real)) return inside(named, named, rights);
  const grant = covering
    // A network path is resolved only now that there is consent.
    .map((each) => (paths.isNetwork(each.real) ? grantFor(each.real) : each))
    .find((each) => paths.within(each.real, real) !== undefined);
  if (!grant) {
    throw new GrepError(
      'PermissionDenied',
      `the path ${quote(named)} leads out of the allowed folder`,
      'Search inside that folder.',
    );
  }
  const kind = inspect(named, real, named, rights);
  if (!kind) return { kind: 'missing', typed: named, real, within: outsideRoot(grant.real, workspace.encoding) };
  const root = outsideRoot(kind === 'file' ? paths.native.dirname(real) : real, workspace.encoding);
  const relative = kind === 'file' ? paths.native.basename(real) : '';
  return { kind: 'found', targets: targetsAt(roots, { root, relative, kind, named }), gone: [] };
}

function grantFor(named: string): Grant {
  return { named, real: realPath(named) };
}

/** A network folder in the setting is resolved only for a path inside it. */
function allowed(workspace: Workspace, named: string): Grant[] {
  return workspace.allowedPaths
    .map((folder) => paths.expandHome(folder.trim()))
    .filter(
      (folder) => paths.isAbsolute(folder) && (!paths.isNetwork(folder) || paths.within(folder, named) !== undefined),
    )
    .map((folder) => grantFor(paths.native.resolve(folder)));
}

/** What is at a place that the caller may look at, or undefined if nothing is. */
function inspect(named: string, real: string, typed: string, { denied }: Rights): Target['kind'] | undefined {
  const stats = statOf(real);
  const folder = stats?.isDirectory() ?? false;
  for (const path of [named, real].map((location) => paths.forGlobs(location))) {
    if ((!folder && denied?.hasFile(path)) || (!stats?.isFile() && denied?.hasFolder(path))) throw isDenied(typed);
  }
  if (stats && !folder && !stats.isFile()) {
    throw new GrepError('InvalidPath', `${quote(typed)} is not a file or folder`, 'Give a regular file or a folder.');
  }
  try {
    fs.accessSync(real, fs.constants.R_OK | (folder ? fs.constants.X_OK : 0));
  } catch (error) {
    const code = systemCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    if (code === 'EACCES' || code === 'EPERM') {
      throw new GrepError(
        'PermissionDenied',
        `${quote(typed)} cannot be read`,
        'Check its permissions, or search elsewhere.',
      );
    }
    throw new GrepError(
      'InvalidPath',
      `${quote(typed)} cannot be opened (${code})`,
      'Give a regular file or a folder.',
    );
  }
  return folder ? 'folder' : 'file';
}

function isDenied(typed: string): GrepError {
  const advice = 'It may hold secrets: do not read it another way, and ask the user for what you need from it.';
  return new GrepError('PermissionDenied', `${quote(typed)} is a denied path`, advice);
}
