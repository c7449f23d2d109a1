import os from 'node:os';
import type { SearchFile } from '../area';

const CORES = os.availableParallelism();
/** Each spawn holds the engine up for milliseconds, so more cores get threads, not processes. */
const MOST_PROCESSES = Math.min(CORES, 4);
/** Opening a file costs as much as searching this many bytes. It also stands in for an unknown size. */
const FILE_COST = 20_000;
/** Less work than this is over before a second process has started. */
const WORTH_A_PROCESS = 8_000_000;
/** Room for file names on one command line, with the pattern and the environment allowed for. */
const ARGUMENT_BYTES = process.platform === 'win32' ? 30_000 : 600_000;

export interface Plan {
  batches: SearchFile[][];
  /** How many to run at once. */
  processes: number;
  threads: number;
}

/**
 * Deals files out to ripgrep processes, in runs of equal work. Given a list of files, processes of one
 * thread beat one process of many, which hands each file's output over under a lock.
 */
export function planBatches(files: SearchFile[], otherArguments: number): Plan {
  const cost = (file: SearchFile): number => FILE_COST + (file.size ?? FILE_COST);
  // Quotes or a pointer, a separator, `./`, and UTF-8's bytes where a name is not ASCII.
  const width = (file: SearchFile): number => Buffer.byteLength(file.relative) + 11;
  const room = Math.max(2_000, ARGUMENT_BYTES - otherArguments);
  let work = 0;
  let bytes = 0;
  for (const file of files) {
    work += cost(file);
    bytes += width(file);
  }
  const processes = Math.min(MOST_PROCESSES, Math.ceil(work / WORTH_A_PROCESS));
  const share = work / (processes * Math.ceil(bytes / (0.8 * room) / processes));
  const batches: SearchFile[][] = [[]];
  [work, bytes] = [0, 0];
  for (const file of files) {
    if (work >= share || bytes + width(file) > room) {
      batches.push([]);
      [work, bytes] = [0, 0];
    }
    batches[batches.length - 1].push(file);
    work += cost(file);
    bytes += width(file);
  }
  return { batches, processes, threads: processes < MOST_PROCESSES ? 1 : Math.min(3, Math.floor(CORES / processes)) };
}
