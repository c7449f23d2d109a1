import { LIMITS } from '../core/limits';
import type { Call } from '../core/result';
import type { Input } from './schema';

interface Spelling {
  /** Absent for an option that is always on here. */
  field?: keyof Input;
  convert?: (value: unknown) => unknown;
  /** For the manual. */
  remark?: string;
}

export const OUTPUT_MODES = new Map<unknown, string>([
  ['content', 'lines'],
  ['files_with_matches', 'paths'],
]);

/** Other tools' names for our fields. */
export const SPELLINGS: Record<string, Spelling> = {
  glob: { field: 'include' },
  output_mode: { field: 'mode', remark: '`content` is `lines`, and `files_with_matches` is `paths`' },
  '-i': { field: 'ignore_case' },
  '-n': { remark: 'Lines are always numbered' },
  '-A': { field: 'after_lines' },
  '-B': { field: 'before_lines' },
  '-C': { field: 'context_lines' },
  context: { field: 'context_lines' },
  head_limit: {
    field: 'limit',
    remark: '0 is the largest page',
    convert: (value) => (value === 0 ? LIMITS.pageRows : value),
  },
  includePattern: { field: 'include' },
  isRegexp: {
    field: 'literal',
    remark: 'its opposite',
    convert: (value) => (typeof value === 'boolean' ? !value : value),
  },
  maxResults: { field: 'limit' },
  includeIgnoredFiles: { field: 'include_all' },
};

/** The names under which a call gives this field. */
export function spellingsIn(call: Call, field: string): string[] {
  return Object.keys(call).filter(
    (name) => name === field || (Object.hasOwn(SPELLINGS, name) && SPELLINGS[name].field === field),
  );
}
