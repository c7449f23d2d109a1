import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DENY_LISTS } from '../../../src/access/denyLists';
import { Project, underEachEngine } from '../../support/engine';
import { each, itOnLinux, git, itOnPosix } from '../../support/files';
import { filesRead } from '../../support/reads';

const SECRET = 'token swordfish\n';
const OPEN = 'token\n';

function write(root: string, name: string, text: string) {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), text);
}

/** Asserts that only these files match, and that no route shows the secret or a lead to it. */
async function expectOnly(p: Project, files: string[], fields: object = {}) {
  for (const call of [{}, { include_all: true }, { include: '*' }, { multiline: true }])
    await p.expect({ pattern: 'token', mode: 'paths', ...call, ...fields }, files);
  for (const call of [{}, { mode: 'symbols' }, { include: '*.none' }, { pattern: 'SWORDFISH' }]) {
    const { outcome, text } = await p.expect({ pattern: 'swordfish', ...call, ...fields }, []);
    assert.deepEqual(outcome.leads, [], text);
  }
}

underEachEngine("a project's deny lists", (project) => {
  it('deny what they list, under each name', async () => {
    const lists = Object.fromEntries(DENY_LISTS.map((name, i) => [name, `\ufeffprivate${i}/\r\n`]));
    const secrets = DENY_LISTS.map((_, i) => `a/Private${i}/x.py`);
    const p = await project({ ...lists, ...each(secrets, SECRET), 'ok.py': OPEN });
    await expectOnly(p, ['ok.py']);
    for (const name of ['a/Private0', 'a/Private1/x.py'])
      await p.refuses({ pattern: 'x', path: name }, 'PermissionDenied');
    assert.doesNotMatch(await p.refuses({ pattern: 'x', path: 'x.py' }, 'PathNotFound'), /Private/);
    assert.match((await p.grep('absent')).text, /Not searched: a\/Private0\/, a\/Private1\/, a\/Private2\/ and 3 more/);
  });

  it('can only deny', async () => {
    const p = await project({
      '.aiignore': '*.csv\n!open.csv\n!.env\n!b.txt\n',
      '.cursorignore': 'b.txt\n',
      'sub/.aiignore': '!*.csv\n/c.txt\n',
      ...each(['a.csv', '.env', 'b.txt', 'sub/a.csv', 'sub/c.txt'], SECRET),
      ...each(['open.csv', 'c.txt', 'sub/deep/c.txt'], OPEN),
    });
    await expectOnly(p, ['open.csv', 'c.txt', 'sub/deep/c.txt']);
  });

  it('count when they are ignored, or lie in a folder that is skipped', async () => {
    const p = await project({
      '.gitignore': '.aiignore\nout/\n',
      ...each(['a/.aiignore', 'out/.aiignore', 'node_modules/m/.aiignore'], 'x.txt\n'),
      ...each(['a/x.txt', 'out/x.txt', 'node_modules/m/x.txt'], SECRET),
    });
    await expectOnly(p, []);
    await p.refuses({ pattern: 'token', path: 'node_modules/m/x.txt' }, 'PermissionDenied');
  });

  it('count in the repository above the workspace', async () => {
    const files = { '.git/HEAD': '', '.aiexclude': '/app/a.txt\n', 'app/a.txt': SECRET, 'app/b.txt': OPEN };
    await expectOnly(await project(files, { folders: (root) => [path.join(root, 'app')] }), ['b.txt']);
  });

  it('take effect at the next call, for unsaved text too', async () => {
    const p = await project({ 'a/b/x.txt': SECRET, 'a/b/y.txt': OPEN });
    await setTimeout(60);
    await p.expect('token', ['a/b/x.txt:1', 'a/b/y.txt:1']);
    write(p.root, 'a/.aiignore', 'x.txt\n');
    await expectOnly(p, ['a/b/y.txt']);
    p.edit('a/b/y.txt', SECRET);
    write(p.root, 'a/.aiignore', 'y.txt\n');
    await p.expect('token', ['a/b/x.txt:1']);
    p.caller = { kind: 'person' };
    p.edit('a/b/y.txt', null);
    await p.expect('token', ['a/b/x.txt:1', 'a/b/y.txt:1']);
  });

  it('bind a folder outside, and are not read before consent', async () => {
    const p = await project({ '../out/.aiignore': 'x.txt\n', '../out/sub/x.txt': SECRET, '../out/sub/y.txt': OPEN });
    const sub = path.join(p.root, '../out/sub');
    assert.equal((await p.prepare({ pattern: 'token', path: path.join(sub, 'x.txt') })).ask, 'consent');
    p.workspace.allowedPaths = [sub];
    await expectOnly(p, [path.join(sub, 'y.txt').replaceAll('\\', '/')], { path: sub });
    await p.refuses({ pattern: 'token', path: path.join(sub, 'x.txt') }, 'PermissionDenied');
    assert.doesNotMatch(await p.refuses({ pattern: 'token', path: path.join(sub, 'x.tx') }, 'PathNotFound'), /x\.txt/);
  });

  it("bind another worktree, with the workspace's own", async () => {
    const p = await project({ 'a.txt': SECRET, 'b.txt': SECRET, 'c.txt': OPEN });
    for (const command of ['init -q', 'add .', 'commit -qm x', 'worktree add -q ../twin'])
      git(p.root, ...command.split(' '));
    const twin = path.join(p.root, '../twin');
    write(p.root, '.aiignore', 'a.txt\n');
    write(twin, '.aiignore', 'b.txt\n');
    await expectOnly(p, [path.join(twin, 'c.txt').replaceAll('\\', '/')], { path: twin });
  });

  itOnPosix('bind a worktree inside the workspace, in leads too', async () => {
    const p = await project({ 'private/a.txt': SECRET, 'config/dev': SECRET, 'c.txt': 'open\n' });
    for (const command of ['init -q', 'add .', 'commit -qm x', 'worktree add -q .claude/worktrees/x'])
      git(p.root, ...command.split(' '));
    write(p.root, '.aiignore', '/private/\n');
    fs.symlinkSync('config/dev', path.join(p.root, '.env'));
    for (const call of [{}, { include_all: true }, { path: '.claude', include_all: true }])
      assert.deepEqual((await p.expect({ pattern: 'swordfish', ...call }, [])).outcome.leads, []);
    await p.expect({ pattern: '^open', include: '*.txt', include_all: true }, [
      'c.txt:1',
      '.claude/worktrees/x/c.txt:1',
    ]);
  });

  it('are read in big-endian UTF-16', async () => {
    const list = Buffer.from('\ufeffa.txt\n', 'utf16le').swap16();
    await (await project({ '.aiignore': list, 'a.txt': SECRET })).expect('swordfish', []);
  });

  it('match either Unicode form, as settings do', async () => {
    const files = { '.aiignore': 'caf\u00e9/\nne\u0301\n', ...each(['cafe\u0301/a', 'n\u00e9', 'cle\u0301'], SECRET) };
    const settings = { deniedPaths: { user: ['cl\u00e9'], workspace: [] } };
    const folder = { excludes: [{ glob: 'the\u0301' }] };
    const p = await project({ ...files, 'th\u00e9/a': OPEN }, { settings, folder });
    await p.expect('token', []);
  });
});

