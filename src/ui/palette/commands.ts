import * as vscode from 'vscode';
import type { Call } from '../../core/result';
import { FIRST_CALL, forText, withChange } from '../calls';
import { type History, isRecord } from '../history/history';
import { Palette, type PaletteHost } from './palette';
import type { PaletteControl } from './options';

/** The ways into the palette, and what each starts from. */
export class SearchCommands {
  private palette: Palette | undefined;
  private last: Call | undefined;

  constructor(
    private readonly host: Omit<PaletteHost, 'onClose'>,
    private readonly history: History,
  ) {}

  /** A key binding may pass fields of a call to start with. */
  search(fields?: unknown): void {
    const change = isRecord(fields) ? fields : {};
    const call = withChange(this.lastCall(), change);
    const text = selectedText();
    this.open(text && !text.includes('\n') && !('pattern' in change) ? forText(call, text) : call);
  }

  searchInFolder(folder?: vscode.Uri): void {
    if (!folder) return this.search();
    // With several workspace folders, two may share a name, so only the absolute path is sure.
    const relative = vscode.workspace.workspaceFolders?.length === 1;
    this.search({ path: relative ? vscode.workspace.asRelativePath(folder, false) : folder.fsPath });
  }

  /** Takes the word at the cursor if nothing is selected. */
  async searchForSelection(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const word = editor?.document.getWordRangeAtPosition(editor.selection.active);
    const text = selectedText() || (word && editor?.document.getText(word));
    if (!text) return this.search();
    if (!text.includes('\n')) return this.open(forText(this.lastCall(), text));
    // The palette's box holds one line.
    const call = withChange(this.lastCall(), { pattern: text, literal: true, multiline: true, mode: null });
    await this.host.showAll(call, { focus: true });
  }

  async control(control: PaletteControl): Promise<void> {
    await this.palette?.control(control);
  }

  dispose(): void {
    this.palette?.dispose();
  }

  /** The folder is left out: it was chosen for one search. */
  private lastCall(): Call {
    const stored = (): Call | undefined =>
      this.history.entries.find(({ by, call }) => by === 'person' && !call.multiline)?.call;
    return withChange(this.palette?.call ?? this.last ?? stored() ?? FIRST_CALL, { path: null });
  }

  private open(call: Call): void {
    this.palette?.dispose();
    const onClose = (closed: Palette): void => {
      this.last = closed.call;
      this.palette = undefined;
    };
    this.palette = new Palette({ ...this.host, onClose }, call);
    this.host.service.warm();
  }
}

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).replaceAll('\r\n', '\n') ?? '';
}
