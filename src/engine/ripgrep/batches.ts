import os from 'node:os';
import { LIMITS } from '../../core/limits';
import type { SearchFile } from '../searchScope';

const MOST_PROCESSES = Math.min(os.availableParallelism(), LIMITS.processes);
/** Opening a file costs as much as searching this many bytes. It also stands in for an unknown size. */
const FILE_COST = 20_000;
/** Less work than this is over before a second process has started. */
const WORTH_A_PROCESS = 10_000_000;
/** Files differ in how slow they are, so a long search is cut into batches that whichever process is free can take. */
const LARGEST_BATCH = 150_000_000;
/** Room for file names on one command line, with the environment allowed for. */
const ARGUMENT_BYTES = process.platform === 'win32' ? 30_000 : 300_000;
/** A separator, and quotes or a pointer. */
const ARGUMENT_OVERHEAD = 9;

/**
 * Deals files out to ripgrep processes, in batches of equal work. Given a list of files, processes of one
 * thread beat one process of many, which hands each file's output over under a lock.
 */
export function planBatches(
  files: SearchFile[],
  otherArguments: number,
): { batches: SearchFile[][]; processes: number } {
  const cost = (file: SearchFile): number => FILE_COST + (file.size ?? FILE_COST);
  // Windows counts UTF-16 units. Elsewhere the room allows for each taking more than a byte.
  const width = (file: SearchFile): number => file.relative.length + ARGUMENT_OVERHEAD;
  const room = Math.max(2_000, ARGUMENT_BYTES - otherArguments);
  let work = 0;
  let bytes = 0;
  for (const file of files) {
    work += cost(file);
    bytes += width(file);
  }
  const processes = Math.min(MOST_PROCESSES, Math.ceil(work / WORTH_A_PROCESS));
  const rounds = Math.ceil(Math.max(bytes / (0.8 * room), work / LARGEST_BATCH) / processes);
  const share = work / (processes * rounds);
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
  return { batches, processes };
}
