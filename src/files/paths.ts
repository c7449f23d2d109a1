import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { quote } from '../core/wording';

/** How compilers, stack traces, links and test runners point into a file: `:12:5`, `:12-20`, `#L12`, `(12,5)`, `::test`. */
export const LINE_SUFFIX =
  /(?<=[^\\/])(?:(?::\d+(?:[:-]\d+)?:?)+|#L\d+(?:-L?\d+)?|(?<=\.\w+)(?:\(\d+(?:,\d+)?\)|(?:::\w+)+))$/;

const PYTHON_FRAME = /^File (".*"), line \d+.*/;

/** Path arithmetic for one operating system. It never touches the disk. */
export class Paths {
  readonly native: path.PlatformPath;

  constructor(
    private readonly platform: NodeJS.Platform,
    private readonly home: string,
  ) {
    this.native = platform === 'win32' ? path.win32 : path.posix;
  }

  withSlashes(location: string): string {
    return this.platform === 'win32' ? location.replaceAll('\\', '/') : location;
  }

  /** An absolute path with `/` and none at either end, as globs see it. */
  forGlobs(location: string): string {
    return this.withSlashes(location).replace(/^\/+|\/+$/g, '');
  }

  /** The way from a folder to something in it, with `/`: empty for the folder itself, undefined if it is outside. */
  within(folder: string, location: string): string | undefined {
    // `relative` resolves both paths first, and a search asks this hundreds of times.
    const rest = location.startsWith(folder + this.native.sep) ? location.slice(folder.length + 1) : '';
    const isTidy = !/(?:^|[\\/])\.{0,2}(?:[\\/]|$)/.test(rest);
    const way = this.withSlashes(isTidy ? rest : this.native.relative(folder, location));
    return way === '..' || way.startsWith('../') || this.native.isAbsolute(way) ? undefined : way;
  }

  /** On Windows, `\src` and `C:src` are neither: they depend on a current drive or folder. */
  isAbsolute(text: string): boolean {
    return this.platform === 'win32' ? /^(?:[a-z]:[\\/]|[\\/]{2})/i.test(text) : text.startsWith('/');
  }

  /** Opening one makes Windows send the user's credentials to that host. */
  isNetwork(location: string): boolean {
    return this.platform === 'win32' && /^[\\/]{2}/.test(location);
  }

  climbs(text: string): boolean {
    return this.withSlashes(text).split('/').includes('..');
  }

  expandHome(text: string): string {
    return /^~(?:$|[\\/])/.test(text) ? this.home + text.slice(1) : text;
  }

  /** What a typed path may mean, the most literal first. */
  readings(typed: string): string[] {
    const bare = this.unquote(typed.trim().replace(PYTHON_FRAME, '$1'));
    const plain = this.fromUri(bare);
    const tidy = this.platform === 'win32' ? plain : plain.replaceAll('\\', '/');
    const spellings = [plain, tidy, tidy.normalize('NFC'), tidy.normalize('NFD'), tidy.replace(LINE_SUFFIX, '')];
    // Padding, quotes and a scheme can be part of a name only outside Windows.
    const all = [...(this.platform === 'win32' ? [] : [typed]), ...spellings].map((text) => this.checked(text, typed));
    return [...new Set(all)];
  }

  private unquote(text: string): string {
    try {
      // An answer quotes a name with a control character, which Windows has none of.
      if (this.platform !== 'win32' && /^".*"$/s.test(text)) return JSON.parse(text) as string;
    } catch {
      // The quotes are a person's.
    }
    return text.replace(/^(["'`])(.*)\1$/s, '$2');
  }

  private fromUri(text: string): string {
    if (!/^file:\/\//i.test(text)) return text;
    try {
      return fileURLToPath(text, { windows: this.platform === 'win32' });
    } catch {
      throw malformed(text, 'is not a valid file URI');
    }
  }

  private checked(text: string, typed: string): string {
    if (text.length > LIMITS.pathLength) throw malformed(typed, `has over ${LIMITS.pathLength} characters`);
    if (text.includes('\0')) throw malformed(typed, 'holds a NUL');
    if (/^(?!file:)[a-z][\w+.-]+:\/\//i.test(text)) throw malformed(typed, 'is a URL');
    if (this.platform !== 'win32') return text;
    // The long-path prefix, and the `/c:/` that a URI's path has.
    const plain = text.replace(/^[\\/]{2}\?[\\/]UNC[\\/]/i, '\\\\').replace(/^(?:[\\/]{2}\?)?[\\/](?=[a-z]:)/i, '');
    if (/^[\\/]{2}[.?][\\/]/.test(plain)) throw malformed(typed, 'names a device');
    // `.env::$DATA` would open a denied file under another name.
    if (
      plain
        .replace(LINE_SUFFIX, '')
        .replace(/^[a-z]:[\\/]/i, '')
        .includes(':')
    )
      throw malformed(typed, 'has a stray colon');
    return plain;
  }
}

function malformed(typed: string, cause: string): GrepError {
  return new GrepError('InvalidPath', `the path ${quote(typed)} ${cause}`, 'Give a file or folder in the workspace.');
}

export const paths = new Paths(process.platform, os.homedir());

/** Joins two parts of a relative path, of which either may be empty. */
export function below(folder: string, name: string): string {
  return folder && name ? `${folder}/${name}` : folder || name;
}

export function parentOf(relative: string): string {
  return relative.slice(0, Math.max(0, relative.lastIndexOf('/')));
}

/** Whether a relative path is this folder, or lies in it. */
export function isUnder(folder: string, relative: string): boolean {
  return (
    folder === '' ||
    (relative.startsWith(folder) && (relative.length === folder.length || relative[folder.length] === '/'))
  );
}

/** The deepest folder that holds both, or is one of them. */
export function commonFolder(a: string, b: string): string {
  let folder = a;
  while (!isUnder(folder, b)) folder = parentOf(folder);
  return folder;
}
