import { isPartOfCheckout } from '../../access/worktrees';
import type { AdvisedNote } from '../../core/result';
import { showPath } from '../../core/wording';
import type { Report } from '../../engine/backend';
import { findLeads, type LeadRequest } from './findLeads';
import { linksNote } from '../links';
import { deniedNote } from '../notes';
import { describeScope } from '../../request/describe';
import type { Found } from '../found';

type EmptyAnswer = NonNullable<Found['empty']> & { notes: AdvisedNote[] };

/** Explains an answer with no rows, which an agent would otherwise take as proof. */
export async function explainEmpty(request: LeadRequest, report: Report): Promise<EmptyAnswer> {
  const { search, scopes } = request;
  const { leads, notes, surveys } = await findLeads(request);
  const selected = surveys?.reduce((sum, survey) => sum + survey.selected, 0);
  const { root, target } = scopes[0];
  const isOnePlace = scopes.every((scope, i) => !scope.target.globs && (i === 0 || scope.target.nested));
  const path = !isOnePlace
    ? search.input.path
    : search.input.path && (root.prefix + target.relative).replace(/(?<=.)\/$/, '');
  const parts = describeScope({ ...search.input, path }, 'model');
  const filters = parts.length > 0 ? ` (${parts.join(', ')})` : '';
  // A new unsaved file is searched, though no survey finds it.
  if (selected === 0 && (report.searched === 0 || !scopes[0].filter.isEmpty) && report.unreadable.size === 0) {
    const advice = search.input.include && 'A glob with a slash starts at path or at the workspace folder.';
    notes.unshift({ code: 'no_files_selected', message: `There is no file to search${filters}.`, advice });
  }
  notes.push(...deniedNote(await request.searcher.deniedFiles(scopes, request.signal)));
  notes.push(...(await linksNote(scopes, request.searcher, { signal: request.signal, report }, true)));
  const isPart = !path && request.roots.length === 1 && isPartOfCheckout(root);
  const scope = isPart ? `${filters} under ${showPath(root.named)}` : filters;
  return { files: selected ?? (report.searched + report.ruledOut || undefined), scope, notes, leads };
}
