import * as vscode from 'vscode';
import type { Call, Lead, Span } from '../../core/result';
import type { HistoryEntry } from '../history/history';
import { type FileNode, isDefinition, type MatchNode, type ResultNode } from './resultSet';
import { counted, digits, fileParts, leadLabel, matchTags, rowText, snippet } from '../wording';

export type TreeNode =
  | ResultNode
  | { kind: 'lead'; call: Call; lead: Lead; index: number }
  | { kind: 'more'; left: number }
  | { kind: 'transcript'; entry: HistoryEntry; rowsAreAnswer: boolean };

/** Characters before the match in a row, few enough that a narrow side bar still shows the match. */
const LEAD = 16;

/** Symbol kinds that have an icon of the same name. */
const KIND_ICONS = new Set(
  'class constant constructor enum field function interface method module namespace property struct variable'.split(
    ' ',
  ),
);

/** Lines a row up with those that have an icon. */
export const NO_ICON = new vscode.ThemeIcon('blank');

export function definitionIcon(match: MatchNode): vscode.ThemeIcon | undefined {
  if (!isDefinition(match)) return undefined;
  const { row } = match;
  if ('kind' in row && KIND_ICONS.has(row.kind)) return new vscode.ThemeIcon(`symbol-${row.kind}`);
  return new vscode.ThemeIcon('target', new vscode.ThemeColor('symbolIcon.functionForeground'));
}

/** Labels, descriptions and tooltips are all plain strings, which a tree never reads as icons or Markdown. */
export function treeItem(node: TreeNode, searchId: number, expanded: boolean): vscode.TreeItem {
  switch (node.kind) {
    case 'file':
      return fileItem(node, searchId, expanded);
    case 'match':
      return matchItem(node, searchId);
    case 'lead':
      return actionItem(
        `${searchId}:lead:${node.index}`,
        leadLabel(node.lead),
        'lightbulb',
        node.lead.places.join(', '),
      );
    case 'more':
      return actionItem(`${searchId}:more`, 'Load more', 'ellipsis', `${digits(node.left)} not shown`);
    case 'transcript':
      return node.rowsAreAnswer
        ? actionItem(`${searchId}:transcript`, 'What the agent saw', 'output', 'the call and its answer')
        : actionItem(`${searchId}:transcript`, 'The agent’s own call', 'output', 'before this run');
  }
}

/** What a row needs only once it is hovered over or opened. Left out until then, it keeps a large tree quick. */
export function completeItem(item: vscode.TreeItem, node: TreeNode): vscode.TreeItem {
  if (node.kind === 'file') item.tooltip = node.path;
  if (node.kind === 'match') {
    const { path, line, before = [], text, after = [] } = node.row;
    item.tooltip = [[`${path}:${line}`, ...matchTags(node)].join(' · '), ...before, text, ...after].join('\n');
  }
  if (node.kind !== 'file' || node.matches.length === 0) {
    item.command = { command: 'agentGrep.openRow', title: 'Open', arguments: [node] };
  }
  return item;
}

function fileItem(file: FileNode, searchId: number, expanded: boolean): vscode.TreeItem {
  const { name, details } = fileParts(file);
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(name, file.matches.length === 0 ? None : expanded ? Expanded : Collapsed);
  item.id = `${searchId}:file:${file.path}`;
  item.resourceUri = vscode.Uri.file(file.location);
  item.iconPath = vscode.ThemeIcon.File;
  item.description = details;
  item.contextValue = 'file';
  const count = file.set.result.mode === 'paths' ? '' : `, ${counted(file.total, 'result')}`;
  item.accessibilityInformation = { label: file.path + count };
  return item;
}

function matchItem(match: MatchNode, searchId: number): vscode.TreeItem {
  const { row, file, key } = match;
  const { text, spans } = snippet(row.text, match.spans ?? [], LEAD);
  // The number leads, since a narrow side bar cuts off what follows the text.
  const number = `${row.line}: `;
  const highlights = spans.map(([start, end]): Span => [start + number.length, end + number.length]);
  const item = new vscode.TreeItem({ label: number + text, highlights });
  const tags = matchTags(match);
  item.id = `${searchId}:match:${key}:${file.path}`;
  item.iconPath = definitionIcon(match) ?? (isDefinition(file.matches[0] ?? match) ? NO_ICON : undefined);
  item.description = tags.join(' · ');
  item.contextValue = 'match';
  item.accessibilityInformation = { label: [rowText(row.text.trim()), `line ${row.line}`, ...tags].join(', ') };
  return item;
}

function actionItem(id: string, label: string, icon: string, description: string): vscode.TreeItem {
  const item = new vscode.TreeItem(label);
  item.id = id;
  item.iconPath = new vscode.ThemeIcon(icon);
  item.description = rowText(description);
  item.accessibilityInformation = { label: `${label}, ${item.description}` };
  return item;
}
