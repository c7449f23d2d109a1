import os from 'node:os';
import path from 'node:path';
import type { Workspace, WorkspaceFolder } from '../core/workspace';
import { paths } from '../files/paths';
import { realPath } from '../files/realPath';
import type { ServerOptions } from './arguments';
import { claudeDenials } from './claudeRules';
import type { ClientFolders } from './clientFolders';

/** Taken once: a folder that has been removed since has no name. */
const startFolder = process.cwd();

/** The workspace of one call. Only the command line and the client can widen it, and no file can. */
export function workspaceFor(options: ServerOptions, client: ClientFolders | undefined): Workspace {
  const { encoding, timeoutSeconds, ripgrepCommand, useIgnoreFiles } = options;
  const followed = options.folders.length === 0 ? client : undefined;
  const named = [options.folders, followed?.workspace ?? []].find((list) => list.length > 0) ?? [startFolder];
  // Like a call's globs, and unlike the editor's settings, one with no slash matches at any depth.
  const excludes = options.exclude.map((glob) => ({ glob: /\/./.test(glob) ? glob : `**/${glob}` }));
  // The client's other tools must be able to open a path as an answer spells it.
  const working =
    options.folders.find((folder) => realPath(folder) === realPath(startFolder)) ??
    (options.folders.length > 1 ? undefined : named[0]);
  const folders = [...new Set(named)].map((folder): WorkspaceFolder => ({
    ...{ name: path.basename(folder), path: folder, spelling: folder === working ? 'relative' : 'absolute' },
    ...{ excludes, useIgnoreFiles, encoding, languageEncodings: [] },
  }));
  const home = realPath(os.homedir());
  return {
    ...{ folders, encoding, timeoutSeconds, ripgrepCommand },
    deniedPaths: {
      user: options.deny,
      workspace: [...claudeDenials([...named, startFolder], options.allow), ...(client?.denied ?? [])],
    },
    allowedPaths: [...options.allow, ...(followed?.allowed ?? [])],
    // A client that starts there has no project, and an index would read all that the user has.
    index: options.index && !named.some((folder) => paths.within(realPath(folder), home) !== undefined),
  };
}
