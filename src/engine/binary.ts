import fs from 'node:fs';
import { openable } from '../files/fileNames';
import { encodingOf, openFile } from '../files/fileText';
import { isNotebook } from '../files/notebook';
import { statOf } from '../files/realPath';
import { hasLanguageExtension } from '../request/fileTypes';
import type { Job } from './backend';
import { readNotebook } from './notebooks';
import type { SearchFile } from './searchScope';

/** Git's rule: a NUL this early makes a file binary. */
const HEAD_BYTES = 8_000;

/** A larger file is not read until its first bytes have shown it to be text, whatever its name. */
export const LARGE_BYTES = 2 ** 21;
/** Source may have a NUL in a string. Even random bytes have several times as many. */
const STRAY_NULS = 8;

function isBinary(head: Buffer, relative: string, setting: string, size: number): boolean {
  const isSource = hasLanguageExtension(relative);
  if ((isSource && size <= LARGE_BYTES) || encodingOf(head, setting)[0].startsWith('utf16')) return false;
  const start = head.subarray(0, HEAD_BYTES);
  // A video can end in `.ts`.
  return isSource ? start.filter((byte) => byte === 0).length > STRAY_NULS : start.includes(0);
}

/** A larger file is sampled throughout: a search holds a whole line in memory, and a run of NULs is one line. */
const HUGE_BYTES = 2 ** 24;
const MOST_WINDOWS = 256;
const LEAST_STEP = 2 ** 20;

/** An `unsearchable` file is wanted, but would take too much memory. */
export type Verdict = 'text' | 'binary' | 'unsearchable';

/** Judges an open file that starts with `head`. With `asText` it is wanted even if it is binary. */
export function verdictOf(
  { fd, size }: { fd: number; size: number },
  head: Buffer,
  relative: string,
  setting: string,
  asText = false,
): Verdict {
  const startsBinary = isBinary(head, relative, setting, size);
  if (startsBinary && !asText && !(size > HUGE_BYTES && isLogWithHole(fd, size, head))) return 'binary';
  if (size <= HUGE_BYTES) return 'text';
  const { hasDense, hasText, longestLine } = sample(fd, size, encodingOf(head, setting)[0]);
  if (!hasDense && !startsBinary) return 'text';
  if (!hasText && !asText) return 'binary';
  return longestLine > HUGE_BYTES ? 'unsearchable' : 'text';
}

const windowBytes = new Uint8Array(HEAD_BYTES);

/** A log that is emptied under its writer starts with NULs, has no other control bytes there, and ends in text. */
function isLogWithHole(fd: number, size: number, head: Buffer): boolean {
  const isControl = (byte: number): boolean => byte < 0x20 && !'\0\t\n\r\x1b'.includes(String.fromCharCode(byte));
  if (head.subarray(0, HEAD_BYTES).some(isControl)) return false;
  const tail = windowBytes.subarray(0, fs.readSync(fd, windowBytes, 0, HEAD_BYTES, size - HEAD_BYTES));
  return !tail.includes(0) && tail.includes(0x0a);
}

/** Reads evenly spaced windows, from a file's start to its end. The length of its longest line is an estimate. */
function sample(
  fd: number,
  size: number,
  encoding: string,
): { hasDense: boolean; hasText: boolean; longestLine: number } {
  const steps = Math.min(MOST_WINDOWS, Math.ceil(size / LEAST_STEP));
  const step = (size - HEAD_BYTES) / steps;
  const lineEnd = encoding === 'utf16be' ? 0x0a00 : 0x0a;
  const found = { hasDense: false, hasText: false, longestLine: 0 };
  for (let i = 0, line = 0; i <= steps; i++) {
    // An even position, where a UTF-16 unit starts.
    const length = fs.readSync(fd, windowBytes, 0, HEAD_BYTES, 2 * Math.floor((i * step) / 2));
    const units = encoding.startsWith('utf16')
      ? new Uint16Array(windowBytes.buffer, 0, length >> 1)
      : windowBytes.subarray(0, length);
    let nuls = 0;
    for (let at = units.indexOf(0); at >= 0 && at < units.length; at++) if (units[at] === 0) nuls++;
    const endsLine = units.includes(lineEnd);
    found.hasDense ||= nuls > units.length / 2;
    // A header with no lines is no sign of text.
    found.hasText ||= nuls === 0 && (endsLine || i > 0);
    line = endsLine ? 0 : line + step;
    found.longestLine = Math.max(found.longestLine, line);
  }
  return found;
}

const head = Buffer.allocUnsafeSlow(HEAD_BYTES);

/** Whether a file is text. If it is, `file.encoding` is set, and a notebook is read. Throws if it cannot be read. */
export function sniff(file: SearchFile, asText = false, isSmall = false): boolean {
  if (isNotebook(file.relative)) file.notebook ??= readNotebook(file.location, file.unsaved);
  if (file.notebook) file.encoding = 'utf8';
  if (file.encoding !== undefined) return true;
  const setting = file.unsaved === undefined ? file.configuredEncoding : 'utf8';
  const isSmallSource = hasLanguageExtension(file.relative) && (isSmall || sizeOf(file) <= LARGE_BYTES);
  const surelyText = asText || file.scope.target.kind === 'file' || isSmallSource;
  let start = head.subarray(0, 0);
  let verdict: Verdict = 'text';
  if (file.unsaved !== undefined) {
    start = head.subarray(0, head.write(file.unsaved));
    if (!surelyText && isBinary(start, file.relative, setting, file.size ?? 0)) verdict = 'binary';
  } else if (!surelyText || setting !== 'utf8' || (!isSmall && sizeOf(file) > HUGE_BYTES)) {
    const { fd, stats } = openFile(file.location);
    file.size = stats.size;
    try {
      start = head.subarray(0, fs.readSync(fd, head, 0, HEAD_BYTES, 0));
      verdict = verdictOf({ fd, size: stats.size }, start, file.relative, setting, surelyText);
    } finally {
      fs.closeSync(fd);
    }
  }
  if (verdict === 'unsearchable') throw new Error('binary data with no line ends');
  if (verdict === 'binary') return false;
  file.encoding = encodingOf(start, setting)[1] > 0 ? 'utf8' : setting;
  return true;
}

function sizeOf(file: SearchFile): number {
  return file.unsaved === undefined ? (file.size ??= statOf(openable(file.location))?.size ?? 0) : 0;
}

/** `sniff` for a search, which reports the files that it passes over. `isSmall` saves asking for the size. */
export function isText(file: SearchFile, job: Job, isSmall = false): boolean {
  try {
    if (sniff(file, job.asText, isSmall)) return true;
    job.report.binaries.push(file);
  } catch (error) {
    job.report.failed(file, error);
  }
  return false;
}
