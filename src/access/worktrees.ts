/** Finds a repository's Git worktrees from its files. It runs no Git, which would run what a repository configures. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { paths } from '../files/paths';
import { attempt, realPath, statOf } from '../files/realPath';
import { absolutePrefix, exists, rootOf, type Root } from './roots';

/** Git's files that name a path hold one line, and its settings a few. */
const LARGEST_FILE = 1_000_000;
/** Each call makes its own roots, so this holds for one call. */
const inside = new WeakMap<Root, string[]>();

/**
 * For each workspace folder that has them, the same folder in the repository's other worktrees, with the same settings.
 * A worktree that is open in the workspace is not among them.
 */
export function worktreesOf(roots: Root[]): Map<Root, Root[]> {
  const found = new Map<Root, Root[]>();
  for (const root of roots) {
    const twins = twinsOf(root.real)
      .filter((real) => !roots.some((open) => open.real === real))
      .map((real): Root => {
        const home = rootOf(roots, real);
        const prefix = home ? `${home.root.prefix}${home.relative}/` : absolutePrefix(real);
        return { ...root, kind: 'worktree', named: real, real, prefix };
      })
      .filter(exists);
    if (twins.length > 0) found.set(root, twins);
  }
  return found;
}

/** The place of a real folder in each worktree of its repository. None is reached through a link. */
export function twinsOf(folder: string): string[] {
  const top = checkoutOf(folder);
  const repository = top && repositoryOf(top);
  const twins = repository ? checkoutsOf(repository).map((other) => path.join(other, path.relative(top, folder))) : [];
  return twins.filter((twin) => realPath(twin) === twin);
}

/** The other worktrees of a folder's repository that lie inside the folder, as paths from it. */
export function worktreesInside(root: Root): string[] {
  let found = inside.get(root);
  if (!found) {
    const top = checkoutOf(root.real);
    const repository = top && repositoryOf(top);
    const checkouts = repository ? checkoutsOf(repository) : [];
    // Beside a bare repository, the worktrees are all that there is.
    found = top && checkouts.includes(top) ? checkouts.flatMap((each) => paths.within(root.real, each) || []) : [];
    inside.set(root, found);
  }
  return found;
}

/** The Git folder that holds a checkout's own state, if this folder is the top of one. */
export function gitFolderOf(checkout: string): string | undefined {
  const dotGit = path.join(checkout, '.git');
  const stats = statOf(dotGit);
  return stats?.isFile() ? pathIn(dotGit, 'gitdir: ') : stats && dotGit;
}

/** The nearest folder, from this one up, that has a `.git`. */
export function checkoutOf(folder: string): string | undefined {
  if (statOf(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : checkoutOf(path.dirname(folder));
}

/** A model that is not told so takes "nothing here" in such a folder for "nothing in the repository". */
export function isPartOfCheckout({ kind, real }: Root): boolean {
  return kind === 'workspace' && (checkoutOf(real) ?? real) !== real;
}

/**
 * The Git folder that a checkout shares with its other worktrees. Anybody can write a `.git` file, or an entry under
 * `worktrees`, so the two must name each other. A link counts as neither.
 */
function repositoryOf(checkout: string): string | undefined {
  const dotGit = path.join(checkout, '.git');
  if (statOf(dotGit)?.isDirectory()) return dotGit;
  const entry = pathIn(dotGit, 'gitdir: ');
  const isMutual = entry && path.basename(path.dirname(entry)) === 'worktrees' && checkoutIn(entry) === checkout;
  return isMutual ? path.dirname(path.dirname(entry)) : undefined;
}

function checkoutsOf(repository: string): string[] {
  const entries = attempt(() => fs.readdirSync(path.join(repository, 'worktrees'))) ?? [];
  const linked = entries
    .flatMap((name) => checkoutIn(path.join(repository, 'worktrees', name)) ?? [])
    .filter((checkout) => repositoryOf(checkout) === repository);
  return linked.length > 0 && hasMainCheckout(repository) ? [path.dirname(repository), ...linked] : linked;
}

/** A repository of dotfiles has the home folder for its checkout, and that is no project. */
function hasMainCheckout(repository: string): boolean {
  if (path.basename(repository) !== '.git' || path.dirname(repository) === realPath(os.homedir())) return false;
  return !/^\s*bare\s*=\s*true/im.test(textOf(path.join(repository, 'config')) ?? '');
}

/** The checkout that an entry under `worktrees` claims. */
function checkoutIn(entry: string): string | undefined {
  const dotGit = pathIn(path.join(entry, 'gitdir'), '');
  return dotGit && path.dirname(dotGit);
}

/** The real path that a file names after this label. A network path is not touched. */
function pathIn(file: string, label: string): string | undefined {
  const text = textOf(file);
  if (!text?.startsWith(label)) return undefined;
  const named = path.resolve(path.dirname(file), text.slice(label.length).trim());
  return paths.isNetwork(named) && path.parse(named).root !== path.parse(file).root ? undefined : realPath(named);
}

function textOf(file: string): string | undefined {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= LARGEST_FILE ? attempt(() => fs.readFileSync(file, 'utf8')) : undefined;
}
