import fs from 'node:fs';
import path from 'node:path';
import type { Project } from './engine';

/** Which of these files are read by a project's start and by a search on each route. */
export async function filesRead(
  root: string,
  names: string[],
  open: (root: string) => Promise<Project>,
  pattern: string,
) {
  // A read moves an access time that is older than the file's last change.
  for (const name of names) fs.utimesSync(path.join(root, name), 1, 2);
  const project = await open(root);
  for (const call of [{}, { include_all: true }, { include: '*' }, { pattern: 'absent' }, { mode: 'symbols' }])
    await project.grep({ pattern, ...call });
  return names.filter((name) => fs.statSync(path.join(root, name)).atimeMs !== 1000);
}
