import { closest, distance } from 'fastest-levenshtein';
import type * as z from 'zod/mini';
import { GrepError } from '../core/errors';
import type { Call, Note } from '../core/result';
import { clip, oneLine, quote, some } from '../core/wording';
import { inputSchema, type Input } from './schema';
import { OUTPUT_MODES, spellingOf } from './spellings';

type Field = keyof Input;

/** Validates a call. Fields that hold their default are absent from the result. */
export function readInput(call: Call): { input: Input; notes: Note[] } {
  const fields: Partial<Record<Field, unknown>> = {};
  const spelledAs = new Map<PropertyKey, string>();
  const unknown: string[] = [];
  const overruled: { name: string; by: string }[] = [];
  for (const [name, raw] of Object.entries(call)) {
    const own = Object.hasOwn(inputSchema.shape, name);
    const spelling = spellingOf(name, raw);
    if (!spelling) unknown.push(name);
    if (!spelling?.field) continue;
    const { field, convert = (value: unknown): unknown => value } = spelling;
    const value = convert(asDeclared(field, raw));
    if (isBlank(field, value)) continue;
    const earlier = spelledAs.get(field);
    const disagrees = earlier !== undefined && JSON.stringify(fields[field]) !== JSON.stringify(value);
    if (disagrees) overruled.push(own ? { name: earlier, by: name } : { name, by: earlier });
    if (earlier !== undefined && !own) continue;
    fields[field] = value;
    spelledAs.set(field, name);
  }
  const notes = unknown.length > 0 ? [unknownFields(unknown)] : [];
  for (const { name, by } of overruled)
    notes.push({ code: 'unknown_field', message: `Ignored "${name}", since "${by}" sets the same thing.` });
  const parsed = inputSchema.safeParse(fields, { reportInput: true });
  if (parsed.success) return { input: parsed.data, notes };
  const [issue] = parsed.error.issues;
  if (issue.path[0] === 'pattern') {
    const cause = fields.pattern === undefined ? 'the pattern is empty or missing' : 'the pattern is not text';
    throw new GrepError('InvalidPattern', cause, 'Give the regex to search for as "pattern".');
  }
  const given = oneLine(clip(JSON.stringify(issue.input) ?? 'nothing', 100));
  const name = spelledAs.get(issue.path[0]);
  throw new GrepError(
    'InvalidArgument',
    `${name} ${expectation(issue)}, not ${given}`,
    `Correct ${name}, or leave it out.`,
  );
}

/** Only agent mode coerces types, and only for declared fields. Every other route gets the same here. */
function asDeclared(field: Field, value: unknown): unknown {
  const isList = Array.isArray(value) && value.every((item) => typeof item === 'string');
  if (field === 'path' && isList) return value.length > 1 ? JSON.stringify(value) : value[0];
  if (field === 'pattern' || field === 'path') return typeof value === 'number' && value !== 0 ? String(value) : value;
  if (field === 'include' || field === 'type') return isList ? value.join(',') : value;
  if (field === 'exclude') return typeof value === 'string' && value !== '' ? [value] : value;
  if (typeof value !== 'string') return value;
  const text = value.trim().toLowerCase();
  if (field === 'mode' || field === 'sort') return OUTPUT_MODES.get(text) ?? text;
  return /^(?:true|false|-?(?:0|[1-9]\d*))$/.test(text) ? JSON.parse(text) : value;
}

/** The editor turns a model's null into 0, false or "", except in `recursive`, which it does not know. */
function isBlank(field: Field, value: unknown): boolean {
  if (value === false) return field !== 'recursive';
  return (
    value === null || value === undefined || value === 0 || value === '' || (Array.isArray(value) && value.length === 0)
  );
}

function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'too_small':
      return 'must be 0 or more';
    case 'too_big':
      return `must be at most ${issue.maximum}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? 'a whole number'}`;
    default:
      return 'must be valid';
  }
}

const TYPE_NAMES: Record<string, string> = { string: 'text', boolean: 'true or false', array: 'an array of globs' };

function unknownFields(names: string[]): Note {
  const described = names.slice(0, 20).map((name) => {
    const near = closest(clip(name, 40), Object.keys(inputSchema.shape));
    return quote(clip(name, 40)) + (distance(clip(name, 40), near) <= 2 ? ` (meant "${near}"?)` : '');
  });
  return { code: 'unknown_field', message: `Ignored ${some([...described, ...names.slice(20)], 20)}: no such field.` };
}
