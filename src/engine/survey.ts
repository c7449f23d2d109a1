import type { SearchScope } from './searchScope';
import type { Task } from './backend';
import type { RootIndex } from './index/rootIndex';
import { walk } from './walk';

/** What a scope holds besides the files that are searched. Paths are from its root. */
export interface Survey {
  /** Ignored files and folders, whatever the filters say. */
  skipped: Map<string, 'file' | 'folder'>;
  /** How many files the call selects, and may read. */
  selected: number;
}

export async function surveyByWalking(scope: SearchScope, task: Task): Promise<Survey> {
  const survey: Survey = { skipped: new Map(), selected: 0 };
  await walk(scope, task, (relative, kind, skipped) => {
    if (skipped && (kind === 'file' || kind === 'folder')) survey.skipped.set(relative, kind);
    else if (kind === 'file' && !skipped && scope.accepts(relative)) survey.selected++;
  });
  return survey;
}

export function surveyOfIndex(scope: SearchScope, index: RootIndex): Survey {
  const { tree } = index;
  const skipped = new Map([...tree.skipped].filter(([relative]) => scope.contains(relative)));
  const isCounted = scope.filter.isEmpty && !scope.skips.hasConditions;
  let selected = isCounted ? index.count(scope) : 0;
  for (const relative of isCounted ? [] : tree.filesIn(scope.target.relative)) {
    if (scope.accepts(relative)) selected++;
    else if (scope.contains(relative) && scope.skips.hasBySibling(relative)) skipped.set(relative, 'file');
  }
  return { skipped, selected };
}
