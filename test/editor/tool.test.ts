import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { projectRoot } from '../../dev/project';
import type { LineRow, SymbolRow } from '../../src/core/result';
import { createWorkspace, grep, matchingFiles, openEditor, until, writeFiles, type Editor } from '../../dev/editor';
import { isRunning, stalledRipgrep } from './stalledRipgrep';

const settings = { 'agentGrep.confirmSearches': false };

describe('grep_files, called by another extension', () => {
  let editor: Editor;
  let folder: string;
  let changed: string[] = [];

  async function configure(changes: Record<string, unknown>): Promise<void> {
    changed.push(...Object.keys(changes));
    await editor.configure(changes);
  }

  async function rows(input: object): Promise<string[]> {
    const results = (await grep(editor, input)).result.results as LineRow[];
    return results.map((row) => `${row.path}:${row.line}:${row.text}${row.unsaved ? ' (unsaved)' : ''}`);
  }

  before(async () => {
    folder = createWorkspace({
      'src/app.ts': "import { loadCart } from './cart';\nloadCart(1);\n",
      'src/cart.ts': '// loadCart is cheap.\nexport function loadCart(id: number) {\n  return id;\n}\n',
      'draft.txt': 'first\nsaved words\n',
      'hidden/a.txt': 'marker\n',
      'kept/b.txt': 'marker\n',
      'unsearched/c.txt': 'marker\n',
      'latin.txt': Buffer.from('un café\n', 'latin1'),
      'many.txt': Array.from({ length: 1_500 }, (_, line) => `plenty of text on line ${line}\n`).join(''),
    });
    editor = await openEditor({ folders: [folder], settings });
  });

  afterEach(async () => {
    await editor.configure(Object.fromEntries(changed.map((key) => [key, undefined])));
    changed = [];
  });

  after(() => editor?.close());

  it('is registered, and the extension sleeps until it is used', async () => {
    const state = await editor.run((vscode) => ({
      listed: vscode.lm.tools.some(({ name }) => name === 'grep_files'),
      active: vscode.extensions.getExtension('agent-grep.agent-grep')?.isActive,
    }));
    assert.deepEqual(state, { listed: true, active: false });
  });

  it('gives text and JSON that describe the same page, definition first', async () => {
    const { text, result, mimeType } = await grep(editor, { pattern: 'loadCart' });
    assert.equal(mimeType, 'text/x-json');
    assert.equal(result.diagnostics.engine, 'ripgrep');
    assert.deepEqual([result.count_total, result.files_total, result.truncated, result.partial], [4, 2, false, false]);
    const results = result.results as LineRow[];
    assert.deepEqual(
      results.map((row) => `${row.path}:${row.line}`),
      ['src/cart.ts:1', 'src/cart.ts:2', 'src/app.ts:1', 'src/app.ts:2'],
    );
    assert.match(text, /^\W*4 lines in 2 files/);
    for (const row of results) assert.ok(text.includes(`\n${row.line}:${row.text}`), text);
  });

  it('finds symbols with the packaged grammars', async () => {
    const symbols = (await grep(editor, { pattern: 'loadCart', mode: 'symbols' })).result.results as SymbolRow[];
    assert.deepEqual(
      symbols.map((row) => `${row.role} ${row.path}:${row.line}`),
      ['definition src/cart.ts:2', 'reference src/app.ts:1', 'reference src/app.ts:2'],
    );
  });

  it('throws a failure with its code', async () => {
    await assert.rejects(grep(editor, { pattern: '' }), { message: /^InvalidPattern: / });
    await assert.rejects(grep(editor, { pattern: 'x', limit: -1 }), { message: /^InvalidArgument: .*limit/ });
    await assert.rejects(grep(editor, { pattern: 'x', path: 'src/crat.ts' }), { message: /^PathNotFound: .*cart\.ts/ });
  });

  it("keeps within the caller's token budget", async () => {
    const text = await editor.run(async (vscode) => {
      const { content } = await vscode.lm.invokeTool('grep_files', {
        input: { pattern: 'plenty' },
        toolInvocationToken: undefined,
        tokenizationOptions: { tokenBudget: 300, countTokens: async (text) => Math.ceil(text.length / 4) },
      });
      return content.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : '')).join('');
    });
    assert.ok(text.length <= 4 * 300, text);
    assert.match(text, /^1:plenty of text on line 0$/m);
    assert.match(text, /offset/);
  });

  it('searches a file with unsaved changes as the editor shows it', async () => {
    const file = path.join(folder, 'draft.txt');
    const type = (text: string): Promise<boolean> =>
      editor.run(
        async (vscode, file, text) => {
          const view = await vscode.window.showTextDocument(vscode.Uri.file(file));
          return view.edit((edit) => edit.replace(view.document.lineAt(1).range, text));
        },
        file,
        text,
      );
    await type('typed words');
    assert.deepEqual(await rows({ pattern: 'words' }), ['draft.txt:2:typed words (unsaved)']);
    assert.deepEqual(await rows({ pattern: 'saved words' }), []);
    await type('\nlater words');
    assert.deepEqual(await rows({ pattern: 'words' }), ['draft.txt:3:later words (unsaved)']);
    await editor.run((vscode) => vscode.commands.executeCommand('workbench.action.files.revert'));
    await until('the revert', () => editor.run((vscode) => !vscode.window.activeTextEditor?.document.isDirty));
    assert.deepEqual(await rows({ pattern: 'words' }), ['draft.txt:2:saved words']);
  });

  it('follows files.exclude and search.exclude as they change', async () => {
    const all = ['hidden/a.txt', 'kept/b.txt', 'unsearched/c.txt'];
    assert.deepEqual(await matchingFiles(editor, { pattern: 'marker' }), all);
    await configure({ 'files.exclude': { hidden: true } });
    assert.deepEqual(await matchingFiles(editor, { pattern: 'marker' }), ['kept/b.txt', 'unsearched/c.txt']);
    await configure({ 'search.exclude': { '**/unsearched': true, kept: false } });
    assert.deepEqual(await matchingFiles(editor, { pattern: 'marker' }), ['kept/b.txt']);
    assert.deepEqual(await matchingFiles(editor, { pattern: 'marker', include_all: true }), all);
    assert.deepEqual(await matchingFiles(editor, { pattern: 'marker', path: 'hidden' }), ['hidden/a.txt']);
  });

  it('follows files.encoding as it changes', async () => {
    assert.deepEqual(await rows({ pattern: 'café' }), []);
    await configure({ 'files.encoding': 'windows1252' });
    assert.deepEqual(await rows({ pattern: 'café' }), ['latin.txt:1:un café']);
  });

  it("follows a language's own files.encoding", async () => {
    await configure({ '[plaintext]': { 'files.encoding': 'windows1252' } });
    assert.deepEqual(await rows({ pattern: 'café' }), ['latin.txt:1:un café']);
  });

  it("can be called as the manual's example shows", async () => {
    writeFiles(folder, { 'prices.py': 'def total_price(): pass\n' });
    const example = /```js\n([^]*?)```/.exec(fs.readFileSync(path.join(projectRoot, 'docs/reference.md'), 'utf8'))![1];
    const results = await editor.run(
      (vscode, code) => new Function('vscode', `return (async () => { ${code}; return result.results; })()`)(vscode),
      example,
    );
    assert.deepEqual(results, [{ path: 'prices.py', count: 1 }]);
  });

  it('indexes a folder that has grown large, with progress, and then sees each edit at once', async () => {
    writeFiles(folder, Object.fromEntries(Array.from({ length: 3_000 }, (_, n) => [`bulk/${n}.txt`, `entry_${n}_\n`])));
    // A file is indexed only once it is a minute old.
    for (let n = 0; n < 3_000; n++) fs.utimesSync(path.join(folder, `bulk/${n}.txt`), 1e9, 1e9);
    try {
      const progress = editor.page.waitForFunction(() =>
        /Agent Grep: indexing \d+%/.test(document.querySelector('.statusbar')?.textContent ?? ''),
      );
      await editor.run((vscode) => vscode.commands.executeCommand('agentGrep.rebuildIndex'));
      // Other systems compare files before each search, and keep no index where a scan is as quick.
      if (process.platform !== 'linux') return void progress.catch(() => {});
      await progress;
      await editor.page.getByText('The index is rebuilt.').first().waitFor();
      await until(
        'the index to serve',
        async () => (await grep(editor, { pattern: 'entry_7_' })).result.diagnostics.index.used,
      );
      writeFiles(folder, { 'bulk/7.txt': 'fresh_words\n' });
      assert.deepEqual(await rows({ pattern: 'fresh_words|entry_7_' }), ['bulk/7.txt:1:fresh_words']);
    } finally {
      fs.rmSync(path.join(folder, 'bulk'), { recursive: true });
    }
  });

  it('follows agentGrep.deniedPaths as it changes', async () => {
    await configure({ 'agentGrep.deniedPaths': ['kept/**'] });
    assert.deepEqual(await matchingFiles(editor, { pattern: 'marker' }), ['hidden/a.txt', 'unsearched/c.txt']);
  });

  it('does not stand in for a ripgrepCommand that fails', async () => {
    await configure({ 'agentGrep.ripgrepCommand': [path.join(folder, 'no-such-program')] });
    await assert.rejects(grep(editor, { pattern: 'marker' }), { message: /^RipgrepUnavailable: / });
  });

  it('follows agentGrep.timeoutSeconds as it changes', async () => {
    await configure({ 'agentGrep.ripgrepCommand': stalledRipgrep().command, 'agentGrep.timeoutSeconds': 0.5 });
    await assert.rejects(grep(editor, { pattern: 'standstill' }), { message: /^Timeout: .*0\.5/ });
  });

  it('ends ripgrep when the call is cancelled, and answers the next call', async () => {
    const { command, stalled } = stalledRipgrep();
    await configure({ 'agentGrep.ripgrepCommand': command, 'agentGrep.timeoutSeconds': 300 });
    const call = editor.run(async (vscode) => {
      const source = new vscode.CancellationTokenSource();
      const cancel = vscode.commands.registerCommand('test.cancel', () => source.cancel());
      const options = { input: { pattern: 'standstill' }, toolInvocationToken: undefined };
      await Promise.resolve(vscode.lm.invokeTool('grep_files', options, source.token)).finally(() => cancel.dispose());
    });
    const cancelled = assert.rejects(call, { name: 'Canceled' });
    const { ripgrep, engine } = await stalled();
    assert.ok(isRunning(ripgrep));
    await editor.run((vscode) => vscode.commands.executeCommand('test.cancel'));
    await cancelled;
    await until('ripgrep to end', () => !isRunning(ripgrep), 10_000);
    assert.equal((await grep(editor, { pattern: 'marker' })).result.count_total, 3);
    assert.ok(isRunning(engine));
  });
});

