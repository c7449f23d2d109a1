// What the model gets in each real client, once `agent-grep setup` has run in an empty home folder.
import assert from 'node:assert/strict';
import path from 'node:path';
import { clientNames, clients, type ClientName } from '../../dev/clients/clients';
import { ScratchHome, type Outcome } from '../../dev/clients/home';
import { numbered, repositoryWith, write } from '../../dev/files';
import { connect } from '../../dev/mcpClient';
import { installedPackage } from '../../dev/npmPackage';

const source = {
  'src/body.ts': 'export function parseBody(text: string) {\n  return text;\n}\n',
  'src/main.ts': 'import { parseBody } from "./body";\nparseBody("é");\n',
  'many.txt': numbered(3000, (n) => `filler ${n} with "quotes" and é\n`).join(''),
};

const common = {
  rows: { pattern: 'parseBody' },
  page: { pattern: 'filler', limit: 2000 },
  error: { pattern: 'parseBody', path: 'missing' },
};

/** What the server sends, as the official MCP client gets it. */
const answers = { rows: '', page: '' };

before(async () => {
  const session = await connect({ cwd: repositoryWith(source) });
  try {
    for (const call of ['rows', 'page'] as const) answers[call] = (await session.call(common[call])).text;
  } finally {
    await session.close();
  }
});

type Search = (input: object) => { name: string; input: object };

/** The tests of what only this client does. */
const ownTests: Partial<Record<ClientName, (home: () => ScratchHome, search: Search) => void>> = {
  claude(home, search) {
    it('follows EnterWorktree', async () => {
      const project = repositoryWith({ 'a.txt': 'needle as committed\n' });
      write(project, { 'a.txt': 'needle as edited\n' });
      const find = search({ pattern: 'needle' });
      const enter = { name: 'EnterWorktree', input: { name: 'side' } };
      const { results } = await home().session('claude', project, [find, enter, find]);
      assert.match(results[0], /needle as edited/);
      assert.match(results[2], /needle as committed/);
      assert.doesNotMatch(results[2], /as edited/);
    });

    it('keeps to a Read(…) deny rule, as its own Read does', async () => {
      const project = repositoryWith({
        '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(./private/**)'] } }),
        'private/plan.txt': 'needle withheld\n',
        'open.txt': 'needle shown\n',
      });
      const { results } = await home().session('claude', project, [
        search({ pattern: 'needle' }),
        search({ pattern: 'needle', path: 'private/plan.txt' }),
        { name: 'Read', input: { file_path: path.join(project, 'private/plan.txt') } },
      ]);
      assert.match(results[0], /needle shown/);
      assert.match(results[1], /PermissionDenied: /);
      assert.match(results[2], /denied/);
      assert.doesNotMatch(results.join(), /withheld/);
    });
  },

  codex(home, search) {
    it('follows -C and --add-dir', async () => {
      const [started, chosen, added] = ['started', 'chosen', 'added'].map((name) =>
        repositoryWith({ 'a.txt': `needle ${name}\n` }),
      );
      const calls = [search({ pattern: 'needle' }), search({ pattern: 'needle', path: started })];
      const flags = ['-C', chosen, '--add-dir', added, '--sandbox', 'workspace-write'];
      const { results } = await home().session('codex', started, calls, flags);
      assert.match(results[0], /needle chosen/);
      assert.match(results[0], /needle added/);
      assert.match(results[1], /PermissionDenied: /);
      assert.doesNotMatch(results.join(), /needle started/);
    });
  },
};

for (const name of clientNames) {
  const { title, version, tool } = clients[name];
  const search: Search = (input) => ({ name: tool, input });

  describe(`${title} ${version}, after setup`, () => {
    const inputs = { ...common, ...(name === 'gemini' && { waiting: { ...common.rows, wait_for_previous: true } }) };
    let home: ScratchHome;
    let outcome: Outcome;
    const result = (call: keyof typeof inputs) => outcome.results[Object.keys(inputs).indexOf(call)];
    // A client may put words of its own around the text.
    const assertWhole = (call: keyof typeof answers) => assert.ok(result(call).includes(answers[call]), result(call));

    before(async () => {
      home = new ScratchHome([name]);
      const { status, output } = await home.run(installedPackage(), 'setup', '--yes');
      assert.equal(status, 0, output);
      outcome = await home.session(name, repositoryWith(source), Object.values(inputs).map(search));
    });

    it('has the tool loaded in the first request', () => {
      assert.ok(outcome.tools.includes(tool), outcome.tools.join());
    });

    it('gives the model rows', () => {
      assert.match(answers.rows, /export function parseBody[^]*parseBody\("é"\)/);
      assertWhole('rows');
    });

    it('gives it a large page whole', () => {
      const bytes = Buffer.byteLength(answers.page);
      assert.ok(bytes > 18_000 && bytes < 20_000, `${bytes} bytes`);
      assertWhole('page');
    });

    it('gives it an error', () => {
      assert.match(result('error'), /PathNotFound: .*missing/);
    });

    if (name === 'gemini') {
      it('draws no note with wait_for_previous', () => assert.equal(result('waiting'), result('rows')));
    }

    ownTests[name]?.(() => home, search);
  });
}
