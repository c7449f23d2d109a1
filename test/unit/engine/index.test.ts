import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { until } from '../../../dev/editor/until';
import { Project } from '../../support/engine';
import {
  each,
  folderWith,
  git,
  itOnLinux,
  itOnPosix,
  numbered,
  repositoryWith,
  write,
  type Files,
} from '../../support/files';
import { isAlive, onSearch, pidIn } from '../../support/processes';

const BASE = {
  'src/a.txt': 'alpha_one\n',
  'src/deep/b.txt': 'bravo_two\n',
  'c.txt': 'charlie_three\n',
  '.gitignore': '*.tmp\n',
};

for (const freshness of [undefined, 'compare'] as const) {
  describe(`the next search sees (${freshness ?? 'events'})`, () => {
    let p: Project;
    const at = (name: string) => path.join(p.root, name);
    const open = async (files: Files | string = BASE) =>
      (p = await Project.of(files, { engine: 'index', options: { freshness } }));
    async function sees(pattern: string, files: string[], call = {}) {
      const answer = await p.expect({ pattern, mode: 'paths', ...call }, files);
      assert.deepEqual(answer.diagnostics.index, { used: true });
      return answer;
    }
    afterEach(() => Project.closeAll());

    it('an edit that keeps size and mtime', async () => {
      await open();
      assert.equal((await sees('alpha_one', ['src/a.txt'])).diagnostics.files_searched, 1);
      for (let n = 0; n < 20; n++) {
        const { mtime } = fs.statSync(at('src/a.txt'));
        fs.writeFileSync(at('src/a.txt'), `delta_${100 + n}\n`);
        fs.utimesSync(at('src/a.txt'), mtime, mtime);
        await sees(`delta_${100 + n}`, ['src/a.txt']);
      }
      await sees('alpha_one', []);
      await until(
        'the file to be indexed again',
        async () => (await sees('bravo_two', ['src/deep/b.txt'])).diagnostics.files_searched === 1,
      );
      await sees('delta_119', ['src/a.txt']);
    });

    it('new, renamed, replaced and deleted folders', async () => {
      await open({ ...BASE, empty: { folder: true } });
      write(p.root, each(['new/x/y.txt', 'empty/z.txt', 'new/skip.tmp'], 'echo_five\n'));
      await sees('echo_five', ['new/x/y.txt', 'empty/z.txt']);
      fs.renameSync(at('src'), at('lib'));
      await sees('bravo_two', ['lib/deep/b.txt']);
      write(p.root, { 'lib/deep/b.txt': 'echo_five\n' });
      await sees('echo_five', ['lib/deep/b.txt'], { path: 'lib/deep' });
      fs.rmSync(at('new'), { recursive: true });
      write(p.root, { 'new/x/other.txt': 'echo_five\n' });
      await sees('echo_five', ['new/x/other.txt', 'empty/z.txt', 'lib/deep/b.txt']);
      write(p.root, { 'new/x/later.txt': 'golf_seven\n' });
      await sees('golf_seven', ['new/x/later.txt']);
    });

    itOnPosix('the whole folder replaced', async () => {
      await open();
      fs.rmSync(p.root, { recursive: true });
      write(p.root, { 'd.txt': 'alpha_one\n' });
      await sees('alpha_one', ['d.txt']);
      write(p.root, { 'e.txt': 'alpha_one\n' });
      await sees('alpha_one', ['d.txt', 'e.txt']);
    });

    it('a changed ignore file, wherever it is', async () => {
      const repository = folderWith({
        '.git/info/exclude': '',
        ...each(['app/a.txt', 'app/src/b.txt', 'app/src/gen/c.txt'], 'alpha_one\n'),
      });
      await open(path.join(repository, 'app'));
      write(repository, { 'app/src/.gitignore': 'gen/\n' });
      await sees('alpha_one', ['a.txt', 'src/b.txt']);
      write(repository, { '.git/info/exclude': 'a.txt\n' });
      await sees('alpha_one', ['src/b.txt']);
      write(repository, { '.gitignore': 'b.txt\n' });
      fs.rmSync(at('src/.gitignore'));
      await sees('alpha_one', ['src/gen/c.txt'], { path: 'src' });
    });

    it('a write through a hard link', async () => {
      const root = folderWith(BASE);
      fs.linkSync(path.join(root, 'c.txt'), path.join(root, '..', 'elsewhere'));
      await open(root);
      write(root, { '../elsewhere': 'hotel_eight\n' });
      await sees('hotel_eight', ['c.txt']);
      fs.linkSync(at('src/a.txt'), at('twin.txt'));
      write(root, { 'twin.txt': 'india_nine\n' });
      await sees('india_nine', ['src/a.txt', 'twin.txt']);
    });

    it('a write through a hard link in a new folder', async () => {
      await open();
      fs.mkdirSync(at('new'));
      fs.linkSync(at('c.txt'), at('new/twin.txt'));
      write(p.root, { 'new/twin.txt': 'india_nine\n' });
      await sees('india_nine', ['c.txt', 'new/twin.txt']);
    });

    // Ripgrep reads each of these rules otherwise than Git does.
    for (const [rules, ignored, searched] of [
      ['{{name}}/', 'name', '{{name}}'],
      ['${ROOT}/', '$ROOT', '${ROOT}'],
      ['[[:digit:]]*/', 'd]x', '1x'],
      ['a{b/\nother/', 'other', 'a{b'],
      ['{x,y/z}/\n*_gen/\n!{a_gen,y/z}', 'src/a_gen', 'src/x'],
    ]) {
      it(`folders as ripgrep judges them under ${JSON.stringify(rules)}`, async () => {
        const [early, late] = ['early', 'late'].map((name) => [ignored, searched].map((top) => `${top}/sub/${name}`));
        for (const filledAtFirst of [true, false]) {
          await open({ ...BASE, '.gitignore': rules });
          write(p.root, filledAtFirst ? each(early) : each([ignored, searched], { folder: true }));
          const expected = filledAtFirst ? [early[1]] : [];
          await sees('needle', expected);
          write(p.root, each(late));
          await sees('needle', [...expected, late[1]]);
          for (const engine of ['ripgrep', 'index'] as const)
            await (
              await Project.of(p.root, { engine })
            ).expect({ pattern: 'needle', mode: 'paths' }, [...expected, late[1]]);
        }
      });
    }

    itOnPosix('changed rules that lie outside a folder with no subfolders', async () => {
      const rules = { 'nested/.git/info/exclude': '', '../rules': '', 'linked/.ignore': { link: '../../rules' } };
      await open({ ...rules, ...each(['nested/a.txt', 'linked/b.txt']) });
      write(p.root, { 'nested/.git/info/exclude': 'a.txt\n' });
      await sees('needle', ['linked/b.txt']);
      write(p.root, { '../rules': 'b.txt\n' });
      await sees('needle', []);
    });

    it('a branch switch', async () => {
      const root = repositoryWith(BASE);
      git(root, 'switch', '-c', 'other');
      git(root, 'rm', '-r', 'src/deep');
      write(root, each(['c.txt', 'extra/d.txt'], 'juliet_ten\n'));
      git(root, 'add', '.');
      git(root, 'commit', '-m', 'Other');
      await open(root);
      git(root, 'switch', '-');
      await sees('juliet_ten|bravo_two', ['src/deep/b.txt']);
      git(root, 'switch', 'other');
      await sees('juliet_ten|bravo_two', ['c.txt', 'extra/d.txt']);
    });

    it('a burst of 30,000 files, and an edit behind it', async () => {
      await open();
      for (const name of numbered(30_000, (n) => `src/burst${n}`)) fs.writeFileSync(at(name), '');
      write(p.root, each(['src/deep/b.txt', 'src/burst29999'], 'kilo_eleven\n'));
      await sees('kilo_eleven', ['src/deep/b.txt', 'src/burst29999'], { include: '*' });
    });
  });
}

