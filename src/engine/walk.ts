import { below } from '../files/paths';
import { Pace } from '../core/pace';
import type { Area } from './searchScope';
import type { Task } from './backend';
import { readFolder, type EntryKind } from '../files/fileNames';

/** Told of each entry in an area. What a skipped folder holds is not visited. */
export type Visitor = (relative: string, kind: EntryKind, skipped: boolean) => Promise<void> | void;

/** Walks an area without ripgrep, which names neither links nor what it skips. */
export async function walk(area: Area, { signal, report }: Task, visit: Visitor): Promise<void> {
  const pace = new Pace(signal);
  const folders = [area.target.relative];
  for (const folder of folders) {
    let entries: Map<string, EntryKind>;
    try {
      entries = readFolder(area.locationOf(folder));
    } catch (error) {
      if (area.loses(folder)) report.failed(area.file(folder), error);
      continue;
    }
    for (const [name, kind] of entries) {
      if (pace.due) await pace.rest();
      const relative = below(folder, name);
      if (!area.contains(relative)) continue;
      const isFolder = kind === 'folder';
      const skipped =
        area.ignoring &&
        ((isFolder ? area.skips.hasFolder(relative) : area.skips.hasFile(relative)) ||
          area.rules.ignoresEntry(relative, isFolder));
      const busy = visit(relative, kind, skipped);
      if (busy) await busy;
      if (isFolder && !skipped && area.recursive) folders.push(relative);
    }
  }
}