underEachEngine('a link with a denied name', (project) => {
  itOnPosix('denies its file, wherever the link is', async () => {
    const p = await project({
      '.gitignore': '.env\nlocal/\n',
      '.aiignore': 'listed\n',
      '.env': { link: 'config/one' },
      'a/b/c/.env': { link: '../../../hop' },
      hop: { link: 'config/two' },
      'local/tls.key': { link: '../config/three' },
      listed: { link: 'config/four' },
      'home/.ssh': { link: '../keys' },
      '.aws': { link: 'cloud' },
      ...each(['config/one', 'config/two', 'config/three', 'config/four', 'keys/a', 'cloud/credentials'], SECRET),
      ...each(['config/five', 'cloud/config'], OPEN),
    });
    await expectOnly(p, ['config/five', 'cloud/config']);
    await expectOnly(p, ['config/five'], { path: 'config' });
    await p.refuses({ pattern: 'token', path: 'config/two' }, 'PermissionDenied');
  });

  itOnPosix('denies it from when it is made until it is removed, in any workspace folder', async () => {
    const folders = (root: string) => ['a', 'b'].map((name) => path.join(root, name));
    const p = await project({ 'a/deep/x': '', 'b/dev': SECRET }, { folders });
    await setTimeout(60);
    await p.expect('token', ['b/dev:1']);
    fs.symlinkSync('../../b/dev', path.join(p.root, 'a/deep/.env'));
    await expectOnly(p, []);
    fs.rmSync(path.join(p.root, 'a/deep/.env'));
    await p.expect('token', ['b/dev:1']);
  });

  itOnLinux('keeps its file from being opened, as a deny list does', async () => {
    const denied = ['dev', 'private/a', 'odd [1] *.csv'];
    const files = { '.env': { link: 'dev' }, '.aiignore': 'private\n*.csv\n', ...each([...denied, 'ok'], SECRET) };
    const { root } = await Project.of(files);
    const read = await filesRead(root, [...denied, 'ok'], project, 'token');
    assert.deepEqual(read, ['ok']);
  });
});