describe('a stored index', () => {
  afterEach(() => Project.closeAll());

  const stored = (p: Project) => fs.readdirSync(p.options.storage).map((name) => path.join(p.options.storage, name));
  const reopen = (p: Project, options = {}) =>
    Project.of(p.root, { engine: 'index', options: { storage: p.options.storage, ...options } });
  const searched = async (p: Project, pattern: string, files: string[]) =>
    (await p.expect({ pattern, mode: 'paths' }, files)).diagnostics.files_searched;

  it('is used again without reading the files', async () => {
    const first = await Project.of(BASE, { engine: 'index' });
    first.close();
    assert.equal(
      await searched(await reopen(first, { indexerScript: 'no-such-script' }), 'alpha_one', ['src/a.txt']),
      1,
    );
  });

  it('is brought up to date with changes made while it was closed', async () => {
    const first = await Project.of(BASE, { engine: 'index' });
    first.close();
    const { mtime } = fs.statSync(path.join(first.root, 'c.txt'));
    write(first.root, { 'c.txt': 'lima_twelve__\n', 'new.txt': 'lima_twelve\n' });
    fs.utimesSync(path.join(first.root, 'c.txt'), mtime, mtime);
    assert.equal(await searched(await reopen(first), 'lima_twelve', ['c.txt', 'new.txt']), 2);
  });

  it('is rebuilt when damaged', async () => {
    const first = await Project.of(BASE, { engine: 'index' });
    first.close();
    const [file] = stored(first);
    const good = fs.readFileSync(file);
    const blanked = Buffer.concat([good.subarray(0, -1_024), Buffer.alloc(1_024)]);
    for (const bytes of [
      blanked,
      good.subarray(0, -9),
      good.subarray(0, 40),
      Buffer.alloc(0),
      Buffer.from('not an index at all'),
    ]) {
      fs.writeFileSync(file, bytes);
      const again = await reopen(first);
      assert.equal(await searched(again, 'alpha_one', ['src/a.txt']), 1);
      assert.equal(fs.statSync(file).size, good.length);
      again.close();
    }
  });

  it('serves two windows on one folder', async () => {
    const one = await Project.of(BASE, { engine: 'index' });
    const two = await reopen(one);
    await Promise.all([one.index(true), two.index(true)]);
    write(one.root, { 'c.txt': 'mike_thirteen\n' });
    for (const p of [one, two, await reopen(one)]) assert.equal(await searched(p, 'mike_thirteen', ['c.txt']), 1);
    assert.equal(stored(one).length, 1);
  });

  it('holds no text, and nothing of denied files', async () => {
    const p = await Project.of({ ...BASE, '.env': 'SECRET=1\n', 'later.secret': 'x\n' }, { engine: 'index' });
    const content = () => fs.readFileSync(stored(p)[0], 'latin1');
    assert.match(content(), /later\.secret/);
    p.workspace.deniedPaths = { user: ['*.secret'], workspace: [] };
    await p.index();
    assert.doesNotMatch(content(), /alpha|\.env|secret/i);
  });
});

