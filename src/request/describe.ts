/** Puts a call into words. It takes the call as it was written, since one that fails is described too. */
import type { Call, Mode } from '../core/result';
import type { Input } from './schema';
import { OUTPUT_MODES, spellingsIn } from './spellings';

/** A field's value under any of its names. Its own name wins, as it does in a search. */
function valueOf(call: Call, field: keyof Input): unknown {
  return [field, ...spellingsIn(call, field)]
    .map((name) => call[name])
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
  return fieldText(call.pattern);
}

export function modeOf(call: Call): Mode {
  const typed = fieldText(valueOf(call, 'mode')).trim().toLowerCase();
  const mode = OUTPUT_MODES.get(typed) ?? typed;
  return mode === 'paths' || mode === 'count' || mode === 'symbols' ? mode : 'lines';
}

/** Where the call looks, in a few words for each field that says so. `show` sets off the caller's own text. */
export function describeScope(call: Call, show = (text: string): string => text): string[] {
  const said = (word: string, field: keyof Input): string[] => {
    const text = fieldText(valueOf(call, field));
    return /^\s*(?:\.\/?)?\s*$/.test(text) ? [] : [`${word} ${show(text)}`];
  };
  return [
    ...said('in', 'path'),
    ...(call.recursive === false || call.recursive === 'false' ? ['without subfolders'] : []),
    ...said('type', 'type'),
    ...said('only', 'include'),
    ...said('not', 'exclude'),
    ...([true, 'true'].includes(valueOf(call, 'include_all') as string) ? ['with ignored files'] : []),
  ];
}
