// `agent-grep setup` for a user who has all five real clients, with settings that are linked into moved folders.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { clientNames, clients, type ClientName } from '../../dev/clients/clients';
import { ScratchHome } from '../../dev/clients/home';
import { repositoryWith, write } from '../../dev/files';
import { installedPackage } from '../../dev/npmPackage';

const [node, script] = [process.execPath, path.join(__dirname, 'manyTools.cjs')].map((word) => JSON.stringify(word));
const other = `"other": {"command": ${node}, "args": [${script}]}`;
const crlf = (...lines: string[]) => lines.map((line) => `${line}\r\n`).join('');

const variables = {
  CLAUDE_CONFIG_DIR: 'my claude',
  CODEX_HOME: 'my codex',
  XDG_CONFIG_HOME: 'my config',
  GEMINI_CLI_HOME: 'my gemini',
  COPILOT_HOME: 'my copilot',
};

/** A file of each client's. Claude Code keeps its servers in a file of its state, so this is its other one. */
const settings: Record<ClientName, { file: string; text: string }> = {
  claude: {
    file: 'my claude/settings.json',
    text: crlf('{', '\t"permissions": {"allow": ["Bash(ls)"]}', '}'),
  },
  codex: {
    file: 'my codex/config.toml',
    text: crlf('\ufeff# Mine.', '[mcp_servers.other]', `command  = ${node} # Node.`, `args = [ ${script} ]`),
  },
  opencode: {
    file: 'my config/opencode/opencode.json',
    text: crlf(
      '{',
      '\t"$schema": "https://opencode.ai/config.json",',
      '\t"mcp": { // Mine.',
      `\t\t"other": {"type": "local", "command": [${node}, ${script}]},`,
      '\t},',
      '}',
    ),
  },
  gemini: {
    file: 'my gemini/.gemini/settings.json',
    text: crlf('{', '\t// Mine.', '\t"mcpServers": {', `\t\t${other}`, '\t}', '}'),
  },
  copilot: {
    file: 'my copilot/mcp-config.json',
    text: crlf('\ufeff{', '\t// Mine.', '\t"mcpServers": {', `\t\t${other}`, '\t}', '}'),
  },
};
/** These hide the other server's tools behind a search, and would hide ours too. */
const deferring: ClientName[] = ['claude', 'codex', 'copilot'];
const claudeState = 'my claude/.claude.json';

describe('setup among the settings of all five clients', () => {
  let home: ScratchHome;
  const inHome = (file: string) => path.join(home.folder, file);
  const read = (file: string) => fs.readFileSync(inHome(file), 'utf8');

  /** Every file in the home folder. A write would change its time, even if it changed no byte. */
  const snapshot = () =>
    (fs.readdirSync(home.folder, { recursive: true }) as string[]).map((file) => {
      const { size, mtimeMs, mode } = fs.lstatSync(inHome(file));
      return { file, size, mtimeMs, mode };
    });

  async function setup(...flags: string[]) {
    const { status, output } = await home.run(installedPackage(), 'setup', '--yes', ...flags);
    assert.equal(status, 0, output);
    return output;
  }

  before(() => {
    home = new ScratchHome(clientNames, { [claudeState]: `{"mcpServers": {${other}}}` }, variables);
    for (const [name, { file, text }] of Object.entries(settings)) {
      write(home.folder, { [`dotfiles/${name}`]: text, [file]: { link: inHome(`dotfiles/${name}`) } });
      fs.chmodSync(inHome(file), 0o640);
    }
  });

  it('changes nothing with no terminal and no --yes', async () => {
    const before = snapshot();
    const { status, output } = await home.run(installedPackage(), 'setup');
    assert.equal(status, 2);
    assert.match(output, /no terminal.*--yes/);
    assert.deepEqual(snapshot(), before);
  });

  describe('once it has run', () => {
    let report: string;
    before(async () => (report = await setup()));

    it('has named each file that it changed', () => {
      for (const { file } of Object.values(settings)) assert.ok(report.includes(`${inHome(file)}: added`), report);
    });

    it('changes no byte the second time', async () => {
      const before = snapshot();
      assert.equal(await setup(), clientNames.map((name) => `${clients[name].title}: already set up.\n`).join(''));
      assert.deepEqual(snapshot(), before);
    });

    for (const name of clientNames) {
      const { title, tool } = clients[name];
      it(`${title} has the tool loaded, beside a server with 60 others`, async () => {
        const project = repositoryWith({ 'a.txt': 'needle found\n' });
        const { tools, results } = await home.session(name, project, [{ name: tool, input: { pattern: 'needle' } }]);
        if (deferring.includes(name)) assert.doesNotMatch(tools.join(), /spare/);
        assert.ok(tools.includes(tool), tools.join());
        assert.match(results[0], /needle found/);
      });
    }

    describe('--remove', () => {
      before(() => setup('--remove'));

      for (const name of clientNames) {
        it(`leaves the settings of ${clients[name].title} as they were`, () => {
          const { file, text } = settings[name];
          assert.equal(read(file), text);
          assert.equal(fs.readlinkSync(inHome(file)), inHome(`dotfiles/${name}`));
          assert.equal(fs.statSync(inHome(file)).mode & 0o777, 0o640);
          if (name === 'claude') assert.deepEqual(Object.keys(JSON.parse(read(claudeState)).mcpServers), ['other']);
        });
      }
    });
  });
});
