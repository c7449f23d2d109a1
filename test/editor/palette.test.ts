import assert from 'node:assert/strict';
import { createWorkspace, type Editor, openEditor, until } from '../../dev/editor';
import { eventually, rowTexts, Views, viewSettings } from '../../dev/editor/views';
import { MARKUP, slowRipgrep, viewFiles } from './viewFixtures';

const SEARCH_KEY = process.platform === 'darwin' ? 'Control+Shift+Alt+f' : 'Shift+Alt+g';

describe('the palette, in Restricted Mode', () => {
  let editor: Editor;
  let ui: Views;
  const type = (text: string): Promise<void> => editor.page.keyboard.type(text);
  const activePick = async (): Promise<string> =>
    (await rowTexts(ui.palette.locator('.monaco-list-row.focused'))).join();

  before(async () => {
    editor = await openEditor({ folders: [createWorkspace(viewFiles)], settings: viewSettings, trusted: false });
    ui = new Views(editor);
    assert.equal(await editor.run((vscode) => vscode.workspace.isTrusted), false);
  });
  beforeEach(() => ui.reset());
  after(() => editor?.close());

  it('opens on a key that nothing else has, and groups rows by file as you type, the definition first', async () => {
    await ui.command('workbench.action.openDefaultKeybindingsFile');
    const defaults = await until('the default keys', () =>
      editor.run((vscode) => vscode.window.activeTextEditor?.document.getText()),
    );
    const key = SEARCH_KEY.toLowerCase().replace('control', 'ctrl');
    const bound = [...defaults.matchAll(/"key": "([^ "]+).*"command": "([^"]+)/g)].filter(([, first]) => first === key);
    assert.deepEqual(
      bound.map(([, , command]) => command),
      ['agentGrep.search'],
    );
    await ui.reset();

    await ui.press(SEARCH_KEY);
    await ui.input.waitFor();
    await type('loadCart(');
    await eventually(ui.title, '2 results in 2 files');
    await eventually(ui.pickTexts, [
      'cart.ts 1 · src',
      '2 export function loadCart(id: number) { · definition',
      'app.ts 1 · src',
      '4 return loadCart(1); · in start',
    ]);
    assert.match(await activePick(), /^2 export/);
    assert.deepEqual(await ui.picks.locator('.highlight').allInnerTexts(), ['loadCart(', 'loadCart(']);
  });

  it('keeps its order when file names or line numbers match the typed text', async () => {
    await ui.openPalette({ pattern: 'cart', include: 'src' });
    await eventually(ui.title, '4 results in 2 files · only src');
    const firstWords = (await ui.pickTexts()).map((text) => text.split(' ')[0]).join(' ');
    assert.match(firstWords, /^(cart\.ts [12] [12] app\.ts 1 4|app\.ts 1 4 cart\.ts [12] [12])$/);
    await ui.openPalette({ pattern: '2', include: 'text/digits.txt' });
    await eventually(ui.pickTexts, ['digits.txt 2 · text', '1 a 2', '2 b 2']);
  });

  it('has toggles for case, word, regex, ignored files and symbols', async () => {
    const toggle = (name: string) => ui.palette.getByRole('checkbox', { name });
    await ui.openPalette({ pattern: 'loadCart' });
    await eventually(ui.title, '6 results in 3 files');
    await toggle('Match Case').click();
    await eventually(ui.title, '5 results in 3 files');
    await ui.option('w');
    await eventually(ui.title, '4 results in 3 files');
    assert.equal(await toggle('Match Whole Word').isChecked(), true);
    await ui.option('s');
    await eventually(ui.title, '3 results in 2 files');
    await eventually(activePick, /function definition$/);
    await ui.input.fill('load cart');
    await eventually(ui.pickTexts, /export function loadCart/);

    await ui.openPalette({ pattern: 'bur.ed' });
    await eventually(ui.title, 'No results');
    await ui.option('r');
    await toggle('Search Ignored Files').click();
    await eventually(ui.pickTexts, ['bundle.js 1 · out', '1 buried();']);
  });

  it('filters by include and exclude globs', async () => {
    await ui.openPalette({ pattern: 'loadCart' });
    await ui.palette.getByRole('button', { name: 'Files to Include' }).click();
    await eventually(ui.title, 'Agent Grep: Files to Include');
    await type('*.ts\n');
    await eventually(ui.title, '3 results in 2 files · only *.ts');
    await ui.option('x');
    await eventually(ui.title, 'Agent Grep: Files to Exclude');
    await type('app.*, docs\n');
    await eventually(ui.title, '1 result in 1 file · only *.ts · not app.*, docs');
    await ui.option('i');
    await eventually(() => ui.input.inputValue(), '*.ts');
    await ui.press('Escape');
    await eventually(() => ui.input.inputValue(), 'loadCart');
  });

  it('keeps the last results while a regex is half typed, and says what is wrong', async () => {
    await ui.openPalette({ pattern: 'loadCarts', literal: null });
    await eventually(ui.title, '1 result in 1 file');
    const rows = await ui.pickTexts();
    for (const [pattern, problem] of [
      ['loadCarts\\', /backslash|escape/i],
      ['loadCarts(x', /\(/],
    ] as const) {
      await ui.input.fill(pattern);
      await eventually(ui.prompt, problem);
      assert.equal(await ui.title(), 'Unfinished pattern. Results are for loadCarts');
      assert.deepEqual(await ui.pickTexts(), rows);
    }
  });

  it('starts from the selection, or else from the last search', async () => {
    await ui.openPalette({ literal: null });
    await ui.reset();
    await ui.openFile('src/cart.ts', 1, 16, 25);
    await ui.press(SEARCH_KEY);
    await eventually(() => ui.input.inputValue(), 'loadCart\\(');
    await type('twin');
    await eventually(ui.title, '2 results in 1 file');
    await ui.press('Escape');
    await ui.reset();
    await ui.press(SEARCH_KEY);
    await ui.input.waitFor();
    await eventually(ui.pickTexts, ['twins.txt 2 · text', '1 twin', '3 twin']);
  });

  for (const enablePreview of [true, false]) {
    it(`previews on moving, and Esc puts the editor back (preview tabs ${enablePreview ? 'on' : 'off'})`, async () => {
      await editor.configure({ 'workbench.editor.enablePreview': enablePreview });
      const top = (): Promise<number | undefined> =>
        editor.run((vscode) => vscode.window.activeTextEditor?.visibleRanges[0].start.line);
      await ui.openFile('text/tall.txt', 300, 1, 4);
      await ui.command('editorScroll', { to: 'up', by: 'line', value: 100 });
      await until('the scroll', async () => (await top())! > 100 && (await top())! < 250);
      const scrolled = await top();

      for (const [pattern, previews] of [
        ['loadCart(', ['src/app.ts:4:9 loadCart(', 'src/cart.ts:2:16 loadCart(']],
        ['filler', ['text/tall.txt:2:0 filler', 'text/tall.txt:1:0 filler']],
      ] as const) {
        await ui.openPalette({ pattern });
        await eventually(activePick, /^\d/);
        assert.equal(await ui.selection(), 'text/tall.txt:301:1 ill');
        await ui.press('ArrowDown');
        await eventually(ui.selection, previews[0]);
        await ui.press('ArrowUp');
        await eventually(ui.selection, previews[1]);
        await ui.press('Escape');
        await eventually(ui.selection, 'text/tall.txt:301:1 ill');
        await eventually(ui.tabs, [['tall.txt']]);
        await eventually(top, scrolled);
      }
      await editor.configure({ 'workbench.editor.enablePreview': undefined });
    });
  }

  it('previews the cell of a notebook, and Esc closes it', async () => {
    const cell = () => editor.run((vscode) => vscode.window.activeNotebookEditor?.selection.start);
    await ui.openFile('text/tall.txt');
    await ui.openPalette({ pattern: 'beaker' });
    await eventually(activePick, /The beaker · cell 1$/);
    await ui.press('ArrowDown');
    await eventually(cell, 41);
    await ui.press('ArrowUp');
    await eventually(cell, 0);
    await ui.press('Escape');
    await eventually(ui.tabs, [['tall.txt']]);
  });

  it('leaves a previewed file open after a click into it', async () => {
    await ui.openFile('text/tall.txt');
    await ui.openPalette({ pattern: 'loadCart(' });
    await eventually(activePick, /^2/);
    await ui.press('ArrowDown');
    await eventually(ui.selection, 'src/app.ts:4:9 loadCart(');
    await editor.page.locator('.editor-instance .selected-text').first().waitFor();
    await editor.page.mouse.click(700, 700);
    await ui.palette.waitFor({ state: 'hidden' });
    await ui.press('ArrowUp');
    await eventually(ui.selection, 'src/app.ts:5:0 ');
  });

  it('opens the chosen match, also when Enter is ahead of the rows, and puts the whole search in the tree', async () => {
    await ui.openPalette();
    await type('loadCart(\n');
    await eventually(ui.selection, 'src/cart.ts:2:16 loadCart(');
    await eventually(ui.message, '2 results in 2 files for “loadCart(”.');
    await eventually(() => rowTexts(ui.results.locator('.monaco-list-row.selected')), /^2: /);
    await ui.press('ArrowRight');
    await eventually(ui.selection, 'src/cart.ts:2:25 ');

    await ui.openPalette({ pattern: 'plenty' });
    await eventually(ui.title, '2,500 results in 2 files');
    await ui.picks
      .filter({ hasText: /^\s*3plenty/ })
      .first()
      .click();
    await eventually(ui.selection, /^many\/.\.txt:3:0 plenty$/);
    await eventually(ui.message, '2,500 results in 2 files for “plenty”. Showing 2,000.');
  });

  it('opens a row to the side, by key and by button', async () => {
    await ui.openFile('slow.txt');
    await ui.openPalette({ pattern: 'twin' });
    await eventually(activePick, '1 twin');
    await ui.press('ControlOrMeta+Enter');
    await eventually(ui.tabs, [['slow.txt'], ['twins.txt']]);
    await ui.openPalette({ pattern: 'loadCarts' });
    await ui.action(ui.picks.filter({ hasText: 'are many' }), 'Open to the Side');
    await eventually(ui.tabs, [['slow.txt'], ['twins.txt'], ['notes.md']]);
    await eventually(ui.selection, 'docs/notes.md:3:0 loadCarts');
  });

  it('offers the leads of an empty result as rows that apply them', async () => {
    await ui.leadFor(
      () => ui.openPalette({ pattern: 'TWIN', ignore_case: null }),
      ui.picks.filter({ hasText: 'Show' }),
    );
    await eventually(ui.pickTexts, /^Show 2 results .*case.* text\/twins\.txt:1/);
    await ui.press('Enter');
    await eventually(ui.title, '2 results in 1 file');
    const lead = ui.picks.filter({ hasText: /Show 1 result .*ignored/ });
    await ui.leadFor(() => ui.openPalette({ pattern: 'buried' }), lead);
    await lead.click();
    await eventually(ui.pickTexts, ['bundle.js 1 · out', '1 buried();']);
    assert.equal(await ui.palette.getByRole('checkbox', { name: 'Search Ignored Files' }).isChecked(), true);
  });

  it("is on the Explorer's menu and the editor's", async () => {
    await ui.openPalette({ pattern: 'loadCart' });
    await ui.reset();
    await ui.command('workbench.view.explorer');
    await ui.contextMenu(editor.page.getByRole('treeitem', { name: 'docs', exact: true }), 'Search in Folder');
    await eventually(ui.title, '3 results in 1 file · in docs');
    await ui.palette.getByRole('button', { name: 'Search the Whole Workspace' }).click();
    await eventually(ui.title, '6 results in 3 files');
    await ui.press('Escape');

    await ui.openFile('slow.txt', 0, 0, 8);
    await ui.contextMenu(editor.page.locator('.view-line').getByText('tortoise'), 'Search for Selection');
    await eventually(ui.pickTexts, ['slow.txt 1', '1 tortoise']);
    await ui.press('Escape');

    await ui.openFile('text/crlf.txt');
    await ui.press('Shift+ArrowDown');
    await ui.press('Shift+End');
    await eventually(ui.selection, 'text/crlf.txt:1:0 one\r\ntwo');
    await ui.command('agentGrep.searchForSelection');
    await eventually(ui.rowTexts, ['crlf.txt 1 · text', '1: one⏎two']);
  });

  it('shows icon and link syntax as text', async () => {
    await ui.openPalette({ pattern: 'markup' });
    await eventually(ui.pickTexts, ['$(zap).txt 1 · text', `1 ${MARKUP}`]);
    await ui.openPalette({ pattern: '[run](command:agentGrep.showLog)\\', literal: null });
    await eventually(ui.title, 'Unfinished pattern');
    assert.equal(await ui.palette.locator('.codicon-zap, a[href^="command"], a[data-href]').count(), 0);
  });

  it('shows rows before a slow search ends, and ends it at the next keystroke', async () => {
    const slow = slowRipgrep();
    await editor.configure({ 'agentGrep.ripgrepCommand': slow.command });
    try {
      await ui.openPalette({ pattern: 'tortoise' });
      await eventually(ui.title, 'Searching… 1 result in 1 file so far');
      assert.deepEqual(await ui.pickTexts(), ['slow.txt 1', '1 tortoise']);
      await until('the slow search', () => slow.held().length > 0);
      await ui.input.fill('twin');
      await eventually(ui.title, '2 results in 1 file');
      await eventually(slow.held, []);
    } finally {
      slow.release();
      await editor.configure({ 'agentGrep.ripgrepCommand': undefined });
    }
  });
});
