import assert from 'node:assert/strict';
import type { Call } from '../../../src/core/result';
import { Project, underEachEngine } from '../../support/engine';
import { itOnPosix, type Files } from '../../support/files';

underEachEngine('an empty answer', (project) => {
  /** Checks the first lead, and that its change finds what it promises. */
  async function leads(files: Files, call: Call, codes: string[], change: Call, places: string[]) {
    const p = await project(files);
    const answer = await p.expect(call, []);
    const [lead] = answer.outcome.leads;
    assert.deepEqual([lead?.codes, lead?.change, lead?.places], [codes, change, places], answer.text);
    for (const note of answer.notes) assert.ok(answer.text.includes(note.message));
    assert.deepEqual(answer.codes.filter((code) => code.startsWith('lead_')).slice(0, codes.length), codes);
    assert.equal((await p.grep({ ...call, ...change })).count_total, lead.lines);
    return answer;
  }

  it('leads to another letter case, showing the spelling', async () => {
    const { text } = await leads(
      { 'a.ts': 'const userID = 1\n' },
      { pattern: 'userId' },
      ['lead_case'],
      { ignore_case: true },
      ['a.ts:1'],
    );
    assert.match(
      text,
      /1 line in 1 file in another letter case: a\.ts:1 "const userID = 1"\. Call again with ignore_case: true\./,
    );
  });

  it('leads outside the path or the filters, naming only the fields in the way', async () => {
    const files = { 'src/a.ts': 'x\n', 'lib/use.ts': 'needle()\n', 'lib/z.ts': 'function needle() {}\n' };
    const places = ['lib/z.ts:1', 'lib/use.ts:1'];
    await leads(files, { pattern: 'needle', path: 'src', type: 'ts' }, ['lead_scope'], { path: null }, places);
    await leads(files, { pattern: 'needle', path: 'src/a.ts' }, ['lead_scope'], { path: null }, places);
    await leads(files, { pattern: 'needle', path: 'lib', glob: '*.js' }, ['lead_scope'], { glob: null }, places);
    await leads(files, { pattern: 'needle', exclude: ['lib'] }, ['lead_scope'], { exclude: null }, places);
    await leads(files, { pattern: 'needle', recursive: false }, ['lead_scope'], { recursive: null }, places);
  });

  it('leads into ignored files and noise, but not into .git', async () => {
    const files = {
      '.gitignore': 'gen/\n*.out\n',
      'gen/a.ts': 'needle\n',
      'b.out': 'needle\n',
      'node_modules/p/i.js': 'needle\n',
      '.git/HEAD': 'other\n',
    };
    await leads(files, { pattern: 'needle' }, ['lead_ignored'], { include_all: true }, [
      'b.out:1',
      'gen/a.ts:1',
      'node_modules/p/i.js:1',
    ]);
    assert.deepEqual((await (await project(files)).grep('other')).outcome.leads, []);
  });

  it('leads to other readings of the pattern', async () => {
    const files = { 'a.go': 'x = arr[0];\nalpha\nfunc (s *Store) Load() {\ncafe\u0301\n' };
    await leads(files, { pattern: 'arr[0]' }, ['lead_pattern'], { literal: true }, ['a.go:1']);
    await leads(files, { pattern: 'alpha\\|beta' }, ['lead_pattern'], { pattern: 'alpha|beta' }, ['a.go:2']);
    await leads(files, { pattern: 'alpha|beta', isRegexp: false }, ['lead_pattern'], { isRegexp: null }, ['a.go:2']);
    await leads(
      files,
      { pattern: 'func (s *Store) Load\\(|arr[9]' },
      ['lead_pattern'],
      { pattern: 'func \\(s \\*Store\\) Load\\(|arr\\[9\\]' },
      ['a.go:3'],
    );
    await leads(files, { pattern: 'caf\u00e9' }, ['lead_pattern'], { pattern: 'cafe\u0301' }, ['a.go:4']);
    await leads(files, { pattern: 'alph', word: true }, ['lead_pattern'], { word: null }, ['a.go:2']);
  });

  it('leads to a binary file', async () => {
    await leads({ 'a.db': '\0\0needle\0', 'b.txt': 'x\n' }, { pattern: 'needle' }, ['lead_binary'], { path: 'a.db' }, [
      'a.db:1',
    ]);
  });

  it('leads from symbols to text', async () => {
    await leads(
      { 'a.ts': '// needle\n' },
      { pattern: '^needle$', mode: 'symbols' },
      ['lead_pattern'],
      { mode: 'lines', pattern: 'needle' },
      ['a.ts:1'],
    );
  });

  it('combines leads', async () => {
    const change = { ignore_case: true, path: null };
    await leads(
      { 'src/a.ts': 'x\n', 'lib/b.ts': 'NEEDLE\n' },
      { pattern: 'needle', path: 'src' },
      ['lead_case', 'lead_scope'],
      change,
      ['lib/b.ts:1'],
    );
  });

  it('gives each kind of lead, the nearest first', async () => {
    const p = await project({
      '.gitignore': '*.gen\n',
      'src/a.ts': 'Needle\n',
      'src/b.gen': 'needle\n',
      'lib/c.ts': 'needle\nNEEDLE\n',
    });
    const { leads } = (await p.grep({ pattern: 'needle', path: 'src' })).outcome;
    assert.deepEqual(leads.map(({ codes, places }) => `${codes} ${places}`).sort(), [
      'lead_case src/a.ts:1',
      'lead_ignored src/b.gen:1',
      'lead_scope lib/c.ts:1',
    ]);
  });

  it('comes for the longest literal too', async () => {
    await (await project({ 'a.ts': 'x\n' })).expect({ pattern: 'a.b('.repeat(1_500), literal: true }, []);
  });

  it('says when the filters select nothing', async () => {
    const p = await project({ 'a.ts': 'x\n', empty: { folder: true } });
    for (const call of [{ include: '*.py' }, { exclude: ['*.ts'] }, { path: 'empty' }]) {
      assert.ok((await p.grep({ pattern: 'needle', ...call })).codes.includes('no_files_selected'));
    }
    assert.ok(!(await p.grep({ pattern: 'needle', include: '*.ts' })).codes.includes('no_files_selected'));
  });

  itOnPosix('names the links whose targets were not searched, with rows or without', async () => {
    const p = await project({
      ...{ '../outside/a.ts': '', 'lib/b.ts': 'x\n', 'gen/c.ts': '', '.gitignore': 'gen/\nignored\n' },
      ...{ out: { link: '../outside' }, 'out.ts': { link: '../outside/a.ts' }, 'made.ts': { link: 'gen/c.ts' } },
      ...{ 'src/in': { link: '../lib' }, 'src/b.js': { link: '../lib/b.ts' }, 'src/x.js': 'x\n' },
      ...{ dangling: { link: 'nowhere' }, ignored: { link: '../outside' }, '.env': { link: '../outside/a.ts' } },
    });
    for (const pattern of ['needle', 'x']) {
      const named = async (call: Call) =>
        /links_skipped: Links are not followed: (.*)\. To/.exec((await p.grep({ pattern, ...call })).text)?.[1];
      assert.equal(await named({}), 'made.ts, out, out.ts');
      assert.equal(await named({ mode: 'symbols' }), 'made.ts, out, out.ts');
      assert.equal(await named({ path: 'src' }), 'src/b.js, src/in');
      assert.equal(await named({ type: 'js' }), 'out, src/b.js');
      assert.equal(await named({ exclude: ['out*', 'made.ts'] }), undefined);
    }
  });
});

