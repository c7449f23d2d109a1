import type { GrepResult } from '../../src/core/result';
import type { Editor } from './editor';

export interface ToolAnswer {
  /** The text parts, which are all that a model sees. */
  texts: string[];
  text: string;
  /** The JSON data part. */
  result: GrepResult;
  mimeType: string;
  /** How long `invokeTool` took, measured in the extension host. */
  ms: number;
}

/** Calls `grep_files` as another extension would. It stands still at a dialog, so answer that before awaiting this. */
export function grep(editor: Editor, input: object): Promise<ToolAnswer> {
  return editor.run(async (vscode, input) => {
    const start = performance.now();
    const { content } = await vscode.lm.invokeTool('grep_files', { input, toolInvocationToken: undefined });
    const ms = performance.now() - start;
    const texts = content.filter((part) => part instanceof vscode.LanguageModelTextPart).map((part) => part.value);
    const [{ data, mimeType }] = content.filter((part) => part instanceof vscode.LanguageModelDataPart);
    return { texts, text: texts.join(''), result: JSON.parse(new TextDecoder().decode(data)), mimeType, ms };
  }, input);
}

/** Waits for a modal dialog, presses one of its buttons, and returns what the dialog said. */
export async function answerDialog({ page }: Editor, button: string | RegExp): Promise<string> {
  const dialog = await page.waitForSelector('.monaco-dialog-box');
  const text = await dialog.innerText();
  await page.locator('.monaco-dialog-box').getByRole('button', { name: button, exact: true }).click();
  await dialog.waitForElementState('hidden');
  return text;
}

/** The files that match, in order of path. */
export async function matchingFiles(editor: Editor, input: object): Promise<string[]> {
  return (await grep(editor, { ...input, mode: 'paths', sort: 'path' })).result.results as string[];
}
