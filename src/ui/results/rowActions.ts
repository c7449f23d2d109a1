import * as vscode from 'vscode';
import type { Opener } from './opener';
import type { TreeNode } from './items';
import { fileOf, type ResultNode } from './resultSet';
import type { ResultsView } from './view';
import { copyText } from '../wording';

/** What a person does with the rows of the tree. A key binding passes no row, and means the focused one. */
export class RowActions {
  /** The last row opened. The tree's selection lags behind it, and stands still while the view is hidden. */
  private cursor: ResultNode | undefined;
  private revealing = 0;

  constructor(
    private readonly results: ResultsView,
    private readonly opener: Opener,
  ) {}

  async open(node: ResultNode, options: vscode.TextDocumentShowOptions): Promise<void> {
    this.cursor = node;
    this.results.hold();
    await this.opener.open(node, options);
  }

  async openToSide(node?: TreeNode): Promise<void> {
    const row = await this.row(node);
    if (row) await this.open(row, { viewColumn: vscode.ViewColumn.Beside, preview: false });
  }

  async select(node: ResultNode | undefined, focus = false): Promise<void> {
    this.cursor = node;
    this.revealing++;
    await this.results.select(node, focus);
    this.revealing--;
  }

  async step(direction: 1 | -1): Promise<void> {
    const { set, view } = this.results;
    const [selected] = view.selection;
    const from = view.visible && this.revealing === 0 && isResult(selected) ? selected : this.cursor;
    const next = set?.step(from && fileOf(from).set === set ? from : undefined, direction);
    if (next) await Promise.all([this.open(next, { preview: true }), view.visible && this.select(next)]);
  }

  async dismiss(node?: TreeNode): Promise<void> {
    const row = await this.row(node);
    if (!row) return;
    const next = fileOf(row).set.dismiss(row);
    this.results.hold();
    this.results.draw();
    await this.select(next, true);
  }

  async copy(node?: TreeNode): Promise<void> {
    const row = await this.row(node);
    if (row) await vscode.env.clipboard.writeText(copyText([row]));
  }

  async copyAll(): Promise<void> {
    const { set } = this.results;
    if (set) await vscode.env.clipboard.writeText(copyText(set.files));
  }

  private async row(given: TreeNode | undefined): Promise<ResultNode | undefined> {
    const node = given ?? (await this.focused());
    return isResult(node) ? node : undefined;
  }

  /**
   * Arrow keys move the focus and leave the selection, and the stable API tells only the selection.
   * So the focused row is toggled in the selection and back, and is the one that differed.
   */
  private async focused(): Promise<TreeNode | undefined> {
    const { view } = this.results;
    const before = view.selection;
    await vscode.commands.executeCommand('list.toggleSelection');
    const after = view.selection;
    await vscode.commands.executeCommand('list.toggleSelection');
    return after.find((node) => !before.includes(node)) ?? before[0];
  }
}

function isResult(node: TreeNode | undefined): node is ResultNode {
  return node?.kind === 'file' || node?.kind === 'match';
}
