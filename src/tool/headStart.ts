import type { Outcome } from '../core/result';

/** A search that nobody claims this soon is dropped: the files may have changed, or the call was never made. */
const CLAIM_MS = 100;

/**
 * Searches that start while the editor is still between `prepareInvocation` and `invoke`. That round trip takes
 * as long as an indexed search does. Only a call that nobody has to approve may start here.
 */
export class HeadStarts {
  private readonly started = new Map<string, { outcome: Promise<Outcome>; stop: AbortController; at: number }>();

  begin(key: string, search: (signal: AbortSignal) => Promise<Outcome>): void {
    this.started.get(key)?.stop.abort();
    const stop = new AbortController();
    const entry = { outcome: search(stop.signal), stop, at: performance.now() };
    // Whoever claims it handles its failure.
    entry.outcome.catch(() => {});
    this.started.set(key, entry);
    setTimeout(() => {
      if (this.started.get(key) !== entry) return;
      this.started.delete(key);
      stop.abort();
    }, CLAIM_MS);
  }

  /** The search for this call, which the signal now ends, if one has just begun. */
  claim(key: string, signal: AbortSignal): Promise<Outcome> | undefined {
    const entry = this.started.get(key);
    if (!entry || signal.aborted || performance.now() - entry.at > CLAIM_MS) return undefined;
    this.started.delete(key);
    signal.addEventListener('abort', () => entry.stop.abort(signal.reason));
    return entry.outcome;
  }
}
