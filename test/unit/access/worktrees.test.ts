import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project } from '../../support/engine';
import { folderWith, git, itOnPosix, repositoryWith, write } from '../../support/files';

describe('Git worktrees', () => {
  afterEach(() => Project.closeAll());

  const slashed = (...names: string[]) => path.join(...names).replaceAll('\\', '/');
  const asks = async (p: Project, where: string) => (await p.prepare({ pattern: 'needle', path: where })).ask;

  /** A repository, and a worktree beside it that has one more file. */
  function pair() {
    const main = repositoryWith({ 'src/a.ts': 'needle\n', 'lib/b.ts': 'other\n', '.gitignore': 'out/\n' });
    const other = path.join(main, '..', 'feature');
    git(main, 'worktree', 'add', other);
    write(other, { 'src/new.ts': 'needle\n', 'out/c.js': 'needle\n', '.env': 'needle\n', 'gen/d.ts': 'needle\n' });
    return { main, other };
  }

  it('go unmentioned where there are none', async () => {
    const p = await Project.of(repositoryWith({ 'a.ts': 'needle\n' }));
    assert.deepEqual((await p.grep('needle')).codes, []);
  });

  it('make an answer say which folder it searched, with rows, without, and for a missing path', async () => {
    const { main } = pair();
    const p = await Project.of(main);
    const said = `[worktree: Searched ${main}. For another Git worktree, set path to its absolute path.]`;
    assert.ok((await p.expect('needle', ['src/a.ts:1'])).text.includes(said));
    assert.ok((await p.expect('nothing', [])).text.includes(said));
    const missing = await p.refuses({ pattern: 'x', path: 'src/new.ts' }, 'PathNotFound');
    assert.ok(missing.includes(`does not exist in ${main}`) && missing.includes('another Git worktree'), missing);
  });

  it('are searched like the workspace: its rules, globs and leads, and a confirmation but no consent', async () => {
    const { main, other } = pair();
    const p = await Project.of(main, { folder: { excludes: [{ glob: 'gen' }] } });
    const rows = ['src/a.ts', 'src/new.ts'].map((name) => `${slashed(other, name)}:1`);
    assert.equal(await asks(p, other), 'confirmation');
    assert.ok((await p.expect({ pattern: 'needle', path: other }, rows)).text.includes(`Searched ${other}.]`));
    await p.expect({ pattern: 'needle', path: path.join(other, 'src'), include: 'src/*.ts' }, rows);
    await p.refuses({ pattern: 'needle', path: path.join(other, '.env') }, 'PermissionDenied');
    const [lead] = (await p.expect({ pattern: 'needle', path: path.join(other, 'lib') }, [])).outcome.leads;
    assert.deepEqual([lead.places, lead.change], [rows, { path: other }]);
    assert.match(await p.refuses({ pattern: 'x', path: path.join(other, 'src/neww.ts') }, 'PathNotFound'), /new\.ts/);
  });

  it('include the main checkout, seen from a worktree', async () => {
    const { main, other } = pair();
    await (await Project.of(other)).expect({ pattern: 'needle', path: main }, [`${slashed(main, 'src/a.ts')}:1`]);
  });

  it('keep their own ignore rules inside an ignored folder of the workspace', async () => {
    const { main } = pair();
    git(main, 'worktree', 'add', 'out/inner');
    write(main, { 'out/inner/node_modules/x.js': 'needle\n', 'out/inner/out/y.js': 'needle\n' });
    await (await Project.of(main)).expect({ pattern: 'needle', path: 'out/inner' }, ['out/inner/src/a.ts:1']);
  });

  it('open no more than the subfolder that the workspace is', async () => {
    const { main, other } = pair();
    const p = await Project.of(path.join(main, 'src'));
    assert.equal(await asks(p, path.join(other, 'src')), 'confirmation');
    assert.equal(await asks(p, path.join(other, 'lib')), 'consent');
  });

  it('count only if their own .git file points back', async () => {
    const { main, other } = pair();
    const [plain, foreign] = [folderWith({ 'a.txt': 'needle\n' }), pair().other];
    write(main, {
      '.git/worktrees/plain/gitdir': `${path.join(plain, '.git')}\n`,
      '.git/worktrees/foreign/gitdir': `${path.join(foreign, '.git')}\n`,
    });
    const p = await Project.of(main);
    assert.deepEqual([await asks(p, plain), await asks(p, foreign)], ['consent', 'consent']);
    fs.rmSync(path.join(other, '.git'));
    assert.equal(await asks(p, other), 'consent');
  });

  itOnPosix("are not opened by a workspace that claims another repository's .git", async () => {
    const { main, other } = pair();
    for (const content of [fs.readFileSync(path.join(other, '.git')), { link: path.join(main, '.git') }]) {
      const p = await Project.of({ '.git': content });
      assert.deepEqual([await asks(p, main), await asks(p, other)], ['consent', 'consent']);
    }
  });

  it('have no main checkout in a bare repository', async () => {
    const { main, other } = pair();
    git(main, 'config', 'core.bare', 'true');
    assert.equal(await asks(await Project.of(other), main), 'consent');
  });

  itOnPosix('are found through a link to them, and are not left through one', async () => {
    const { main, other } = pair();
    const outside = folderWith({ via: { link: other }, 'secret.txt': 'needle\n' });
    write(other, { away: { link: outside } });
    const p = await Project.of(main);
    assert.equal(await asks(p, path.join(outside, 'via')), 'confirmation');
    await p.refuses({ pattern: 'needle', path: path.join(other, 'away') }, 'PermissionDenied');
  });
});
