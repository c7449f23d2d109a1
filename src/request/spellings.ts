import { LIMITS } from '../core/limits';
import type { Call } from '../core/result';
import { inputSchema, type Input } from './schema';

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

const opposite = {
  remark: 'its opposite',
  convert: (value: unknown): unknown => (typeof value === 'boolean' ? !value : value),
};

/** Other tools' names for our fields. Several that mean the same share a key, with spaces between them. */
export const SPELLINGS: Record<string, Spelling> = {
  'query regex search_term': { field: 'pattern' },
  'paths dir dir_path directory folder search_path file_path target_directory': { field: 'path' },
  'glob globs includes include_pattern include_patterns file_pattern glob_pattern': { field: 'include' },
  'excludes exclude_pattern exclude_patterns exclude_glob exclude_dir': { field: 'exclude' },
  'file_type language': { field: 'type' },
  output_mode: { field: 'mode', remark: '`content` is `lines`, and `files_with_matches` is `paths`' },
  '-l files_with_matches names_only': {
    field: 'mode',
    remark: 'true is `paths`',
    convert: (value) => (String(value) === 'true' ? 'paths' : undefined),
  },
  '-i case_insensitive': { field: 'ignore_case' },
  'case_sensitive is_case_sensitive match_case': { field: 'ignore_case', ...opposite },
  '-F fixed_strings literal_text': { field: 'literal' },
  'is_regexp is_regex use_regex': { field: 'literal', ...opposite },
  '-w whole_word word_regexp': { field: 'word' },
  '-U': { field: 'multiline' },
  '-A after after_context context_after': { field: 'after_lines' },
  '-B before before_context context_before': { field: 'before_lines' },
  '-C context': { field: 'context_lines' },
  head_limit: {
    field: 'limit',
    remark: '0 is the largest page',
    convert: (value) => (value === 0 ? LIMITS.pageRows : value),
  },
  'max_results max_matches total_max_matches': { field: 'limit' },
  'include_ignored_files include_ignored no_ignore': { field: 'include_all' },
  '-n line_numbers': { remark: 'Lines are always numbered' },
  explanation: { remark: 'It has no effect' },
};

const BY_NAME = new Map<string, Spelling>([
  ...Object.keys(inputSchema.shape).map((field) => [field, { field: field as keyof Input }] as const),
  ...Object.entries(SPELLINGS).flatMap(([names, spelling]) =>
    names.split(' ').map((name) => [name, spelling] as const),
  ),
]);

/** What a field of a call means. Its name may also be in camel case, or have hyphens. */
export function spellingOf(name: string, value: unknown): Spelling | undefined {
  // One tool's `regex` is the pattern, and another's says whether the pattern is one.
  if (name === 'regex' && typeof value === 'boolean') return BY_NAME.get('is_regex');
  const plain = name
    .replace(/^--/, '')
    .replace(/(?<=[a-z])(?:-|(?=[A-Z]))/g, '_')
    .toLowerCase();
  return BY_NAME.get(/^-.$/.test(name) ? name : plain);
}

/** The names under which a call gives this field. */
export function spellingsIn(call: Call, field: string): string[] {
  return Object.keys(call).filter((name) => spellingOf(name, call[name])?.field === field);
}