underEachEngine('unmatched alternatives', (project) => {
  const dead = async (p: Project, call: Call) =>
    (await p.grep(call)).notes.find(({ code }) => code === 'unmatched_alternatives')?.message;

  it('are the plain-text branches that matched nothing', async () => {
    const p = await project({ 'a.ts': `openFile(); readFile()\n${'x'.repeat(5_000)} farAway\n` });
    assert.equal(await dead(p, { pattern: 'openFile|closeFile|readFile|farAway|gone.*' }), '"closeFile"');
    assert.equal(
      await dead(p, { pattern: '(OPENFILE|close\\.file)', ignore_case: true, mode: 'paths' }),
      '"close.file"',
    );
    assert.equal(await dead(p, { pattern: 'openFile|read', word: true }), '"read"');
    assert.equal(await dead(p, { pattern: 'openFile|readFile' }), undefined);
    assert.equal(await dead(p, { pattern: 'openFile|farAway|closeFile', limit: 1 }), undefined);
  });
});

describe('the look for leads', () => {
  afterEach(() => Project.closeAll());

  itOnPosix('says when it was cut short', async () => {
    const stall = 'case "$*" in *--ignore-case*) sleep 20;; esac; exec "$0" "$@"';
    const p = await Project.of(
      { 'a.ts': 'NEEDLE\n' },
      { settings: { ripgrepCommand: ['sh', '-c', stall, '${rg}'] }, options: { leadBudgetMs: 300 } },
    );
    assert.deepEqual((await p.expect('needle', [])).codes, ['unchecked_leads']);
  });
});
