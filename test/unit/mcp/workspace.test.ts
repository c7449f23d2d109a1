import assert from 'node:assert/strict';
import os from 'node:os';
import path from 'node:path';
import { mock } from 'node:test';
import { until } from '../../../dev/editor/until';
import { readCommand, type ServerOptions } from '../../../src/mcp/arguments';
import { ServerEngine } from '../../../src/mcp/engine';
import { workspaceFor } from '../../../src/mcp/workspace';
import { installation, Project } from '../../support/engine';
import { each, folderWith, write } from '../../support/files';
import { isAlive } from '../../support/processes';

const workspaceOf = (...args: string[]) =>
  workspaceFor((readCommand(['mcp', ...args]) as { options: ServerOptions }).options, undefined);

describe("the MCP server's workspace", () => {
  let home: string;
  beforeEach(() => {
    home = folderWith({}, 'home');
    mock.method(os, 'homedir', () => home);
  });
  afterEach(() => {
    mock.reset();
    Project.closeAll();
  });

  it('has no index of the home folder or of what holds it', () => {
    write(home, { 'project/a.txt': '' });
    const folders = [path.join(home, 'project'), home, path.dirname(home), path.parse(home).root];
    assert.deepEqual(
      folders.map((folder) => workspaceOf(folder).index),
      [true, false, false, false],
    );
    assert.equal(workspaceOf(folders[0], '--no-index').index, false);
  });

  it('searches ignored files with --no-ignore-files', async () => {
    const p = await Project.of({ '.gitignore': '*.log\n', ...each(['a.log']) });
    p.workspace = workspaceOf(p.root);
    await p.expect('needle', []);
    p.workspace = workspaceOf(p.root, '--no-ignore-files');
    await p.expect('needle', ['a.log:1']);
  });

  const FILES = ['a.txt', 'build/b.txt', 'app/[id]/c.txt', 'src/build/d.txt', 'src/keys/e.txt', 'src/f.txt'];
  /** The files that these settings keep from the model. The project's own path has a rule's name and brackets in it. */
  async function hiddenBy(settings: (root: string) => string, where = '.claude/settings.json') {
    const root = path.join(home, 'build', 'my (app) {1}');
    write(root, { ...each(FILES), [where]: settings(root) });
    const p = await Project.of(root);
    p.workspace = workspaceOf(root);
    const { rows } = await p.grep({ pattern: 'needle', mode: 'paths' });
    return FILES.filter((file) => !rows.includes(file));
  }
  const deny = (...rules: string[]) => JSON.stringify({ permissions: { deny: rules } });

  for (const [rule, hidden] of Object.entries({
    'Read(f.txt)': ['src/f.txt'],
    'Read(./src/keys/**)': ['src/keys/e.txt'],
    'Read(src/keys)': ['src/keys/e.txt'],
    'Read(build/**)': ['build/b.txt', 'src/build/d.txt'],
    'Read(/build/**)': ['build/b.txt'],
    'Read(**/keys/*.txt)': ['src/keys/e.txt'],
    'Read(app/\\[id\\]/**)': ['app/[id]/c.txt'],
    'Read(~/build/*/a.txt)': ['a.txt'],
    'Read(//**/src/f.txt)': ['src/f.txt'],
    'Read(keys/e.txt)': [],
    'Read(!a.txt)': [],
    'Edit(a.txt)': [],
  })) {
    it(`reads ${rule} in Claude Code's settings`, async () =>
      assert.deepEqual(await hiddenBy(() => deny(rule)), hidden));
  }

  it('denies every file for a rule with no path', async () => {
    assert.deepEqual(await hiddenBy(() => deny('Read')), FILES);
  });

  it('reads settings as editors save them, and empty ones', async () => {
    const saved = '\ufeff{\r\n  // Secrets\r\n  "permissions": { "deny": ["Read(a.txt)",] }\r\n}\r\n';
    assert.deepEqual(await hiddenBy(() => saved), ['a.txt']);
    for (const text of ['', 'null', '{"permissions": 7}']) assert.deepEqual(await hiddenBy(() => text), []);
  });

  it("reads the user's settings", async () => {
    assert.deepEqual(await hiddenBy(() => deny('Read(./a.txt)'), '../../.claude/settings.json'), ['a.txt']);
  });

  it('refuses to search while it cannot tell what is denied', async () => {
    await assert.rejects(
      hiddenBy(() => '{\n"permissions": { "deny": ["Read(a.txt)" }'),
      /PermissionDenied: .*settings\.json" has a syntax error on line 2/,
    );
  });

  it('stops its engine after ten idle minutes, and starts another for the next call', async () => {
    const engine = new ServerEngine(await installation());
    const workspace = workspaceOf(folderWith(each(['a.txt'])));
    const search = () => engine.search({ pattern: 'needle' }, workspace, new AbortController().signal);
    mock.timers.enable({ apis: ['setTimeout'] });
    try {
      await search();
      const pid = engine.pid!;
      mock.timers.tick(9 * 60_000);
      await search();
      mock.timers.tick(9 * 60_000);
      assert.equal(engine.pid, pid);
      mock.timers.tick(60_000);
      mock.timers.reset();
      await until('the engine to end', () => !isAlive(pid), 10_000);
      assert.match(await search(), /^1:needle$/m);
    } finally {
      engine.stop();
    }
  });
});
