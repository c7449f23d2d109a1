import os from 'node:os';
import type { SearchScope } from '../searchScope';
import type { FileNode } from './fileTree';
import type { BloomFilters } from './bloomFilters';
import { IndexerProcess } from './indexerProcess';

export interface IndexingWork {
  blooms: BloomFilters;
  /** Files leave it as they are indexed. */
  unindexed: Map<string, FileNode>;
  scope: SearchScope;
  script: string;
  /** A file that was modified less long ago is left for later. */
  minimumAgeMs: number;
  signal: AbortSignal;
}

/** Small enough that taking in one batch holds a search up for a millisecond or two. */
const BATCH = { files: 200, bytes: 3_000_000 };
/** A build that is shorter than this needs no progress bar and no second process. */
const LONG_BUILD_FILES = 2_000;

/** Indexes the files that need it, in processes of low priority. Resolves with how long until more are due. */
export async function indexFiles(work: IndexingWork, onProgress: (share: number | undefined) => void): Promise<number> {
  const { blooms, unindexed, scope, signal, minimumAgeMs } = work;
  const queue: string[] = [];
  const now = Date.now();
  let dueMs = Infinity;
  for (const [relative, { mtimeMs }] of unindexed) {
    if (!relative.isWellFormed() || scope.isDenied(relative)) continue;
    // A date far in the future says nothing about the last write.
    if (Math.abs(now - mtimeMs) >= minimumAgeMs) queue.push(relative);
    else dueMs = Math.min(dueMs, mtimeMs + minimumAgeMs - now);
  }
  if (queue.length === 0) return dueMs;
  const long = queue.length >= LONG_BUILD_FILES;
  let next = 0;
  const drain = async (indexer: IndexerProcess): Promise<void> => {
    while (next < queue.length) {
      signal.throwIfAborted();
      if (long) onProgress(next / queue.length);
      const start = next;
      for (let bytes = 0; next < Math.min(queue.length, start + BATCH.files) && bytes < BATCH.bytes;)
        bytes += unindexed.get(queue[next++])?.size ?? 0;
      const files = queue.slice(start, next);
      const nodes = files.map((relative) => unindexed.get(relative));

      const summaries = await indexer.summarize({ root: scope.root, files });
      files.forEach((relative, i) => {
        const [file, summary] = [nodes[i], summaries[i]];
        if (summary.kind === 'unsettled') dueMs = 0;
        // The file has changed since the tree saw it, and the tree will learn of that.
        if (!('stamp' in summary) || summary.stamp !== file?.stamp || unindexed.get(relative) !== file) return;
        const bloom = summary.kind === 'text' ? summary.bloom : undefined;
        blooms.set(
          { relative, stamp: file.stamp, size: file.size, kind: summary.kind, current: true, slot: -1 },
          bloom,
        );
        unindexed.delete(relative);
      });
    }
  };
  const count = long ? Math.min(2, os.availableParallelism()) : 1;
  const indexers = Array.from({ length: count }, () => new IndexerProcess(work.script));
  const close = (): void => indexers.forEach((indexer) => indexer.close());
  signal.addEventListener('abort', close);
  try {
    // Two batches each, so that an indexer never waits for the engine.
    await Promise.all([...indexers, ...indexers].map(drain));
    return dueMs;
  } finally {
    signal.removeEventListener('abort', close);
    close();
    if (long) onProgress(undefined);
  }
}
