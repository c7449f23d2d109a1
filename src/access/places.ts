/** Finds the places that a `path` names: one, several, or those of a glob. */
import { GrepError } from '../core/errors';
import { asText } from '../files/globSyntax';
import { below, paths } from '../files/paths';
import { listedPaths, splitGlob } from '../request/pathList';
import { locate, type Location, type Rights } from './locate';
import { placeOf, type Target } from './roots';

/** Each place is judged as if it were named alone, and one that is refused or missing fails the call. */
export function locateAll(typed: string | undefined, rights: Rights): Location {
  const outcome = typed === undefined ? locate(typed, rights) : read(typed, rights);
  if (outcome instanceof GrepError) throw outcome;
  return outcome;
}

type Outcome = Location | GrepError;

function read(text: string, rights: Rights): Outcome {
  const whole = tryLocating(text, rights);
  if (is('found', whole)) return whole;
  const pieces = listedPaths(text);
  // Before consent nothing can be known of what is outside, so the text alone has to show that it is a list.
  const isPlainList =
    /^\s*\[/.test(text) || /,\s|\n/.test(text) || pieces.slice(1).some((each) => /^["']?(?:[a-z]:)?[\\/]/i.test(each));
  const outcomes = is('needs-consent', whole) && !isPlainList ? [] : pieces.map((piece) => read(piece, rights));
  if (is('needs-consent', whole) && outcomes.some((each) => is('missing', each))) return whole;
  if (outcomes.length > 0 && isPlainList) return combine(outcomes);
  if (outcomes.length > 0 && outcomes.every((each) => !is('missing', each))) {
    const all = combine(outcomes);
    if (!(all instanceof GrepError) || !(whole instanceof GrepError)) return all;
  }
  const glob = readGlob(text, rights);
  // In `My Docs/*.md` the space is part of a name, and in `src tset` it is not.
  const hasPlace = outcomes.some((each) => !is('missing', each) && !(each instanceof GrepError));
  if (glob && !is('missing', glob) && !(hasPlace && /[*?].*[\s,]/.test(text))) return glob;
  return hasPlace ? combine(outcomes) : (glob ?? whole);
}

function readGlob(text: string, rights: Rights): Outcome | undefined {
  const glob = splitGlob(text);
  if (!glob) return undefined;
  const start = tryLocating(glob.folder, rights);
  if (!is('found', start)) return start;
  const globs = start.targets
    .filter(({ nested }) => !nested)
    .flatMap((target) => glob.globs.map((each) => below(asText(paths.forGlobs(placeOf(target))), each)));
  return { ...start, targets: start.targets.map((target) => ({ ...target, globs })) };
}

function tryLocating(text: string, rights: Rights): Outcome {
  try {
    return locate(text, rights);
  } catch (error) {
    if (error instanceof GrepError) return error;
    throw error;
  }
}

function is<Kind extends Location['kind']>(kind: Kind, outcome: Outcome): outcome is Location & { kind: Kind } {
  return 'kind' in outcome && outcome.kind === kind;
}

/** Nobody is asked about a call that cannot run. */
function combine(outcomes: Outcome[]): Outcome {
  const failure = outcomes.find((each) => each instanceof GrepError) ?? outcomes.find((each) => is('missing', each));
  if (failure) return failure;
  const found = outcomes.filter((each) => is('found', each));
  const targets = found.flatMap((each) => each.targets);
  const asking = outcomes.find((each) => is('needs-consent', each));
  if (asking) return targets.some(({ root }) => root.kind !== 'outside') ? { ...asking, withWorkspace: true } : asking;
  return { kind: 'found', targets: separated(targets), gone: found.flatMap(({ gone }) => gone) };
}

/** Gives each file to one target. An inner place stays a target, since naming an ignored one has it searched. */
function separated(targets: Target[]): Target[] {
  const places = targets.map(placeOf);
  const distinct = targets.filter((_, i) => places.indexOf(places[i]) === i);
  return distinct.map((target) => {
    const own = placeOf(target);
    const around = targets.filter((_, i) => paths.within(places[i], own) !== undefined);
    const inner = places
      .filter((place) => paths.within(own, place))
      .map((place) => paths.within(target.root.real, place) ?? '');
    return {
      ...target,
      globs: around.every(({ globs }) => globs) ? around.flatMap(({ globs }) => globs ?? []) : undefined,
      nestedRoots: [...new Set([...target.nestedRoots, ...inner])],
      nested: targets.every(({ nested }, i) => nested || places[i] !== own),
    };
  });
}
