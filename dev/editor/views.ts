import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import type { Locator } from 'playwright-core';
import type { Editor } from './editor';
import { until } from './until';

/** Less for the editor to draw and poll, which makes the tests quicker. */
export const viewSettings = {
  'agentGrep.confirmSearches': false,
  'editor.lightbulb.enabled': 'off',
  'editor.minimap.enabled': false,
  'remote.autoForwardPorts': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
};

/** Retries until `read` gives the expected value, or text that matches it. */
export async function eventually(read: () => unknown, expected: unknown): Promise<void> {
  let actual: unknown;
  const holds = async (): Promise<boolean> => {
    actual = await read();
    return expected instanceof RegExp ? expected.test(String(actual)) : isDeepStrictEqual(actual, expected);
  };
  await until('a value', holds, 30_000).catch((error: Error) => {
    if (expected instanceof RegExp) assert.match(String(actual), expected);
    else assert.deepEqual(actual, expected);
    throw error;
  });
}

/** The texts of a list's rows, from the top. A list keeps its elements in any order. */
export function rowTexts(rows: Locator): Promise<string[]> {
  return rows.evaluateAll((elements) =>
    elements
      .sort((a, b) => Number(a.getAttribute('data-index')) - Number(b.getAttribute('data-index')))
      .map((row) => [...row.querySelectorAll('.label-name, .label-description')].map((part) => part.textContent))
      .map((parts) => parts.join(' ').replace(/\s+/g, ' ').trim()),
  );
}

/** The palette and the side bar, as a person finds them. */
export class Views {
  readonly palette: Locator;
  readonly input: Locator;
  readonly picks: Locator;
  readonly results: Locator;
  readonly rows: Locator;
  readonly history: Locator;
  readonly entries: Locator;

  constructor(readonly editor: Editor) {
    const { page } = editor;
    const pane = (name: string): Locator => page.locator(`.pane:has(.pane-header[aria-label^="${name}"])`);
    this.palette = page.locator('.quick-input-widget');
    this.input = this.palette.locator('.quick-input-box input');
    this.picks = this.palette.locator('.monaco-list-row');
    this.results = pane('Results');
    this.rows = this.results.locator('.monaco-list-row');
    this.history = pane('History');
    this.entries = this.history.locator('.monaco-list-row');
  }

  title = (): Promise<string> => this.palette.locator('.quick-input-title').innerText();
  prompt = (): Promise<string> => this.palette.locator('.quick-input-message').innerText();
  pickTexts = (): Promise<string[]> => rowTexts(this.picks);
  rowTexts = (): Promise<string[]> => rowTexts(this.rows);
  message = (): Promise<string | null> => this.results.locator('.message').textContent();
  clipboard = (): Promise<string> => this.editor.run((vscode) => vscode.env.clipboard.readText());

  /** The active editor's file, the line of its selection, and the selected text. */
  selection = (): Promise<string> =>
    this.editor.run((vscode) => {
      if (!vscode.window.activeTextEditor) return 'no editor';
      const { document, selection } = vscode.window.activeTextEditor;
      const { line, character } = selection.start;
      return `${vscode.workspace.asRelativePath(document.uri)}:${line + 1}:${character} ${document.getText(selection)}`;
    });

  tabs = (): Promise<string[][]> =>
    this.editor.run((vscode) => vscode.window.tabGroups.all.map(({ tabs }) => tabs.map((tab) => tab.label)));

  async command(name: string, ...args: unknown[]): Promise<void> {
    await this.editor.run(
      async (vscode, name, args) => void (await vscode.commands.executeCommand(name, ...args)),
      name,
      args,
    );
  }

  press(key: string): Promise<void> {
    return this.editor.page.keyboard.press(key);
  }

  /** Presses the key of one of the palette's options. */
  option(letter: string): Promise<void> {
    return this.press(`${process.platform === 'darwin' ? 'Meta+' : ''}Alt+${letter}`);
  }

  /** Opens the palette with every option at its first value, but for these fields. */
  async openPalette(fields: object = {}): Promise<void> {
    const unset = { word: null, mode: null, include: null, exclude: null, include_all: null };
    await this.command('agentGrep.search', { pattern: '', literal: true, ignore_case: true, ...unset, ...fields });
    await this.input.waitFor();
  }

  /** Puts a search in the tree. */
  async search(fields: object): Promise<void> {
    await this.openPalette(fields);
    await this.press('Alt+Enter');
    await this.palette.waitFor({ state: 'hidden' });
  }

  async openFile(file: string, line = 0, start = 0, end = start): Promise<void> {
    await this.editor.run(
      async (vscode, file, line, start, end) => {
        const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, file);
        await vscode.window.showTextDocument(uri, { selection: new vscode.Range(line, start, line, end) });
      },
      file,
      line,
      start,
      end,
    );
  }

  async contextMenu(target: Locator, item: string): Promise<void> {
    await target.click({ button: 'right' });
    const entry = this.editor.page.getByRole('menuitem', { name: new RegExp(`^${item}`) }).first();
    // A menu ignores clicks for its first moments, and takes keys at once.
    await entry.hover();
    await this.press('Enter');
    await entry.waitFor({ state: 'hidden' });
  }

  /** Clicks a button that shows only while the pointer is over its row or pane. */
  async action(within: Locator, name: string): Promise<void> {
    await within.hover();
    await within.getByRole('button', { name }).first().click();
  }

  /** The look for leads has a time limit, so on a busy machine the search may have to be repeated. */
  async leadFor(search: () => Promise<void>, lead: Locator): Promise<void> {
    await until('a lead', async () => {
      await search();
      return lead.waitFor({ timeout: 3_000 }).then(
        () => true,
        () => false,
      );
    });
  }

  async reset(): Promise<void> {
    for (const name of ['closeQuickOpen', 'closeAllEditors']) await this.command(`workbench.action.${name}`);
    await this.command('agentGrep.clear');
  }
}
