import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const projectRoot = path.resolve(__dirname, '..');

/** Holds the editors that the tests and `npm start` download, so that they outlive a clone. */
export const cacheFolder = path.resolve(process.env.AGENT_GREP_CACHE || path.join(os.tmpdir(), 'agent-grep-cache'));

export function readJson<T>(...segments: string[]): T {
  return JSON.parse(fs.readFileSync(path.join(...segments), 'utf8')) as T;
}

/** A new folder, by its real path, that is removed when this process exits. */
export function temporaryFolder(name: string): string {
  if (temporaries.length === 0) process.once('exit', () => temporaries.forEach(removeFolder));
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), `${name}-`)));
  temporaries.push(folder);
  return folder;
}

const temporaries: string[] = [];

export function removeFolder(folder: string): void {
  // Retries, since a process that was just ended may still hold a file.
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

/** Runs a script's body, and turns a failure into its message and an exit code. */
export function runScript(main: () => Promise<void>): void {
  main().catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  });
}
