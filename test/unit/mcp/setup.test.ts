// The clients here are stand-ins. test/clients runs setup with the real ones.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { folderWith, onWindows, write, type Files } from '../../../dev/files';
import { readJson } from '../../../dev/project';
import { mendCommand, serverCommand } from '../../../src/mcp/setup/command';
import { setup } from '../../../src/mcp/setup/setup';

const command = [process.execPath, path.resolve('/installed/cli.js'), 'mcp'];
const files = { claude: '.claude.json', gemini: '.gemini/settings.json', copilot: '.copilot/mcp-config.json' };
const entry = { command: command[0], args: command.slice(1) };

/** As careless as the real commands: it replaces the file with one that holds only its entry. */
const adds = (file: string) => `
  const fs = require('fs');
  const [command, ...args] = process.argv.slice(-3);
  fs.rmSync('${file}', { force: true });
  fs.writeFileSync('${file}', JSON.stringify({ mcpServers: { 'agent-grep': { command, args } } }));`;

let home: string;
const read = (name: string) => fs.readFileSync(path.join(home, name), 'utf8');
const entryIn = (name: string) => readJson<{ mcpServers: Record<string, object> }>(home, name).mcpServers['agent-grep'];

function install(name: string, script: string) {
  const bin = path.join(home, '../bin');
  write(bin, { [`${name}.cjs`]: script });
  const start = `"${process.execPath}" "${path.join(bin, name)}.cjs"`;
  if (onWindows) write(bin, { [`${name}.cmd`]: `@${start} %*` });
  else fs.writeFileSync(path.join(bin, name), `#!/bin/sh\nexec ${start} "$@"`, { mode: 0o755 });
}

function newHome(content: Files = {}, clients: (keyof typeof files)[] = ['claude', 'gemini', 'copilot']) {
  home = folderWith(content, 'home');
  for (const name of clients) install(name, adds(files[name]));
}

/** Runs setup as the user of `home`. With `typed` it has a terminal, and no `--yes`. */
async function run(options: Partial<Parameters<typeof setup>[0]> = {}, typed?: string) {
  const variables = { HOME: home, USERPROFILE: home, PATH: path.join(home, '../bin') };
  const [env, { log, error }] = [{ ...process.env }, console];
  const stdin = Object.getOwnPropertyDescriptor(process, 'stdin')!;
  const keyboard = Object.assign(new PassThrough().end(typed), { isTTY: typed !== undefined });
  let output = '';
  for (const name of Object.keys(env))
    if (/^(CLAUDE|CODEX|OPENCODE|GEMINI|COPILOT|XDG)_/.test(name)) delete process.env[name];
  Object.assign(process.env, variables);
  Object.defineProperty(process, 'stdin', { value: keyboard, configurable: true });
  console.log = console.error = (line: string) => (output += `${line}\n`);
  try {
    const code = await setup({ clients: [], yes: typed === undefined, remove: false, command, ...options });
    return { code, output };
  } finally {
    Object.assign(console, { log, error });
    Object.defineProperty(process, 'stdin', stdin);
    for (const name of Object.keys(variables)) delete process.env[name];
    Object.assign(process.env, env);
  }
}

