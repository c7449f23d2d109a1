import os from 'node:os';
import type { Area } from '../searchScope';
import type { FileNode } from './fileTree';
import type { Signatures } from './bloomFilters';
import { SignerProcess } from './indexerProcess';

export interface SigningWork {
  signatures: Signatures;
  /** Files leave it as they are signed. */
  unsigned: Map<string, FileNode>;
  area: Area;
  script: string;
  signal: AbortSignal;
}

/** Small enough that taking in one batch holds a search up for a millisecond or two. */
const BATCH = { files: 200, bytes: 3_000_000 };
/** A build that is shorter than this needs no progress bar and no second process. */
const LONG_BUILD_FILES = 2_000;

/** Signs the files that need it, in processes of low priority. Resolves with whether some must be tried again. */
export async function signAll(work: SigningWork, onProgress: (share: number | undefined) => void): Promise<boolean> {
  const { signatures, unsigned, area, signal } = work;
  const queue = [...unsigned.keys()].filter((relative) => relative.isWellFormed() && !area.isDenied(relative));
  if (queue.length === 0) return false;
  const long = queue.length >= LONG_BUILD_FILES;
  let next = 0;
  let again = false;
  const drain = async (signer: SignerProcess): Promise<void> => {
    while (next < queue.length) {
      signal.throwIfAborted();
      if (long) onProgress(next / queue.length);
      const start = next;
      for (let bytes = 0; next < Math.min(queue.length, start + BATCH.files) && bytes < BATCH.bytes;)
        bytes += unsigned.get(queue[next++])?.size ?? 0;
      const files = queue.slice(start, next);
      const nodes = files.map((relative) => unsigned.get(relative));

      const signings = await signer.sign({ root: area.root, files });
      files.forEach((relative, i) => {
        const [file, signing] = [nodes[i], signings[i]];
        again ||= signing.kind === 'unsettled';
        // The file has changed since the tree saw it, and the tree will learn of that.
        if (!('stamp' in signing) || signing.stamp !== file?.stamp || unsigned.get(relative) !== file) return;
        const signature = signing.kind === 'text' ? signing.signature : undefined;
        signatures.set(
          { relative, stamp: file.stamp, size: file.size, kind: signing.kind, current: true, slot: -1 },
          signature,
        );
        unsigned.delete(relative);
      });
    }
  };
  const count = long ? Math.min(2, os.availableParallelism()) : 1;
  const signers = Array.from({ length: count }, () => new SignerProcess(work.script));
  const close = (): void => signers.forEach((signer) => signer.close());
  signal.addEventListener('abort', close);
  try {
    // Two batches each, so that a signer never waits for the engine.
    await Promise.all([...signers, ...signers].map(drain));
    return again;
  } finally {
    signal.removeEventListener('abort', close);
    close();
    if (long) onProgress(undefined);
  }
}
