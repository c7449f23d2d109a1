import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { readTrackedPaths } from '../../../src/engine/git/indexFile';
import { Project, underEachEngine } from '../../support/engine';
import { each, folderWith, git, itOnPosix, numbered, write, type Files } from '../../support/files';

/** A repository in which these files are committed, whatever its rules say. */
function committed(files: Files, ...init: string[]) {
  const root = folderWith(files);
  for (const args of [
    ['init', ...init],
    ['add', '-f', '.'],
    ['commit', '-m', 'Start'],
  ])
    git(root, ...args);
  return root;
}

/** With `include`, files are listed before they are searched. */
async function finds(p: Project, files: string[], call = {}) {
  for (const include of ['', '*']) {
    const answer = await p.expect({ pattern: 'needle', mode: 'paths', include, ...call }, files);
    assert.doesNotMatch(JSON.stringify(answer.diagnostics.index), /failed/);
  }
}

const RULES = { '.gitignore': 'lib/\n*.log\n' };
const TRACKED = ['a.txt', 'kept.log', 'src/lib/b.txt', 'src/lib/deep/größe.txt'];
const UNTRACKED = each(['other.log', 'src/lib/new.txt', 'src/lib/out/c.txt', 'lib/d.txt']);

function repository(...init: string[]) {
  const root = committed({ ...RULES, ...each(TRACKED) }, ...init);
  write(root, UNTRACKED);
  return root;
}

underEachEngine('a tracked file that an ignore rule fits', (project) => {
  it('is searched and counted, and its untracked neighbours are leads', async () => {
    const root = repository();
    write(root, { 'src/lib/new.txt': 'needle stray\n' });
    const p = await project(root);
    await finds(p, TRACKED);
    await finds(p, TRACKED.slice(2), { path: 'src' });
    await finds(p, TRACKED.slice(0, 2), { recursive: false });
    await finds(p, TRACKED.slice(0, 2), { exclude: ['src'] });
    const empty = await p.expect('stray', []);
    assert.match(empty.text, /\b5 files/);
    assert.deepEqual(empty.outcome.leads[0].places, ['src/lib/new.txt:1']);
  });

  it('leaves a path inside its folder meaning all that is there', async () => {
    const files = [...TRACKED.slice(2), 'src/lib/new.txt', 'src/lib/out/c.txt'];
    await finds(await project(repository()), files, { path: 'src/lib' });
  });

  it('is searched as the editor shows it', async () => {
    const p = await project(repository());
    for (const name of ['src/lib/b.txt', 'src/lib/new.txt']) p.edit(name, 'typed\n');
    await p.expect('typed', ['src/lib/b.txt:1']);
    await finds(p, ['a.txt', 'kept.log', TRACKED[3]]);
  });

  it('is still left out by other ignore files, settings, noise and denial', async () => {
    const left = ['lib/a.txt', 'lib/gen/b.txt', 'lib/c.min', 'lib/node_modules/d.js', 'lib/.env', 'e.log'];
    const rules = { ...RULES, '.ignore': 'gen/\ne.log\n', 'lib/.rgignore': 'a.txt\n' };
    const root = committed({ ...rules, ...each([...left, 'lib/f.txt']) });
    await finds(await project(root, { folder: { excludes: [{ glob: '**/*.min' }] } }), ['lib/f.txt']);
  });

  it('is found from a subfolder, a linked worktree and a folder of repositories', async () => {
    const root = repository();
    await finds(await project(path.join(root, 'src')), ['lib/b.txt', 'lib/deep/größe.txt']);
    await finds(
      await project(path.dirname(root)),
      TRACKED.map((name) => `project/${name}`),
    );
    git(root, 'worktree', 'add', '../other');
    git(root, 'rm', '--cached', 'kept.log');
    await finds(await project(path.join(root, '../other')), TRACKED);
  });

  it('is found in a nested repository that ignores everything', async () => {
    const root = committed({ '.gitignore': '*\n', ...each(['a.txt', 'sub/b.txt']) });
    write(root, each(['c.txt']));
    await finds(await project(path.dirname(root)), ['project/a.txt', 'project/sub/b.txt']);
  });

  it('is found in submodules, ignored or not, but not in an ignored repository', async () => {
    const [root, inner] = [committed(RULES), repository()];
    for (const name of ['one', 'lib/two'])
      git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-f', inner, name);
    git(root, 'clone', inner, 'lib/three');
    const p = await project(root);
    p.edit('lib/three/a.txt', 'needle\n');
    await finds(
      p,
      ['one', 'lib/two'].flatMap((top) => TRACKED.map((name) => `${top}/${name}`)),
    );
  });

  itOnPosix('is not read through a link, and may be gone', async () => {
    const root = repository();
    fs.renameSync(path.join(root, 'src/lib/deep'), path.join(root, '../moved'));
    for (const name of ['kept.log', 'src/lib/b.txt']) fs.rmSync(path.join(root, name));
    write(root, { 'src/lib/deep': { link: '../../../moved' }, 'kept.log': { link: 'a.txt' } });
    await finds(await project(root), ['a.txt']);
  });

  itOnPosix('is found without running what the repository configures', async () => {
    const root = repository();
    git(root, 'config', 'core.fsmonitor', 'touch ../ran');
    await finds(await project(root), TRACKED);
    assert.ok(!fs.existsSync(path.join(root, '../ran')));
  });

  it('makes the answer partial while the list is damaged', async () => {
    const root = repository();
    const p = await project(root);
    const index = fs.readFileSync(path.join(root, '.git/index'));
    write(root, { '.git/index': index.subarray(0, 100) });
    for (const include of ['', '*']) {
      const { partial, text } = await p.grep({ pattern: 'needle', include });
      assert.ok(partial && text.includes('.git (its list of tracked files'), text);
    }
    write(root, { '.git/index': index });
    await finds(p, TRACKED);
  });

  for (const freshness of [undefined, 'compare'] as const) {
    it(`comes and goes with git add and git rm (${freshness ?? 'events'})`, async () => {
      const root = repository();
      const p = await project(root, { options: { freshness } });
      git(root, 'add', '-f', ...Object.keys(UNTRACKED));
      await finds(p, [...TRACKED, ...Object.keys(UNTRACKED)]);
      write(root, each(['kept.log', 'src/lib/b.txt', 'src/lib/later.txt', 'src/lib/more/later.txt']));
      await finds(p, [...TRACKED, ...Object.keys(UNTRACKED)]);
      git(root, 'rm', '-r', '--cached', 'kept.log', 'src/lib/b.txt', 'src/lib/out', 'lib', 'a.txt');
      await finds(p, ['a.txt', TRACKED[3], 'other.log', 'src/lib/new.txt']);
    });
  }
});

