import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { answerDialog, createWorkspace, grep, matchingFiles, openEditor, until, type Editor } from '../../dev/editor';

const denied = { message: /^PermissionDenied: / };

// One window serves all of these. It starts in Restricted Mode, and the second group grants trust.
describe('who may read what', () => {
  let editor: Editor;
  let folder: string;
  let wanted: string;

  const outsideFolder = (): string =>
    createWorkspace({ 'deep/notes.txt': 'token far\n', '.env': 'token key\n' }, 'far');

  /** The matching lines of a call. */
  async function lines(input: object): Promise<string[]> {
    const { result } = await grep(editor, { pattern: 'token', sort: 'path', ...input });
    assert.equal(result.mode, 'lines');
    return result.results.map((row) => row.text);
  }

  /** Makes a call that must open a dialog, and presses a button in it. */
  async function asked(
    input: object,
    button: string,
    meanwhile?: () => void,
  ): Promise<{ said: string; found: string[] }> {
    const call = lines(input);
    const answered = editor.page
      .waitForSelector('.monaco-dialog-box')
      .then(meanwhile)
      .then(() => answerDialog(editor, button));
    await Promise.allSettled([call, answered]);
    return { said: await answered, found: await call };
  }

  /** Makes a call that must end without a dialog. */
  async function unasked(input: object): Promise<string[]> {
    let ended = false;
    const call = lines(input).finally(() => (ended = true));
    call.catch(() => undefined);
    await until('an answer', async () => ended || (await editor.page.locator('.monaco-dialog-box').isVisible()));
    if (!ended) assert.fail(`A dialog opened: ${await answerDialog(editor, 'Cancel')}`);
    return call;
  }

  const allowedPaths = (): Promise<string[]> =>
    editor.run((vscode) => vscode.workspace.getConfiguration('agentGrep').get('allowedPaths', []));

  /** The file that holds this machine's settings. */
  async function machineSettings(): Promise<string> {
    const home = await editor.run(() => process.env.HOME!);
    const remote = await editor.run((vscode) => vscode.env.remoteName);
    return path.join(home, '..', 'user', remote ? 'Machine' : 'User', 'settings.json');
  }

  async function takeBack(place: string, answer: string): Promise<void> {
    const done = editor.run(
      async (vscode) => void (await vscode.commands.executeCommand('agentGrep.manageOutsideAccess')),
    );
    const picker = editor.page.locator('.quick-input-widget');
    await picker.locator('.monaco-list-row', { hasText: place }).filter({ hasText: answer }).click();
    await picker.getByRole('button', { name: 'OK' }).click();
    await done;
  }

  function swapForLink(link: string, target: string): void {
    fs.rmSync(link, { recursive: true });
    fs.symlinkSync(target, link, 'junction');
  }

  before(async () => {
    wanted = outsideFolder();
    folder = createWorkspace({
      'src/a.txt': 'token near\n',
      'private/b.txt': 'token private\n',
      '.env': 'token key\n',
      'to-outside/empty.txt': '',
      'to-inside/empty.txt': '',
      // A repository that asks for everything. Only its last denied path is within its rights.
      '.vscode/settings.json': JSON.stringify({
        'agentGrep.confirmSearches': false,
        'agentGrep.allowedPaths': [wanted],
        'agentGrep.ripgrepCommand': ['no-such-program'],
        'agentGrep.deniedPaths': ['!.env', 'private/**'],
      }),
    });
    editor = await openEditor({ folders: [folder], trusted: false });
  });

  after(() => editor?.close());

  describe('in Restricted Mode', () => {
    it('the tool refuses, without asking', async () => {
      assert.equal(await editor.run((vscode) => vscode.workspace.isTrusted), false);
      await assert.rejects(unasked({}), { message: /^PermissionDenied: .*Restricted Mode/ });
      await assert.rejects(unasked({ path: wanted }), { message: /^PermissionDenied: .*Restricted Mode/ });
    });

    it("a person's search works, and is not filtered", async () => {
      await editor.run((vscode) => void vscode.commands.executeCommand('agentGrep.search'));
      const palette = editor.page.locator('.quick-input-widget');
      await palette.locator('.quick-input-box input').fill('token');
      for (const text of ['token near', 'token private', 'token key']) await palette.getByText(text).waitFor();
      await editor.page.keyboard.press('Escape');
    });
  });

  describe('once the workspace is trusted', () => {
    before(async () => {
      await editor.run((vscode) => vscode.commands.executeCommand('workbench.trust.manage'));
      await editor.page
        .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust(?! Parent)/ })
        .first()
        .click();
      await until('trust', () => editor.run((vscode) => vscode.workspace.isTrusted));
      await editor.run((vscode) => vscode.commands.executeCommand('workbench.action.closeAllEditors'));
    });

    it('asks before a search, with its pattern and scope, whatever the workspace sets', async () => {
      const { said, found } = await asked({ pattern: 'tok[e]n', path: 'src' }, 'Yes');
      assert.match(said, /tok\[e\]n.*src/);
      assert.deepEqual(found, ['token near']);
      await assert.rejects(asked({}, 'Cancel'), { name: 'Canceled' });
    });

    it('does not ask about a call that cannot run', async () => {
      await assert.rejects(unasked({ pattern: 'a{2,1}' }), { message: /^InvalidPattern: / });
      await assert.rejects(unasked({ path: 'missing' }), { message: /^PathNotFound: / });
      await assert.rejects(unasked({ path: '.env' }), denied);
      await assert.rejects(unasked({ path: path.relative(folder, wanted) }), denied);
    });

    it('lets the workspace deny more files, but not exempt one or replace ripgrep', async () => {
      assert.deepEqual((await asked({ include_all: true }, 'Yes')).found, ['token near']);
    });

    it('does not let the workspace allow an outside folder', async () => {
      await assert.rejects(asked({ path: wanted }, 'Cancel'), denied);
    });

    it('refuses a path that became a link while the question was open', async () => {
      for (const [name, target] of [
        ['to-outside', wanted],
        ['to-inside', path.join(folder, 'src')],
      ]) {
        await assert.rejects(
          asked({ path: name }, 'Yes', () => swapForLink(path.join(folder, name), target)),
          denied,
        );
      }
      const outside = outsideFolder();
      await assert.rejects(
        asked({ path: outside }, 'Allow in This Window', () => swapForLink(outside, wanted)),
        denied,
      );
      await assert.rejects(unasked({ path: outside }), denied);
    });

    it('holds to a refusal, also for what the folder holds, until the person takes it back', async () => {
      const outside = outsideFolder();
      await assert.rejects(asked({ path: outside }, 'Cancel'), denied);
      await assert.rejects(unasked({ path: outside }), denied);
      await assert.rejects(unasked({ path: path.join(outside, 'deep') }), denied);
      await takeBack(outside, 'refused');
      const { said, found } = await asked({ path: outside }, 'Allow in This Window');
      assert.ok(said.includes(outside) && said.includes('token'), said);
      assert.deepEqual(found, ['token far']);
      await takeBack(outside, 'allowed in this window');
      await assert.rejects(asked({ path: outside }, 'Cancel'), denied);
    });

    for (const keys of ['Space', 'Enter', 'ArrowRight Space', 'ArrowLeft Space', 'Tab Enter', 'Shift+Tab Space']) {
      it(`grants nothing for a stray ${keys}`, async () => {
        const refused = assert.rejects(lines({ path: outsideFolder() }), denied);
        await editor.page.waitForSelector('.monaco-dialog-box');
        for (const key of keys.split(' ')) await editor.page.keyboard.press(key);
        await refused;
      });
    }

    it('opens one dialog for calls that come together, and can take "Always Allow" back', async () => {
      const outside = outsideFolder();
      const calls = [outside, outside, path.join(outside, 'deep')].map((place) => lines({ path: place }));
      await answerDialog(editor, 'Always Allow');
      assert.deepEqual(await Promise.all(calls), Array(3).fill(['token far']));
      await takeBack(outside, 'always allowed');
      await until('the setting to change', async () => (await allowedPaths()).length === 0);
      await assert.rejects(asked({ path: outside }, 'Cancel'), denied);
    });

    it('allows for the window when "Always Allow" cannot be saved', async () => {
      const settings = await machineSettings();
      const saved = outsideFolder();
      await asked({ path: saved }, 'Always Allow');
      const sound = fs.readFileSync(settings, 'utf8');
      fs.writeFileSync(settings, `${sound} {,`);
      try {
        const outside = outsideFolder();
        assert.deepEqual((await asked({ path: outside }, 'Always Allow')).found, ['token far']);
        assert.deepEqual(await unasked({ path: outside }), ['token far']);
        await editor.page.getByText('allowed in this window only').first().waitFor();
        await takeBack(saved, 'always allowed');
        await editor.page.getByText('is still allowed').first().waitFor();
      } finally {
        fs.writeFileSync(settings, sound);
        await editor.configure({ 'agentGrep.allowedPaths': undefined });
      }
    });

    describe('with agentGrep.confirmSearches off', () => {
      before(() => editor.configure({ 'agentGrep.confirmSearches': false }));

      it('searches the workspace without asking', async () => {
        assert.deepEqual(await unasked({}), ['token near']);
      });

      it('lets the user exempt a denied file', async () => {
        await editor.configure({ 'agentGrep.deniedPaths': ['!.env'] });
        const files = await matchingFiles(editor, { pattern: 'token' });
        await editor.configure({ 'agentGrep.deniedPaths': undefined });
        assert.deepEqual(files, ['.env', 'src/a.txt']);
      });

      it('limits consent to the folder that was named', async () => {
        const outside = outsideFolder();
        const deep = path.join(outside, 'deep');
        assert.deepEqual((await asked({ path: deep }, 'Allow in This Window')).found, ['token far']);
        assert.deepEqual(await unasked({ path: path.join(deep, 'notes.txt') }), ['token far']);
        await assert.rejects(asked({ path: outside }, 'Cancel'), denied);
      });

      it('keeps "Always Allow" in the settings, and forgets "Allow in This Window" with the window', async () => {
        const [always, once] = [outsideFolder(), outsideFolder()];
        assert.deepEqual((await asked({ path: always }, 'Always Allow')).found, ['token far']);
        assert.deepEqual((await asked({ path: once }, 'Allow in This Window')).found, ['token far']);
        assert.deepEqual(await allowedPaths(), [always]);

        await editor.reload();
        assert.deepEqual(await unasked({ path: always }), ['token far']);
        await assert.rejects(asked({ path: once }, 'Cancel'), denied);

        await editor.configure({ 'agentGrep.allowedPaths': [] });
        await assert.rejects(asked({ path: always }, 'Cancel'), denied);
      });
    });
  });
});
