import { GrepError } from '../core/errors';
import { linked } from '../core/signals';
import { GRACE_MS, NARROW_IT, timeoutSeconds } from '../core/timeout';
import type { Time } from '../search/run';

/** One request's clock, and the signals that end its stages. */
export class TimeLimit implements Time {
  readonly searching: AbortSignal;
  readonly answering: AbortSignal;
  readonly cancelled: AbortSignal;
  readonly seconds: number;
  private readonly start = performance.now();
  private readonly end = new AbortController();
  private readonly timers: NodeJS.Timeout[];

  constructor(setting: number, cancel: AbortSignal) {
    const [searching, answering] = [new AbortController(), new AbortController()];
    const seconds = (this.seconds = timeoutSeconds(setting));
    const error = (what: string): GrepError => new GrepError('Timeout', `the search ${what}`, NARROW_IT);
    this.cancelled = linked(cancel, this.end);
    this.answering = linked(this.cancelled, answering);
    this.searching = linked(this.answering, searching);
    this.timers = [
      setTimeout(() => searching.abort(error(`found nothing in ${seconds} s, and was not finished`)), seconds * 1_000),
      setTimeout(() => answering.abort(error(`was not finished in ${seconds} s`)), seconds * 1_000 + GRACE_MS),
    ];
  }

  get elapsed(): number {
    return performance.now() - this.start;
  }

  /** Ends whatever the request still has running. */
  close(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.end.abort('finished');
  }
}
