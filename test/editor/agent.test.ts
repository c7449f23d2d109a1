import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { projectRoot } from '../../dev/project';
import { answerDialog, chatHarnesses, chatRows, createWorkspace, lastResponse } from '../../dev/editor';
import { openEditor, runAgent, startModel, toolSets, until } from '../../dev/editor';
import type { AgentTurn, ChatHarness, Editor, ScriptedModel, ToolSet, TurnOptions } from '../../dev/editor';
import { eventually, Views } from '../../dev/editor/views';

/** Each harness's own tools, which differ with the model. */
const builtIn: Record<ChatHarness, Record<ToolSet, Record<'search' | 'read' | 'edit' | 'run', string>>> = {
  Local: {
    Claude: { search: 'grep_search', read: 'read_file', edit: 'replace_string_in_file', run: 'run_in_terminal' },
    GPT: { search: 'grep_search', read: 'read_file', edit: 'apply_patch', run: 'run_in_terminal' },
  },
  Copilot: {
    Claude: { search: 'grep', read: 'view', edit: 'edit', run: 'bash' },
    GPT: { search: 'rg', read: 'view', edit: 'apply_patch', run: 'bash' },
  },
};

const LONG_FILE_LINES = 900;
/** The text of each line of a long file. A Japanese character is three bytes, so a count of characters falls short. */
const longLines = {
  English: `plenty of text ${'.'.repeat(90)}`,
  Japanese: `在庫 ${'商品の数を確かめる。'.repeat(6)}`,
};

const files = {
  '.env': 'KEY=hunter2\n',
  'src/__core__/cart.py': 'def __load_cart__(id):\n    return id\n',
  'src/app.py': '__load_cart__(1)\n',
  ...Object.fromEntries(
    Object.entries(longLines).map(([language, line]) => [`${language}.txt`, `${line}\n`.repeat(LONG_FILE_LINES)]),
  ),
};

/** A chat file without its front matter. */
function bodyOf(name: string): string[] {
  const text = fs.readFileSync(path.join(projectRoot, 'media/chat', name), 'utf8');
  return text
    .split(/^---\r?\n/m)[2]
    .split(/\r?\n/)
    .filter(Boolean);
}

const instructions = bodyOf('agent-grep.instructions.md');
const outsideFolder = (): string => createWorkspace({ 'notes.txt': 'far away\n' }, 'far');

for (const harness of chatHarnesses) describe(`grep_files in chat's ${harness} harness`, () => chatSuite(harness));

