import { SearchScope } from './searchScope';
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
  const everything = withSkipped(scope);
  await walk(scope, task, (relative, kind, skipped) => {
    if (kind === 'link' && !skipped) survey.links.push(relative);
    else if (skipped && (kind === 'file' || kind === 'folder')) survey.skipped.set(relative, kind);
    const verdict = kind === 'file' && everything.judge(relative);
    if (verdict === 'denied') survey.denied.push(relative);
    else if (verdict === 'searched' && !skipped) survey.selected++;
  });
  return survey;
}

export function surveyOfIndex(scope: SearchScope, index: RootIndex): Survey {
  const { tree, unindexed } = index;
  const skipped = new Map([...tree.skipped].filter(([relative]) => scope.contains(relative)));
  const everything = withSkipped(scope);
  // A denied file is never indexed.
  const denied = [...unindexed.keys(), ...skipped.keys()].filter(
    (relative) => skipped.get(relative) !== 'folder' && everything.judge(relative) === 'denied',
  );
  const isCounted = scope.filter.isEmpty && !scope.skips.hasConditions;
  let selected = isCounted ? index.count(scope) : 0;
  for (const relative of isCounted ? [] : tree.filesIn(scope.target.relative)) {
    if (scope.accepts(relative)) selected++;
    else if (scope.contains(relative) && scope.skips.hasBySibling(relative)) skipped.set(relative, 'file');
  }
  return { links: [...tree.links].filter((link) => scope.contains(link)), skipped, denied, selected };
}

function withSkipped({ target, filter, recursive, denied }: SearchScope): SearchScope {
  return new SearchScope(target, { filters: filter.filters, recursive, denied, includeAll: true });
}
