import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Locator } from 'playwright-core';
import { createWorkspace, type Editor, until } from './harness';

export const MARKUP = 'markup $(zap) [run](command:workbench.action.files.newUntitledFile) **bold**';

/** The workspace of the palette's and the tree's tests. */
export const viewFiles = {
  '.ignore': 'out/\n',
  '.env': 'loud=hunter2\n',
  'out/bundle.js': 'buried();\n',
  'docs/notes.md': 'Call loadCart first.\nLOADCART is loud.\nloadCarts are many.\n',
  'src/app.ts': "import { loadCart } from './cart';\n\nfunction start() {\n  return loadCart(1);\n}\n",
  'src/cart.ts': '// Carts.\nexport function loadCart(id: number) {\n  return id;\n}\n',
  'text/$(zap).txt': `${MARKUP}\n`,
  'text/bom.txt': '\ufeffa pin\n',
  'text/crlf.txt': 'one\r\ntwo\r\nthe pin\r\n',
  'text/digits.txt': 'a 2\nb 2\n',
  'text/emoji.txt': '😀😀 é pin\n',
  'text/long.txt': `${'x '.repeat(2_000)}pin${' y'.repeat(2_000)}\n`,
  'text/twins.txt': 'twin\n\ntwin\n',
  'text/tall.txt': 'filler\n'.repeat(400),
  'many/a.txt': 'plenty\n'.repeat(1_500),
  'many/b.txt': 'plenty\n'.repeat(1_000),
  'slow.txt': 'tortoise\n',
};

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

/** A ripgrep that finds its matches and then, if the tortoise is among them, stays until it is released. */
export function slowRipgrep(): { command: string[]; held(): number[]; release(): void } {
  const script = `
    const fs = require('node:fs');
    const [rg, ...args] = process.argv.slice(2);
    const run = require('node:child_process').spawnSync(rg, args, { stdio: ['inherit', 'pipe', 'inherit'] });
    fs.writeSync(1, run.stdout);
    const slow = run.stdout.includes('slow.txt') && run.stdout.includes('tortoise');
    if (slow) fs.writeFileSync(__dirname + '/' + process.pid + '.pid', '');
    const leave = () => (!slow || !fs.existsSync(__dirname + '/gate')) && process.exit(run.status);
    leave();
    setInterval(leave, 20);`;
  const folder = createWorkspace({ 'slow.cjs': script, gate: '' });
  const alive = (pid: number): boolean => {
    try {
      return process.kill(pid, 0);
    } catch {
      return false;
    }
  };
  return {
    command: [process.execPath, path.join(folder, 'slow.cjs'), '${rg}'],
    held: () =>
      fs
        .readdirSync(folder)
        .map((name) => parseInt(name))
        .filter((pid) => pid > 0 && alive(pid)),
    release: () => fs.rmSync(path.join(folder, 'gate'), { force: true }),
  };
}
