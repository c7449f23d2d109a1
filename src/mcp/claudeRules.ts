/** Reads the `Read(…)` deny rules in Claude Code's settings, so that the tool is no way around them. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse, type ParseError } from 'jsonc-parser';
import { checkoutOf, twinsOf } from '../access/worktrees';
import { GrepError, systemCode } from '../core/errors';
import { quote } from '../core/wording';
import { paths } from '../files/paths';
import { realPath } from '../files/realPath';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/**
 * The rules of the user, the organisation and these projects, as denied globs. Where Claude Code's reading could go
 * either way, the wider is taken, and its `!` exceptions are not applied.
 *
 * @param others Further folders that may be searched. Their own settings are not read.
 */
export function claudeDenials(folders: string[], others: string[]): string[] {
  const own = [...new Set(folders.map((folder) => realPath(folder)))];
  const projects = [...new Set(own.flatMap((folder) => [folder, checkoutOf(folder) ?? folder]))];
  const userFolder = process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude');
  const managedFolder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const sources = [
    { file: path.join(userFolder, 'settings.json'), origin: userFolder },
    { file: path.join(managedFolder, 'managed-settings.json'), origin: managedFolder },
    ...projects.flatMap((origin) =>
      ['settings.json', 'settings.local.json'].map((name) => ({ file: path.join(origin, '.claude', name), origin })),
    ),
  ];
  const rules = sources.flatMap(({ file, origin }) => readRules(file).map((rule) => ({ rule, origin })));
  if (rules.length === 0) return [];
  // A rule holds for the same file in another worktree too.
  const bases = [...projects, ...projects.flatMap(twinsOf), ...others.map((folder) => realPath(folder))];
  return [...new Set(rules.flatMap(({ rule, origin }) => globsOf(rule, origin, bases)))];
}

/** The path of each `Read` rule that a settings file denies. The rule with none denies every file. */
function readRules(file: string): string[] {
  let text: string;
  try {
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
    // The decoder drops a byte-order mark.
    text = new TextDecoder().decode(fs.readFileSync(file));
  } catch (error) {
    if (systemCode(error) === 'ENOTDIR') return [];
    throw unknownRules(file, `cannot be read (${systemCode(error)})`);
  }
  const errors: ParseError[] = [];
  const settings = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) as
    { permissions?: { deny?: unknown } } | null | undefined;
  if (errors.length > 0)
    throw unknownRules(file, `has a syntax error on line ${text.slice(0, errors[0].offset).split('\n').length}`);
  return [settings?.permissions?.deny].flat().flatMap((rule) => {
    const found = /^\s*Read\s*(?:\((.*)\))?\s*$/s.exec(String(rule));
    const target = found?.[1]?.trim() ?? '';
    return !found || target.startsWith('!') ? [] : [target === '' || target === '*' ? '//**' : target];
  });
}

function unknownRules(file: string, why: string): GrepError {
  return new GrepError(
    'PermissionDenied',
    `${quote(file)} ${why}, so the files that it denies are unknown`,
    'Ask the user to mend it.',
  );
}

/** `//x` is absolute, `~/x` is in the home folder, `/x` starts at the settings' origin, and `x` at the project. */
function globsOf(rule: string, origin: string, bases: string[]): string[] {
  // A denied glob has no escapes, and `?` takes any one character.
  const pattern = rule.replace(/\\[^\w.]/g, '?');
  const under = (folders: string[], rest: string): string[] =>
    folders.map((folder) => path.posix.join('/', paths.forGlobs(folder).replace(/[^\p{L}\p{N}/._ :-]/gu, '?'), rest));
  if (pattern.startsWith('//'))
    return [pattern.slice(1), ...(process.platform === 'win32' ? [pattern.replace(/^\/\/(\w)\//, '$1:/')] : [])];
  if (/^~(?:\/|$)/.test(pattern)) return under([os.homedir(), realPath(os.homedir())], pattern.slice(1));
  if (pattern.startsWith('/')) return under([origin, ...bases], pattern);
  const relative = pattern.replace(/^\.\//, '');
  const isOneName = !relative.replace(/\/(?:\*\*)?$/, '').includes('/');
  return under(bases, isOneName ? `**/${relative}` : relative);
}
