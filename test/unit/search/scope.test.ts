import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { underEachEngine, type Project } from '../../support/engine';
import { each, folderWith, itOnLinux, itOnPosix, write } from '../../support/files';

const TREE = each(['src/a.ts', 'src/ui/b.tsx', 'src/ui/c.js', 'lib/d.ts', 'e.yml', 'my docs/f.md', 'chart.js/g.txt']);
const selects = (p: Project, call: object, files: string[]) =>
  p.expect({ pattern: 'needle', mode: 'paths', ...call }, files);

underEachEngine('globs and types', (project) => {
  it('reads include as people type it', async () => {
    const p = await project(TREE);
    const ui = ['src/ui/b.tsx', 'src/ui/c.js'];
    const lists = [
      '*.tsx,*.js',
      '*.tsx, *.js',
      '*.tsx|*.js',
      '*.tsx *.js',
      '*.{tsx, js}',
      '*.(tsx|js)',
      '{*.tsx,*.js}',
      '["*.tsx", "*.js"]',
    ];
    const folders = [
      'src/ui',
      'ui',
      'ui/',
      'src\\ui\\*',
      './src/ui/**',
      '/src/ui',
      'SRC/UI',
      '"src/ui/*"',
      'src/ui/**.*',
      'src,!*.ts',
    ];
    for (const include of [...lists, ...folders, ['*.tsx', '*.js']]) await selects(p, { include }, ui);
    await selects(p, { include: './src/*.ts' }, ['src/a.ts']);
    await selects(p, { include: 'src/**.ts{,x}' }, ['src/a.ts', 'src/ui/b.tsx']);
    await selects(p, { include: '/**', type: 'yml' }, ['e.yml']);
    await selects(p, { include: '.yml' }, ['e.yml']);
    await selects(p, { include: 'my docs/*.md, e.*' }, ['my docs/f.md', 'e.yml']);
    await selects(p, { include: '!src, !my docs/**, !*.{yml,txt}' }, ['lib/d.ts']);
    await selects(p, { include: '**/!(a|b).ts' }, ['lib/d.ts']);
    await selects(p, { include: path.join(p.root, 'lib', '**') }, ['lib/d.ts']);
  });

  it('matches a glob from path or from the workspace folder', async () => {
    const p = await project(TREE);
    await selects(p, { path: 'src', include: 'ui/*.js' }, ['src/ui/c.js']);
    await selects(p, { path: path.join(p.root, 'src'), include: 'src/ui/*.js' }, ['src/ui/c.js']);
    await selects(p, { path: 'src', exclude: ['ui/**'] }, ['src/a.ts']);
    await selects(p, { path: 'src', exclude: ['src/ui'] }, ['src/a.ts']);
    await selects(p, { path: 'src/a.ts', include: '*.js' }, []);
  });

  it('reads brackets as a real name or as a class', async () => {
    const p = await project(each(['app/[id]/page.tsx', 'app/i/page.tsx', 'app/(shop)/page.tsx', 'x.c', 'x.h']));
    await selects(p, { include: 'app/[id]/*.tsx' }, ['app/[id]/page.tsx', 'app/i/page.tsx']);
    await selects(p, { include: 'app/\\[id\\]/*' }, ['app/[id]/page.tsx']);
    await selects(p, { include: 'app/(shop)/**' }, ['app/(shop)/page.tsx']);
    await selects(p, { exclude: ['app/[id]', '*.[ch]'] }, ['app/i/page.tsx', 'app/(shop)/page.tsx']);
    await selects(p, { exclude: ['app/[ij]', '*.[!h]'] }, ['app/[id]/page.tsx', 'app/(shop)/page.tsx', 'x.h']);
  });

  it('excludes text as one glob only where that names something', async () => {
    const p = await project(each(['my docs/a.md', 'my/b.md', 'docs/c.md', 'lib/d.md']));
    await selects(p, { exclude: ['my docs'] }, ['my/b.md', 'docs/c.md', 'lib/d.md']);
    await selects(p, { exclude: ['lib docs'] }, ['my docs/a.md', 'my/b.md']);
    await selects(p, { exclude: 'my docs, lib' }, ['my/b.md', 'docs/c.md']);
    await selects(p, { exclude: ['*.md', '!d.md'] }, ['lib/d.md']);
    await selects(p, { exclude: ['!lib'] }, ['my docs/a.md', 'my/b.md', 'docs/c.md']);
  });

  it('keeps spaces and bracket names beside wildcards and braces', async () => {
    const p = await project(
      each(['src/Unit Tests/a.cs', 'Tests/c.cs', 'my notes.md', 'app/[...slug]/p.ts', 'app/s/p.ts']),
    );
    const pages = ['app/[...slug]/p.ts', 'app/s/p.ts'];
    await selects(p, { include: '**/Unit Tests/**' }, ['src/Unit Tests/a.cs', 'Tests/c.cs']);
    await selects(p, { include: '*my notes*' }, ['my notes.md']);
    await selects(p, { exclude: ['**/Unit Tests/**', 'app'] }, ['Tests/c.cs', 'my notes.md']);
    await selects(p, { include: '!Old Stuff/**', type: 'ts' }, pages);
    await selects(p, { include: 'app/[...slug]/*.{ts,tsx}' }, pages);
    await selects(p, { exclude: ['app/[...slug]/*.{ts,tsx}'], type: 'ts' }, ['app/s/p.ts']);
  });

  it('takes a type by name, language id or extension', async () => {
    const p = await project({ ...TREE, ...each(['H.PY', 'i.quux']) });
    await selects(p, { type: 'yml' }, ['e.yml']);
    await selects(p, { type: 'TypeScript' }, ['src/a.ts', 'src/ui/b.tsx', 'lib/d.ts']);
    await selects(p, { type: 'typescriptreact' }, ['src/ui/b.tsx']);
    await selects(p, { type: '.ts' }, ['src/a.ts', 'lib/d.ts']);
    await selects(p, { type: 'py, quux' }, ['H.PY', 'i.quux']);
    await selects(p, { type: 'js', include: 'src/**' }, ['src/ui/c.js']);
    assert.match(await p.refuses({ pattern: 'needle', type: 'pyhton' }, 'InvalidArgument'), /nearest are python/);
  });
});

