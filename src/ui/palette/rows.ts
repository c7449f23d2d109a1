import * as vscode from 'vscode';
import type { Call, Span } from '../../core/result';
import { patternOf } from '../../request/describe';
import { pickText } from '../pickText';
import { definitionIcon, NO_ICON } from '../results/items';
import type { MatchNode, ResultNode, ResultSet } from '../results/resultSet';
import { counted, digits, fileParts, leadLabel, matchTags, rowText, snippet } from '../wording';

export type PaletteAction = { kind: 'open'; node: ResultNode } | { kind: 'lead'; change: Call } | { kind: 'all' };

export interface PaletteRow extends vscode.QuickPickItem {
  action: PaletteAction;
}

/** Characters before the match in a row. The palette shows about twice as many. */
const LEAD = 40;

/**
 * A row for each file with its matches below it, then the leads.
 * A file is a row and not a separator, since the picker hides separators once anything is typed.
 */
export function paletteRows(set: ResultSet, typed: string): PaletteRow[] {
  const buttons = [{ iconPath: new vscode.ThemeIcon('split-horizontal'), tooltip: 'Open to the Side' }];
  const row = (label: string, description: string, icon: vscode.ThemeIcon, action: PaletteAction): PaletteRow => ({
    ...pickText(label, description, typed),
    iconPath: icon,
    alwaysShow: true,
    action,
    ...(action.kind === 'open' && { buttons }),
  });

  const rows: PaletteRow[] = [];
  for (const file of set.files) {
    const { name, details } = fileParts(file);
    const resourceUri = vscode.Uri.file(file.location);
    rows.push({ ...row(name, details, vscode.ThemeIcon.File, { kind: 'open', node: file }), resourceUri });
    for (const node of file.matches) {
      const { text } = snippet(node.row.text, node.spans ?? guessSpans(node), LEAD);
      // Spaces as wide as a digit, which indent the matches and line up their text.
      const number = String(node.row.line).padStart(4, '\u2007');
      const description = [text, ...matchTags(node)].join('  ·  ');
      rows.push(row(number, description, definitionIcon(node) ?? NO_ICON, { kind: 'open', node }));
    }
  }
  for (const lead of set.leads) {
    const action: PaletteAction = { kind: 'lead', change: lead.change };
    rows.push(row(leadLabel(lead), rowText(lead.places.join(', ')), new vscode.ThemeIcon('lightbulb'), action));
  }
  if (set.result.truncated) {
    const more = `${digits(set.result.count_total - set.loaded)} more`;
    const label = `Show all ${counted(set.result.count_total, 'result')} in the side bar`;
    rows.push(row(label, more, new vscode.ThemeIcon('list-tree'), { kind: 'all' }));
  }
  return rows;
}

/** The row to start on: the first match, or else the first lead. */
export function firstChoice(rows: PaletteRow[]): PaletteRow | undefined {
  return rows.find(({ action }) => action.kind === 'open' && action.node.kind === 'match') ?? rows[0];
}

/** Whether the row is so long that its match may be out of sight until its span is known. */
export function needsSpans(match: MatchNode): boolean {
  return !match.spans && match.row.text.trim().length > 2 * LEAD && guessSpans(match).length === 0;
}

/** Where the typed text stands in the row. It only decides where a long row is cut, and saves a run of ripgrep. */
function guessSpans({ row, file }: MatchNode): Span[] {
  const pattern = patternOf(file.set.call);
  const at = row.text.toLowerCase().indexOf(pattern.toLowerCase());
  return at < 0 ? [] : [[at, at + pattern.length]];
}
