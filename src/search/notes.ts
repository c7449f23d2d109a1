import fs from 'node:fs';
import { LRUCache } from 'lru-cache';
import { paths } from '../files/paths';
import { attempt } from '../files/realPath';
import type { Root } from '../access/roots';
import type { AdvisedNote } from '../core/result';
import { byText, clip, oneLine, showPath, some } from '../core/wording';
import type { SearchFile, SearchScope } from '../engine/searchScope';

const NAMED = 3;

export function listOf(list: Iterable<string>): string {
  return some(
    [...list].sort(byText).map((path) => showPath(clip(path, 200))),
    NAMED,
  );
}

export function unreadableNote(unreadable: Map<string, string>): AdvisedNote[] {
  if (unreadable.size === 0) return [];
  const places = [...unreadable]
    .sort(([a], [b]) => byText(a, b))
    .map(([path, cause]) => `${showPath(clip(path, 200))} (${oneLine(clip(cause, 80))})`);
  return [{ code: 'unreadable', message: `Not searched to the end: ${some(places, NAMED)}.` }];
}

export function timeoutNote(seconds: number): AdvisedNote {
  return {
    code: 'timeout',
    message: `Time ran out after ${seconds} s, so rows are missing.`,
    advice: 'Narrow the search with path, include or type.',
  };
}

export function deniedNote(files: SearchFile[]): AdvisedNote[] {
  const places = files.map(({ scope, relative, path }) => {
    const place = scope.deniedPlaceOf(relative);
    return place === relative ? path : `${scope.file(place).path}/`;
  });
  return files.length === 0 ? [] : [{ code: 'denied_files', message: `Not searched: ${listOf(new Set(places))}.` }];
}

export const OTHER_WORKTREE = 'For another Git worktree, set path to its absolute path.';

/** A chat can move to another worktree without the tool being told, so the model must learn where it searched. */
export function worktreeNote(searched: Root[]): AdvisedNote[] {
  if (searched.length === 0) return [];
  const message = `Searched ${listOf(searched.map((root) => root.named))}.`;
  return [{ code: 'worktree', message, advice: searched[0].kind === 'workspace' ? OTHER_WORKTREE : undefined }];
}

/** The folder that each link led to, or false. An answer with rows does not wait to look again. */
const destinations = new LRUCache<string, string | false>({ max: 5_000, ttl: 10_000 });

/** Names the links that lead to folders which these scopes do not cover. */
export function linksNote(
  links: (readonly [scope: SearchScope, relative: string])[],
  scopes: SearchScope[],
  fresh: boolean,
): AdvisedNote[] {
  const isSearched = (real: string): boolean =>
    scopes.some((scope) => {
      const relative = paths.within(scope.root.real, real);
      return relative !== undefined && !['outside', 'skipped'].includes(scope.judge(relative, 'folder'));
    });
  const skipped = links.filter(([scope, relative]) => {
    const location = scope.locationOf(relative);
    let real = fresh ? undefined : destinations.get(location);
    if (real === undefined) {
      real = attempt(() => fs.statSync(location).isDirectory() && fs.realpathSync.native(location)) ?? false;
      destinations.set(location, real);
    }
    return real !== false && real !== location && !isSearched(real) && scope.wantsFolder(relative);
  });
  if (skipped.length === 0) return [];
  const names = listOf(skipped.map(([scope, relative]) => scope.file(relative).path));
  return [
    {
      code: 'links_skipped',
      message: `Links to folders are not followed: ${names}.`,
      advice: 'To search one, give its real location as path.',
    },
  ];
}
