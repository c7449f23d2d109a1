/** An open notebook as the editor would save it, so that its lines are about where they will be in the file. */
import * as vscode from 'vscode';

const STREAM = /^application\/vnd\.code\.notebook\.(stdout|stderr)$/;
const ERROR = 'application/vnd.code.notebook.error';

/** Keys are in the order of the alphabet, as Jupyter and the editor write them. */
export function notebookJson(notebook: vscode.NotebookDocument): string {
  const cells = notebook.getCells().map(({ kind, document, metadata, outputs }) => {
    const isCode = kind === vscode.NotebookCellKind.Code && document.languageId !== 'raw';
    return {
      attachments: metadata.attachments as unknown,
      cell_type: isCode ? 'code' : document.languageId,
      execution_count: isCode ? null : undefined,
      id: metadata.id as unknown,
      metadata: (metadata.metadata as unknown) ?? {},
      outputs: isCode ? outputs.map(outputJson) : undefined,
      source: linesOf(document.getText()),
    };
  });
  return JSON.stringify({ cells, metadata: notebook.metadata.metadata as unknown }, undefined, 1);
}

function outputJson({ items, metadata }: vscode.NotebookCellOutput): object {
  const text = ({ data }: vscode.NotebookCellOutputItem): string => new TextDecoder().decode(data);
  const stream = STREAM.exec(items[0]?.mime ?? '');
  if (stream) return { name: stream[1], output_type: 'stream', text: linesOf(items.map(text).join('')) };
  if (items[0]?.mime === ERROR) {
    const { name, message, stack } = JSON.parse(text(items[0])) as Error;
    const saved = (metadata?.originalError as { traceback?: string[] } | undefined)?.traceback;
    return { ename: name, evalue: message, output_type: 'error', traceback: saved ?? linesOf(stack ?? '') };
  }
  const isResult = metadata?.outputType === 'execute_result';
  const sorted = items.toSorted((a, b) => (a.mime < b.mime ? -1 : 1));
  return {
    data: Object.fromEntries(
      sorted.map((item) => [item.mime, item.mime.startsWith('text/') ? linesOf(text(item)) : '']),
    ),
    execution_count: isResult ? null : undefined,
    metadata: (metadata?.metadata as unknown) ?? {},
    output_type: isResult ? 'execute_result' : 'display_data',
  };
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}