describe('the index', () => {
  afterEach(() => Project.closeAll());
  const reason = async (p: Project, call = {}) => {
    const { index } = (await p.grep({ pattern: 'alpha_one', ...call })).diagnostics;
    return index.used ? 'used' : index.reason;
  };

  it('says why it was not used', async () => {
    const p = await Project.of(BASE, { settings: { index: true } });
    assert.equal(await reason(p), 'it has not been built yet');
    await p.index();
    assert.equal(await reason(p), 'used');
    assert.equal(await reason(p, { include_all: true }), 'ignored files are not indexed');
    p.workspace.index = false;
    assert.equal(await reason(p), 'agentGrep.index is off');
  });

  it('searches a lately written file directly, and indexes it once it is old enough', async () => {
    const root = folderWith({ ...BASE, 'new.log': 'papa\n' });
    const age = (name: string, seconds: number) =>
      fs.utimesSync(path.join(root, name), 0, Date.now() / 1_000 - seconds);
    for (const name of Object.keys(BASE)) age(name, name === 'c.txt' ? -1e6 : 1e6);
    const p = await Project.of(root, { engine: 'index', options: { minimumAgeMs: 600_000 } });
    const searched = async () => (await p.expect('alpha_one', ['src/a.txt:1'])).diagnostics.files_searched;
    assert.equal(await searched(), 2);
    await p.expect('papa', ['new.log:1']);
    age('new.log', 597);
    await until('the file to be indexed', async () => (await searched()) === 1);
  });

  it('is not built for a small folder', async () => {
    const p = await Project.of(BASE, { engine: 'index', options: { always: false } });
    assert.equal(await reason(p), 'the folder is small enough to scan');
    assert.deepEqual(fs.readdirSync(p.options.storage), []);
  });

  itOnPosix('lists a small folder again only when it has grown', async () => {
    const log = path.join(folderWith({ log: '' }), 'log');
    const ripgrepCommand = [
      'sh',
      '-c',
      `case "$*" in *--files*' -- .') echo >> ${log};; esac; exec "$0" "$@"`,
      '${rg}',
    ];
    const files = (folder: string, count: number) =>
      each(
        numbered(count, (n) => `${folder}/${n}`),
        '',
      );
    const p = await Project.of(
      { ...files('one', 2_000), ...files('two', 2_000), 'one/a.txt': 'needle' },
      {
        engine: 'index',
        options: { always: false },
        settings: { ripgrepCommand },
        folders: (root) => [path.join(root, 'one'), { path: path.join(root, 'two'), excludes: [{ glob: '**/[x]/*' }] }],
      },
    );
    const listingsAfterSearch = async () => {
      await p.expect('needle', ['one/a.txt:1']);
      await p.index();
      return fs.statSync(log).size;
    };
    assert.deepEqual([await listingsAfterSearch(), await listingsAfterSearch()], [2, 2]);
    // Ripgrep reads these, and the index leaves them out.
    write(p.root, files('two/x', 1_500));
    assert.deepEqual([await listingsAfterSearch(), await listingsAfterSearch()], [3, 3]);
    write(p.root, files('one/more', 1_500));
    assert.equal(await listingsAfterSearch(), 4);
  });

  itOnLinux('gives way to a scan while it is not current', async () => {
    const gate = path.join(folderWith({ gate: '' }), 'gate');
    const wait = `case "$*" in *--files*) until [ -e ${gate} ]; do sleep 0.05; done;; esac; exec "$0" "$@"`;
    const p = await Project.of(
      {
        ...BASE,
        ...each(
          numbered(3_000, (n) => `many/${n}`),
          '',
        ),
      },
      { engine: 'index', options: { always: false }, settings: { ripgrepCommand: ['sh', '-c', wait, '${rg}'] } },
    );
    fs.rmSync(gate);
    write(p.root, { 'new.txt': 'alpha_one\n' });
    const { diagnostics } = await p.expect('alpha_one', ['new.txt:1', 'src/a.txt:1']);
    assert.deepEqual(diagnostics.index, { used: false, reason: 'it is catching up with many changes' });
    fs.writeFileSync(gate, '');
    await until('the index to serve', async () => (await reason(p)) === 'used');
  });

  itOnPosix('is dropped, and a walk fails, when ripgrep does not say what it ignores', async () => {
    const ripgrepCommand = ['sh', '-c', 'exec "$0" "$@" 2>/dev/null', '${rg}'];
    const p = await Project.of(BASE, { engine: 'index', settings: { ripgrepCommand } });
    assert.equal(await reason(p, { include: '*' }), 'it failed: ripgrep does not say what it ignores');
    assert.match(await p.refuses('alpha_one', 'ExecutionFailed'), /pass on standard error/);
  });

  it('never writes in the workspace', async () => {
    const root = folderWith(BASE);
    const p = await Project.of(root, { engine: 'index', options: { storage: path.join(root, 'storage') } });
    assert.match(await reason(p), /storage lies inside/);
    assert.ok(!fs.existsSync(p.options.storage));
  });

  it('gives way to a scan when it cannot be built', async () => {
    const p = await Project.of(BASE, { engine: 'index', options: { indexerScript: 'no-such-script' } });
    assert.match(await reason(p), /^it failed/);
    await p.expect('alpha_one', ['src/a.txt:1']);
  });

  itOnPosix('gives up on a listing that hangs, and leaves no process', async () => {
    const note = path.join(folderWith(), 'pid');
    const ripgrepCommand = ['sh', '-c', `echo $$ > ${note}; exec sleep 100`];
    const p = await Project.of(BASE, { settings: { index: true, ripgrepCommand, timeoutSeconds: 0.1 } });
    assert.deepEqual(await p.index(), [{ folder: p.root, unready: 'it failed: listing its files took over 1 s' }]);
    await until('the listing to end', () => !isAlive(pidIn(note)));
  });

  itOnPosix('is not opened by a search that ends after it was turned off', async () => {
    const [note, gate] = ['pid', 'gate'].map((name) => path.join(folderWith(), name));
    const ripgrepCommand = onSearch(`echo $$ > ${note}; until [ -e ${gate} ]; do sleep 0.02; done`);
    const p = await Project.of(BASE, { settings: { index: true, ripgrepCommand } });
    const search = p.expect('alpha_one', ['src/a.txt:1']);
    await until('the search to start', () => pidIn(note));
    p.workspace = { ...p.workspace, index: false };
    await p.index();
    fs.writeFileSync(gate, '');
    await search;
    // An index that opens makes its folder first.
    fs.rmSync(p.options.storage, { recursive: true });
    await setTimeout(200);
    assert.ok(!fs.existsSync(p.options.storage));
  });

  itOnLinux('survives the loss of its storage folder', async () => {
    const p = await Project.of(BASE, { engine: 'index' });
    fs.rmSync(p.options.storage, { recursive: true });
    for (const word of ['november', 'oscar']) {
      write(p.root, { 'c.txt': word });
      await p.expect(word, ['c.txt:1']);
    }
  });
});
