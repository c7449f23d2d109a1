import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 4;

/**
 * Lets long synchronous work share the event loop: `if (pace.due) await pace.rest()`.
 * Other searches, cancellation and the timeout all need their turn.
 */
export class Pace {
  private rested = 0;
  private until = performance.now() + SLICE_MS;

  constructor(
    private readonly signal?: AbortSignal,
    /** Background work passes a longer pause. */
    private readonly pause: () => Promise<unknown> = setImmediate,
  ) {}

  /** A clock that stands still during rests. */
  get workingTime(): number {
    return performance.now() - this.rested;
  }

  get due(): boolean {
    return performance.now() > this.until;
  }

  /** Throws the signal's reason once it is aborted. */
  async rest(): Promise<void> {
    const start = performance.now();
    await this.pause();
    this.rested += performance.now() - start;
    this.signal?.throwIfAborted();
    this.until = performance.now() + SLICE_MS;
  }
}
