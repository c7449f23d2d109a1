/** Links are never followed, so an answer names those that lead to something which was not searched. */
import fs from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { AdvisedNote } from '../core/result';
import type { Task } from '../engine/backend';
import type { Searcher } from '../engine/searcher';
import type { SearchScope } from '../engine/searchScope';
import { paths } from '../files/paths';
import { attempt } from '../files/realPath';
import { listOf } from './notes';

type Destination = { real: string; kind: 'file' | 'folder' } | false;

/** Where each link led. An answer with rows does not wait to look again. */
const destinations = new LRUCache<string, Destination>({ max: 20_000, ttl: 10_000 });

/** For a search that has ended. `task` holds its report. */
export async function linksNote(
  scopes: SearchScope[],
  searcher: Searcher,
  task: Task,
  fresh: boolean,
): Promise<AdvisedNote[]> {
  const views = await Promise.all(scopes.map((scope) => searcher.links(scope, task)));
  const isSearched = (real: string, kind: 'file' | 'folder'): boolean =>
    scopes.some((scope, i) => {
      const relative = paths.within(scope.root.real, real);
      return relative !== undefined && views[i].searches(relative, kind);
    });
  const skipped = scopes.flatMap((scope, i) =>
    views[i].links.flatMap((link) => {
      const location = scope.locationOf(link);
      const to = (fresh ? undefined : destinations.get(location)) ?? destinationOf(location);
      const isMissed = to && !isSearched(to.real, to.kind) && scope.judge(link, to.kind) === 'searched';
      return isMissed ? [scope.file(link).path] : [];
    }),
  );
  if (skipped.length === 0) return [];
  const advice = 'To search one, give its real location as path.';
  return [{ code: 'links_skipped', message: `Links are not followed: ${listOf(skipped)}.`, advice }];
}

function destinationOf(link: string): Destination {
  const stats = attempt(() => fs.statSync(link));
  const kind = stats?.isDirectory() ? 'folder' : stats?.isFile() && 'file';
  const real = kind && attempt(() => fs.realpathSync.native(link));
  const destination: Destination = kind && real ? { real, kind } : false;
  destinations.set(link, destination);
  return destination;
}