describe("Git's index file", () => {
  const NAMES = [...numbered(300, (n) => `many/${n + 100}.txt`), `${'long/'.repeat(30)}a.txt`, 'z/größe.txt'];
  const pathsIn = (root: string) => readTrackedPaths(path.join(root, '.git/index')).sort();

  for (const format of ['sha1', 'sha256']) {
    it(`is read in each version, and split (${format})`, () => {
      const root = committed(each(NAMES), `--object-format=${format}`);
      assert.deepEqual(pathsIn(root), NAMES.toSorted());
      // An intent to add takes version 3.
      write(root, each(['new.txt', 'newer.txt']));
      git(root, 'add', '-N', 'new.txt');
      assert.deepEqual(pathsIn(root), [...NAMES, 'new.txt'].sort());
      git(root, 'update-index', '--index-version', '4');
      assert.deepEqual(pathsIn(root), [...NAMES, 'new.txt'].sort());
      git(root, 'config', 'splitIndex.maxPercentChange', '100');
      git(root, 'update-index', '--split-index');
      git(root, 'rm', '--cached', NAMES[3], ...NAMES.slice(50, 260));
      write(root, { [NAMES[0]]: 'changed\n' });
      git(root, 'add', 'newer.txt', NAMES[0]);
      const left = NAMES.filter((_, i) => i !== 3 && (i < 50 || i >= 260));
      assert.deepEqual(pathsIn(root), [...left, 'new.txt', 'newer.txt'].sort());
    });
  }

  it('is read when sparse', () => {
    const root = committed(each(['in/a.txt', 'out/b.txt']));
    git(root, 'sparse-checkout', 'set', '--cone', '--sparse-index', 'in');
    assert.deepEqual(pathsIn(root), ['in/a.txt', 'out/']);
  });
});
