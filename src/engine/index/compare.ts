import { below, isUnder, parentOf } from '../../files/paths';
import { attempt, statOf } from '../../files/realPath';
import type { Pace } from '../../core/pace';
import { openable, readFolder, stampOf, stampThrough } from '../../files/fileNames';
import { Folder, identityOf, type Child, type FileTree } from './fileTree';

const KINDS: Record<Child['kind'], string> = {
  file: 'file',
  folder: 'folder',
  'skipped-folder': 'folder',
  link: 'link',
  other: 'other',
};

/** Finds changes without events, by comparing what bears on one folder with the disk. */
export async function compare(tree: FileTree, subfolder: string, pace: Pace): Promise<void> {
  for (const folder of tree.folders.values()) {
    // The folders above hold ignore files, and the subfolder's own name.
    if (!isUnder(subfolder, folder.relative) && !isUnder(folder.relative, subfolder)) continue;
    // A folder's own mtime would be quicker, but FAT and some network mounts do not keep it.
    const entries = attempt(() => readFolder(tree.scope.locationOf(folder.relative))) ?? new Map<string, string>();
    for (const name of entries.keys()) if (!folder.children.has(name)) tree.touch(folder, name);
    for (const [name, child] of folder.children) {
      if (pace.due) await pace.rest();
      if (entries.get(name) !== KINDS[child.kind] || differs(tree, below(folder.relative, name), child))
        tree.touch(folder, name);
    }
  }
}

function differs(tree: FileTree, relative: string, child: Child): boolean {
  if (child.kind !== 'file' && !(child instanceof Folder)) return false;
  const stats = statOf(openable(tree.scope.locationOf(relative)));
  return child.kind === 'file' ? stampOf(stats) !== child.stamp : identityOf(stats) !== child.identity;
}

/** Compares what no watch covers: the root itself, ignore files elsewhere, Git's index, and files with other names. */
export function compareUnwatched(tree: FileTree, subfolder: string): void {
  if (differs(tree, '', tree.top)) tree.markAllStale();
  for (const [location, stamp] of tree.unwatched) if (stampThrough(location) !== stamp) tree.markAllStale();
  for (const [location, stamp] of tree.gitIndexes) if (stampThrough(location) !== stamp) tree.trackedChanged = true;
  for (const [relative, file] of tree.hardLinked) {
    const folder =
      file.listed &&
      isUnder(subfolder, relative) &&
      differs(tree, relative, file) &&
      tree.folders.get(parentOf(relative));
    if (folder) tree.touch(folder, relative.slice(relative.lastIndexOf('/') + 1));
  }
}
