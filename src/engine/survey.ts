import { below, isUnder } from '../files/paths';
import type { SearchScope } from './searchScope';
import type { Task } from './backend';
import type { RootIndex } from './index/rootIndex';
import { walk } from './walk';

/** What a scope holds besides the files that are searched. Paths are from its root. */
export interface Survey {
  links: string[];
  /** Ignored files and folders, whatever the filters say. */
  skipped: Map<string, 'file' | 'folder'>;
  /** Denied files that the call selects, ignored ones included. */
  denied: string[];
  /** How many files the call selects, and may read. */
  selected: number;
}

export async function surveyByWalking(scope: SearchScope, task: Task): Promise<Survey> {
  const survey: Survey = { links: [], skipped: new Map(), denied: [], selected: 0 };
  await walk(scope, task, (relative, kind, skipped) => {
    if (kind === 'link' && !skipped) survey.links.push(relative);
    else if (skipped && (kind === 'file' || kind === 'folder')) survey.skipped.set(relative, kind);
    if (kind !== 'file' || !scope.filter.passes(relative)) return;
    if (scope.isDenied(relative)) survey.denied.push(relative);
    else if (!skipped) survey.selected++;
  });
  return survey;
}

export function surveyOfIndex(scope: SearchScope, index: RootIndex): Survey {
  const { tree, unindexed } = index;
  const skipped = new Map([...tree.skipped].filter(([relative]) => scope.contains(relative)));
  const skippedFiles = [...skipped].filter(([, kind]) => kind === 'file').map(([relative]) => relative);
  // Nothing denied is ever signed.
  const denied = [...unindexed.keys(), ...skippedFiles].filter(
    (relative) => scope.contains(relative) && scope.isDenied(relative) && scope.filter.passes(relative),
  );
  let selected = 0;
  if (scope.filter.isEmpty && !scope.skips.hasConditions) selected = index.count(scope);
  else {
    for (const folder of tree.folders.values()) {
      if (!isUnder(scope.target.relative, folder.relative)) continue;
      for (const [name, child] of folder.children) {
        if (child.kind !== 'file' || !child.listed) continue;
        const relative = below(folder.relative, name);
        if (scope.accepts(relative)) selected++;
        else if (scope.contains(relative) && scope.skips.hasBySibling(relative)) skipped.set(relative, 'file');
      }
    }
  }
  return { links: [...tree.links].filter((link) => scope.contains(link)), skipped, denied, selected };
}
