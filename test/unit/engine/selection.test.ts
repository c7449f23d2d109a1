import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { ignoresCase } from '../../../src/files/letterCase';
import { Project, underEachEngine } from '../../support/engine';
import { each, folderWith, git, itOnLinux, itOnPosix, numbered, repositoryWith, write } from '../../support/files';

/** With `include`, files are listed before they are searched. */
async function finds(p: Project, files: string[], call = {}) {
  for (const include of ['', '*']) await p.expect({ pattern: 'needle', mode: 'paths', include, ...call }, files);
}

underEachEngine('another worktree inside the folder', (project) => {
  for (const kind of ['agent', 'person'] as const) {
    it(`is noise unless it is asked for (${kind})`, async () => {
      const root = repositoryWith({ 'a.txt': 'needle\n', '.gitignore': '*.log\n' });
      const p = await project(root);
      p.caller = { kind, grants: [] };
      for (const name of ['.claude/worktrees/one', 'my [two]']) git(root, 'worktree', 'add', '--detach', name);
      git(root, 'clone', '.', 'unrelated');
      write(root, each(['my [two]/b.log']));
      p.edit('my [two]/a.txt', 'needle\n');
      await p.index();
      await finds(p, ['a.txt', 'unrelated/a.txt']);
      await finds(p, ['my [two]/a.txt'], { path: 'my [two]' });
      await finds(p, ['.claude/worktrees/one/a.txt'], { path: '.claude', include_all: true });
    });
  }

  it('is searched where the repository is bare', async () => {
    const root = folderWith();
    git(root, 'clone', '--bare', repositoryWith(each(['a.txt'])), '.git');
    git(root, 'worktree', 'add', 'one');
    await finds(await project(root), ['one/a.txt']);
  });
});

underEachEngine('a large file', (project) => {
  it('is left unread if it is binary, whatever its name', async () => {
    const names = ['data.mdb', 'core', 'video.ts'];
    const root = folderWith({ ...each(names), 'a.py': 'needle\n' });
    for (const name of names) fs.truncateSync(path.join(root, name), 300_000_000);
    const p = await project(root);
    for (const include of ['', '*']) {
      const { diagnostics } = await p.expect({ pattern: 'needle', include }, ['a.py:1']);
      assert.deepEqual([diagnostics.files_searched, diagnostics.files_skipped.binary], [1, 3]);
    }
    assert.equal((await p.grep({ pattern: '.', mode: 'symbols' })).partial, false);
    write(root, { 'a.py': '' });
    assert.deepEqual((await p.expect('needle', [])).outcome.leads, []);
  });

  it('is searched to the end if it is text', async () => {
    const lines = `${'x'.repeat(99)}\n`.repeat(30_000);
    const files = { 'late.dat': `${lines}\0needle\n`, 'stray.js': `'\0'${lines}needle\n`, '.env': `${lines}needle\n` };
    const p = await project({ ...files, 'wide.dat': Buffer.from(`\ufeff${lines}needle`, 'utf16le') });
    const rows = ['late.dat', 'stray.js', 'wide.dat'].map((name) => `${name}:30001`);
    for (const include of ['', '*']) await p.expect({ pattern: 'needle', include }, rows);
  });

  const LOG = 'a line of a log\n'.repeat(1_000);

  /** Sparse files of 40 MB that start with these bytes. */
  function padded(files: Record<string, string | Buffer>): string {
    const root = folderWith(files);
    for (const name of Object.keys(files)) fs.truncateSync(path.join(root, name), 40_000_000);
    return root;
  }

  it('is binary if its NULs start late, or follow a byte-order mark', async () => {
    const late = `needle${'a'.repeat(20_000)}\n`;
    const root = padded({ 'late.bin': late, 'late.ts': late, wide: Buffer.from('\ufeffneedle\n', 'utf16le') });
    write(root, { 'a.py': 'needle\n' });
    const p = await project(root);
    for (const include of ['', '*']) {
      const { diagnostics } = await p.expect({ pattern: 'needle', include }, ['a.py:1']);
      assert.equal(diagnostics.files_skipped.binary, 3);
    }
  });

  it('is reported if path names it and it is binary with no line ends', async () => {
    const p = await project(padded({ 'data.mdb': '' }));
    const { partial, codes, text } = await p.grep({ pattern: 'needle', path: 'data.mdb' });
    assert.ok(partial && codes.includes('unreadable'), text);
    assert.match(text, /data\.mdb \(binary data with no line ends\)/);
  });

  it('is reported if it is text around a long run of NULs', async () => {
    const root = padded({ 'a.log': LOG });
    fs.appendFileSync(path.join(root, 'a.log'), `${LOG}needle\n`);
    const p = await project(root);
    for (const include of ['', '*']) {
      const { partial, codes, text } = await p.grep({ pattern: 'needle', include });
      assert.ok(partial && codes.includes('unreadable') && text.includes('a.log'), text);
    }
  });

  it('is reported if it is a log that was emptied under its writer', async () => {
    const root = padded({ 'a.log': '' });
    fs.appendFileSync(path.join(root, 'a.log'), `${LOG}needle\n`);
    const { partial, codes, text } = await (await project(root)).grep('needle');
    assert.ok(partial && codes.includes('unreadable') && text.includes('a.log'), text);
  });

  it('is searched if its run of NULs is short, or if path names it and it has line ends', async () => {
    const p = await project({
      'a.log': `${LOG.repeat(500)}${'\0'.repeat(3_000_000)}${LOG.repeat(500)}needle\n`,
      'wide.log': Buffer.from(`\ufeff${LOG.repeat(600)}needle\n`, 'utf16le'),
      'a.db': `${`${'\0'.repeat(999)}\n`.repeat(18_000)}needle\n`,
    });
    await p.expect('needle', ['a.log:1000001', 'wide.log:600001']);
    await p.expect({ pattern: 'needle', path: 'a.db' }, ['a.db:18001']);
  });

  itOnLinux('is searched if its name is not UTF-8', async () => {
    const root = folderWith();
    fs.writeFileSync(Buffer.from(`${root}/caf\xe9`, 'latin1'), `${'x'.repeat(3_000_000)}\nneedle\n`);
    await finds(await project(root), ['caf\ufffd']);
  });
});

