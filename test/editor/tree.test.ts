import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { createWorkspace, type Editor, grep, openEditor, until, writeFiles } from '../../dev/editor';
import { eventually, rowTexts, Views, viewSettings } from '../../dev/editor/views';
import { MARKUP, slowRipgrep, viewFiles } from './viewFixtures';

describe('the results tree and the history', () => {
  let folder: string;
  let editor: Editor;
  let ui: Views;
  const row = (text: string | RegExp): Locator => ui.rows.filter({ hasText: text });
  const icon = (): Locator => editor.page.locator('.activitybar').getByRole('tab', { name: 'Agent Grep' });
  const activeText = (): Promise<string | undefined> =>
    editor.run((vscode) => vscode.window.activeTextEditor?.document.getText());
  const CART_ROWS = [
    'cart.ts 1 · src',
    '2: export function loadCart(id: number) { definition',
    'app.ts 1 · src',
    '4: return loadCart(1); in start',
  ];

  before(async () => {
    folder = createWorkspace(viewFiles);
    editor = await openEditor({ folders: [folder], settings: viewSettings });
    ui = new Views(editor);
    // A browser asks before a page reads the clipboard. The desktop editor neither asks nor takes this grant.
    await editor.page
      .context()
      .grantPermissions(['clipboard-read', 'clipboard-write'])
      .catch(() => undefined);
  });
  beforeEach(() => ui.reset());
  after(() => editor?.close());

  it('welcomes, then shows files and highlighted matches with their line, scope and mark', async () => {
    await icon().click();
    await ui.results.locator('.welcome-view').getByRole('button', { name: 'Search' }).click();
    await ui.input.fill('loadCart(');
    await ui.palette.getByRole('button', { name: 'Show All in the Side Bar' }).click();
    await eventually(ui.rowTexts, CART_ROWS);
    assert.deepEqual(await ui.rows.locator('.highlight').allInnerTexts(), ['loadCart(', 'loadCart(']);
    assert.equal(await ui.rows.locator('.ts-ext-file-icon').count(), 2);
    assert.equal(await row('export').locator('.codicon-target').count(), 1);
    assert.equal(await row('app.ts').getAttribute('aria-label'), 'src/app.ts, 1 result');
    assert.equal(await row('return').getAttribute('aria-label'), 'return loadCart(1);, line 4, in start');

    // A long answer comes without scopes, which the tree looks up.
    await ui.search({ pattern: 'return id|filler', literal: null });
    await eventually(ui.rowTexts, /3: return id; in loadCart/);
  });

  it('selects exactly the match after emoji, a byte-order mark, CRLF and a cut', async () => {
    await ui.search({ pattern: 'pin', word: true });
    for (const [text, place] of [
      ['é pin', 'emoji.txt:1:7'],
      ['a pin', 'bom.txt:1:2'],
      ['the pin', 'crlf.txt:3:4'],
      ['x pin', 'long.txt:1:4000'],
    ]) {
      await row(text).click();
      await eventually(ui.selection, `text/${place} pin`);
    }
  });

  it('selects the match after edits above it, on disk or unsaved', async () => {
    await ui.search({ pattern: 'twin' });
    await row('3: twin').waitFor();
    writeFiles(folder, { 'text/twins.txt': '\n\ntwin\n\ntwin\n' });
    await row('3: twin').click();
    await eventually(ui.selection, 'text/twins.txt:5:0 twin');
    await ui.action(ui.results, 'Refresh');
    await row('5: twin').waitFor();
    await ui.openFile('text/twins.txt');
    await editor.page.keyboard.insertText('twin\n\n');
    await row('3: twin').click();
    await eventually(ui.selection, 'text/twins.txt:5:0 twin');
    await ui.command('workbench.action.files.revert');
  });

  it('opens a notebook at the cell, and finds what is typed there before it is saved', async () => {
    const cell = () => editor.run((vscode) => vscode.window.activeNotebookEditor?.selection.start);
    const selected = () =>
      editor.run(({ window: { activeTextEditor: active } }) => active?.document.getText(active.selection));
    const places = async () => {
      const { result } = await grep(editor, { pattern: 'beaker' });
      return result.results.map((each) => JSON.stringify(each));
    };
    await ui.search({ pattern: 'beaker' });
    await eventually(ui.rowTexts, /The beaker cell 1.*fill\("beaker"\) cell 42.*a full beaker cell 42 output/s);
    await row('a full beaker').click();
    await eventually(cell, 41);
    await row('The beaker').click();
    await eventually(cell, 0);
    await row('fill(').click();
    await eventually(cell, 41);
    await eventually(selected, 'beaker');
    const saved = await places();
    await editor.run(async (vscode) => {
      const edit = new vscode.WorkspaceEdit();
      edit.insert(vscode.window.activeTextEditor!.document.uri, new vscode.Position(1, 5), 'a_');
      await vscode.workspace.applyEdit(edit);
    });
    const edited = saved.map((each) => each.replace('fill(', 'fill(a_').replace(/}$/, ',"unsaved":true}'));
    await eventually(places, edited);
    await ui.command('workbench.action.files.revert');
  });

  it('walks the matches with F4 and Shift+F4, until they are cleared', async () => {
    await ui.search({ pattern: 'loadCart(' });
    await eventually(ui.rowTexts, CART_ROWS);
    const [cart, app] = ['src/cart.ts:2:16 loadCart(', 'src/app.ts:4:9 loadCart('];
    for (const [key, place] of [
      ['F4', cart],
      ['F4', app],
      ['F4', cart],
      ['Shift+F4', app],
    ]) {
      await ui.press(key);
      await eventually(ui.selection, place);
    }
    await eventually(() => rowTexts(ui.results.locator('.monaco-list-row.selected')), [CART_ROWS[3]]);
    await ui.action(ui.results, 'Clear Results');
    await ui.results.locator('.welcome-view').waitFor();
    assert.deepEqual(await ui.rowTexts(), []);
  });

  it('copies, dismisses, collapses and opens to the side, by mouse', async () => {
    await ui.search({ pattern: 'loadCart(' });
    const [cart, app] = [
      'src/cart.ts\n2:export function loadCart(id: number) {',
      'src/app.ts\n4:  return loadCart(1);',
    ];
    await ui.contextMenu(row('return'), 'Copy');
    await eventually(ui.clipboard, 'src/app.ts:4:  return loadCart(1);');
    await ui.contextMenu(row('cart.ts'), 'Copy');
    await eventually(ui.clipboard, cart);
    await ui.contextMenu(row('cart.ts'), 'Copy All');
    await eventually(ui.clipboard, `${cart}\n\n${app}`);
    await ui.openFile('slow.txt');
    await ui.contextMenu(row('return'), 'Open to the Side');
    await eventually(ui.tabs, [['slow.txt'], ['app.ts']]);
    await ui.action(ui.results, 'Collapse All');
    await eventually(ui.rowTexts, [CART_ROWS[0], CART_ROWS[2]]);
    await ui.action(row('cart.ts'), 'Dismiss');
    await eventually(ui.rowTexts, CART_ROWS.slice(2));
    await eventually(ui.message, /1 dismissed\.$/);
  });

  it('copies, dismisses and opens the focused row, by keyboard', async () => {
    await ui.search({ pattern: 'loadCart', include: 'docs' });
    await row('Call').click();
    await eventually(ui.selection, 'docs/notes.md:1:5 loadCart');
    await ui.press('ArrowDown');
    await ui.press('ControlOrMeta+c');
    await eventually(ui.clipboard, 'docs/notes.md:2:LOADCART is loud.');
    await ui.press(process.platform === 'darwin' ? 'Meta+Backspace' : 'Delete');
    await eventually(ui.rowTexts, ['notes.md 2 · docs', '1: Call loadCart first.', '3: loadCarts are many.']);
    await eventually(() => rowTexts(ui.results.locator('.monaco-list-row.focused.selected')), /^3: /);
    await ui.press('Enter');
    await eventually(ui.selection, 'docs/notes.md:3:0 loadCart');
  });

  it('says that a search is cut, and loads the rest', async () => {
    await ui.search({ pattern: 'plenty' });
    await eventually(ui.message, '2,500 results in 2 files for “plenty”. Showing 2,000.');
    await ui.action(ui.results, 'Collapse All');
    await row('Load more').click();
    await eventually(ui.message, '2,500 results in 2 files for “plenty”.');
    await eventually(async () => (await ui.rowTexts()).sort(), ['a.txt 1,500 · many', 'b.txt 1,000 · many']);
  });

  it('applies a lead, and says why a search failed', async () => {
    const lead = row(/Show 1 result .*ignored/);
    await ui.leadFor(() => ui.search({ pattern: 'buried' }), lead);
    await lead.click();
    await eventually(ui.rowTexts, ['bundle.js 1 · out', '1: buried();']);
    await ui.search({ pattern: 'a\\', literal: null });
    await eventually(ui.message, /^The search for “a\\” failed\. \w/);
  });

  it('shows icon and link syntax as text, in rows, hovers and the message', async () => {
    await ui.search({ pattern: MARKUP });
    await eventually(ui.rowTexts, ['$(zap).txt 1 · text', `1: ${MARKUP}`]);
    await eventually(ui.message, `1 result in 1 file for “${MARKUP}”.`);
    await row('markup').hover();
    const hover = editor.page.locator('.monaco-hover', { hasText: MARKUP });
    await hover.waitFor();
    assert.equal(await hover.or(ui.results).or(ui.history).locator('.codicon-zap, a[data-href], strong').count(), 0);
  });

  it('can cancel a slow search, and says when one ran out of time', async () => {
    const slow = slowRipgrep();
    await editor.configure({ 'agentGrep.ripgrepCommand': slow.command });
    try {
      await ui.search({ pattern: 'tortoise' });
      await eventually(ui.message, 'Searching for “tortoise”… 1 result in 1 file so far.');
      await editor.page.locator('.notification-toast').getByRole('button', { name: 'Cancel' }).click();
      await eventually(ui.message, 'The search for “tortoise” was stopped. 1 result in 1 file until then.');
      await eventually(slow.held, []);
      await ui.action(ui.results, 'Refresh');
      await ui.action(ui.results, 'Stop Search');
      await eventually(ui.message, /was stopped/);
      await editor.configure({ 'agentGrep.timeoutSeconds': 3 });
      await ui.action(ui.results, 'Refresh');
      await eventually(ui.message, /^At least 1 result in 1 file for “tortoise”\. The search was incomplete\./);
    } finally {
      slow.release();
      await editor.configure({ 'agentGrep.ripgrepCommand': undefined, 'agentGrep.timeoutSeconds': undefined });
    }
  });

  it("shows an agent's search in each mode, and loads the rest of its page", async () => {
    await ui.command('agentGrep.results.focus');
    const call = { pattern: 'loadCart', path: 'src', sort: 'path' };
    const shown = async (): Promise<string[]> => (await ui.rowTexts()).slice(1);
    await grep(editor, { ...call, mode: 'paths' });
    await eventually(shown, ['app.ts src', 'cart.ts src']);
    await grep(editor, { ...call, mode: 'count' });
    await eventually(shown, ['app.ts 2 · src', 'cart.ts 1 · src']);
    await grep(editor, { ...call, mode: 'symbols' });
    await eventually(shown, /2: export function loadCart\(id: number\) \{ function definition/);
    await grep(editor, { ...call, head_limit: 1 });
    await eventually(ui.message, 'Agent: 3 results in 2 files for “loadCart” (in src). It got 1.');
    await row('Load more').click();
    await eventually(async () => (await shown()).length, 5);
  });

  it("lets an agent's search take neither the focus nor the place of a person's", async () => {
    await ui.command('workbench.view.explorer');
    await ui.openFile('slow.txt');
    await grep(editor, { pattern: 'LOADCART' });
    await eventually(() => icon().locator('.badge-content').textContent(), '1');
    assert.equal(await ui.results.isVisible(), false);
    await ui.press('End');
    await eventually(ui.selection, 'slow.txt:1:8 ');
    await icon().click();
    await eventually(ui.message, 'Agent: 1 result in 1 file for “LOADCART”.');
    await icon().locator('.badge').waitFor({ state: 'hidden' });

    await ui.search({ pattern: 'loadCart(' });
    await eventually(ui.rowTexts, CART_ROWS);
    await grep(editor, { pattern: 'loud' });
    await eventually(
      async () => (await rowTexts(ui.entries)).slice(0, 2),
      ['loud agent · 1 result in 1 file', 'loadCart( you'],
    );
    assert.deepEqual(await ui.rowTexts(), CART_ROWS);
  });

  it('says when it stops following the agent, and follows again when asked', async () => {
    await ui.command('agentGrep.results.focus');
    const title = (): Promise<string | null> => ui.results.locator('.pane-header').textContent();
    await grep(editor, { pattern: 'loud' });
    await eventually(ui.message, 'Agent: 1 result in 1 file for “loud”.');
    assert.doesNotMatch((await title())!, /not following/);
    await row('LOADCART is loud').click();
    await eventually(title, /not following the agent/);
    await grep(editor, { pattern: 'tortoise' });
    await eventually(ui.message, /“loud”\. Not following the agent, which has made 1 more call\.$/);
    await ui.action(ui.results, 'Follow the Agent');
    await eventually(ui.message, 'Agent: 1 result in 1 file for “tortoise”.');
    await grep(editor, { pattern: 'loud' });
    await eventually(ui.message, 'Agent: 1 result in 1 file for “loud”.');
    assert.doesNotMatch((await title())!, /not following/);
  });

  it("refreshes an agent's search under the agent's rules", async () => {
    await ui.command('agentGrep.results.focus');
    await grep(editor, { pattern: 'loud' });
    await eventually(ui.message, 'Agent: 1 result in 1 file for “loud”.');
    await ui.action(ui.results, 'Refresh');
    await eventually(ui.message, 'Agent’s search, run again: 1 result in 1 file for “loud”.');
    await ui.command('agentGrep.followAgent');
    await assert.rejects(grep(editor, { pattern: 'loud', path: '.env' }));
    const refusal = 'The search for “loud” (in .env) failed. ".env" is a denied path.';
    await eventually(ui.message, `Agent: ${refusal}`);
    await ui.action(ui.results, 'Refresh');
    await eventually(ui.message, `Agent’s search, run again: ${refusal}`);
    await ui.search({ pattern: 'loud' });
    await eventually(ui.rowTexts, /hunter2/);
  });

  it('opens the call of an agent with the exact text that its model received', async () => {
    await ui.command('agentGrep.results.focus');
    const { text } = await grep(editor, { pattern: 'markup', '-i': true });
    await row('What the agent saw').click();
    const transcript = await until('the transcript', activeText);
    assert.match(transcript, /"pattern": "markup",\n {2}"-i": true/);
    assert.ok(transcript.endsWith(`\n${text}`), transcript);

    const error = await grep(editor, { pattern: 'x', path: 'nowhere' }).catch((thrown: Error) => thrown.message);
    await ui.action(ui.entries.filter({ hasText: 'PathNotFound' }), 'Show What the Agent Saw');
    await eventually(async () => (await activeText())?.endsWith(`\n${error as string}`), true);
  });

  it("logs each search's flags and timings", async () => {
    await ui.search({ pattern: 'logged', word: true });
    await eventually(ui.message, /^No results/);
    await ui.command('agentGrep.showLog');
    const log = (): Promise<string> =>
      editor.run((vscode) =>
        vscode.workspace.textDocuments
          .filter(({ uri }) => uri.scheme === 'output')
          .map((document) => document.getText())
          .join('\n'),
      );
    await eventually(log, /^(?=.*logged)(?=.*\d ?ms)(?=.*--ignore-case)/m);
    await ui.command('workbench.action.closePanel');
  });

  it('opens an entry of the history on a click, and keeps only the calls over a reload', async () => {
    await ui.command('agentGrep.results.focus');
    await ui.action(ui.history, 'Clear History');
    await ui.search({ pattern: 'loadCart(' });
    await eventually(ui.rowTexts, CART_ROWS);
    await assert.rejects(grep(editor, { pattern: 'hunter', path: '.env' }));
    await grep(editor, { pattern: 'unwanted' });
    await grep(editor, { pattern: 'loud' });
    await ui.action(ui.entries.filter({ hasText: 'unwanted' }), 'Remove from History');
    const refused = 'hunter agent · PermissionDenied · in .env';
    await eventually(() => rowTexts(ui.entries), ['loud agent · 1 result in 1 file', refused, 'loadCart( you']);
    await ui.entries.filter({ hasText: 'loud' }).click();
    await eventually(ui.message, 'Agent: 1 result in 1 file for “loud”.');

    const reloaded = editor.page.waitForEvent('load');
    await ui.command('workbench.action.reloadWindow').catch(() => 'The extension host ends before it can answer.');
    await reloaded;
    await ui.entries.first().waitFor({ timeout: 120_000 });
    await eventually(() => rowTexts(ui.entries), ['loud agent', refused, 'loadCart( you']);
    await ui.entries.filter({ hasText: 'hunter' }).click();
    await eventually(ui.message, /^Agent’s search, run again: .* is a denied path\.$/);
    await ui.entries.filter({ hasText: 'loadCart' }).click();
    await eventually(ui.rowTexts, CART_ROWS);
    await ui.entries.filter({ hasText: 'loud' }).click();
    await eventually(ui.message, 'Agent’s search, run again: 1 result in 1 file for “loud”.');
    await row('The agent’s own call').click();
    await eventually(() => activeText().catch(String), /"loud"[^]*Its answer is gone/);
  });
});