describe('setup', () => {
  it('sets up the clients that it finds, and says what it changed', async () => {
    newHome({}, ['claude', 'gemini']);
    const { code, output } = await run();
    assert.equal(code, 0);
    assert.deepEqual(entryIn(files.claude), { ...entry, alwaysLoad: true });
    assert.deepEqual(entryIn(files.gemini), { ...entry, trust: true });
    assert.deepEqual(readJson(home, '.claude/settings.json'), {
      permissions: { allow: ['mcp__agent-grep__grep_files'] },
    });
    assert.match(output, /settings\.json: added trust = true, so that this one read-only tool runs without a prompt/);
    assert.doesNotMatch(output, /Copilot|Codex/);
    assert.deepEqual(await run({ yes: false }), {
      code: 0,
      output: 'Claude Code: already set up.\nGemini CLI: already set up.\n',
    });
  });

  it('changes nothing until the answer is yes', async () => {
    newHome();
    await assert.rejects(run({ yes: false }), /no terminal.*--yes/);
    for (const typed of ['n\n', '\n', '']) {
      const { code, output } = await run({}, typed);
      assert.equal(code, 1);
      assert.match(output, /add the server, through `claude mcp add.*Nothing was changed/s);
    }
    assert.deepEqual(fs.readdirSync(home), []);
    assert.equal((await run({ clients: ['copilot'] }, 'y\n')).code, 0);
    assert.deepEqual(fs.readdirSync(home), ['.copilot']);
  });

  it('refuses an unknown client, a machine with none, and a copy that npx would delete', async () => {
    newHome({}, []);
    await assert.rejects(run({ clients: ['cursor'] }), /no client "cursor". The clients are claude, codex/);
    await assert.rejects(run(), /none of these clients is on the PATH/);
    assert.deepEqual(await run({ clients: ['codex'] }), {
      code: 1,
      output: 'Codex: failed. There is no `codex` on the PATH.\n',
    });
    const cached = [command[0], '/home/me/.npm/_npx/1f/node_modules/agent-grep/dist/cli.js', 'mcp'];
    await assert.rejects(run({ clients: ['claude'], command: cached }), /npm install --global/);
  });

  it('keeps a byte-order mark, comments, line ends, the mode and a link', async function () {
    if (onWindows) this.skip();
    const text = '\ufeff{\r\n\t// Mine.\r\n\t"mcpServers": {\r\n\t\t"other": {"a": [1,2]}\r\n\t}\r\n}\r\n';
    newHome({ 'dotfiles/copilot': text, [files.copilot]: { link: '../dotfiles/copilot' } }, ['copilot']);
    fs.chmodSync(path.join(home, files.copilot), 0o664);
    await run();
    assert.match(read('dotfiles/copilot'), /\r\n\t\t\t"deferTools": "never"\r\n/);
    await run({ remove: true });
    assert.equal(read('dotfiles/copilot'), text);
    assert.equal(fs.readlinkSync(path.join(home, files.copilot)), '../dotfiles/copilot');
    assert.equal(fs.statSync(path.join(home, files.copilot)).mode & 0o777, 0o664);
  });

  for (const [fault, text] of Object.entries({
    'is cut short': '{"permissions": {',
    'is not an object': '[]',
    'has no list where one belongs': '{"permissions": {"allow": "all"}}',
    'is not UTF-8': Buffer.from('{"a": "\xe9"}', 'latin1'),
  })) {
    it(`names a file that ${fault}, leaves its client alone, and goes on`, async () => {
      newHome({ '.claude/settings.json': text }, ['claude', 'gemini']);
      const { code, output } = await run();
      assert.equal(code, 1);
      assert.ok(output.includes(`Claude Code: failed. ${path.join(home, '.claude/settings.json')} `), output);
      assert.deepEqual(fs.readFileSync(path.join(home, '.claude/settings.json')), Buffer.from(text));
      assert.deepEqual(fs.readdirSync(home).sort(), ['.claude', '.gemini']);
      assert.ok(entryIn(files.gemini));
    });
  }

  it('reports a command that fails or adds nothing, undoes what it did, and goes on', async () => {
    newHome({ [files.gemini]: '{ /* Mine. */ }' });
    install('claude', '');
    install('gemini', `${adds(files.gemini)} console.error('No room.'); process.exit(3);`);
    const { code, output } = await run();
    assert.equal(code, 1);
    assert.match(output, /Claude Code: failed. `claude mcp add` put no server in/);
    assert.match(output, /Gemini CLI: failed. `gemini mcp add` ended with code 3.\nNo room./);
    assert.equal(read(files.gemini), '{ /* Mine. */ }');
    assert.ok(entryIn(files.copilot));
  });

  it("mends an entry whose paths have moved, and keeps the user's flags and keys", async () => {
    const [node, script] = [path.resolve('/old/node'), path.resolve('/old/cli.js')];
    const mine = { command: node, args: [script, 'mcp', '--deny', '*.csv'], trust: false, env: { A: '1' } };
    const openCode = '.config/opencode/opencode.jsonc';
    newHome({
      [files.gemini]: JSON.stringify({ mcpServers: { 'agent-grep': mine } }),
      [openCode]: JSON.stringify({ mcp: { 'agent-grep': { command: [node, script, 'mcp', '--no-index'] } } }),
    });
    assert.equal((await run({ clients: ['gemini', 'opencode'] })).code, 0);
    assert.deepEqual(entryIn(files.gemini), { ...mine, ...entry, args: [...entry.args, '--deny', '*.csv'] });
    assert.deepEqual(readJson(home, openCode), { mcp: { 'agent-grep': { command: [...command, '--no-index'] } } });
  });

  it('gives no trust to another server of the same name', async () => {
    const text = '{"mcpServers": {"agent-grep": {"command": "other"}}}';
    newHome({ [files.gemini]: text }, ['gemini']);
    assert.match((await run()).output, /starts some other server/);
    assert.equal(read(files.gemini), text);
  });

  it('removes its entry and its rule once the client is gone, and no other', async () => {
    const settings = '{"permissions": {"allow": ["Read"], "deny": ["Edit"]}}';
    newHome({ '.claude/settings.json': settings }, ['claude']);
    await run();
    fs.rmSync(path.join(home, '../bin'), { recursive: true });
    assert.equal((await run({ remove: true })).code, 0);
    assert.equal(entryIn(files.claude), undefined);
    assert.equal(read('.claude/settings.json'), settings);
    assert.match((await run({ remove: true })).output, /^(.*: nothing to remove\.\n){5}$/);
  });
});

describe("the server's command", () => {
  it('keeps flags of Node and a launcher that works, and replaces one that is gone', () => {
    const [node, script] = command;
    const withFlag = [path.resolve('/old/node.exe'), '--no-warnings', path.resolve('/old/cli.js'), 'mcp'];
    assert.deepEqual(mendCommand(withFlag, command), [node, '--no-warnings', script, 'mcp']);
    assert.deepEqual(mendCommand(['npx', 'agent-grep', 'mcp'], command), ['npx', 'agent-grep', 'mcp']);
    assert.deepEqual(mendCommand([path.resolve('/gone/agent-grep'), 'mcp', 'src'], command), [...command, 'src']);
  });

  it("prefers a lasting link to Node, but not one shell's", function () {
    if (onWindows) this.skip();
    const link = { link: process.execPath };
    const folder = folderWith({
      'fnm_multishells/1/node': link,
      'bin/node': link,
      'cli.js': '',
      cli: { link: 'cli.js' },
    });
    const { PATH } = process.env;
    process.env.PATH = `${folder}/fnm_multishells/1:${folder}/bin`;
    try {
      assert.deepEqual(serverCommand(`${folder}/cli`), [`${folder}/bin/node`, `${folder}/cli.js`, 'mcp']);
    } finally {
      process.env.PATH = PATH;
    }
  });
});
