import type { GrepError } from '../core/errors';
import { linked } from '../core/signals';
import { GRACE_MS, timeoutError, timeoutSeconds } from '../core/timeout';

/** One request's clock, and the signals that end its stages. */
export class TimeLimit {
  /** Aborted when time is up. */
  readonly searching: AbortSignal;
  /** Aborted a little later. */
  readonly answering: AbortSignal;
  /** Aborted only by the caller, or by the end of the request. */
  readonly cancelled: AbortSignal;
  readonly seconds: number;
  readonly deadline: number;
  private readonly start = performance.now();
  private readonly end = new AbortController();
  private readonly timers: NodeJS.Timeout[];
  private expired: GrepError | undefined;

  constructor(setting: number, cancel: AbortSignal) {
    const [searching, answering] = [new AbortController(), new AbortController()];
    this.seconds = timeoutSeconds(setting);
    this.deadline = this.start + this.seconds * 1_000;
    this.cancelled = linked(cancel, this.end);
    this.answering = linked(this.cancelled, answering);
    this.searching = linked(this.answering, searching);
    this.timers = [
      setTimeout(() => searching.abort(this.error), this.seconds * 1_000),
      setTimeout(() => answering.abort(this.error), this.seconds * 1_000 + GRACE_MS),
    ];
  }

  get elapsed(): number {
    return performance.now() - this.start;
  }

  get error(): GrepError {
    return (this.expired ??= timeoutError(this.seconds));
  }

  isUp(error: unknown): boolean {
    return error !== undefined && error === this.expired;
  }

  /** Ends whatever the request still has running. */
  close(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.end.abort('finished');
  }
}
