import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { countTokens } from 'gpt-tokenizer';
import { until } from '../../dev/editor/until';
import { connect, type Session, type SessionOptions } from '../../dev/mcpClient';
import { projectRoot, readJson } from '../../dev/project';
import { each, folderWith, git, itOnLinux, itOnPosix, numbered, repositoryWith, write } from '../support/files';
import { isAlive, onSearch, pidIn } from '../support/processes';

const sessions: Session[] = [];
async function start(options: SessionOptions) {
  const session = await connect(options);
  sessions.push(session);
  return session;
}

/** The files that hold `needle`, as the answer spells them. */
async function found(session: Session, input = {}, more = {}) {
  const { text, isError } = await session.call({ pattern: 'needle', mode: 'paths', sort: 'path', ...input }, more);
  assert.equal(isError, false, text);
  return text.split('\n').filter((line) => line && !line.startsWith('['));
}

const absolute = (folder: string, name: string) => path.join(fs.realpathSync(folder), name).replaceAll('\\', '/');
const flags = (name: string, values: string[]) => values.map((value) => `${name}=${value}`);
const childrenOf = (pid: number) =>
  fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);

for (const modern of [false, true]) {
  describe(`the MCP server, in the protocol of ${modern ? 2026 : 2025}`, () => {
    afterEach(() => Promise.all(sessions.splice(0).map((session) => session.close())));

    it("offers the editor's tool, read-only and always loaded", async () => {
      const { client } = await start({ cwd: folderWith(), modern });
      const [tool, ...others] = (await client.listTools()).tools;
      type Manifest = { contributes: { languageModelTools: { modelDescription: string; inputSchema: object }[] } };
      const [own] = readJson<Manifest>(projectRoot, 'package.json').contributes.languageModelTools;
      assert.deepEqual(
        [tool.name, tool.description, tool.inputSchema],
        ['grep_files', own.modelDescription, own.inputSchema],
      );
      assert.deepEqual([others, tool.outputSchema], [[], undefined]);
      assert.deepEqual([tool.annotations?.readOnlyHint, tool._meta?.['anthropic/alwaysLoad']], [true, true]);
      assert.ok(countTokens(JSON.stringify(tool)) <= 650);
      assert.match(client.getInstructions()!.slice(0, 250), /^Use grep_files for every search.*in place of grep, rg/);
    });

    it('gives rows, whole pages and errors', async () => {
      const cwd = folderWith({
        'a.py': 'def needle():\n    pass\n',
        'many.txt': '日本語の plenty of text\n'.repeat(3_000),
      });
      const session = await start({ cwd, modern });
      const { text } = await session.call({ pattern: 'NEEDLE', '-i': 'true', wait_for_previous: true });
      assert.equal(text, '[1 line in 1 file]\n\na.py\n[in needle 1-2]\n1:def needle():');
      const page = (await session.call({ pattern: 'plenty', limit: 2_000 })).text;
      assert.ok(Buffer.byteLength(page) < 20_000 && Buffer.byteLength(page) > 19_000);
      assert.ok(page.includes(`offset: ${page.match(/^\d+:日本語の plenty of text$/gm)?.length}]`));
      for (const [input, message] of [
        [{}, /^InvalidPattern: /],
        [{ pattern: 'x', mode: 'all' }, /^InvalidArgument: mode must be one of/],
        [{ pattern: 'x', path: 'b.py' }, /^PathNotFound: .*a\.py/],
      ] as const) {
        const failure = await session.call(input);
        assert.ok(failure.isError);
        assert.match(failure.text, message);
      }
      await assert.rejects(session.client.callTool({ name: 'grep', arguments: {} }), /no tool "grep"/);
    });

    it("searches the folders given, or else the client's roots wherever they move, or else the working folder", async () => {
      const [cwd, one, two] = ['cwd', 'one', 'two'].map((name) => folderWith(each([`${name}.txt`]), name));
      let roots = [one];
      const session = await start({ cwd, modern, roots: () => roots });
      assert.deepEqual(await found(session), ['one.txt']);
      roots = [two, one];
      assert.deepEqual(await found(session), [absolute(one, 'one.txt'), 'two.txt']);
      assert.deepEqual(await found(session, { include: 'two/*.txt' }), ['two.txt']);
      roots = [];
      assert.deepEqual(await found(session), ['cwd.txt']);
      assert.deepEqual(await found(await start({ cwd, modern, roots: () => [one], args: [two] })), ['two.txt']);
    });

    it('follows the folders that Codex sends with a call, and its denials', async () => {
      const [cwd, moved, added, cache] = ['cwd', 'moved', 'added', '.cache'].map((name) =>
        folderWith(each(['a.txt', 'closed.txt']), name),
      );
      const entries = [
        ...[moved, added, cache].map((folder) => ({ path: { type: 'path', path: folder }, access: 'write' })),
        { path: { type: 'path', path: path.join(moved, 'closed.txt') }, access: 'deny' },
      ];
      const sandbox = { sandboxCwd: pathToFileURL(moved).href, permissionProfile: { file_system: { entries } } };
      const more = { _meta: { 'codex/sandbox-state-meta': sandbox } };
      const session = await start({ cwd, modern });
      assert.deepEqual(await found(session, {}, more), [
        absolute(added, 'a.txt'),
        absolute(added, 'closed.txt'),
        'a.txt',
      ]);
      assert.equal((await found(session, { path: cache }, more)).length, 2);
    });

    itOnPosix('ends ripgrep when a call is cancelled, and answers the next', async () => {
      const note = path.join(folderWith(), 'pid');
      const command = onSearch(`case "$*" in *stall*) sleep 60 & echo $! > ${note}; wait;; esac`);
      const session = await start({
        cwd: folderWith(each(['a.txt'])),
        modern,
        args: flags('--ripgrep-command', command),
      });
      const cancel = new AbortController();
      const cancelled = assert.rejects(session.call({ pattern: 'stall' }, { signal: cancel.signal }));
      await until('the search to start', () => pidIn(note));
      cancel.abort();
      await cancelled;
      await until('ripgrep to end', () => !isAlive(pidIn(note)), 10_000);
      assert.deepEqual(await found(session), ['a.txt']);
    });
  });
}

