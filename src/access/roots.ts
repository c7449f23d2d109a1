import type { WorkspaceFolder } from '../core/workspace';
import { GlobSet } from '../files/globSet';
import { paths } from '../files/paths';
import { realPath, statOf } from '../files/realPath';

/** A folder that answers give paths relative to. */
export interface Root {
  /** As the editor or the caller names it. */
  named: string;
  real: string;
  /** What stands before a relative path in an answer: nothing, the folder's name and `/`, or an absolute path and `/`. */
  prefix: string;
  /** A workspace folder, its twin in another Git worktree, or a place outside that may be read. */
  kind: 'workspace' | 'worktree' | 'outside';
  excludes: WorkspaceFolder['excludes'];
  useIgnoreFiles?: boolean;
  encoding: string;
  languageEncodings: WorkspaceFolder['languageEncodings'];
}

/** A file or folder to search, checked and resolved. */
export interface Target {
  root: Root;
  /** From the root, with `/`. Empty for the root itself. */
  relative: string;
  kind: 'file' | 'folder';
  /** Absolute, as the caller named it. */
  named: string;
  /** The real folders that globs are relative to. */
  bases: string[];
  /** If `path` is a glob: its files must match one of these by their real paths. */
  globs?: string[];
  /** Workspace folders and other named places inside it. Each is a target of its own, so that its files are listed once. */
  nestedRoots: string[];
  /** It is such a folder, and not the place that was named. */
  nested: boolean;
}

/** Each folder once, with a name that no other has. */
export function rootsOf(folders: WorkspaceFolder[]): Root[] {
  const roots: Root[] = [];
  for (const { name, path: named, spelling, ...settings } of folders) {
    const real = realPath(named);
    if (roots.some((root) => root.real === real)) continue;
    const label = name.replace(/[\\/:]/g, '-').replace(/^\.{0,2}$/, 'folder');
    let prefix = folders.length > 1 ? `${label}/` : '';
    for (let n = 2; roots.some((root) => root.prefix === prefix); n++) prefix = `${label}~${n}/`;
    if (spelling) prefix = spelling === 'absolute' ? absolutePrefix(real) : '';
    roots.push({ named, real, prefix, kind: 'workspace', ...settings });
  }
  return roots;
}

export function absolutePrefix(real: string): string {
  return paths.withSlashes(real).replace(/\/?$/, '/');
}

export function outsideRoot(real: string, encoding: string): Root {
  return {
    named: real,
    real,
    prefix: absolutePrefix(real),
    kind: 'outside',
    excludes: [],
    encoding,
    languageEncodings: [],
  };
}

/** The `files.encoding` that applies to a file. */
export function encodingAt({ encoding, languageEncodings }: Root, relative: string): string {
  if (languageEncodings.length === 0) return encoding;
  return languageEncodings.find(([glob]) => GlobSet.of([`**/${glob}`], 'any').hasFile(relative))?.[1] ?? encoding;
}

export function isAllUtf8({ encoding, languageEncodings }: Root): boolean {
  return encoding === 'utf8' && languageEncodings.every(([, each]) => each === 'utf8');
}

export function exists(root: Root): boolean {
  return statOf(root.real)?.isDirectory() ?? false;
}

export function placeOf({ root, relative }: Target): string {
  return paths.native.join(root.real, relative);
}

/** The innermost root that holds a real path. */
export function rootOf(roots: Root[], real: string): { root: Root; relative: string } | undefined {
  let best: { root: Root; relative: string } | undefined;
  for (const root of roots) {
    const relative = paths.within(root.real, real);
    if (relative !== undefined && (!best || relative.length < best.relative.length)) best = { root, relative };
  }
  return best;
}

/** A place as targets: itself, and each workspace folder inside it. */
export function targetsAt(roots: Root[], place: Omit<Target, 'bases' | 'nestedRoots' | 'nested'>): Target[] {
  const real = paths.native.join(place.root.real, place.relative);
  const base = place.kind === 'file' ? paths.native.dirname(real) : real;
  const inner = roots.filter((root) => root !== place.root && paths.within(real, root.real) && exists(root));
  const places = [place, ...inner.map((root) => ({ root, relative: '', kind: 'folder' as const, named: root.named }))];
  return places.map((each) => {
    const enclosing = roots
      .map((root) => root.real)
      .filter((folder) => paths.within(folder, each.root.real) !== undefined);
    return {
      ...each,
      nested: each !== place,
      bases: [...new Set([base, ...enclosing])],
      nestedRoots: inner.map((root) => paths.within(each.root.real, root.real) ?? '').filter(Boolean),
    };
  });
}

/** Every workspace folder that exists. */
export function everywhere(all: Root[]): Target[] {
  const roots = all.filter(exists);
  const outermost = roots.filter((root) => !roots.some((other) => paths.within(other.real, root.real)));
  return outermost.flatMap((root) => targetsAt(roots, { root, relative: '', kind: 'folder', named: root.named }));
}
