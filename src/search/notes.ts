import type { Root } from '../access/roots';
import type { AdvisedNote } from '../core/result';
import { byText, clip, oneLine, showPath, some } from '../core/wording';
import type { SearchFile } from '../engine/searchScope';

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
