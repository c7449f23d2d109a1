import { LIMITS } from './limits';

/** Once time is up, making a page of what was found may take this much longer. */
export const GRACE_MS = 3_000;

export function timeoutSeconds(setting: unknown): number {
  return typeof setting === 'number' && setting > 0 ? Math.min(setting, LIMITS.timeoutSeconds) : 30;
}

export const NARROW_IT = 'Narrow it with path, include or type, or simplify the pattern.';
