import { Pace } from '../../core/pace';

export interface Time {
  /** On the scale of `performance.now()`. */
  deadline: number;
  signal: AbortSignal;
}

/** A pace that also knows when the search has to stop. */
export class Clock extends Pace {
  constructor(private readonly time: Time) {
    super(time.signal);
  }

  get expired(): boolean {
    return performance.now() >= this.time.deadline;
  }
}
