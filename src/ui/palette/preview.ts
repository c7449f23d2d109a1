import * as vscode from 'vscode';
import { showCell, type Opener } from '../results/opener';
import type { ResultNode } from '../results/resultSet';

/** Holding an arrow key must not open each file on the way. */
const DELAY_MS = 40;

interface ViewState {
  editor: vscode.TextEditor;
  selections: readonly vscode.Selection[];
  top: vscode.Range | undefined;
}

/** Shows matches in the active editor group while the palette is open, and can put everything back. */
export class Preview {
  private readonly column = vscode.window.tabGroups.activeTabGroup.viewColumn;
  private readonly earlierTabs = this.tabs().map((tab) => ({
    uri: uriOf(tab),
    isActive: tab.isActive,
    isPreview: tab.isPreview,
  }));
  private readonly earlierView = vscode.window.activeTextEditor && viewState(vscode.window.activeTextEditor);
  /** Files that had no tab until they were previewed. */
  private readonly opened = new Set<string>();
  /** The editor that shows the preview, as it was before. */
  private borrowed: ViewState | undefined;
  private hasShown = false;
  private decoration: vscode.TextEditorDecorationType | undefined;
  private timer: NodeJS.Timeout | undefined;
  private wanted: ResultNode | undefined;
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly opener: Opener,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  show(node: ResultNode): void {
    this.wanted = node;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.work = this.work.then(() => this.display(node)).catch((error) => this.log.debug(`No preview: ${error}`));
    }, DELAY_MS);
  }

  /** Leaves the editor as it is now. */
  async stop(): Promise<void> {
    this.wanted = undefined;
    clearTimeout(this.timer);
    await this.work;
    this.decoration?.dispose();
  }

  /** Closes the tabs that previews opened, but for the active one. */
  async tidy(): Promise<void> {
    await this.close((tab) => !tab.isActive);
  }

  /** Brings back the earlier tabs, editor, selection and scroll position. */
  async restore(): Promise<void> {
    await this.stop();
    if (!this.hasShown) return;
    if (this.borrowed) putBack(this.borrowed);
    // A preview takes the place of the group's preview tab.
    const replaced = this.earlierTabs.find(({ uri, isPreview }) => isPreview && uri && !this.tabOf(uri));
    if (replaced) {
      await vscode.commands.executeCommand('vscode.open', replaced.uri, { viewColumn: this.column, preview: true });
    }
    await this.close(() => true);
    // By position, since the earlier tab may be of any kind: a diff, a notebook, the settings.
    const active = this.earlierTabs.find((tab) => tab.isActive);
    const tab = active === replaced && active?.uri ? this.tabOf(active.uri) : undefined;
    const index = tab ? this.tabs().indexOf(tab) : this.earlierTabs.findIndex(({ isActive }) => isActive);
    if (index >= 0) await vscode.commands.executeCommand('workbench.action.openEditorAtIndex', index);
    const editor = vscode.window.activeTextEditor;
    if (editor && editor.document.uri.toString() === this.earlierView?.editor.document.uri.toString()) {
      putBack({ ...this.earlierView, editor });
    }
  }

  private async display(node: ResultNode): Promise<void> {
    if (node !== this.wanted) return;
    const { document, cell, selection = new vscode.Range(0, 0, 0, 0) } = await this.opener.target(node);
    if (node !== this.wanted) return;
    if (this.borrowed?.editor.document !== document) {
      if (this.borrowed) putBack(this.borrowed);
      this.borrowed = undefined;
      this.hasShown = true;
      const { uri } = cell?.notebook ?? document;
      if (!this.tabOf(uri) && !this.earlierTabs.some((tab) => tab.uri?.toString() === uri.toString()))
        this.opened.add(uri.toString());
      const options = { viewColumn: this.column, preview: true, preserveFocus: true };
      if (cell) return showCell(cell, options).then(() => this.tidy());
      this.borrowed = viewState(await vscode.window.showTextDocument(document, options));
    }
    const { editor } = this.borrowed;
    editor.selection = new vscode.Selection(selection.start, selection.end);
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
    // The selection of an editor without focus is faint.
    this.decoration ??= vscode.window.createTextEditorDecorationType({
      backgroundColor: new vscode.ThemeColor('editor.findMatchHighlightBackground'),
      outline: '1px solid',
      outlineColor: new vscode.ThemeColor('focusBorder'),
    });
    editor.setDecorations(this.decoration, [selection]);
    // With preview tabs turned off, each file gets a tab of its own.
    await this.tidy();
  }

  private async close(test: (tab: vscode.Tab) => boolean): Promise<void> {
    const tabs = this.tabs().filter((tab) => this.opened.has(String(uriOf(tab))) && !tab.isDirty && test(tab));
    if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
  }

  private tabs(): readonly vscode.Tab[] {
    return vscode.window.tabGroups.all.find((group) => group.viewColumn === this.column)?.tabs ?? [];
  }

  private tabOf(uri: vscode.Uri): vscode.Tab | undefined {
    return this.tabs().find((tab) => uriOf(tab)?.toString() === uri.toString());
  }
}

function uriOf({ input }: vscode.Tab): vscode.Uri | undefined {
  const { TabInputText, TabInputCustom, TabInputNotebook } = vscode;
  const isFile = input instanceof TabInputText || input instanceof TabInputCustom || input instanceof TabInputNotebook;
  return isFile ? input.uri : undefined;
}

function viewState(editor: vscode.TextEditor): ViewState {
  return { editor, selections: editor.selections, top: editor.visibleRanges[0] };
}

function putBack({ editor, selections, top }: ViewState): void {
  if (!vscode.window.visibleTextEditors.includes(editor)) return;
  editor.selections = selections;
  if (!top) return;
  // The editor keeps a margin above a line that it reveals at the top.
  const settings = vscode.workspace.getConfiguration('editor', editor.document);
  const sticky = settings.get('stickyScroll.enabled') ? settings.get('stickyScroll.maxLineCount', 0) : 0;
  const line = top.start.line + Math.max(sticky, settings.get('cursorSurroundingLines', 0));
  editor.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.AtTop);
}
