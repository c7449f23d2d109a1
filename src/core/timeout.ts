import { GrepError } from './errors';
import { LIMITS } from './limits';

/** Once time is up, making a page of what was found may take this much longer. */
export const GRACE_MS = 3_000;

export function timeoutSeconds(setting: unknown): number {
  return typeof setting === 'number' && setting > 0 ? Math.min(setting, LIMITS.timeoutSeconds) : 30;
}

export function timeoutError(seconds: number): GrepError {
  const advice = 'Narrow it with path, include or type, or simplify the pattern.';
  return new GrepError('Timeout', `the search found nothing in ${seconds} s, and was not finished`, advice);
}
