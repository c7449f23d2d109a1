import { LIMITS } from '../core/limits';
import type { Call, Mode, Note } from '../core/result';
import { clip, oneLine } from '../core/wording';
import { readGlobs, type TypedGlobs } from './globs';
import { readInput } from './input';
import { compilePattern, type Pattern } from './pattern';
import type { Input } from './schema';

/** A validated call, with every default filled in. */
export interface Search {
  call: Call;
  /** The fields that the caller set, under their own names. */
  input: Input;
  pattern: Pattern;
  globs: TypedGlobs;
  mode: Mode;
  sort: NonNullable<Input['sort']>;
  before: number;
  after: number;
  limit: number;
  offset: number;
  lineLength: number;
  notes: Note[];
}

export function readSearch(call: Call): Search {
  const { input, notes } = readInput(call);
  const mode = input.mode ?? 'lines';
  const pattern = compilePattern(input.pattern, input);
  const crossed = pattern.reach === 'crossing' && !input.literal;
  // No name has a bracket or a backslash in it, so symbols mode reads such a pattern as code, and does not run the repair.
  if ((pattern.repaired || crossed) && mode !== 'symbols') {
    const reasons = [pattern.repaired && 'what cannot be syntax is text', crossed && '\\n crosses a line end'];
    const message = `Searched for \`${oneLine(clip(pattern.source, 500))}\`: ${reasons.filter(Boolean).join(', and ')}.`;
    notes.push({ code: 'pattern_repaired', message });
  }
  return {
    call,
    input,
    pattern,
    globs: readGlobs(input.include, input.exclude),
    mode,
    sort: input.sort ?? 'relevance',
    before: input.before_lines ?? input.context_lines ?? 0,
    after: input.after_lines ?? input.context_lines ?? 0,
    limit: Math.min(input.limit ?? 100, LIMITS.pageRows),
    offset: input.offset ?? 0,
    lineLength: input.max_line_length ?? 2_000,
    notes,
  };
}