underEachEngine('which files are searched', (project) => {
  it('does not depend on ignore lines that only Git accepts', async () => {
    const rules = 'bin\\\r\nobj\\\n[z-a]\n[open\n*.log\n';
    const root = repositoryWith({
      ...each(['.gitignore', 'src/.gitignore'], rules),
      ...each(['src/deep/a.c', 'src/deep/b.log']),
    });
    write(root, { '.git/info/exclude': rules });
    const p = await project(root);
    for (const where of ['', 'src', 'src/deep']) await finds(p, ['src/deep/a.c'], { path: where });
    await finds(await project(path.join(root, 'src')), ['deep/a.c']);
  });

  it('follows search.useIgnoreFiles, which leaves settings and noise in force', async () => {
    const files = each(['a.log', 'out/b.txt', 'out/c.min', 'node_modules/d.js']);
    const root = repositoryWith({ ...files, '.gitignore': 'out/\n', '.ignore': '*.log\n' });
    const p = await project(root, { folder: { excludes: [{ glob: '**/*.min' }] } });
    await finds(p, []);
    p.workspace.folders[0].useIgnoreFiles = false;
    await p.index();
    p.edit('out/new.txt', 'needle\n');
    await finds(p, ['a.log', 'out/b.txt', 'out/new.txt']);
    await finds(p, ['out/b.txt', 'out/new.txt'], { path: 'out' });
  });

  itOnPosix('includes a name that ends in a dot', async () => {
    await finds(await project(each(['notes.', 'more./a.txt'])), ['notes.', 'more./a.txt']);
  });

  itOnLinux('takes letter case in rules as the file system does', async () => {
    const names = ['a.txt', 'Out/b.txt', 'c.LOG', 'Gen/d.txt', 'Docs/e.txt'];
    const [setup, call] = [{ folder: { excludes: [{ glob: 'gen' }] } }, { exclude: ['docs'] }];
    const files = { ...each(names), '.gitignore': 'out/\n*.log\n' };
    await finds(await project(files, setup), names, call);
    // No such volume can be mounted here, so the one look that tells is answered as on one.
    const root = folderWith(files);
    const stats = fs.lstatSync(root);
    const lstat = mock.method(fs, 'lstatSync', () => stats);
    ignoresCase(root);
    lstat.mock.restore();
    await finds(await project(root, setup), ['a.txt'], call);
  });
});

describe('a folder with thousands of ignored files', () => {
  afterEach(() => Project.closeAll());

  itOnPosix('is listed in place of a walk, with no file searched twice', async () => {
    const root = repositoryWith({ '.gitignore': '*.o\n', ...each(['notes.bin', 'kept.o']) });
    git(root, 'add', '-f', 'kept.o');
    write(root, each(numbered(5_000, (n) => `deep/${n}.o`)));
    const log = path.join(root, '../log');
    const ripgrepCommand = ['sh', '-c', `case "$*" in *--debug*) echo >> ${log};; esac; exec "$0" "$@"`, '${rg}'];
    const p = await Project.of(root, { settings: { ripgrepCommand } });
    for (let i = 0; i < 2; i++) await p.expect('needle', ['notes.bin:1', 'kept.o:1']);
    assert.equal(fs.statSync(log).size, 1);
  });
});
