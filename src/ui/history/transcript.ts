import * as vscode from 'vscode';
import type { HistoryEntry } from './history';

const SCHEME = 'agent-grep';

/** Opens an agent's call and the exact text that its model received, as a read-only plain text document. */
export class Transcripts implements vscode.TextDocumentContentProvider {
  private registration: vscode.Disposable | undefined;
  private opening: HistoryEntry | undefined;

  async open(entry: HistoryEntry): Promise<void> {
    this.registration ??= vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
    this.opening = entry;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/Agent search ${entry.id}.txt`, query: String(entry.at) });
    await vscode.window.showTextDocument(uri, { preview: true });
  }

  /** The editor asks when a document opens, and keeps the text. */
  provideTextDocumentContent({ query }: vscode.Uri): string {
    return this.opening && query === String(this.opening.at)
      ? transcript(this.opening)
      : 'This search is no longer kept.';
  }

  dispose(): void {
    this.registration?.dispose();
  }
}

function transcript({ call, answer }: HistoryEntry): string {
  const asked = `The agent called grep_files with:\n\n${JSON.stringify(call, null, 2)}\n\n`;
  if (!answer)
    return `${asked}Its answer is gone: file text is never stored, and only the latest large answers stay in memory.\n`;
  const text = 'error' in answer ? answer.error.message : answer.outcome.text.join('');
  return `${asked}The model received exactly what follows this line.\n${text}`;
}