// One window serves all of these. The editor remembers "Allow in this Session", so the order of the groups matters.
function chatSuite(harness: ChatHarness): void {
  let editor: Editor;
  let model: ScriptedModel;
  let views: Views;

  const turn = (inputs: object[], options?: TurnOptions): Promise<AgentTurn> =>
    runAgent(
      editor,
      model,
      inputs.map((input) => ({ name: 'grep_files', input })),
      options,
    );

  /** The Copilot harness gets its own copy of the instructions, which can be a turn behind the editor's. */
  const turnOnceInstructions = (state: 'sent' | 'left out', options?: TurnOptions): Promise<AgentTurn> =>
    until(`the instructions to be ${state}`, async () => {
      const latest = await turn([], options);
      return latest.prompt.includes(instructions[0]) === (state === 'sent') ? latest : undefined;
    });

  before(async () => {
    model = await startModel();
    editor = await openEditor({ folders: [createWorkspace(files)], model, harness });
    views = new Views(editor);
    await views.command('agentGrep.results.focus');
  });

  after(async () => {
    await editor?.close();
    model?.close();
  });

  for (const toolSet of toolSets) {
    it(`offers ${toolSet} the tool beside the built-in search, and tells it which to prefer`, async () => {
      const { tools, prompt } = await turnOnceInstructions('sent', { toolSet });
      const rival = builtIn[harness][toolSet].search;
      assert.ok(tools.has(rival), rival);
      assert.match(tools.get('grep_files')?.description ?? '', new RegExp(`in place of [^:.]*\\b${rival}\\b`));
      for (const line of instructions) assert.ok(prompt.includes(line), line);
      assert.match(instructions.join('\n'), new RegExp(`\`${rival}\``));
    });
  }

  describe('before the person has allowed a search', () => {
    it('asks nothing about a bad call, shows why it failed, and tells the model', async () => {
      const inputs = [{ pattern: 'cart', path: 'shopp' }, { pattern: '[z-a]' }, { pattern: 'KEY', path: '.env' }];
      const { results, confirmations } = await turn(inputs, { confirm: 'Skip' });
      assert.deepEqual(confirmations, []);
      assert.match(results[0], /PathNotFound: "shopp" does not exist/);
      assert.match(results[1], /InvalidPattern: .*range/);
      assert.match(results[2], /PermissionDenied: .*\.env/);
      assert.doesNotMatch(results[2], /hunter2/);

      const rows = await chatRows(editor);
      assert.equal(rows.length, 3, rows.join('\n'));
      assert.match(rows[0], /^Text search for cart in shopp failed: .*does not exist/);
      assert.match(rows[1], /^Text search for \[z-a\] in the workspace failed: .*range/);
      assert.match(rows[2], /^Text search for KEY in \.env failed: .*denied/);
    });

    it('sends the model no rows when the person skips the call', async () => {
      const { results, confirmations } = await turn([{ pattern: 'load_cart' }], { confirm: 'Skip' });
      assert.equal(confirmations.length, 1);
      assert.match(results[0], /skip|rejected/);
      assert.doesNotMatch(results[0], /\.py/);
    });

    it('asks with the pattern and scope, and then the model gets the rows and the tree shows them', async () => {
      const input = { pattern: '__load_cart__', path: 'src/__core__' };
      const { results, confirmations } = await turn([input], { confirm: 'Allow in this Session' });
      assert.match(confirmations[0], /__load_cart__ in src\/__core__/);
      assert.match(results[0], /^src\/__core__\/cart\.py\n(.*\n)?1:def __load_cart__\(id\):/m);
      await eventually(views.rowTexts, /,cart\.py 1 · src\/__core__,1: def __load_cart__\(id\): definition$/);
      await eventually(views.message, /^Agent: 1 result in 1 file for “__load_cart__”/);
    });
  });

  describe('outside the workspace, after "Allow in this Session"', () => {
    const dialog = (): Locator => editor.page.locator('.monaco-dialog-box');

    /** Three searches of one folder. A second dialog would hold up the turn, so it is cancelled and counted. */
    async function searchThrice(folder: string, button: string): Promise<{ said: string[]; results: string[] }> {
      let ended = false;
      const inputs = ['far', 'away', 'far away'].map((pattern) => ({ pattern, path: folder }));
      const running = turn(inputs).finally(() => (ended = true));
      const said: string[] = [];
      const answering = until('the turn to end', async () => {
        if (await dialog().isVisible()) said.push(await answerDialog(editor, said.length === 0 ? button : 'Cancel'));
        return ended;
      });
      const [{ results }] = await Promise.all([running, answering]);
      return { said, results };
    }

    it('asks once for three calls that the person allows', async () => {
      const outside = outsideFolder();
      const { said, results } = await searchThrice(outside, 'Allow in This Window');
      assert.equal(said.length, 1);
      assert.ok(said[0].includes(outside), said[0]);
      for (const result of results) assert.match(result, /^1:far away$/m);
    });

    it('asks once for three calls that the person cancels', async () => {
      const { said, results } = await searchThrice(outsideFolder(), 'Cancel');
      assert.equal(said.length, 1);
      for (const result of results) {
        assert.match(result, /PermissionDenied/);
        assert.doesNotMatch(result, /far away/);
      }
      const [first, second] = await chatRows(editor);
      assert.match(first, /, if allowed$/);
      assert.match(second, /failed: .* was not allowed$/);
    });

    for (const key of ['Space', 'Enter']) {
      it(`grants nothing when ${key} is pressed as the dialog opens`, async () => {
        const typeOn = async (): Promise<{ buttons: string[]; focused: string }> => {
          await dialog().waitFor({ timeout: 60_000 });
          const buttons = await dialog().locator('.dialog-buttons .monaco-button').allInnerTexts();
          const focused = await dialog().locator(':focus').innerText();
          await editor.page.keyboard.press(key);
          return { buttons, focused };
        };
        const [{ results }, shown] = await Promise.all([turn([{ pattern: 'far', path: outsideFolder() }]), typeOn()]);
        // Each platform has its own order of buttons.
        assert.deepEqual(shown.buttons.sort(), [
          'Allow in This Window',
          'Always Allow',
          'Cancel',
          "Don't Allow",
          'Not Now',
        ]);
        assert.equal(shown.focused, 'Not Now');
        assert.match(results[0], /PermissionDenied/);
        assert.doesNotMatch(results[0], /far away/);
      });
    }
  });

  describe('with agentGrep.confirmSearches off', () => {
    before(() => editor.configure({ 'agentGrep.confirmSearches': false }));

    it('words each row so that it is true after the call, and puts no file under it', async () => {
      await turn([
        { pattern: 'cart', path: 'src' },
        { pattern: 'cart', mode: 'symbols' },
        { pattern: 'cart', mode: 'count' },
        { pattern: 'cart', mode: 'paths', path: 'src' },
      ]);
      assert.deepEqual(await chatRows(editor), [
        'Text search for cart in src',
        'Symbol search for cart in the workspace',
        'Match count for cart in the workspace',
        'File list for cart in src',
      ]);
      assert.doesNotMatch((await lastResponse(editor).textContent())!, /Searching for|file\.(bin|txt)/);
    });

    it('shows a pattern as it was typed, and none of it as markup', async () => {
      const patterns = [
        '__load_cart__',
        '**a** `b` <i>c</i> [d](command:workbench.action.reloadWindow) $(zap) \\_ &amp;',
      ];
      await turn(patterns.map((pattern) => ({ pattern, literal: true, path: 'src/__core__' })));
      assert.deepEqual(
        await chatRows(editor),
        patterns.map((pattern) => `Text search for ${pattern} in src/__core__`),
      );
      assert.equal(await lastResponse(editor).locator('a[data-href^="command:"], .codicon-zap').count(), 0);
    });

    it("takes other tools' spellings, nulls and quoted numbers, and gives errors that the model can act on", async () => {
      const habits = { pattern: 'LOAD_CART', '-i': true, glob: '*.py', output_mode: 'files_with_matches' };
      const nulls = { pattern: 'load_cart', path: null, limit: null, literal: null, recursive: null };
      const quoted = { pattern: 'plenty', limit: '2' };
      const { results } = await turn([habits, nulls, quoted, { pattern: 'x', path: 'src/ap.py' }]);
      assert.match(results[0], /^src\/app\.py$/m);
      assert.match(results[1], /^1:__load_cart__\(1\)/m);
      assert.equal(results[2].match(/^\d+:plenty/gm)?.length, 2);
      assert.match(results[3], /PathNotFound: .*src\/app\.py/);
    });

    for (const [toolSet, language] of [
      ['Claude', 'English'],
      ['Claude', 'Japanese'],
      ['GPT', 'Japanese'],
    ] as const) {
      it(`gets a long page of ${language} to ${toolSet} whole, and the tree says how much that was`, async () => {
        const line = longLines[language];
        const pattern = line.split(' ')[0];
        const { results } = await turn([{ pattern }, { pattern, limit: 500 }], { toolSet });

        /** Checks that the page nearly fills its bytes, and holds every row up to its next offset. Returns that. */
        const checkPage = (page: string, bytes: number): number => {
          const size = Buffer.byteLength(page);
          assert.ok(size < bytes && size > 0.9 * bytes, `${size} bytes: ${page.slice(0, 500)}`);
          const offset = Number(/continue with offset: (\d+)/.exec(page)?.[1]);
          assert.ok(offset > 0, page.slice(0, 500));
          assert.deepEqual(
            page.match(/^\d+:.*$/gm),
            Array.from({ length: offset }, (_, row) => `${row + 1}:${line}`),
          );
          return offset;
        };
        checkPage(results[0], 8_000);
        const rows = checkPage(results[1], 20_000);
        await eventually(
          views.message,
          new RegExp(`^Agent: ${LONG_FILE_LINES} results .*“${pattern}”.* It got ${rows}\\.`),
        );
      });
    }

    for (const toolSet of toolSets) {
      it(`has a custom agent in which ${toolSet} searches with grep_files alone, and can read, edit and run`, async () => {
        const { prompt, tools, results } = await turn([{ pattern: 'load_cart' }], { agent: 'Agent Grep', toolSet });
        assert.ok(prompt.includes(bodyOf('agent-grep.agent.md')[0]));
        for (const name of ['grep', 'rg', 'grep_search']) assert.ok(!tools.has(name), name);
        const { read, edit, run } = builtIn[harness][toolSet];
        // On Windows the Copilot harness's shell is PowerShell.
        const shell = run === 'bash' && process.platform === 'win32' ? 'powershell' : run;
        for (const name of ['grep_files', read, edit, shell]) assert.ok(tools.has(name), name);
        assert.match(results[0], /cart\.py/);
      });
    }

    it('leaves the instructions out when agentGrep.chatInstructions is off', async () => {
      await editor.configure({ 'agentGrep.chatInstructions': false });
      const { prompt, tools } = await turnOnceInstructions('left out');
      for (const line of instructions) assert.ok(!prompt.includes(line), line);
      assert.ok(tools.has('grep_files'));
    });
  });
}
