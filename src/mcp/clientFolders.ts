/** Where a client says that it is working. */
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { paths } from '../files/paths';
import { attempt, realPath, statOf } from '../files/realPath';

/** A server that declares this gets Codex's sandbox in each call's `_meta`, under the same name. */
export const CODEX_CAPABILITY = 'codex/sandbox-state-meta';

export interface ClientFolders {
  workspace: string[];
  /** Further folders that the client's user has opened to it. */
  allowed: string[];
  /** Paths and globs that its user has closed to it. */
  denied: string[];
}

interface CodexSandbox {
  sandboxCwd?: unknown;
  permissionProfile?: {
    file_system?: { entries?: { path?: { path?: unknown; pattern?: unknown }; access?: unknown }[] };
  };
}

/** Clients name a folder by a `file:` URI or by its path. */
function localPath(named: unknown): string[] {
  const location =
    typeof named !== 'string' ? undefined : /^file:/i.test(named) ? attempt(() => fileURLToPath(named)) : named;
  return location && paths.isAbsolute(location) ? [path.resolve(location)] : [];
}

export function rootFolders(roots: { uri: string }[]): ClientFolders {
  return { workspace: roots.flatMap(({ uri }) => localPath(uri)), allowed: [], denied: [] };
}

export function codexFolders(meta: Record<string, unknown> | undefined): ClientFolders | undefined {
  const sandbox = meta?.[CODEX_CAPABILITY] as CodexSandbox | undefined;
  const [folder] = localPath(sandbox?.sandboxCwd);
  if (!folder) return undefined;
  const entries = sandbox?.permissionProfile?.file_system?.entries ?? [];
  const writable = entries.flatMap((entry) => (entry.access === 'write' ? localPath(entry.path?.path) : []));
  // A folder of `--add-dir` is writable. So is many a tool's cache, which is hidden, and is searched only if asked for.
  const isProject = (other: string): boolean =>
    !/[\\/]\./.test(other) &&
    [paths.within(other, folder), paths.within(folder, other)].every((way) => way === undefined);
  const denied = entries
    .filter(({ access }) => access === 'deny' || access === 'none')
    .flatMap(({ path: place }) => (typeof place?.pattern === 'string' ? [place.pattern] : localPath(place?.path)));
  const added = writable.filter((other) => isProject(other) && statOf(realPath(other))?.isDirectory());
  return { workspace: [folder, ...added], allowed: writable, denied };
}
