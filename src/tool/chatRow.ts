import * as vscode from 'vscode';
import type { GrepError } from '../core/errors';
import type { Call, Mode } from '../core/result';
import { clip, oneLine } from '../core/wording';
import { describeScope, modeOf, patternOf } from '../request/describe';

/** The stable API cannot change a row once the call has ended, so these have no tense. */
const TITLES: Record<Mode, string> = {
  lines: 'Text search',
  paths: 'File list',
  count: 'Match count',
  symbols: 'Symbol search',
};

/** What chat shows of a call, before, while and after it runs. */
export function chatRow(call: Call, refusal?: GrepError): vscode.MarkdownString {
  const scope = describeScope(call, 'person', code);
  const where = scope[0]?.startsWith('in ') ? scope : ['in the workspace', ...scope];
  const pattern = patternOf(call);
  const what = `${TITLES[modeOf(call)]} ${pattern ? `for ${code(pattern)}` : 'with no pattern'} ${where.join(', ')}`;
  return new vscode.MarkdownString(refusal ? `${what} failed: ${code(refusal.reason)}` : what);
}

/** Outside text as a Markdown code span, in which nothing is markup. */
function code(text: string): string {
  // Chat draws `$(name)` as an icon even there, unless a word joiner splits it.
  const shown = oneLine(clip(text, 200)).replaceAll('$(', () => '$\u2060(');
  const fence = '`'.repeat(Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence} ${shown} ${fence}`;
}
