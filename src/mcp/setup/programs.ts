import os from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import which from 'which';
import { systemCode } from '../../core/errors';
import { clip } from '../../core/wording';
import { pathIn, type Client } from './clients';

/** A client's first start may unpack it, or migrate its data. */
const TIME_LIMIT_SECONDS = 120;

/** Each program of this name on the PATH. */
export function findPrograms(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  // Folder by folder, since a lookup by name alone would try the working folder first on Windows.
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => which.sync(path.join(folder, name), { nothrow: true }) ?? []);
}

export function requireProgram({ name }: Client): string {
  const [program] = findPrograms(name);
  if (!program) throw new Error(`There is no \`${name}\` on the PATH.`);
  return program;
}

/** Runs a command of the client's, and fails with what it printed. */
export function runClient(client: Client, args: string[]): void {
  const absolutePaths = Object.fromEntries(client.variables.map((variable) => [variable, pathIn(variable)]));
  const { error, status, signal, stdout, stderr } = spawn.sync(requireProgram(client), args, {
    // In a repository, a client would load that repository's settings and plugins.
    cwd: os.homedir(),
    env: { ...process.env, ...absolutePaths },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: TIME_LIMIT_SECONDS * 1000,
  });
  const command = `\`${[client.name, ...args.slice(0, 2)].join(' ')}\``;
  if (systemCode(error) === 'ETIMEDOUT') throw new Error(`${command} did not end in ${TIME_LIMIT_SECONDS} seconds.`);
  if (error) throw new Error(`${command} could not be run: ${error.message}`);
  if (status === 0) return;
  const printed = clip(stripVTControlCharacters(stderr.trim() || stdout.trim()), 1000);
  throw new Error(`${command} ended with ${signal ?? `code ${status}`}.\n${printed}`.trim());
}
