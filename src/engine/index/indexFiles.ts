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
  signal: AbortSignal;
}

/** Small enough that taking in one batch holds a search up for a millisecond or two. */
const BATCH = { files: 200, bytes: 3_000_000 };
/** A build that is shorter than this needs no progress bar and no second process. */
const LONG_BUILD_FILES = 2_000;

/** Indexes the files that need it, in processes of low priority. Resolves with whether some must be tried again. */
export async function indexFiles(
  work: IndexingWork,
  onProgress: (share: number | undefined) => void,
): Promise<boolean> {
  const { blooms, unindexed, scope, signal } = work;
  const queue = [...unindexed.keys()].filter((relative) => relative.isWellFormed() && !scope.isDenied(relative));
  if (queue.length === 0) return false;
  const long = queue.length >= LONG_BUILD_FILES;
  let next = 0;
  let again = false;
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
        again ||= summary.kind === 'unsettled';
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
    return again;
  } finally {
    signal.removeEventListener('abort', close);
    close();
    if (long) onProgress(undefined);
  }
}
