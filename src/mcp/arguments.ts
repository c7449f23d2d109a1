/** Reads the command line. */
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { encodingExists } from 'iconv-lite';
import { LIMITS } from '../core/limits';
import { quote } from '../core/wording';
import { encodingNamed } from '../core/workspace';
import { paths } from '../files/paths';
import { attempt } from '../files/realPath';

export const USAGE = `Agent Grep gives coding agents the grep_files tool.

Usage:
  agent-grep setup [client...] [flags]  Register the tool with these clients, or with each one that is found
  agent-grep mcp [folder...] [flags]    Serve the tool over MCP on standard input and output
  agent-grep --help | --version

The clients are claude, codex, opencode, gemini and copilot.

Flags of setup:
  --yes, -y                 Make the changes without asking
  --remove                  Undo the registration

The server's workspace is the folders given, or else the client's, or else the working folder.

Flags of mcp, of which the first four may be repeated:
  --allow <folder>          Let a call's path lead into this folder outside the workspace
  --deny <glob>             Never show these files, beside the built-in ones. "!glob" exempts a file
  --exclude <glob>          Skip these files unless a call asks for ignored files
  --ripgrep-command <word>  One word of a command to run in place of ripgrep, which is \${rg}
  --encoding <name>         Of files with no byte-order mark (default: utf8)
  --timeout <seconds>       Of one search (default: 30)
  --no-ignore-files         Also search what .gitignore and other ignore files exclude
  --no-index                Keep no index of large folders`;

export class UsageError extends Error {}

/** What the editor has in its settings. Paths are absolute. */
export interface ServerOptions {
  folders: string[];
  allow: string[];
  deny: string[];
  exclude: string[];
  ripgrepCommand: string[];
  encoding: string;
  timeoutSeconds: number;
  useIgnoreFiles: boolean;
  index: boolean;
}

export interface SetupOptions {
  /** The clients' names. With none, it is each one that is found. */
  clients: string[];
  yes: boolean;
  remove: boolean;
}

export type Command =
  { name: 'help' | 'version' } | { name: 'mcp'; options: ServerOptions } | { name: 'setup'; options: SetupOptions };

export function readCommand([name, ...args]: string[]): Command {
  if (name === 'help' || [name, ...args].some((word) => word === '--help' || word === '-h')) return { name: 'help' };
  if (name === '--version' || name === '-v') return { name: 'version' };
  if (name === 'mcp') return { name, options: readServerOptions(args) };
  if (name === 'setup') return { name, options: readSetupOptions(args) };
  throw new UsageError(name === undefined ? 'give a command.' : `there is no command ${quote(name)}.`);
}

function parsed<Options extends ParseArgsConfig['options']>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ args: string[]; options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/ To specify a positional.*/s, ''));
  }
}

function readSetupOptions(args: string[]): SetupOptions {
  const { values, positionals } = parsed(args, { yes: { type: 'boolean', short: 'y' }, remove: { type: 'boolean' } });
  return { clients: positionals, yes: values.yes ?? false, remove: values.remove ?? false };
}

function readServerOptions(args: string[]): ServerOptions {
  const list = { type: 'string', multiple: true } as const;
  const { values, positionals } = parsed(args, {
    allow: list,
    deny: list,
    exclude: list,
    'ripgrep-command': list,
    encoding: { type: 'string' },
    timeout: { type: 'string' },
    'no-ignore-files': { type: 'boolean' },
    'no-index': { type: 'boolean' },
  });
  const { allow = [], deny = [], exclude = [], timeout = '30' } = values;
  const [encoding, timeoutSeconds] = [encodingNamed(values.encoding), Number(timeout)];
  if (!(timeoutSeconds > 0 && timeoutSeconds <= LIMITS.timeoutSeconds))
    throw new UsageError(
      `--timeout must be a number of seconds up to ${LIMITS.timeoutSeconds}, not ${quote(timeout)}.`,
    );
  if (!encodingExists(encoding))
    throw new UsageError(`--encoding ${quote(values.encoding ?? '')} is no known encoding.`);
  return {
    folders: positionals.map(existingFolder),
    allow: allow.map(existingFolder),
    ripgrepCommand: values['ripgrep-command'] ?? [],
    useIgnoreFiles: !values['no-ignore-files'],
    index: !values['no-index'],
    ...{ deny, exclude, encoding, timeoutSeconds },
  };
}

/** A client's settings pass `~` on as it is, since no shell reads them. */
function existingFolder(typed: string): string {
  const folder = path.resolve(paths.expandHome(typed));
  if (typed !== '' && attempt(() => fs.statSync(folder))?.isDirectory()) return folder;
  throw new UsageError(`${quote(typed)} is not a folder.`);
}
