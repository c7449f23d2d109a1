import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { projectRoot } from '../../scripts/project';
import { answerDialog, createWorkspace, openEditor, runAgent, startModel, until } from './harness';
import type { AgentTurn, Editor, ScriptedModel } from './harness';

/** The first line of a chat file's body. */
function openingOf(name: string): string {
  const text = fs.readFileSync(path.join(projectRoot, 'media/chat', name), 'utf8');
  return text.split(/^---\r?\n/m)[2].split(/\r?\n/)[0];
}

describe("grep_files in Copilot's agent mode", () => {
  let editor: Editor;
  let model: ScriptedModel;

  const turn = (inputs: object[], mode?: string): Promise<AgentTurn> =>
    runAgent(
      editor,
      model,
      inputs.map((input) => ({ name: 'grep_files', input })),
      { mode },
    );

  const response = (): Locator => editor.page.locator('.interactive-response').last();

  /** Waits for the confirmation in the chat, presses a button, and returns what the response showed until then. */
  async function answerConfirmation(name: string): Promise<string> {
    const button = editor.page.locator('.chat-confirmation-widget-buttons .monaco-button:visible', { hasText: name });
    await button.waitFor({ timeout: 90_000 });
    const said = await editor.page.locator('.chat-confirmation-widget2:visible').innerText();
    await button.click();
    return said;
  }

  before(async () => {
    model = await startModel();
    const folder = createWorkspace({
      'src/__core__/cart.py': 'def __load_cart__(id):\n    return id\n',
      'src/app.py': '__load_cart__(1)\n',
      'many.txt': Array.from({ length: 900 }, (_, line) => `plenty of text on line ${line} ${'.'.repeat(90)}\n`).join(
        '',
      ),
    });
    editor = await openEditor({ folders: [folder], model });
  });

  after(async () => {
    await editor?.close();
    model?.close();
  });

  it('offers the tool, and tells the model to prefer it', async () => {
    const { tools, prompt } = await turn([]);
    assert.match(tools.get('grep_files')?.description ?? '', /grep_search/);
    assert.ok(tools.has('grep_search'));
    assert.ok(prompt.includes(openingOf('agent-grep.instructions.md')));
  });

  it('sends the model no rows when the person skips the call', async () => {
    const [{ results }] = await Promise.all([turn([{ pattern: 'load_cart' }]), answerConfirmation('Skip')]);
    assert.match(results[0], /skip/);
    assert.doesNotMatch(results[0], /cart\.py/);
  });

  it('asks with the pattern and scope, and then the model receives the rows', async () => {
    const input = { pattern: '__load_cart__', path: 'src/__core__' };
    const [{ results }, said] = await Promise.all([turn([input]), answerConfirmation('Allow in this Session')]);
    assert.match(said, /__load_cart__ in src\/__core__/);
    assert.match(results[0], /^src\/__core__\/cart\.py\n(.*\n)?1:def __load_cart__\(id\):/m);
  });

  describe('after "Allow in this Session"', () => {
    it('still asks before it reads outside the workspace', async () => {
      const outside = createWorkspace({ 'notes.txt': 'far away\n' }, 'far');
      const inputs = [{ pattern: 'load_cart' }, { pattern: 'far', path: outside }];
      const [{ results }, said] = await Promise.all([turn(inputs), answerDialog(editor, 'Cancel')]);
      assert.ok(said.includes(outside), said);
      assert.match(results[0], /cart\.py/);
      assert.match(results[1], /PermissionDenied/);
      assert.doesNotMatch(results[1], /far away/);
    });
  });

  describe('with agentGrep.confirmSearches off', () => {
    before(() => editor.configure({ 'agentGrep.confirmSearches': false }));

    for (const pattern of [
      '__load_cart__',
      '**a** `b` <i>c</i> [d](command:workbench.action.reloadWindow) $(zap) \\_ &amp;',
    ]) {
      it(`shows ${pattern} in the chat as it was typed`, async () => {
        await turn([{ pattern, literal: true, path: 'src/__core__' }]);
        await until('the line to show', async () => {
          if (await response().getByText('src/__core__').first().isVisible()) return true;
          // A finished response may fold its steps away.
          for (const fold of await response()
            .getByText(/^Completed \d+ step/)
            .all())
            await fold.click();
        });
        // A word joiner is invisible, and may be there to keep text from being read as markup.
        const shown = (await response().textContent())?.replaceAll('\u00a0', ' ').replaceAll('\u2060', '') ?? '';
        assert.ok(shown.includes(`${pattern} in src/__core__`), shown);
        assert.equal(await response().locator('a[data-href^="command:"], .codicon-zap').count(), 0);
      });
    }

    it("takes other tools' spellings and nulls, and gives errors that the model can act on", async () => {
      const habits = { pattern: 'LOAD_CART', '-i': true, glob: '*.py', output_mode: 'files_with_matches' };
      const nulls = { pattern: 'load_cart', path: null, limit: null, literal: null, recursive: null };
      const { results } = await turn([habits, nulls, { pattern: 'x', path: 'src/ap.py' }]);
      assert.match(results[0], /^src\/app\.py$/m);
      assert.match(results[1], /^1:__load_cart__\(1\)/m);
      assert.match(results[2], /PathNotFound: .*src\/app\.py/);
    });

    it('reaches the model whole when the answer is long', async () => {
      const { results } = await turn([{ pattern: 'plenty' }, { pattern: 'plenty', limit: 200 }]);
      for (const result of results) assert.doesNotMatch(result, /written to file/);
      assert.match(results[0], /^\W*900 lines[^]*\n1:plenty/);
      assert.equal(results[1].match(/^\d+:plenty of text on line \d+ \.{90}$/gm)?.length, 200);
    });

    it('leaves the instructions out when agentGrep.chatInstructions is off', async () => {
      await editor.configure({ 'agentGrep.chatInstructions': false });
      const { prompt, tools } = await turn([]);
      assert.ok(!prompt.includes(openingOf('agent-grep.instructions.md')));
      assert.ok(tools.has('grep_files'));
    });

    it('has a custom agent that searches with grep_files alone, and can read, edit and run', async () => {
      const { prompt, tools, results } = await turn([{ pattern: 'load_cart' }], 'Agent Grep');
      assert.ok(prompt.includes(openingOf('agent-grep.agent.md')));
      assert.ok(!tools.has('grep_search'));
      for (const name of ['grep_files', 'file_search', 'read_file', 'replace_string_in_file', 'run_in_terminal']) {
        assert.ok(tools.has(name), name);
      }
      assert.match(results[0], /cart\.py/);
    });
  });
});