underEachEngine('path', (project) => {
  it('is read as people type it', async () => {
    const p = await project({ ...TREE, 'caf\u00e9/h.ts': 'needle\n' });
    const absolute = path.join(p.root, 'lib', 'd.ts');
    for (const typed of [
      'lib',
      './lib/',
      'lib\\d.ts',
      ' lib ',
      '"lib"',
      'lib/d.ts:12',
      'src/../lib',
      absolute,
      pathToFileURL(absolute).href,
    ]) {
      await selects(p, { path: typed }, ['lib/d.ts']);
    }
    await selects(p, { path: `${p.root} `, include: 'd.ts' }, ['lib/d.ts']);
    assert.equal((await p.grep({ pattern: 'needle', path: 'cafe\u0301' })).count_total, 1);
  });

  it('suggests what a missing one meant', async () => {
    const p = await project(TREE);
    const missing = (typed: string) => p.refuses({ pattern: 'needle', path: typed }, 'PathNotFound');
    assert.match(await missing('src/ui/c.ts'), /nearest are src\/ui\/c\.js/);
    assert.match(await missing('ui/b.tsx'), /nearest are src\/ui\/b\.tsx/);
    assert.match(await missing('libs'), /nearest are lib\b/);
    assert.match(await missing('packages'), /nearest are src, chart\.js, lib, my docs\.$/);
    assert.match(await missing('libs/**/*.ts'), /nearest are lib\b/);
    await p.refuses({ pattern: 'needle', path: 'a\0b' }, 'InvalidPath');
    await p.refuses({ pattern: 'needle', path: 'https://localhost/a' }, 'InvalidPath');
  });

  itOnPosix('takes back every name that an answer prints', async () => {
    const names = [
      '-',
      '-rf',
      'a:1:b.txt',
      '12:x',
      'x|y.txt',
      'é 日本.txt',
      '[1 line in 1 file]',
      'two\nlines',
      ' padded',
      'back\\slash',
      '"q"',
    ];
    const p = await project(each(names));
    const answer = await p.expect(
      'needle',
      names.map((name) => `${name}:1`),
    );
    const printed = answer.text
      .split('\n\n')
      .slice(1)
      .map((block) => block.split('\n'));
    assert.deepEqual(
      printed.map((lines) => lines.slice(1)),
      names.map(() => ['1:needle']),
    );
    for (const [i, [shown]] of printed.entries()) {
      assert.doesNotMatch(shown, /^\[|^\d+[:-]/);
      await selects(p, { path: shown }, [answer.lines[i].path]);
    }
  });

  itOnLinux('searches a file whose name is not UTF-8', async () => {
    const root = folderWith({ 'b.txt': 'needle\n' });
    fs.writeFileSync(Buffer.from(`${root}/caf\xe9.txt`, 'latin1'), 'before\nneedle\n');
    const p = await project(root);
    for (const include of ['', '*.txt']) {
      const answer = await p.expect({ pattern: 'needle', include, before_lines: 1 }, ['b.txt:1', 'caf\ufffd.txt:2']);
      assert.deepEqual(answer.lines[1].before, ['before']);
    }
    fs.mkdirSync(Buffer.from(`${root}/th\xe9`, 'latin1'));
    fs.writeFileSync(Buffer.from(`${root}/th\xe9/c.txt`, 'latin1'), 'later\n');
    await p.expect('later', ['th\ufffd/c.txt:1']);
  });

  itOnPosix('does not wait on a pipe or trip on a link', async () => {
    const p = await project({
      pipe: { fifo: true },
      dead: { link: 'gone' },
      loop: { link: 'loop' },
      same: { link: 'a.txt' },
      'a.txt': 'needle\n',
    });
    await p.expect('needle', ['a.txt:1']);
    await p.expect({ pattern: 'needle', path: 'same' }, ['a.txt:1']);
    await p.refuses({ pattern: 'needle', path: 'pipe' }, 'InvalidPath');
    await p.refuses({ pattern: 'needle', path: 'loop' }, 'InvalidPath');
    await p.refuses({ pattern: 'needle', path: 'dead' }, 'PathNotFound');
  });
});

underEachEngine('what is skipped', (project) => {
  const PROJECT = {
    '.gitignore': 'out/\n*.log\ndist\n',
    ...each(['out/a.js', 'x.log', 'src/b.js', '.github/ci.yml', 'vendor/v.go', 'build/w.c']),
    ...each(['node_modules/p/i.js', 'node_modules/p/dist/d.js', 'src/__pycache__/c.py', '.git/HEAD']),
  };

  it('is ignored files and noise, but not hidden files', async () => {
    const p = await project(PROJECT);
    await selects(p, {}, ['src/b.js', '.github/ci.yml', 'vendor/v.go', 'build/w.c']);
    await selects(p, { include: '*.{js,log}' }, ['src/b.js']);
    await selects(p, { include: '*.js', include_all: true }, [
      'out/a.js',
      'src/b.js',
      'node_modules/p/i.js',
      'node_modules/p/dist/d.js',
    ]);
  });

  it('is nothing below a path that is itself skipped', async () => {
    const p = await project(PROJECT);
    await selects(p, { path: 'node_modules/p' }, ['node_modules/p/i.js', 'node_modules/p/dist/d.js']);
    await selects(p, { path: 'out' }, ['out/a.js']);
    await selects(p, { path: 'x.log' }, ['x.log']);
  });

  it('follows ignore files without a repository, but none from above the folder', async () => {
    const rules = {
      '../.gitignore': '*.c\n',
      '.gitignore': '\ufeff/src/gen/\r\n*.{o,a}\r\n',
      'src/.ignore': '!keep.o\n',
    };
    const p = await project({
      ...rules,
      ...each(['src/gen/a.c', 'src/b.c', 'src/b.o', 'src/keep.o', 'src/deep/gen/c.c', 'top.c']),
    });
    await selects(p, {}, ['src/b.c', 'src/keep.o', 'src/deep/gen/c.c', 'top.c']);
    await selects(p, { path: 'src' }, ['src/b.c', 'src/keep.o', 'src/deep/gen/c.c']);
    await selects(p, { path: 'src', recursive: false }, ['src/b.c', 'src/keep.o']);
  });

  it("follows a repository's rules from above the folder, up to its root", async () => {
    const repository = { '../.gitignore': '*.c\n', '.gitignore': '/pkg/gen/\n', '.git/info/exclude': '*.tmp\n' };
    const files = each(['pkg/a.c', 'pkg/gen/b.c', 'pkg/c.tmp', 'pkg/sub/.git/HEAD', 'pkg/sub/d.tmp']);
    const p = await project({ ...repository, ...files }, { folders: (root) => [path.join(root, 'pkg')] });
    await selects(p, {}, ['a.c', 'sub/d.tmp']);
  });

  it('searches a folder that its repository ignores as a project of its own', async () => {
    const files = {
      '.git/HEAD': '',
      '.gitignore': '*\n',
      'app/.gitignore': 'gen\n',
      ...each(['app/a.c', 'app/gen/b.c', 'app/src/c.c']),
    };
    const p = await project(files, { folders: (root) => [path.join(root, 'app')] });
    await selects(p, {}, ['a.c', 'src/c.c']);
    await selects(p, { path: 'src' }, ['src/c.c']);
  });

  it("reads a worktree's shared exclude file", async () => {
    const root = folderWith({ 'main/a.txt': '' });
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', ...args], {
        cwd: path.join(root, 'main'),
        stdio: 'ignore',
      });
    git('init');
    git('commit', '--allow-empty', '-m', 'start');
    git('worktree', 'add', '../tree');
    fs.mkdirSync(path.join(root, 'main/.git/info'), { recursive: true });
    fs.writeFileSync(path.join(root, 'main/.git/info/exclude'), 'local\n');
    for (const name of ['local', 'shared']) fs.writeFileSync(path.join(root, 'tree', name), 'needle\n');
    await selects(await project(path.join(root, 'tree')), {}, ['shared']);
  });

  it("is what the editor's settings exclude", async () => {
    const excludes = [
      { glob: 'out' },
      { glob: '**/*-*-*-*-*-*-*.*' },
      { glob: '**/*.{snap,map}' },
      { glob: '**/cache/**' },
      { glob: '**/*.js', when: '$(basename).ts' },
    ];
    const p = await project(
      each(['out/a.c', 'src/out/b.c', 'src/c.snap', 'src/cache/d.c', 'src/e.js', 'src/e.ts', 'src/f.js']),
      { folder: { excludes } },
    );
    await selects(p, {}, ['src/out/b.c', 'src/e.ts', 'src/f.js']);
    write(p.root, each(['chart.js/g.ts']));
    await selects(p, { include: 'g.ts' }, ['chart.js/g.ts']);
    fs.rmSync(path.join(p.root, 'chart.js'), { recursive: true });
    await selects(p, { path: 'src/cache' }, ['src/cache/d.c']);
    assert.equal((await p.grep({ pattern: 'needle', include_all: true })).files_total, 7);
    p.workspace.folders[0].excludes = [];
    assert.equal((await p.grep('needle')).files_total, 7);
  });
});
