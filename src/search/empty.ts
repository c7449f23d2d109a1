import type { Lead, AdvisedNote } from '../core/result';
import { clip, oneLine, plural, quote, showPath } from '../core/wording';
import type { Report } from '../engine/backend';
import { lookAround, type Look } from './leads/look';
import { deniedNote, linksNote } from './notes';
import { bracket } from '../answer/text';

export interface EmptyAnswer {
  /** Says what was searched. */
  headline: string;
  notes: AdvisedNote[];
  leads: Lead[];
}

/** Explains an answer with no rows, which an agent would otherwise take as proof. */
export async function explainEmpty(look: Look, report: Report): Promise<EmptyAnswer> {
  const { search, scopes } = look;
  const { leads, notes, surveys } = await lookAround(look);
  const seen = (surveys ?? []).map((survey, i) => ({ survey, scope: scopes[i] }));
  const selected = surveys?.reduce((sum, survey) => sum + survey.selected, 0);
  const filters = describeScope(look);
  // A new unsaved file is searched, though no survey finds it.
  if (selected === 0 && (report.searched === 0 || !scopes[0].filter.isEmpty) && report.unreadable.size === 0) {
    const advice = search.input.include && 'A glob with a slash starts at path or at the workspace folder.';
    notes.unshift({ code: 'no_files_selected', message: `There is no file to search${filters}.`, advice });
  }
  const denied = seen.flatMap(({ survey, scope }) => survey.denied.map((relative) => scope.file(relative).path));
  notes.push(...deniedNote(new Set([...report.denied, ...denied])));
  const links = scopes.flatMap((scope, i) =>
    (surveys?.[i].links ?? look.searcher.knownLinks(scope)).map((link) => [scope, link] as const),
  );
  notes.push(...linksNote(links, scopes, true));
  const files = plural(selected ?? report.searched + report.ruledOut, 'file');
  const what = search.mode === 'symbols' ? 'symbols' : 'matches';
  const headline = bracket(`0 ${what} for \`${oneLine(clip(search.input.pattern, 200))}\` in ${files}${filters}`);
  return { headline, notes, leads };
}

function describeScope({ search: { input }, scopes }: Look): string {
  const { target, root } = scopes[0];
  const place = (root.prefix + target.relative).replace(/(?<=.)\/$/, '');
  const parts = [
    input.path !== undefined && place && `path ${showPath(clip(place, 200))}`,
    input.recursive === false && 'not recursive',
    input.type !== undefined && `type ${quote(input.type)}`,
    input.include !== undefined && `include ${quote(input.include)}`,
    input.exclude !== undefined && `exclude ${quote(input.exclude.join(', '))}`,
  ].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}
