import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expand } from 'brace-expansion';
import ignore, { type Ignore, type Options } from 'ignore';
import { LRUCache } from 'lru-cache';
import type { Root } from '../access/roots';
import { ignoresCase } from '../files/letterCase';
import { below, parentOf, paths } from '../files/paths';
import { attempt, statOf } from '../files/realPath';
import { TrackedFiles } from './git/trackedFiles';

/** In order of precedence. */
export const IGNORE_FILES = ['.rgignore', '.ignore', '.gitignore'];
/** How many of those are ripgrep's own. Unlike Git's, they apply to tracked files too. */
const OWN_KINDS = 2;
export const REPOSITORY_MARKS = ['.git', '.jj'];

/** One folder's ignore files, by precedence: those of `IGNORE_FILES`, then Git's `info/exclude`. */
interface Level {
  files: (IgnoreFile | undefined)[];
  isRepository: boolean;
  /** The length of this folder's path with its slash, which a path below it starts with. */
  length: number;
  parent: Level | undefined;
}

/**
 * Reads ignore files as ripgrep does, for the questions that ripgrep cannot be asked: whether `path` or an
 * unsaved file is ignored, and what the fallback lists. The index takes its word only until ripgrep has answered.
 * It remembers what it has read, so an instance serves one search.
 */
export class IgnoreRules {
  /** The root is in no repository, or its repository ignores it. Then no ignore file above it applies. */
  readonly standalone: boolean;
  readonly rootIsIgnored: boolean;
  /** Whether an ignore file exists above the root. */
  readonly hasRulesAbove: boolean;
  /** The files read, or looked for, that lie above the root or in a `.git` folder, where nothing watches. */
  readonly unwatched = new Set<string>();
  readonly tracked: TrackedFiles;
  private readonly enabled: boolean;
  private readonly ignoresCase: boolean;
  private readonly keptFolders = new Map<string, boolean>();
  private readonly levels = new Map<string, Level>();
  private readonly ignoredFolders = new Map([['', false]]);
  private readonly top: string;
  private readonly root: string;
  private global: [IgnoreFile | undefined] | undefined;

  constructor({ real, useIgnoreFiles }: Root) {
    this.enabled = useIgnoreFiles !== false;
    this.ignoresCase = ignoresCase(real);
    this.tracked = new TrackedFiles(real, this.ignoresCase);
    this.top = path.parse(real).root;
    this.root = paths.within(this.top, real) ?? '';
    const own = this.level(this.root);
    const above: Level[] = [];
    for (let level = own.parent; level; level = level.parent) above.push(level);
    this.standalone = false;
    this.hasRulesAbove = above.some((level) => level.files.some(Boolean));
    const isIgnored = (folder: string): boolean =>
      folder !== '' && (isIgnored(parentOf(folder)) || this.judge(folder, true));
    this.rootIsIgnored = !own.isRepository && this.hasRulesAbove && isIgnored(this.root);
    this.standalone = this.rootIsIgnored || ![own, ...above].some((level) => level.isRepository);
    if (this.standalone) own.parent = undefined;
  }

  /** Whether the rules keep an entry from being searched. */
  excludes(relative: string, isFolder: boolean): boolean {
    // Git's rules are many, and slow to try.
    return relative !== '' && !this.keeps(relative, isFolder) && this.ignores(relative, isFolder);
  }

  /** Whether an entry is searched whatever Git's rules say, because it is tracked or holds what is. */
  keeps(relative: string, isFolder: boolean): boolean {
    const verdict =
      (isFolder ? this.keptFolders.get(relative) : undefined) ??
      (this.enabled &&
        this.tracked.has(relative) &&
        !this.excludes(parentOf(relative), true) &&
        !this.judge(below(this.root, relative), isFolder, undefined, OWN_KINDS));
    if (isFolder) this.keptFolders.set(relative, verdict);
    return verdict;
  }

  /** Whether a rule fits an entry or a folder that it is in, tracked or not. */
  ignores(relative: string, isFolder: boolean): boolean {
    const known = isFolder ? this.ignoredFolders.get(relative) : undefined;
    const verdict =
      known ?? (this.ignores(parentOf(relative), true) || this.judge(below(this.root, relative), isFolder, relative));
    if (isFolder) this.ignoredFolders.set(relative, verdict);
    return verdict;
  }

  /** Reads the rules for what a folder holds, so that `unwatched` covers them. */
  readFor(folder: string): void {
    this.level(below(this.root, folder));
    this.globalRules();
    if (this.enabled) this.tracked.around('');
  }

  /** Git's own ignore file for this user, which is read on first use. */
  private globalRules(): IgnoreFile | undefined {
    if (!this.global) {
      const configHome = process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config');
      const configs = [path.join(os.homedir(), '.gitconfig'), path.join(configHome, 'git', 'config')];
      const named = configs.map(
        (config) => /^\s*excludesfile\s*=\s*"?\s*(\S+?)\s*"?\s*$/im.exec(this.read(config, true) ?? '')?.[1],
      );
      const location = paths.expandHome(named.find(Boolean) ?? path.join(configHome, 'git', 'ignore'));
      this.global = [this.load(location, true)];
    }
    return this.global[0];
  }

