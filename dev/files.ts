import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from './project';

export type Content = string | Buffer | { link: string } | { fifo: true } | { folder: true };
export type Files = Record<string, Content>;

export const onWindows = process.platform === 'win32';
export const onLinux = process.platform === 'linux';

export function write(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === 'string' || Buffer.isBuffer(content)) fs.writeFileSync(file, content);
    else if ('link' in content) fs.symlinkSync(content.link, file);
    else if ('fifo' in content) execFileSync('mkfifo', [file]);
    else fs.mkdirSync(file, { recursive: true });
  }
}

let parent: string | undefined;

/** A new folder with these files. It has a parent of its own, so `../x` lies outside it. */
export function folderWith(files: Files = {}, name = 'project') {
  parent ??= temporaryFolder('agent-grep-test');
  const folder = path.join(fs.mkdtempSync(path.join(parent, 't')), name);
  fs.mkdirSync(folder);
  write(folder, files);
  return folder;
}

/** Runs Git with none of this user's settings. */
export function git(cwd: string, ...args: string[]) {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: path.join(cwd, 'no-such-file'), GIT_CONFIG_NOSYSTEM: '1' };
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    env,
    stdio: 'pipe',
  });
}

/** A new repository in which these files are committed. */
export function repositoryWith(files: Files) {
  const folder = folderWith(files);
  for (const args of [['init'], ['add', '.'], ['commit', '--message', 'Start']]) git(folder, ...args);
  return folder;
}

/** The same content under each of these names. */
export function each(names: string[], content: Content = 'needle\n'): Files {
  return Object.fromEntries(names.map((name) => [name, content]));
}

export function numbered(count: number, name: (n: number) => string) {
  return Array.from({ length: count }, (_, n) => name(n));
}
