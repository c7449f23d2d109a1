import * as vscode from 'vscode';
import { patternOf } from '../../request/describe';
import { describeOptions } from '../calls';
import type { History, HistoryEntry } from './history';
import { rowText } from '../wording';

/** Lists the history, and stores it. */
export class HistoryView implements vscode.TreeDataProvider<HistoryEntry> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<HistoryEntry>;

  constructor(
    private readonly history: History,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.view = vscode.window.createTreeView('agentGrep.history', { treeDataProvider: this });
  }

  /** Call after changing the history. It saves at once, since a closing window does not wait for a write. */
  update(): void {
    this.changed.fire(undefined);
    this.history.save().catch((error) => this.log.warn('The search history was not saved.', error));
  }

  getChildren(entry?: HistoryEntry): HistoryEntry[] {
    return entry ? [] : [...this.history.entries];
  }

  getTreeItem(entry: HistoryEntry): vscode.TreeItem {
    const { id, by, call, at, error, summary } = entry;
    const pattern = rowText(patternOf(call)).trim() || '(blank pattern)';
    const who = by === 'agent' ? 'agent' : 'you';
    const details = [who, summary ?? error ?? [], describeOptions(call)].flat().map(rowText);
    const item = new vscode.TreeItem(pattern);
    item.id = String(id);
    item.iconPath = error
      ? new vscode.ThemeIcon('error', new vscode.ThemeColor('errorForeground'))
      : new vscode.ThemeIcon(by === 'agent' ? 'robot' : 'account');
    item.description = details.join(' · ');
    item.tooltip = `${new Date(at).toString().slice(4, 24)}, ${who}\n${rowText(JSON.stringify(call))}`;
    item.contextValue = by;
    item.accessibilityInformation = { label: `${pattern}, searched by ${details.join(', ')}` };
    item.command = { command: 'agentGrep.openHistoryEntry', title: 'Open', arguments: [entry] };
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
