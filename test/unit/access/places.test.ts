import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { underEachEngine } from '../../support/engine';
import { each, itOnPosix } from '../../support/files';

const NAMES = ['top.ts', 'src/a.ts', 'src/b.js', 'src/lib/c.ts', 'test/d.ts', 'My Docs/e.md', 'app/[id]/f.ts'];
const FILES = {
  '.gitignore': 'gen/\n',
  ...each([...NAMES, 'src/gen/g.ts', 'src/.env', '../out/x/h.ts', '../out/y/i.ts'], 'needle\n'),
};
const SRC = ['src/a.ts', 'src/b.js', 'src/lib/c.ts'];

underEachEngine('path', (project) => {
  const check = async (field: string, cases: [unknown, string[]][], files: object = FILES) => {
    const p = await project({ ...files });
    for (const [value, rows] of cases) await p.expect({ pattern: 'needle', mode: 'paths', [field]: value }, rows);
  };

  it('takes several places', () =>
    check('path', [
      ...['src test', 'src,test', 'src/, test/', ['src', 'test'], "['src', 'test']", '(src|test)', '{src,test}'].map(
        (typed): [unknown, string[]] => [typed, [...SRC, 'test/d.ts']],
      ),
      ['"My Docs" top.ts', ['My Docs/e.md', 'top.ts']],
      ['My Docs, top.ts', ['My Docs/e.md', 'top.ts']],
      ['src/a.ts src src/lib src', SRC],
      ['src src/gen', [...SRC, 'src/gen/g.ts']],
    ]));

  it('is one place if it can be', () => check('path', [['a b', ['a b/x']]], each(['a b/x', 'a/x', 'b/x'], 'needle\n')));

  it('takes globs', () =>
    check('path', [
      ['src/*.ts', ['src/a.ts']],
      ['src/**/*.{ts, js}', SRC],
      ['*.js', ['src/b.js']],
      ['*/lib', ['src/lib/c.ts']],
      ['My Docs/*.md', ['My Docs/e.md']],
      ['app/[id]/*', ['app/[id]/f.ts']],
      ['src/*.js src/*.ts test', ['src/a.ts', 'src/b.js', 'test/d.ts']],
      ['src/**/*.ts src/lib/*.js', ['src/a.ts', 'src/lib/c.ts']],
      ['src/gen/*.ts', ['src/gen/g.ts']],
      ['src/.e*', []],
    ]));

  it("takes a line, and the folder's own name", () =>
    check('path', [
      ...['src/a.ts:1', 'src/a.ts:1-9', 'src/a.ts#L1', 'src/a.ts(1,2)', 'src/a.ts::test', 'project/src/a.ts'].map(
        (typed): [string, string[]] => [typed, ['src/a.ts']],
      ),
      ['project/src/*.js', ['src/b.js']],
    ]));

  it("has its like in include: brackets, a line, and the folder's own name", () =>
    check('include', [
      ...[
        '(**/lib/**|test/**)',
        '[src/lib/*, test/*]',
        '(src/lib|test)/**',
        'project/src/lib/**,**/project/test/*',
      ].map((typed): [string, string[]] => [typed, ['src/lib/c.ts', 'test/d.ts']]),
      ['a.ts:12', ['src/a.ts']],
    ]));

  it("does not take a child's name for the folder's own", async () => {
    const files = each(['a.py', 'project/a.py'], 'needle\n');
    await check(
      'include',
      [
        ['project/*.py', ['project/a.py']],
        ['project/project/*.py', ['project/a.py']],
      ],
      files,
    );
    await check('exclude', [['project/**', ['a.py']]], files);
    await check(
      'exclude',
      [
        ['project/**', ['a.py']],
        ['project/a.py', []],
      ],
      { 'a.py': 'needle\n' },
    );
  });

  it('fails if one place is missing, denied or out of bounds', async () => {
    const p = await project(FILES);
    for (const typed of ['src tesst', 'src/*.ts tesst', 'tesst/*.ts'])
      assert.match(await p.refuses({ pattern: 'x', path: typed }, 'PathNotFound'), /"tesst\/?" does not exist.* test/);
    for (const typed of ['src/.env test', ['test', 'src/.env'], 'src ../out', '../out/*', `src ${p.root}/../out`])
      await p.refuses({ pattern: 'x', path: typed }, 'PermissionDenied');
  });

  it('says what a glob or a list leaves out', async () => {
    const p = await project(FILES);
    const { text } = await p.expect({ pattern: 'needle', path: 'src/*.py' }, []);
    assert.match(text, /no file to search \(path src\/\*\.py\).*outside path/s);
    assert.match((await p.expect({ pattern: 'absent', path: 'src test' }, [])).text, /src test/);
  });

  it('needs consent for each place outside', async () => {
    const p = await project(FILES);
    const [x, y] = ['x', 'y'].map((name) => path.join(p.root, '..', 'out', name));
    const call = { pattern: 'needle', mode: 'paths', path: `${x} ${y}/*.ts test` };
    const grants = [x, y].map((named) => ({ named, real: named }));
    for (const [i, place] of grants.entries()) {
      p.caller = { kind: 'agent', grants: grants.slice(0, i) };
      assert.deepEqual(await p.prepare(call), { ask: 'consent', place, withWorkspace: true });
      await p.refuses(call, 'PermissionDenied');
    }
    p.caller = { kind: 'agent', grants };
    assert.equal((await p.prepare(call)).ask, 'confirmation');
    await p.expect(
      call,
      [`${x}/h.ts`, `${y}/i.ts`, 'test/d.ts'].map((row) => row.replaceAll('\\', '/')),
    );
  });

  itOnPosix('holds each place to what was approved', async () => {
    const p = await project({ ...FILES, link: { link: 'test' } });
    const call = { pattern: 'needle', path: 'top.ts link' };
    const approval = await p.prepare(call);
    fs.rmSync(path.join(p.root, 'link'));
    fs.symlinkSync('src', path.join(p.root, 'link'));
    await assert.rejects(p.grep(call, { approved: 'places' in approval ? approval.places : [] }), /no longer leads/);
  });

  itOnPosix("suggests the workspace's file for a path from another machine", async () => {
    const p = await project(FILES);
    for (const typed of [
      '/app/src/lib/c.ts:12',
      'File "/app/src/lib/c.ts", line 3, in f',
      '/home/runner/work/lib/c.ts',
      'C:\\ci\\src\\lib\\c.ts',
    ])
      await assert.rejects(p.prepare({ pattern: 'x', path: typed }), /PathNotFound: .*(?:has|are) src\/lib\/c\.ts/);
    for (const typed of ['/app/other/c.ts', '/app/src', '/app/Smith, John', path.join(p.root, '../out/src/a.ts')])
      assert.deepEqual(await p.prepare({ pattern: 'x', path: typed }), {
        ask: 'consent',
        place: { named: typed, real: typed },
      });
  });
});

underEachEngine('a glob in path', (project) => {
  it('starts include and exclude at each folder that it matches', async () => {
    const [test, deep, source] = ['packages/a/test/x.js', 'packages/a/src/test/z.js', 'packages/b/src/y.js'];
    const p = await project({ [test]: 'needle', [deep]: 'needle', [source]: 'needle' });
    for (const path of ['packages/*', 'packages/*/', 'packages/{a,b}', '*/?', 'packages/a, packages/b*']) {
      const call = { pattern: 'needle', mode: 'paths', path };
      await p.expect({ ...call, exclude: ['test/**'] }, [deep, source]);
      await p.expect({ ...call, include: 'test/*.js' }, [test]);
      await p.expect({ ...call, include: '!test/**' }, [deep, source]);
      await p.expect({ ...call, exclude: ['src/**', '!src/test/**'] }, [test, deep]);
      await p.expect({ ...call, include: 'packages/b/**' }, [source]);
    }
  });
});
