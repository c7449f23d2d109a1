export type ErrorCode =
  | 'InvalidPattern'
  | 'InvalidPath'
  | 'InvalidArgument'
  | 'PathNotFound'
  | 'PermissionDenied'
  | 'RipgrepUnavailable'
  | 'Timeout'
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
