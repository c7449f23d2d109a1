import * as vscode from 'vscode';
import type { Annotator } from './annotate';
import { locate } from './locate';
import { fileOf, firstStop, type MatchNode, type ResultNode } from './resultSet';

export interface Target {
  document: vscode.TextDocument;
  /** Missing for a row that is a file and no more. */
  selection?: vscode.Range;
  /** In a notebook, the cell whose source is the document. */
  cell?: vscode.NotebookCell;
}

/** Takes the editor to a row's match. */
export class Opener {
  private latest = 0;

  constructor(private readonly annotator: Annotator) {}

  async target(node: ResultNode): Promise<Target> {
    const stop = firstStop(node);
    if (stop.kind === 'match' && stop.row.cell) return this.cellTarget(stop);
    const [document] = await Promise.all([
      vscode.workspace.openTextDocument(vscode.Uri.file(fileOf(node).location)),
      stop.kind === 'match' && this.annotator.spans([stop]),
    ]);
    return { document, selection: stop.kind === 'match' ? new vscode.Range(...locate(document, stop)) : undefined };
  }

  async open(node: ResultNode, options: vscode.TextDocumentShowOptions): Promise<void> {
    const turn = ++this.latest;
    const { selection, cell } = await this.target(node).catch(() => ({
      selection: recordedPlace(node),
      cell: undefined,
    }));
    // A large file must not open over the one that was asked for after it.
    if (turn !== this.latest) return;
    if (cell && !selection) return showCell(cell, options);
    const uri = cell?.document.uri ?? vscode.Uri.file(fileOf(node).location);
    await vscode.commands.executeCommand('vscode.open', uri, { ...options, selection });
  }

  /** Cells may have been added or moved since the search, so the nearest that still holds the line is taken. */
  private async cellTarget(match: MatchNode): Promise<Target> {
    const { row, file } = match;
    const [notebook] = await Promise.all([
      vscode.workspace.openNotebookDocument(vscode.Uri.file(file.location)),
      this.annotator.spans([match]),
    ]);
    const expected = notebook.cellAt((row.cell ?? 1) - 1);
    if (!row.cell_line) return { document: expected.document, cell: expected };
    const text = row.text.split('\n', 1)[0].replace(/^…|…$/g, '');
    const distance = ({ index }: vscode.NotebookCell): number => Math.abs(index - expected.index);
    const holders = notebook.getCells().filter(({ document }) => document.getText().includes(text));
    const [cell = expected] = holders.sort((a, b) => distance(a) - distance(b));
    const inCell = (node: MatchNode): MatchNode => ({ ...node, line: node.row.cell_line ?? 1 });
    const matches = file.matches.filter((other) => other.row.cell === row.cell && other.row.cell_line).map(inCell);
    const place = locate(cell.document, { ...inCell(match), file: { ...file, matches } });
    return { document: cell.document, selection: new vscode.Range(...place), cell };
  }
}

/** Shows a cell with its output, and selects no text. */
export async function showCell(cell: vscode.NotebookCell, options: vscode.TextDocumentShowOptions): Promise<void> {
  const range = new vscode.NotebookRange(cell.index, cell.index + 1);
  const editor = await vscode.window.showNotebookDocument(cell.notebook, { ...options, selections: [range] });
  editor.revealRange(range, vscode.NotebookEditorRevealType.InCenterIfOutsideViewport);
}

/** For a file that extensions cannot read, being too large or gone. The editor opens it or says why not. */
function recordedPlace(node: ResultNode): vscode.Range | undefined {
  const stop = firstStop(node);
  if (stop.kind === 'file') return undefined;
  const [start, end] = stop.spans?.[0] ?? [0, 0];
  return new vscode.Range(stop.line - 1, stop.column + start, stop.line - 1, stop.column + end);
}
