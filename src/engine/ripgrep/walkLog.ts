import { LRUCache } from 'lru-cache';
import { GrepError } from '../../core/errors';
import { openable, readFolder } from '../../files/fileNames';
import { below, parentOf } from '../../files/paths';
import { attempt, realPath, statOf } from '../../files/realPath';
import type { OnPath } from '../backend';
import type { SearchScope } from '../searchScope';
import { Messages } from './messages';

/**
 * Ripgrep writes its log unbuffered, at 40 microseconds a line. Where it ignores many single files, as in a
 * tree with object files beside the source, listing first is quicker: by these many lines, and one for so many files.
 */
const WORTH_LISTING = { lines: 150, filesPerLine: 8 };
/** A walk that has found nothing by this many lines gives up. */
const MOST_LINES = 4_000;

const slow = new LRUCache<string, true>({ max: 200, ttl: 30 * 60_000 });

export class LogTooLong extends Error {}

/** Whether the last walk of this place wrote too long a log. */
export function walksSlowly(scope: SearchScope): boolean {
  return slow.has(keyOf(scope));
}

/** The messages of a walk with `--debug`, which alone name the files that it passes over. */
export class WalkLog extends Messages {
  /** Deferred files wait here while the walk may still give up. */
  private held: string[] | undefined = [];

  constructor(
    private readonly scope: SearchScope,
    private readonly deferred: OnPath,
  ) {
    super();
  }

  override write(chunk: string): void {
    super.write(chunk);
    if (!this.held || this.logLines <= MOST_LINES) return;
    slow.set(keyOf(this.scope), true);
    throw new LogTooLong();
  }

  /** Called before anything is passed on that a listing would pass on again. */
  commit(): void {
    const held = this.held ?? [];
    this.held = undefined;
    for (const logged of held) this.defer(logged);
  }

  /** The files and folders that the walk ignored. */
  finish(searched: number): string[] {
    if (this.logLines === 0) {
      const advice = 'Let agentGrep.ripgrepCommand pass on standard error.';
      throw new GrepError('ExecutionFailed', 'ripgrep does not say which files it passes over', advice);
    }
    if (this.logLines > WORTH_LISTING.lines + searched / WORTH_LISTING.filesPerLine) slow.set(keyOf(this.scope), true);
    this.commit();
    return this.ignored.flatMap((logged) => this.spellingsOf(logged));
  }

  protected override defer(logged: string): void {
    if (this.held) return void this.held.push(logged);
    for (const relative of this.spellingsOf(logged)) {
      const location = this.scope.locationOf(relative);
      const stats = statOf(openable(location));
      // A name with a line end in it could forge a message.
      if (stats?.isFile() && (!relative.isWellFormed() || realPath(location) === location))
        this.deferred(relative, stats.size);
    }
  }

  /** A message has U+FFFD for bytes that are not UTF-8, so the disk has to say which names it may mean. */
  private spellingsOf(logged: string): string[] {
    if (!logged.includes('\ufffd')) return [logged];
    return this.spellingsOf(parentOf(logged)).flatMap((folder) =>
      [...(attempt(() => readFolder(this.scope.locationOf(folder))) ?? [])]
        .map(([name, kind]) => (kind === 'link' ? '' : below(folder, name)))
        .filter((relative) => openable(relative).toString() === logged),
    );
  }
}

function keyOf({ root, target, usesIgnoreFiles }: SearchScope): string {
  return JSON.stringify([root.real, target.relative, usesIgnoreFiles]);
}
