import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../files/realPath';

/** Linux file systems whose every change passes through this kernel, by their `statfs` numbers. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, // ext2, ext3, ext4
  0x58465342, // XFS
  0x9123683e, // Btrfs
  0x01021994, // tmpfs
  0xf2f52010, // F2FS
  0x2fc12fc1, // ZFS
  0xca451a4e, // bcachefs
  0x794c7630, // overlayfs
]);
const BARRIER_TIMEOUT_MS = 500;

function inotifyLimit(name: string, usual: number): number {
  return Number(attempt(() => fs.readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8')) ?? usual);
}

/**
 * This process's folder watches. They share one inotify queue, which keeps events in order: once the event
 * for a file of our own has arrived, so has every earlier one.
 */
export class Watches {
  /** Goes up whenever events may have been lost. */
  losses = 0;
  /** The editor needs watches too, and they are counted for each user. */
  private room = inotifyLimit('max_user_watches', 8_192) / 3;
  /** The queue overflows silently. Well short of that, since it also holds events that never reach us. */
  private readonly safeBurst = inotifyLimit('max_queued_events', 16_384) / 4;
  private burst = 0;
  private barriers = 0;
  private readonly waiting = new Map<string, () => void>();
  private own: fs.FSWatcher | undefined;

  constructor(private readonly storage: string) {}

  static areReliableIn(folder: string): boolean {
    return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.has(attempt(() => fs.statfsSync(folder).type >>> 0) ?? 0);
  }

  /** Undefined if no watch can be added. The listener is told each name that changes. */
  add(folder: string | Buffer, listener: (name: string) => void): fs.FSWatcher | undefined {
    const onEvent = (_event: string, name: string | null): void => {
      this.count();
      if (name === null) this.losses++;
      else listener(name);
    };
    const watcher = this.room > 0 ? attempt(() => fs.watch(folder, { persistent: false }, onEvent)) : undefined;
    if (watcher) this.room--;
    return watcher?.on('error', () => this.losses++);
  }

  remove(watcher: fs.FSWatcher): void {
    watcher.close();
    this.room++;
    // Removing a watch queues an event too.
    this.count();
  }

  /** Resolves once every change made before the call has been reported, or counted among the losses. */
  barrier(): Promise<void> {
    return new Promise((resolve) => {
      const name = `barrier-${process.pid}-${this.barriers++}`;
      const finish = (): void => {
        clearTimeout(timer);
        this.waiting.delete(name);
        resolve();
      };
      const giveUp = (): void => {
        // The event may have come in the last turn.
        if (!this.waiting.has(name)) return;
        this.losses++;
        this.dispose();
        finish();
      };
      // A busy event loop runs timers before it reads events, so it gets one more turn.
      const timer = setTimeout(() => setImmediate(giveUp), BARRIER_TIMEOUT_MS);
      this.waiting.set(name, finish);
      try {
        if (!this.own) fs.mkdirSync(this.storage, { recursive: true, mode: 0o700 });
        this.own ??= this.add(this.storage, (changed) => this.waiting.get(changed)?.());
        fs.closeSync(fs.openSync(path.join(this.storage, name), 'w'));
        fs.unlinkSync(path.join(this.storage, name));
        if (!this.own) giveUp();
      } catch {
        giveUp();
      }
    });
  }

  dispose(): void {
    if (this.own) this.remove(this.own);
    this.own = undefined;
  }

  /** The queue is drained in one turn of the event loop, so a turn's events are all that it held. */
  private count(): void {
    if (this.burst === 0) setImmediate(() => (this.burst = 0));
    if (++this.burst === Math.ceil(this.safeBurst)) this.losses++;
  }
}
