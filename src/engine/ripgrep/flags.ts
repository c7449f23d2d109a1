import path from 'node:path';
import { below } from '../../files/paths';
import { isAbsoluteGlob } from '../../files/globSyntax';
import { ignoresCase } from '../../files/letterCase';
import { NOTEBOOK_EXTENSION } from '../../files/notebook';
import type { Pattern } from '../../request/pattern';
import type { SearchScope } from '../searchScope';
import { STREAMED_LINE_BYTES } from '../backend';

/** A configuration file would add flags silently. */
export const ALWAYS = ['--no-config', '--path-separator=/'];

/** The flags that say what matches. */
export function patternFlags(pattern: Pattern): string[] {
  const flags = [];
  if (pattern.ignoreCase) flags.push('--ignore-case');
  if (pattern.word) flags.push('--word-regexp');
  if (pattern.crlf) flags.push('--crlf');
  if (pattern.reach !== 'line') flags.push('--multiline');
  if (pattern.reach === 'multiline') flags.push('--multiline-dotall');
  if (pattern.engine === 'pcre2') flags.push('--pcre2');
  return flags;
}

export function regexFlags(pattern: Pattern): string[] {
  return [...patternFlags(pattern), '--regexp', pattern.regex];
}

/** Plain output is a third the size of JSON, but only JSON tells where a match that spans lines ends. */
export function outputFlags(pattern: Pattern): string[] {
  const plain = [
    '--heading',
    '--with-filename',
    '--null',
    '--column',
    '--stats',
    `--max-columns=${STREAMED_LINE_BYTES}`,
  ];
  return [
    // A mapped file that shrinks kills ripgrep.
    ...['--line-number', '--no-mmap', '--color=never', '--text'],
    ...(pattern.reach === 'line' ? plain : ['--json']),
    // PCRE2 may get stuck, and what it found by then must not die in a buffer.
    ...(pattern.engine === 'pcre2' ? ['--line-buffered'] : []),
  ];
}

const ENCODING_NAMES: Record<string, string> = {
  utf16le: 'utf-16le',
  utf16be: 'utf-16be',
  koi8r: 'koi8-r',
  koi8u: 'koi8-u',
  cp866: 'ibm866',
  macroman: 'macintosh',
  shiftjis: 'shift_jis',
  eucjp: 'euc-jp',
  euckr: 'euc-kr',
  cp950: 'big5',
  big5hkscs: 'big5',
  gbk: 'gbk',
  gb2312: 'gbk',
  gb18030: 'gb18030',
  utf8: 'utf-8',
};

/** Ripgrep's name for one of the editor's encodings. It lacks a few, such as the DOS code pages. */
export function encodingName(encoding: string): string | undefined {
  if (/^windows(?:125\d|874)$/.test(encoding)) return encoding.replace('windows', 'windows-');
  if (/^iso8859\d+$/.test(encoding)) return encoding.replace('iso8859', 'iso-8859-');
  return ENCODING_NAMES[encoding];
}

export function encodingFlags(encoding: string, pattern: Pattern): string[] {
  return encoding === 'utf8' && !pattern.decodes ? [] : [`--encoding=${encodingName(encoding)}`];
}

/** The flags and the path with which ripgrep, run in the scope's root, walks it. They only save time. */
export function walkFlags(scope: SearchScope): string[] {
  const { relative, nestedRoots } = scope.target;
  const { exclude, keep } = scope.filter.filters;
  const excluded = keep.length > 0 ? [] : exclude.filter((glob) => !isAbsoluteGlob(glob));
  const left = [
    ...(scope.ignoring ? scope.skips.globs.globs : []),
    ...excluded.flatMap((glob) => [glob, glob.startsWith('**/') || !isPlain(relative) ? glob : below(relative, glob)]),
    ...[...nestedRoots, ...(scope.ignoring ? scope.skips.worktrees : [])]
      .filter(isPlain)
      .map((nested) => `${nested}/**`),
  ];
  const flags = ['--hidden', '--no-ignore-messages', ...pruning(left)];
  let start = relative;
  if (ignoresCase(scope.root.real)) flags.push('--ignore-file-case-insensitive', '--glob-case-insensitive');
  if (!scope.usesIgnoreFiles) flags.push('--no-ignore');
  else if (scope.rules.standalone) {
    // Outside a repository nothing stops ripgrep from reading ignore files above the root. Told to read none
    // above where it starts, it has to start at the root.
    flags.push('--no-require-git');
    if (scope.rules.hasRulesAbove) flags.push('--no-ignore-parent');
    if (scope.rules.hasRulesAbove) start = '';
  }
  if (!scope.recursive) flags.push(`--max-depth=${start === relative ? 1 : relative.split('/').length + 1}`);
  return [...flags, '--', start ? `./${start}` : '.'];
}

function isPlain(text: string): boolean {
  return /^[\w./@-]*$/.test(text);
}

/** Passes on only those globs that ripgrep reads as `GlobSet` does. */
function pruning(globs: readonly string[]): string[] {
  const folders = new Set(globs.filter((glob) => glob.endsWith('/**')).map((glob) => glob.slice(0, -3)));
  // Ripgrep cannot leave out a file by a name without leaving out a folder of that name.
  return [...folders]
    .filter((glob) => isPlain(glob.replaceAll('*', '')) && glob !== '**')
    .map((glob) => `--glob=!${glob.startsWith('**/') ? '' : '/'}${glob}${globs.includes(glob) ? '' : '/'}`);
}

/** These flags share a Windows command line with the pattern. */
const MOST_DENYING_CHARS = 8_000;

/** Keeps a walk from opening these denied files, unless they are too many or cannot be spelled. */
export function denyFlags(scope: SearchScope, denied: string[]): string[] | undefined {
  const places = new Set(denied.map((relative) => scope.deniedPlaceOf(relative)));
  const flags = [...places].map((place) => `--glob=!/${place.replace(/[^\w/.\x80-\uffff-]/g, '\\$&')}`);
  const all = flags.join(' ');
  // No glob matches a name that ends in a dot, and white space at a glob's end is dropped.
  const isSpelled = all.isWellFormed() && ![...places].some((place) => /[.\s]$|\p{Cc}/u.test(place));
  return isSpelled && all.length <= MOST_DENYING_CHARS ? flags : undefined;
}

/** Formats that are nearly always binary, and often huge. */
const BULKY = `pack iso img qcow2 vmdk vhd vhdx dmg zip tar gz tgz xz bz2 zst 7z rar mp4 mov mkv avi webm wav psd
  bin safetensors gguf ckpt pt pth onnx h5 npy npz pkl parquet arrow db sqlite sqlite3 rlib pdb exe node`.split(/\s+/);

/**
 * Ripgrep's own rule for binary files is not Git's, so it is told to read all as text, and would read gigabytes in vain.
 * It has no flag to name the files that it leaves out. So bulky ones go to a preprocessor that cannot exist, and
 * the error for each tells the caller to look at its first bytes.
 */
export const SKIP_BULKY_FLAGS = [
  `--pre=${path.join(process.execPath, 'none')}`,
  ...BULKY.map((extension) => `--pre-glob=*.${extension}`),
  // These are read as the editor shows them.
  `--pre-glob=*${NOTEBOOK_EXTENSION.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)}`,
];
