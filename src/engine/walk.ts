import { below } from '../files/paths';
import { Pace } from '../core/pace';
import { SearchScope } from './searchScope';
import type { Task } from './backend';
import { readFolder, type EntryKind } from '../files/fileNames';

/** Told of each entry in a scope. What a skipped folder holds is not visited. */
export type Visitor = (relative: string, kind: EntryKind, skipped: boolean) => Promise<void> | void;

/** Walks a scope without ripgrep, which names neither links nor what it skips. */
export async function walk(scope: SearchScope, { signal, report }: Task, visit: Visitor): Promise<void> {
  const pace = new Pace(signal);
  // The visitor learns what is skipped even where a filter leaves it out too.
  const whole = new SearchScope(scope.target, { ignoring: scope.ignoring, denied: undefined });
  const folders = [scope.target.relative];
  for (const folder of folders) {
    let entries: Map<string, EntryKind>;
    try {
      entries = readFolder(scope.locationOf(folder));
    } catch (error) {
      if (scope.isSearchedPath(folder)) report.failed(scope.file(folder), error);
      continue;
    }
    for (const [name, kind] of entries) {
      if (pace.due) await pace.rest();
      const relative = below(folder, name);
      const verdict = whole.judge(relative, kind, 'disk');
      if (verdict === 'outside') continue;
      const busy = visit(relative, kind, verdict === 'skipped');
      if (busy) await busy;
      if (kind === 'folder' && verdict === 'searched' && scope.recursive) folders.push(relative);
    }
  }
}
