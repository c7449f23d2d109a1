import * as vscode from 'vscode';
import type { Annotator } from './annotate';
import { locate } from './locate';
import { fileOf, firstStop, type ResultNode } from './resultSet';

export interface Target {
  document: vscode.TextDocument;
  /** Missing for a row that is a file and no more. */
  selection?: vscode.Range;
}

/** Takes the editor to a row's match. */
export class Opener {
  private latest = 0;

  constructor(private readonly annotator: Annotator) {}

  async target(node: ResultNode): Promise<Target> {
    const stop = firstStop(node);
    const [document] = await Promise.all([
      vscode.workspace.openTextDocument(vscode.Uri.file(fileOf(node).location)),
      stop.kind === 'match' && this.annotator.spans([stop]),
    ]);
    return { document, selection: stop.kind === 'match' ? new vscode.Range(...locate(document, stop)) : undefined };
  }

  async open(node: ResultNode, options: vscode.TextDocumentShowOptions): Promise<void> {
    const turn = ++this.latest;
    const selection = await this.target(node).then(
      (target) => target.selection,
      () => recordedPlace(node),
    );
    // A large file must not open over the one that was asked for after it.
    if (turn !== this.latest) return;
    const uri = vscode.Uri.file(fileOf(node).location);
    await vscode.commands.executeCommand('vscode.open', uri, { ...options, selection });
  }
}

/** For a file that extensions cannot read, being too large or gone. The editor opens it or says why not. */
function recordedPlace(node: ResultNode): vscode.Range | undefined {
  const stop = firstStop(node);
  if (stop.kind === 'file') return undefined;
  const [start, end] = stop.spans?.[0] ?? [0, 0];
  return new vscode.Range(stop.line - 1, stop.column + start, stop.line - 1, stop.column + end);
}
