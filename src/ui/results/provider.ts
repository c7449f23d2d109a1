import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Annotator } from './annotate';
import { completeItem, treeItem, type TreeNode } from './items';
import type { FileNode, MatchNode } from './resultSet';
import type { ShownSearch } from './shownSearch';

/** A search of up to this many rows starts with every file open. */
const SMALL_ROWS = 100;
/** A larger one opens files until they fill about a screen, since each open file is read for its scopes. */
const OPEN_ROWS = 40;
/** How long rows wait for their scopes. Later ones are drawn when they come. */
const SCOPE_WAIT_MS = 25;

/** Hands the shown search to the tree. The editor asks only while the view is visible. */
export class ResultsProvider implements vscode.TreeDataProvider<TreeNode> {
  private readonly changed = new vscode.EventEmitter<TreeNode | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private search: ShownSearch | undefined;
  private open = new Set<FileNode>();
  private patience: Promise<void> | undefined;

  constructor(private readonly annotator: Annotator) {}

  show(search: ShownSearch | undefined): void {
    this.search = search;
    this.changed.fire(undefined);
  }

  getChildren(node?: TreeNode): TreeNode[] | Promise<TreeNode[]> {
    if (!node) return this.search ? this.roots(this.search) : [];
    return node.kind === 'file' ? this.matches(node) : [];
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return node.kind === 'match' ? node.file : undefined;
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return treeItem(node, this.search?.entry.id ?? 0, node.kind === 'file' && this.open.has(node));
  }

  resolveTreeItem(item: vscode.TreeItem, node: TreeNode): vscode.TreeItem {
    return completeItem(item, node);
  }

  dispose(): void {
    this.changed.dispose();
  }

  private roots({ entry, source, set, provisional }: ShownSearch): TreeNode[] {
    const transcript: TreeNode[] =
      entry.by === 'agent' ? [{ kind: 'transcript', entry, rowsAreAnswer: source === 'answer' }] : [];
    if (!set) return transcript;
    this.open = new Set();
    let rows = 0;
    for (const file of set.files) {
      if ((set.loaded > SMALL_ROWS && rows >= OPEN_ROWS) || file.matches.length === 0) break;
      this.open.add(file);
      rows += file.matches.length + 1;
    }
    // The editor asks for one file's rows after another, so the look-ups start here, for all at once.
    // Rows cannot be drawn without their spans, which must not queue behind the scopes in the engine.
    const open = [...this.open];
    void this.annotator.spans(open.flatMap((file) => file.matches)).then(() => {
      for (const file of open) void this.annotator.scopes(file);
    });

    const leads = set.leads.map((lead, index): TreeNode => ({ kind: 'lead', call: entry.call, lead, index }));
    const left = provisional ? 0 : set.result.count_total - set.loaded;
    return [...transcript, ...set.files, ...leads, ...(left > 0 ? [{ kind: 'more', left } as const] : [])];
  }

  private async matches(file: FileNode): Promise<MatchNode[]> {
    await this.annotator.spans(file.matches);
    const scopes = this.annotator.scopes(file);
    // Files that are asked for together share one wait.
    const patience = (this.patience ??= delay(SCOPE_WAIT_MS).then(() => {
      setTimeout(() => (this.patience = undefined), SCOPE_WAIT_MS);
    }));
    if (!(await Promise.race([scopes.then(() => true), patience]))) {
      void scopes.then(() => file.set === this.search?.set && this.changed.fire(file));
    }
    return file.matches;
  }
}
