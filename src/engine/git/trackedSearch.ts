/** Finds the tracked files that a backend has left out, because an ignore rule fits them. */
import fs from 'node:fs';
import { Pace } from '../../core/pace';
import { openable, pathFromBytes } from '../../files/fileNames';
import { below, parentOf, paths } from '../../files/paths';
import { attempt, statOf } from '../../files/realPath';
import type { OnPath, Task } from '../backend';
import { listingsOf } from '../folderListings';
import type { SearchScope } from '../searchScope';

/** Finds those among the files and folders that a walk ignored. */
export function findTrackedAmong(ignored: string[], scope: SearchScope, task: Task, found: OnPath): Promise<void> {
  const entries = ignored.filter((relative) => !scope.skips.hasFolder(relative));
  const suspects = entries.flatMap((relative) => [...scope.rules.tracked.at(relative)]);
  return confirm(suspects, new Set(), scope, task, found);
}

/** Finds those that a listing lacks. */
export async function findTrackedBesides(
  listed: string[],
  scope: SearchScope,
  task: Task,
  found: OnPath,
): Promise<void> {
  const { tracked } = scope.rules;
  const nested = [...(await listingsOf(scope, task.signal))].filter(([, { ignoreFiles }]) =>
    ignoreFiles.includes('.git'),
  );
  const suspects = [...tracked.at(scope.target.relative)].concat(
    nested.flatMap(([folder]) => tracked.ofNested(folder)),
  );
  await confirm(suspects, new Set(listed.map((relative) => tracked.keyOf(relative))), scope, task, found);
}

/** Passes on each tracked path that is searched and is a file on the disk, unless its key has been seen. */
async function confirm(
  suspects: string[],
  seen: Set<string>,
  scope: SearchScope,
  { signal, report }: Task,
  found: OnPath,
): Promise<void> {
  const { rules } = scope;
  const { tracked } = rules;
  const pace = new Pace(signal);
  const folders = new Map<string, string | undefined>();
  for (const name of suspects) {
    const key = tracked.keyOf(name);
    if (seen.has(key)) continue;
    seen.add(key);
    if (pace.due) await pace.rest();
    const parent = parentOf(name);
    if (!folders.has(parent)) folders.set(parent, folderOnDisk(scope, parent));
    const folder = folders.get(parent);
    if (folder === undefined) continue;
    const relative = below(folder, name.slice(name.lastIndexOf('/') + 1));
    try {
      const stats = fs.lstatSync(openable(scope.locationOf(relative)), { throwIfNoEntry: false });
      if (stats?.isFile() && !rules.excludes(relative, false)) found(relative, stats.size);
      // A submodule.
      else if (stats?.isDirectory()) for (const inner of tracked.ofNested(relative)) suspects.push(inner);
    } catch (error) {
      if (scope.accepts(relative)) report.failed(scope.file(relative), error);
    }
  }
  // The answer is the same whether or not anything was ignored.
  tracked.around('');
  for (const [relative, cause] of tracked.unreadable) report.unreadable.set(scope.file(relative).path, cause);
}

/** A folder as the disk spells it. Undefined if it is gone or not searched, or if a link or a `..` leads to it. */
function folderOnDisk(scope: SearchScope, folder: string): string | undefined {
  if (folder === '') return '';
  const location = openable(scope.locationOf(folder));
  if (scope.skips.hasFolder(folder) || !statOf(location)) return undefined;
  const real = attempt(() => pathFromBytes(fs.realpathSync.native(location, 'buffer')));
  const relative = real && paths.within(scope.root.real, real);
  const { tracked } = scope.rules;
  return relative && tracked.keyOf(relative) === tracked.keyOf(folder) ? relative : undefined;
}