describe('the MCP server', () => {
  afterEach(() => Promise.all(sessions.splice(0).map((session) => session.close())));

  it('says that its workspace is only a part of the repository', async () => {
    const cwd = path.join(repositoryWith({ 'app/a.txt': '', 'lib/b.txt': 'needle\n' }), 'app');
    const session = await start({ cwd });
    assert.match(
      (await session.call({ pattern: 'needle' })).text,
      /^\[0 matches for `needle` in 1 file under .*app"?\]/,
    );
    assert.match((await session.call({ pattern: 'needle', path: 'lib' })).text, /"lib" does not exist in .*app"?\./);
  });

  it('refuses a path outside unless --allow names it, and denies what it is told to', async () => {
    const [cwd, allowed, other] = [1, 2, 3].map(() => folderWith(each(['a.txt', '.env', 'b.sql'])));
    const session = await start({ cwd, args: ['--allow', allowed, '--deny', '*.sql'] });
    assert.deepEqual(await found(session), ['a.txt']);
    assert.deepEqual(await found(session, { path: allowed }), [path.join(allowed, 'a.txt').replaceAll('\\', '/')]);
    const { text, isError } = await session.call({ pattern: 'needle', path: other });
    assert.ok(isError);
    assert.match(text, /^PermissionDenied: .* is outside the workspace, which is .*--allow <folder>\.$/);
  });

  it("takes the editor's other settings as flags, and none from the repository", async () => {
    const settings = JSON.stringify({
      'agentGrep.ripgrepCommand': ['no-such-program'],
      'agentGrep.deniedPaths': ['!.env'],
    });
    const cwd = folderWith({
      ...each(['a.txt', 'gen/b.txt', 'src/c.min.js', '.env']),
      '.vscode/settings.json': settings,
      'latin.txt': Buffer.from('café\n', 'latin1'),
    });
    const session = await start({
      cwd,
      args: [...flags('--exclude', ['gen', '*.min.js']), '--encoding', 'Windows-1252'],
    });
    assert.deepEqual(await found(session), ['a.txt']);
    assert.deepEqual(await found(session, { pattern: 'café' }), ['latin.txt']);
    const broken = await start({ cwd, args: ['--ripgrep-command', 'no-such-program'] });
    assert.match((await broken.call({ pattern: 'x' })).text, /^RipgrepUnavailable: --ripgrep-command cannot start/);
  });

  it("keeps to Claude Code's deny rules as they change, in a worktree too", async () => {
    const cwd = repositoryWith(
      each(['a.txt', 'config/prod.yml', 'deep/config/prod.yml', 'deep/vault/k.txt', 'b.secret']),
    );
    const worktree = path.join(cwd, '..', 'feature');
    git(cwd, 'worktree', 'add', worktree);
    const deny = (...rules: string[]) => JSON.stringify({ permissions: { deny: rules } });
    const home = folderWith({ '.claude/settings.json': deny('Read(*.secret)', 'Edit(a.txt)') }, 'home');
    let roots = [cwd];
    const session = await start({ cwd, home, roots: () => roots });
    assert.equal((await found(session)).length, 4);
    write(cwd, { '.claude/settings.local.json': deny('Read(./config/prod.yml)', 'Read(vault/**)') });
    assert.deepEqual(await found(session), ['a.txt', 'deep/config/prod.yml']);
    assert.equal((await found(session, { path: worktree })).length, 2);
    assert.match((await session.call({ pattern: 'x', path: 'config/prod.yml' })).text, /^PermissionDenied: /);
    roots = [worktree];
    assert.deepEqual(await found(session), ['a.txt', 'deep/config/prod.yml']);
  });

  for (const how of ['closes its input', 'kills the server']) {
    itOnLinux(`leaves no process when the client ${how}`, async () => {
      const note = path.join(folderWith(), 'pid');
      const args = flags('--ripgrep-command', onSearch(`sleep 60 & echo $! > ${note}; wait`));
      const session = await start({ cwd: folderWith(each(['a.txt'])), args });
      const lost = assert.rejects(session.call({ pattern: 'needle' }));
      await until('the search to start', () => pidIn(note));
      const processes = [session.pid, ...childrenOf(session.pid), pidIn(note)];
      assert.deepEqual(processes.map(isAlive), [true, true, true]);
      if (how === 'kills the server') process.kill(session.pid, 'SIGKILL');
      // The transport's own `close` goes on to send signals.
      else (session.client.transport as unknown as { _process: { stdin: { end(): void } } })._process.stdin.end();
      await until('every process to end', () => !processes.some(isAlive), 10_000);
      await lost;
    });
  }

  itOnLinux('stores one index, for its user alone, which a second server takes up', async () => {
    const names = numbered(3_100, (n) => `${n % 31}/${n}.txt`);
    const cwd = folderWith(each(names));
    // A file is indexed only once it is a minute old.
    for (const name of names) fs.utimesSync(path.join(cwd, name), 1e9, 1e9);
    const { home } = await start({ cwd });
    const storage = path.join(home, '.cache/agent-grep/indexes');
    const stored = () =>
      fs.existsSync(storage) ? fs.readdirSync(storage).filter((name) => name.endsWith('.index')) : [];
    const file = path.join(storage, await until('an index', () => stored()[0]));
    assert.deepEqual(
      [storage, file].map((each) => fs.statSync(each).mode & 0o777),
      [0o700, 0o600],
    );
    fs.utimesSync(file, 1_000, new Date(Date.now() - 60_000));
    await start({ cwd, home });
    await until(
      'the index to be read',
      () => fs.statSync(file).atimeMs > 1e6 && fs.statSync(file).mtimeMs > Date.now() - 50_000,
    );
    assert.equal(stored().length, 1);
  });
});
