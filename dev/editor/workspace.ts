import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../project';

export type Files = Record<string, string | Uint8Array>;

/** A folder called `name` that holds these files, by its real path. It is removed when the process exits. */
export function createWorkspace(files: Files, name = 'project'): string {
  const folder = path.join(temporaryFolder('workspace'), name);
  fs.mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
}
