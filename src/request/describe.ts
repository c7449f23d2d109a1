/** Puts a call into words. It takes the call as it was written, since one that fails is described too. */
import type { Call, Mode } from '../core/result';
import { clip, quote, showPath } from '../core/wording';
import type { Input } from './schema';
import { OUTPUT_MODES, spellingOf, spellingsIn } from './spellings';

/** A field's value under any of its names. Its own name wins, as it does in a search. */
function valueOf(call: Call, field: keyof Input): unknown {
  return [field, ...spellingsIn(call, field)]
    .map((name) => (spellingOf(name, call[name])?.convert ?? ((value: unknown): unknown => value))(call[name]))
    .find((value) => fieldText(value) || value === true);
}

/** A field that holds a pattern, globs or a path, as a person would type it. */
export function fieldText(value: unknown): string {
  return [value]
    .flat()
    .filter((part) => typeof part === 'string' || (typeof part === 'number' && part !== 0))
    .join(', ');
}

export function patternOf(call: Call): string {
  return fieldText(valueOf(call, 'pattern'));
}

export function modeOf(call: Call): Mode {
  const typed = fieldText(valueOf(call, 'mode')).trim().toLowerCase();
  const mode = OUTPUT_MODES.get(typed) ?? typed;
  return mode === 'paths' || mode === 'count' || mode === 'symbols' ? mode : 'lines';
}

/** What stands before each field's value, or for its being set. A model knows the fields by name, and a person does not. */
const WORDS = {
  path: { person: 'in', model: 'path' },
  recursive: { person: 'without subfolders', model: 'not recursive' },
  type: { person: 'type', model: 'type' },
  include: { person: 'only', model: 'include' },
  exclude: { person: 'not', model: 'exclude' },
  include_all: { person: 'with ignored files', model: 'with ignored files' },
} as const;

/** Where the call looks, in a few words for each field that says so. `show` sets off its text for a person. */
export function describeScope(call: Call, reader: 'person' | 'model', show = (text: string): string => text): string[] {
  return (Object.keys(WORDS) as (keyof typeof WORDS)[]).flatMap((field) => {
    const word = WORDS[field][reader];
    if (field === 'recursive') return String(call.recursive) === 'false' ? [word] : [];
    if (field === 'include_all') return String(valueOf(call, field)) === 'true' ? [word] : [];
    const text = fieldText(valueOf(call, field));
    if (/^\s*(?:\.\/?)?\s*$/.test(text)) return [];
    return [`${word} ${reader === 'person' ? show(text) : field === 'path' ? showPath(clip(text, 200)) : quote(text)}`];
  });
}
