import fs from 'node:fs';
import { encodingOf, openFile } from '../files/fileText';
import { isNotebook } from '../files/notebook';
import { hasLanguageExtension } from '../request/fileTypes';
import type { Job } from './backend';
import { readNotebook } from './notebooks';
import type { SearchFile } from './searchScope';

/** Git's rule: a NUL this early makes a file binary. */
const HEAD_BYTES = 8_000;

export function isBinary(head: Buffer, relative: string, setting: string): boolean {
  if (hasLanguageExtension(relative) || encodingOf(head, setting)[0].startsWith('utf16')) return false;
  return head.subarray(0, HEAD_BYTES).includes(0);
}

const head = Buffer.allocUnsafeSlow(HEAD_BYTES);

/** Whether a file is text. If it is, `file.encoding` is set, and a notebook is read. Throws if it cannot be read. */
export function sniff(file: SearchFile, asText = false): boolean {
  if (isNotebook(file.relative)) file.notebook ??= readNotebook(file.location, file.unsaved);
  if (file.notebook) file.encoding = 'utf8';
  if (file.encoding !== undefined) return true;
  const setting = file.unsaved === undefined ? file.configuredEncoding : 'utf8';
  const surelyText = asText || file.scope.target.kind === 'file' || hasLanguageExtension(file.relative);
  let start = head.subarray(0, 0);
  if (file.unsaved !== undefined) start = head.subarray(0, head.write(file.unsaved));
  else if (!surelyText || setting !== 'utf8') {
    const { fd } = openFile(file.location);
    try {
      start = head.subarray(0, fs.readSync(fd, head, 0, HEAD_BYTES, 0));
    } finally {
      fs.closeSync(fd);
    }
  }
  if (!surelyText && isBinary(start, file.relative, setting)) return false;
  file.encoding = encodingOf(start, setting)[1] > 0 ? 'utf8' : setting;
  return true;
}

/** `sniff` for a search, which reports the files that it passes over. */
export function isText(file: SearchFile, job: Job): boolean {
  try {
    if (sniff(file, job.asText)) return true;
    job.report.binaries.push(file);
  } catch (error) {
    job.report.failed(file, error);
  }
  return false;
}