  private judge(entry: string, isFolder: boolean, fromRoot?: string, kinds = 4): boolean {
    const nearest = this.level(parentOf(entry));
    let inRepository = this.standalone;
    for (let level: Level | undefined = nearest; level; level = level.parent) inRepository ||= level.isRepository;
    for (let kind = 0; kind < (inRepository ? kinds : OWN_KINDS); kind++) {
      for (let level: Level | undefined = nearest; level; level = level.parent) {
        const verdict = level.files[kind]?.judge(entry.slice(level.length), isFolder);
        if (verdict !== undefined) return verdict;
        // Git's rules stop at the repository's root.
        if (kind >= OWN_KINDS && level.isRepository && !this.standalone) break;
      }
    }
    return inRepository && fromRoot !== undefined && (this.globalRules()?.judge(fromRoot, isFolder) ?? false);
  }

  private level(folder: string): Level {
    let level = this.levels.get(folder);
    if (!level) {
      const location = path.join(this.top, folder);
      const above = folder.length < this.root.length;
      const marks = REPOSITORY_MARKS.map((name) => path.join(location, name));
      const [git, ...others] = marks.map(statOf);
      const files = IGNORE_FILES.map((name) => this.load(path.join(location, name), above));
      if (git)
        files.push(
          this.load(path.join(git.isFile() ? this.commonFolder(marks[0]) : marks[0], 'info', 'exclude'), true),
        );
      if (above && !git) this.unwatched.add(marks[0]);
      const parent = folder === '' ? undefined : this.level(parentOf(folder));
      level = { files, isRepository: [git, ...others].some(Boolean), length: folder ? folder.length + 1 : 0, parent };
      this.levels.set(folder, level);
    }
    return level;
  }

  /** A worktree's `.git` file leads to the folder that all worktrees share. */
  private commonFolder(gitFile: string): string {
    const own = /^gitdir: (.*)/.exec(this.read(gitFile, false) ?? '')?.[1] ?? '';
    const common = this.read(path.resolve(path.dirname(gitFile), own, 'commondir'), false);
    return common === undefined ? gitFile : path.resolve(path.dirname(gitFile), own, common.trim());
  }

  private load(location: string, unwatched: boolean): IgnoreFile | undefined {
    const text = this.enabled ? this.read(location, unwatched) : undefined;
    return text === undefined ? undefined : new IgnoreFile(text, this.ignoresCase);
  }

  private read(location: string, unwatched: boolean): string | undefined {
    const stats = statOf(location);
    if (unwatched || stats?.isSymbolicLink() || (stats && stats.nlink > 1)) this.unwatched.add(location);
    const bytes = stats && attempt(() => (fs.statSync(location).isFile() ? fs.readFileSync(location) : undefined));
    if (!bytes) return undefined;
    // Ripgrep stops at the first line that is not UTF-8.
    return isUtf8(bytes) ? bytes.toString() : bytes.toString().replace(/[^\n]*\ufffd.*/s, '');
  }
}

const parsed = new LRUCache<string, Ignore>({ max: 500 });

class IgnoreFile {
  private readonly byDepth: Ignore[] = [];
  private readonly options: Options;

  constructor(
    private readonly text: string,
    ignorecase: boolean,
  ) {
    this.options = { ignorecase, allowRelativePaths: true };
  }

  /** True to ignore, false to keep, undefined if no rule matches. */
  judge(relative: string, isFolder: boolean): boolean | undefined {
    const depth = relative.split('/').length;
    // The library also judges an entry by its folders, which another ignore file may have brought back.
    this.byDepth[depth] ??= ignore(this.options)
      .add(this.rules())
      .add(Array.from({ length: depth - 1 }, (_, i) => `!/${'*/'.repeat(i + 1)}`));
    const { ignored, unignored } = this.byDepth[depth].test(isFolder ? `${relative}/` : relative);
    return ignored || unignored ? ignored : undefined;
  }

  private rules(): Ignore {
    const key = `${this.options.ignorecase} ${this.text}`;
    const rules = parsed.get(key) ?? ignore(this.options).add(this.text.split(/\r?\n/).flatMap(asGitRules));
    parsed.set(key, rules);
    return rules;
  }
}

/** Unlike Git, ripgrep reads `{a}` and `{a,b}` as choices, and knows no `[:digit:]`. */
function asGitRules(line: string): string[] {
  const simpler = line.replace(/(?<!\\)\{([^{},]+)\}/g, '$1').replace(/(?<!\\)\[\[:/g, '[\\[:');
  if (simpler !== line) return asGitRules(simpler);
  return /^(?!#)[^{]*\{[^,]*,/.test(line) ? expand(line, { max: 1_000 }) : [line];
}
