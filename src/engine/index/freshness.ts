import type fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { commonFolder } from '../../files/paths';
import { attempt } from '../../files/realPath';
import type { Pace } from '../../core/pace';
import { openable, readFolder } from '../../files/fileNames';
import { compare, compareUnwatched } from './compare';
import type { FileTree, Folder } from './fileTree';
import { Watches } from './watches';

/** Keeps a tree current: by events where the system promises their order, and otherwise by comparing. */
export class Freshness {
  /** The least that a comparison of the whole tree has taken. */
  compareMs: number | undefined;
  isWorking = false;
  private readonly devices = new Set<number>();
  private losses: number;
  private last: Promise<void> = Promise.resolve();
  private next: { subfolder: string; done: Promise<void> } | undefined;

  constructor(
    private readonly tree: FileTree,
    private readonly watches: Watches,
    private readonly pace: Pace,
    public method: 'events' | 'compare',
    private readonly onEvent: () => void,
  ) {
    this.losses = watches.losses;
  }

  watch(folder: Folder, stats: fs.Stats): void {
    if (this.method === 'compare') return;
    const location = this.tree.scope.locationOf(folder.relative);
    // Any folder may be a mount of another kind.
    if (this.devices.has(stats.dev) || Watches.areReliableIn(location)) {
      this.devices.add(stats.dev);
      folder.watcher = this.watches.add(openable(location), (name) => {
        // A folder's own removal comes under its own name. Only the root has no parent to report it.
        if (folder === this.tree.top && name === path.basename(location)) this.tree.markAllStale();
        this.tree.touch(folder, name);
        this.onEvent();
      });
    }
    // A folder that is gone or closed needs no watch: its parent reports when that changes.
    if (!folder.watcher && attempt(() => readFolder(location))) this.method = 'compare';
  }

  /**
   * Resolves when the tree shows every change in `subfolder` made before the call.
   * Calls that arrive during a pass share the next one.
   */
  catchUp(subfolder: string): Promise<void> {
    if (this.next) {
      this.next.subfolder = commonFolder(this.next.subfolder, subfolder);
      return this.next.done;
    }
    const next = { subfolder, done: this.last };
    this.next = next;
    next.done = this.last = this.last.then(async () => {
      this.next = undefined;
      this.isWorking = true;
      await this.pass(next.subfolder);
      this.isWorking = false;
    });
    return next.done;
  }

  /** Compares the whole tree. It only marks what it finds, so searches need not wait for it. */
  async audit(): Promise<void> {
    const start = this.pace.workingTime;
    await compare(this.tree, '', this.pace);
    this.compareMs = Math.min(this.compareMs ?? Infinity, this.pace.workingTime - start);
  }

  private async pass(subfolder: string): Promise<void> {
    const { tree, watches } = this;
    // Either way the event loop turns first, so the searches that the last pass served read a tree at rest.
    await (this.method === 'events' ? watches.barrier() : setImmediate());
    if (this.losses !== watches.losses && this.method === 'events') tree.markAllStale();
    this.losses = watches.losses;
    compareUnwatched(tree, subfolder);
    if (this.method === 'compare') await (subfolder === '' ? this.audit() : compare(tree, subfolder, this.pace));
    if (tree.isStale) await tree.update();
    if (!tree.gainedLink) return;
    tree.gainedLink = false;
    await this.audit();
    await tree.update();
  }
}
