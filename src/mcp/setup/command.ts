import fs from 'node:fs';
import path from 'node:path';
import { realPath } from '../../files/realPath';
import { findPrograms } from './programs';

const SUBCOMMAND = 'mcp';

/** Where npx, pnpm dlx, yarn dlx and bunx keep a package for a while. */
const RUNNER_CACHE = /[\\/](?:_npx|pnpm(?:-cache)?[\\/]dlx|dlx-\d+|bunx-[^\\/]+)[\\/]/;

/** Links to Node that last for one shell or one run: fnm's and Yarn's. */
const PASSING_LINK = /[\\/](?:fnm_multishells|yarn--[^\\/]+|xfs-[^\\/]+)[\\/]/;

/**
 * The command that starts the server in `script`. Both paths are absolute and neither is a shell's shim, so it works
 * with any PATH and on Windows.
 */
export function serverCommand(script: string): string[] {
  // A link such as Homebrew's outlives an upgrade, and the versioned folder that it leads to does not.
  const link = findPrograms('node').find(
    (node) => !PASSING_LINK.test(node) && realPath(node) === realPath(process.execPath),
  );
  return [link ?? process.execPath, realPath(script), SUBCOMMAND];
}

export function isTemporary(command: string[]): boolean {
  return command.some((word) => RUNNER_CACHE.test(word));
}

/**
 * A registered command, made to start this installation. The user's flags stay, and so does a working launcher of their
 * own choice. Undefined if it does not look like this server's at all.
 */
export function mendCommand(registered: string[], [node, script]: string[]): string[] | undefined {
  const at = registered.indexOf(SUBCOMMAND);
  if (at < 1) return undefined;
  const [program] = registered;
  const runsScript = at > 1 && path.isAbsolute(registered[at - 1]);
  if (runsScript && (program === node || /^node(?:js|\d*)(?:\.exe)?$/i.test(path.basename(program)))) {
    return [node, ...registered.slice(1, at - 1), script, ...registered.slice(at)];
  }
  const isGone = path.isAbsolute(program) && !fs.existsSync(program);
  return isGone ? [node, script, ...registered.slice(at)] : registered;
}
