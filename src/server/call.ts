/** The life of one call, from its plan to what it found. */
import { FileChanged } from '../search/finder';
import type { Found } from '../search/found';
import type { Run, Time } from '../search/run';

/** A person sees the first rows of a slow search this soon, and more at each doubling of the time. */
const PROGRESS_MS = { first: 50, least: 300 };

export interface CallSettings {
  time: Time;
  maxBytes: number;
  leadBudgetMs: number;
  onProgress?: (sofar: Found) => void;
}

/** A search whose files change under it runs once more. A file that changes then too is left out. */
export async function carryOut(newRun: () => Run, settings: CallSettings): Promise<Found> {
  let run = await searched(newRun(), settings);
  for (let isFirst = true; ; isFirst = false) {
    try {
      return (await run.page(settings.maxBytes)) ?? (await run.empty(settings.leadBudgetMs));
    } catch (error) {
      if (!(error instanceof FileChanged)) throw error;
      // A second run has to end in time, or it would lose the rows of the first.
      if (isFirst && settings.time.elapsed < settings.time.seconds * 500) run = await searched(newRun(), settings);
      else run.leaveOut(error.file);
    }
  }
}

async function searched(run: Run, { time, maxBytes, onProgress }: CallSettings): Promise<Run> {
  let running = true;
  const tick = async (): Promise<void> => {
    // A page that cannot be made yet is no loss: the final one follows.
    const sofar = await run.page(maxBytes).catch(() => undefined);
    if (!running) return;
    if (sofar) onProgress?.(sofar);
    timer = setTimeout(() => void tick(), sofar ? Math.max(PROGRESS_MS.least, time.elapsed) : PROGRESS_MS.first / 2);
  };
  let timer = onProgress && setTimeout(() => void tick(), PROGRESS_MS.first);
  try {
    await run.search();
    return run;
  } finally {
    running = false;
    clearTimeout(timer);
  }
}
