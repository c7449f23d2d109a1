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

export function isBinary(head: Buffer, relative: string, setting: string, size: number): boolean {
  const isSource = hasLanguageExtension(relative);
  if ((isSource && size <= LARGE_BYTES) || encodingOf(head, setting)[0].startsWith('utf16')) return false;
  const start = head.subarray(0, HEAD_BYTES);
  // A video can end in `.ts`.
  return isSource ? start.filter((byte) => byte === 0).length > STRAY_NULS : start.includes(0);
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
  if (file.unsaved !== undefined) start = head.subarray(0, head.write(file.unsaved));
  else if (!surelyText || setting !== 'utf8') {
    const { fd, stats } = openFile(file.location);
    file.size = stats.size;
    try {
      start = head.subarray(0, fs.readSync(fd, head, 0, HEAD_BYTES, 0));
    } finally {
      fs.closeSync(fd);
    }
  }
  if (!surelyText && isBinary(start, file.relative, setting, file.size ?? 0)) return false;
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
