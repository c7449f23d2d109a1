import type { GrepError } from '../../core/errors';
import { patternOf } from '../../request/describe';
import { describeOptions } from '../calls';
import type { HistoryEntry } from '../history/history';
import type { ResultSet } from './resultSet';
import { digits, failure, rowText, remarks, totals } from '../wording';

/** The search that the tree shows. */
export interface ShownSearch {
  readonly entry: HistoryEntry;
  /** `answer` is the page that an agent got. `run` is a run of the call for the view, under its caller's rules. */
  readonly source: 'answer' | 'run';
  status: { kind: 'running' | 'done' | 'stopped' } | { kind: 'failed'; error: GrepError };
  set?: ResultSet;
  /** The rows are those that a search had found before its end. */
  provisional?: boolean;
}

/** The text above the tree: what was asked, the totals, and all that is missing from the rows. */
export function describeSearch(search: ShownSearch): string {
  const { entry, source, set } = search;
  const options = describeOptions(entry.call);
  const subject = `“${rowText(patternOf(entry.call))}”${options.length > 0 ? ` (${rowText(options.join(', '))})` : ''}`;
  const sentences = [headline(search, subject)];
  if (set && !search.provisional) {
    const { count_total: total, partial } = set.result;
    const offset = source === 'answer' ? Number(entry.call.offset) : 0;
    const from = offset > 0 ? `, from number ${digits(offset + 1)}` : '';
    if (set.loaded < total)
      sentences.push(`${source === 'answer' ? 'It got' : 'Showing'} ${digits(set.loaded)}${from}.`);
    if (set.dismissed > 0) sentences.push(`${digits(set.dismissed)} dismissed.`);
    if (partial) sentences.push('The search was incomplete.');
    sentences.push(...remarks(set));
  }
  if (source === 'run' && entry.error && search.status.kind === 'done')
    sentences.push(`The agent got none of this: its own call failed with ${rowText(entry.error)}.`);
  if (entry.by === 'agent') sentences.unshift(source === 'answer' ? 'Agent:' : 'Agent’s search, run again:');
  return sentences.join(' ');
}

function headline({ status, set, provisional }: ShownSearch, subject: string): string {
  const found = set && totals(provisional ? { ...set.result, partial: false } : set.result);
  switch (status.kind) {
    case 'running':
      return `Searching for ${subject}…${found && provisional ? ` ${found} so far.` : ''}`;
    case 'stopped':
      if (found && !provisional) return `${found} for ${subject}.`;
      return `The search for ${subject} was stopped.${found ? ` ${found} until then.` : ''}`;
    case 'failed':
      return `The search for ${subject} failed. ${failure(status.error)}`;
    case 'done':
      return `${found} for ${subject}.`;
  }
}