describe('grep_files, in a window with several folders', () => {
  let editor: Editor;
  let folders: string[];

  before(async () => {
    const excludes = JSON.stringify({ 'search.exclude': { gen: true } });
    folders = [
      createWorkspace(
        { 'src/a.txt': 'marker\n', 'gen/a.txt': 'marker\n', '.vscode/settings.json': excludes },
        'client',
      ),
      createWorkspace({ 'src/b.txt': 'marker\n', 'gen/b.txt': 'marker\n' }, 'server'),
    ];
    editor = await openEditor({ folders, settings });
  });

  after(() => editor?.close());

  it("searches each under its own settings, with the folder's name in front", async () => {
    const files = await matchingFiles(editor, { pattern: 'marker' });
    assert.deepEqual(files, ['client/src/a.txt', 'server/gen/b.txt', 'server/src/b.txt']);
    const { text } = await grep(editor, { pattern: 'marker' });
    for (const folder of folders)
      assert.ok(text.replaceAll('/', path.sep).toLowerCase().includes(folder.toLowerCase()), text);
  });

  it('takes back a path that it gave, and a path that several folders have', async () => {
    assert.deepEqual(await matchingFiles(editor, { pattern: 'marker', path: 'server/src/b.txt' }), [
      'server/src/b.txt',
    ]);
    const files = await matchingFiles(editor, { pattern: 'marker', path: 'src' });
    assert.deepEqual(files, ['client/src/a.txt', 'server/src/b.txt']);
  });

  it('searches a folder as soon as it is added', async () => {
    const added = createWorkspace({ 'c.txt': 'newcomer\n' }, 'tools');
    assert.deepEqual(await matchingFiles(editor, { pattern: 'newcomer' }), []);
    await editor.run(
      (vscode, folder) =>
        new Promise((resolve) => {
          vscode.workspace.onDidChangeWorkspaceFolders(() => resolve(undefined));
          vscode.workspace.updateWorkspaceFolders(2, 0, { uri: vscode.Uri.file(folder) });
        }),
      added,
    );
    assert.deepEqual(await matchingFiles(editor, { pattern: 'newcomer' }), ['tools/c.txt']);
  });

  it('leaves no engine or ripgrep behind when the window closes during a search', async () => {
    const { command, stalled } = stalledRipgrep();
    await editor.configure({ 'agentGrep.ripgrepCommand': command, 'agentGrep.timeoutSeconds': 300 });
    const interrupted = assert.rejects(grep(editor, { pattern: 'standstill', path: 'client' }));
    const { ripgrep, engine } = await stalled();
    assert.deepEqual([ripgrep, engine].map(isRunning), [true, true]);
    await editor.closeWindow();
    await until('the engine and ripgrep to end', () => ![ripgrep, engine].some(isRunning), 30_000);
    await interrupted;
  });
});
