import { below, isUnder } from '../files/paths';
import type { Area } from './searchScope';
import type { Task } from './backend';
import type { RootIndex } from './index/rootIndex';
import { walk } from './walk';

/** What an area holds besides the files that are searched. Paths are from its root. */
export interface Survey {
  links: string[];
  /** Ignored files and folders, whatever the filters say. */
  skipped: Map<string, 'file' | 'folder'>;
  /** Denied files that the call selects, ignored ones included. */
  denied: string[];
  /** How many files the call selects, and may read. */
  selected: number;
}

export async function surveyByWalking(area: Area, task: Task): Promise<Survey> {
  const survey: Survey = { links: [], skipped: new Map(), denied: [], selected: 0 };
  await walk(area, task, (relative, kind, skipped) => {
    if (kind === 'link' && !skipped) survey.links.push(relative);
    else if (skipped && (kind === 'file' || kind === 'folder')) survey.skipped.set(relative, kind);
    if (kind !== 'file' || !area.filter.passes(relative)) return;
    if (area.isDenied(relative)) survey.denied.push(relative);
    else if (!skipped) survey.selected++;
  });
  return survey;
}

export function surveyOfIndex(area: Area, index: RootIndex): Survey {
  const { tree, unsigned } = index;
  const skipped = new Map([...tree.skipped].filter(([relative]) => area.contains(relative)));
  const skippedFiles = [...skipped].filter(([, kind]) => kind === 'file').map(([relative]) => relative);
  // Nothing denied is ever signed.
  const denied = [...unsigned.keys(), ...skippedFiles].filter(
    (relative) => area.contains(relative) && area.isDenied(relative) && area.filter.passes(relative),
  );
  let selected = 0;
  if (area.filter.isEmpty && !area.skips.hasConditions) selected = index.count(area);
  else {
    for (const folder of tree.folders.values()) {
      if (!isUnder(area.target.relative, folder.relative)) continue;
      for (const [name, child] of folder.children) {
        if (child.kind !== 'file' || !child.listed) continue;
        const relative = below(folder.relative, name);
        if (area.accepts(relative)) selected++;
        else if (area.contains(relative) && area.skips.hasBySibling(relative)) skipped.set(relative, 'file');
      }
    }
  }
  return { links: [...tree.links].filter((link) => area.contains(link)), skipped, denied, selected };
}
