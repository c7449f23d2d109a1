import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { underEachEngine } from '../../support/engine';
import { each, itOnPosix } from '../../support/files';

underEachEngine('unsaved files', (project) => {
  it('are searched as the editor shows them, in place of what is on disk', async () => {
    const p = await project({ 'a.ts': 'needle\nstale\n', 'b.ts': 'needle\n' });
    p.edit('a.ts', 'function f() {\r\n  needle\r\n}\r\n');
    p.edit('deleted.ts', 'needle');
    const { lines } = await p.expect({ pattern: 'needle$', before_lines: 1 }, ['a.ts:2', 'b.ts:1', 'deleted.ts:1']);
    const scope = { name: 'f', start_line: 1, end_line: 3 };
    assert.deepEqual(lines[0], {
      path: 'a.ts',
      line: 2,
      text: '  needle',
      unsaved: true,
      before: ['function f() {'],
      scope,
    });
    assert.deepEqual((await p.expect('stale', [])).outcome.leads, []);
    await p.expect({ pattern: '^f$', mode: 'symbols' }, ['a.ts:1']);
    p.edit('a.ts', null);
    await p.expect('stale', ['a.ts:2']);
  });

  it('keep to the scope, the ignore rules and the denials', async () => {
    const p = await project({
      '.gitignore': 'gen/\n',
      ...each(['src/a.ts', 'src/b.js', 'gen/c.ts', '.env', '../outside.ts', 'node_modules/d.ts'], ''),
    });
    for (const name of ['src/a.ts', 'src/b.js', 'gen/c.ts', '.env', '../outside.ts', 'node_modules/d.ts'])
      p.edit(name, 'needle');
    await p.expect('needle', ['src/a.ts:1', 'src/b.js:1']);
    await p.expect({ pattern: 'needle', type: 'js' }, ['src/b.js:1']);
    await p.expect({ pattern: 'needle', path: 'gen' }, ['gen/c.ts:1']);
    await p.expect({ pattern: 'needle', path: 'src/a.ts' }, ['src/a.ts:1']);
    await p.expect({ pattern: 'needle', include_all: true, exclude: ['src'] }, ['gen/c.ts:1', 'node_modules/d.ts:1']);
  });

  itOnPosix('are known by where a link leads', async () => {
    const p = await project({
      'real.ts': 'old\n',
      'alias.ts': { link: 'real.ts' },
      '.env': '',
      'notes.txt': { link: '.env' },
    });
    p.edit('alias.ts', 'needle');
    p.edit('notes.txt', 'needle');
    await p.expect('needle|old', ['real.ts:1']);
  });
});

underEachEngine('several workspace folders', (project) => {
  const within = (...names: string[]) => ({ folders: (root: string) => names.map((name) => path.join(root, name)) });

  it("put a folder's name before its paths, and say where each is", async () => {
    const p = await project(each(['api/src/a.ts', 'web/src/b.ts', 'web/api/c.ts']), within('api', 'web'));
    const answer = await p.expect('needle', ['api/src/a.ts:1', 'web/src/b.ts:1', 'web/api/c.ts:1']);
    assert.ok(answer.text.includes(`api/ is ${path.join(p.root, 'api')}`));
    await p.expect({ pattern: 'needle', path: 'api' }, ['api/src/a.ts:1']);
    await p.expect({ pattern: 'needle', path: 'api/c.ts' }, ['web/api/c.ts:1']);
    await p.expect({ pattern: 'needle', path: 'src' }, ['api/src/a.ts:1', 'web/src/b.ts:1']);
    await p.expect({ pattern: 'needle', include: 'web/src/**' }, ['web/src/b.ts:1']);
    await p.expect({ pattern: 'needle', include: 'src/*.ts' }, ['api/src/a.ts:1', 'web/src/b.ts:1']);
  });

  it('list a file once where they nest', async () => {
    const p = await project(
      { 'top/.gitignore': 'sub/\n', ...each(['top/a.ts', 'top/sub/b.ts', 'top/pkg/in/c.ts']) },
      within('top', 'top/sub', 'top/pkg/in', 'top'),
    );
    await p.expect('needle', ['top/a.ts:1', 'sub/b.ts:1', 'in/c.ts:1']);
    await p.expect({ pattern: 'needle', path: 'top/pkg' }, ['in/c.ts:1']);
    await p.expect({ pattern: 'needle', include: 'pkg/in/*' }, ['in/c.ts:1']);
    await p.expect({ pattern: 'needle', path: 'top', recursive: false }, ['top/a.ts:1']);
  });

  it('tell apart two of one name', async () => {
    const p = await project(each(['one/app/a.ts', 'two/app/a.ts']), within('one/app', 'two/app'));
    await p.expect('needle', ['app/a.ts:1', 'app~2/a.ts:1']);
    await p.expect({ pattern: 'needle', path: 'app~2/a.ts' }, ['app~2/a.ts:1']);
  });

  it('say when one is gone', async () => {
    const p = await project(each(['kept/a.ts', 'lost/b.ts']), within('kept', 'lost'));
    fs.rmSync(path.join(p.root, 'lost'), { recursive: true });
    const answer = await p.grep('needle');
    assert.deepEqual([answer.rows, answer.partial], [['kept/a.ts:1'], true]);
    assert.match(answer.text, /unreadable: .*lost\/ \(the folder is gone\)/);
    assert.ok(!(await p.expect({ pattern: 'absent', path: 'kept' }, [])).codes.includes('unchecked_leads'));
    fs.rmSync(path.join(p.root, 'kept'), { recursive: true });
    await p.refuses('needle', 'PathNotFound');
  });

  it('may be none', async () => {
    await (await project({}, within())).refuses('needle', 'InvalidPath');
  });

  itOnPosix('may be a link', async () => {
    const p = await project({ 'real/src/a.ts': 'needle\n', door: { link: 'real' } }, within('door'));
    for (const typed of ['', 'src', path.join(p.root, 'door/src'), path.join(p.root, 'real/src')])
      await p.expect({ pattern: 'needle', path: typed }, ['src/a.ts:1']);
    await p.expect({ pattern: 'needle', include: path.join(p.root, 'door/src/*') }, ['src/a.ts:1']);
    await p.expect({ pattern: 'needle', path: 'src', include: path.join(p.root, 'door/**/*.ts') }, ['src/a.ts:1']);
  });
});
