import type { Call } from '../core/result';
import { describeScope, modeOf } from '../request/describe';
import { escapeRegex } from '../request/regex/tree';

/** A person's first search is plain text in any letter case, as in the editor's own search. */
export const FIRST_CALL: Call = { pattern: '', literal: true, ignore_case: true };

/** No row shows more than this, and shorter rows cross from the engine sooner. */
const LINE_LENGTH = 500;

/** The fields that pick a page, in every spelling. */
const NO_PAGE: Call = { limit: null, head_limit: null, maxResults: null, offset: null };

/** The call with these fields set. `null` removes a field. */
export function withChange(call: Call, change: Call): Call {
  return Object.fromEntries(Object.entries({ ...call, ...change }).filter(([, value]) => value !== null));
}

/** The same search, asking for `limit` rows from `offset`. */
export function pageOf(call: Call, limit: number, offset = 0): Call {
  return { max_line_length: LINE_LENGTH, ...withChange(call, NO_PAGE), limit, offset };
}

/** The same search for exactly this text, whether or not the call takes a regex. */
export function forText(call: Call, text: string): Call {
  return { ...call, pattern: call.literal ? text : escapeRegex(text) };
}

export function sameCall(a: Call, b: Call): boolean {
  const spell = (call: Call): string => JSON.stringify(Object.entries(call).sort(([x], [y]) => x.localeCompare(y)));
  return spell(a) === spell(b);
}

/** What sets the call apart from others with the same pattern. */
export function describeOptions(call: Call): string[] {
  const mode = modeOf(call);
  return [...describeScope(call, 'person'), ...(mode === 'lines' ? [] : [mode]), ...(call.word ? ['whole word'] : [])];
}
