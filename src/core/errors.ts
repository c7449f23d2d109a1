export type ErrorCode =
  /** The pattern is empty, too long, or beyond repair. The message gives the position. */
  | 'InvalidPattern'
  /** The path is malformed or is no file or folder, or no folder is open. */
  | 'InvalidPath'
  /** Another field is wrong. For an unknown `type`, the message lists the nearest. */
  | 'InvalidArgument'
  /** Nothing is at the path. The message lists the nearest that may be read. */
  | 'PathNotFound'
  /** Restricted Mode, a denied or unreadable path, or an outside one with no consent. */
  | 'PermissionDenied'
  /** No ripgrep starts, and the fallback cannot or may not serve the call. */
  | 'RipgrepUnavailable'
  /** Time ran out with nothing found. */
  | 'Timeout'
  /** Anything else, with ripgrep's message. */
  | 'ExecutionFailed';

/** A failed search. Its message reads `Code: cause. What to do next.` */
export class GrepError extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly reason: string,
    readonly advice: string,
  ) {
    super(`${code}: ${reason.replace(/\.$/, '')}. ${advice}`.toWellFormed());
  }

  static from(error: unknown): GrepError {
    if (error instanceof GrepError) return error;
    const reason = error instanceof Error ? error.message : String(error);
    return new GrepError('ExecutionFailed', reason, 'Try again, or narrow the search.');
  }
}

/** The `code` of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
