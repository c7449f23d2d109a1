import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { underEachEngine } from '../../support/engine';
import { each, numbered } from '../../support/files';

const SAMPLE = { 'main.ts': 'first\nneedle\nthird\nneedle and needle\n', 'lib/util.js': 'top\nNeedle\nneedle\n' };

underEachEngine('modes and options', (project, engine) => {
  it('gives a row for each matching line, with exact totals', async () => {
    const answer = await (await project(SAMPLE)).expect('needle', ['main.ts:2', 'main.ts:4', 'lib/util.js:3']);
    assert.equal(
      answer.text,
      '[3 lines in 2 files]\n' +
        (engine === 'fallback' ? `[fallback_engine: ${answer.notes[0].message}]\n` : '') +
        '\nlib/util.js\n3:needle\n\nmain.ts\n2:needle\n4:needle and needle',
    );
    assert.deepEqual(
      [answer.mode, answer.count_returned, answer.files_total, answer.truncated],
      ['lines', 3, 2, false],
    );
    assert.equal(answer.diagnostics.engine, engine === 'fallback' ? 'fallback' : 'ripgrep');
    assert.equal(answer.diagnostics.index.used, engine === 'index');
  });

  it('lists paths and counts lines', async () => {
    const p = await project(SAMPLE);
    await p.expect({ pattern: 'needle', mode: 'paths' }, ['main.ts', 'lib/util.js']);
    const counts = await p.expect({ pattern: 'needle', mode: 'count' }, ['main.ts=2', 'lib/util.js=1']);
    assert.equal(counts.mode === 'count' && counts.lines_total, 3);
    await p.expect({ pattern: 'needle', output_mode: 'count', path: 'main.ts' }, ['main.ts=2']);
  });

  it('answers when nothing matches, and says what it searched', async () => {
    const answer = await (await project(SAMPLE)).expect({ pattern: 'absent', path: 'lib' }, []);
    assert.match(answer.text, /^\[0 matches for `absent` in 1 file \(path lib\)\]/);
  });

  it("takes other tools' spellings", async () => {
    const p = await project(SAMPLE);
    const claude = { pattern: 'needle', glob: '*.js', output_mode: 'content', '-i': true, '-n': true, head_limit: 5 };
    assert.ok(!(await p.expect(claude, ['lib/util.js:2', 'lib/util.js:3'])).codes.includes('unknown_field'));
    await p.expect({ pattern: 'n.edle', isRegexp: false }, []);
    await p.expect({ pattern: 'n.edle', isRegexp: true, includePattern: 'lib/**', maxResults: 9 }, ['lib/util.js:3']);
  });

  it('narrows by depth, exclusion, word and literal text', async () => {
    const p = await project({ ...SAMPLE, 'w.txt': 'needles\na.b\naxb\n' });
    await p.expect({ pattern: 'needle', recursive: false, word: true }, ['main.ts:2', 'main.ts:4']);
    await p.expect({ pattern: 'needle', path: 'lib', recursive: false }, ['lib/util.js:3']);
    await p.expect({ pattern: 'needle', exclude: ['lib', 'w.txt'] }, ['main.ts:2', 'main.ts:4']);
    await p.expect({ pattern: 'a.b', literal: true }, ['w.txt:2']);
  });

  it('shows context without counting it, and merges it in the text', async () => {
    const p = await project(SAMPLE);
    const answer = await p.expect({ pattern: 'needle', path: 'main.ts', context_lines: 1 }, ['main.ts:2', 'main.ts:4']);
    assert.match(answer.text, /\nmain.ts\n1-first\n2:needle\n3-third\n4:needle and needle$/);
    assert.deepEqual(
      answer.lines.map(({ before, after }) => [before, after]),
      [
        [['first'], ['third']],
        [['third'], []],
      ],
    );
    const [row] = (await p.grep({ pattern: 'third', context_lines: 1, before_lines: 2, after_lines: 0 })).lines;
    assert.deepEqual([row.before, row.after], [['first', 'needle'], ['needle and needle']]);
  });

  it('makes a row of each multiline match', async () => {
    const p = await project({ 'point.go': 'type P struct {\n\tx int\n\ty int\n}\n', 'pair.txt': 'ab ab\nab\n' });
    const [row] = (await p.expect({ pattern: 'struct \\{.*?y', multiline: true }, ['point.go:1'])).lines;
    assert.deepEqual([row.end_line, row.text], [3, 'type P struct {\n\tx int\n\ty int']);
    await p.expect({ pattern: 'ab', multiline: true }, ['pair.txt:1', 'pair.txt:1', 'pair.txt:2']);
    await p.expect({ pattern: 'ab\\s?', multiline: true, mode: 'count' }, ['pair.txt=3']);
  });

  it('finds whole-word matches that touch', async () => {
    const p = await project({ 'a.txt': '--\n-\n' });
    await p.expect({ pattern: '-\\n?', word: true, multiline: true, mode: 'count' }, ['a.txt=3']);
  });

  it('counts past the page, and clamps the limit', async () => {
    const p = await project({
      ...each(
        numbered(25, (n) => `f${n}.txt`),
        'needle\n'.repeat(90),
      ),
    });
    const page = await p.grep({ pattern: 'needle', limit: 7 });
    assert.deepEqual([page.count_total, page.count_returned, page.files_total, page.truncated], [2250, 7, 25, true]);
    assert.match(page.text, /2243 more; most in .* offset: 7\]/);
    assert.equal((await p.grep({ pattern: 'needle', limit: 50_000 })).count_returned, 2000);
    assert.equal((await p.grep({ pattern: 'needle', head_limit: 0 })).count_returned, 2000);
    assert.equal((await p.grep({ pattern: 'needle', path: 'f1.txt', limit: 90 })).truncated, false);
    const past = await p.grep({ pattern: 'needle', offset: 2250 });
    assert.deepEqual([past.count_total, past.rows, past.truncated], [2250, [], false]);
    assert.match(past.text, /offset 2250 is past the last/);
  });

  it('sorts by path and by time', async () => {
    const p = await project(each(['a.test.ts', 'b.ts', 'c.ts']));
    for (const [name, time] of [
      ['a.test.ts', 2000],
      ['b.ts', 1000],
      ['c.ts', 2000],
    ] as const)
      fs.utimesSync(path.join(p.root, name), time, time);
    const order = async (sort: string) => (await p.grep({ pattern: 'needle', mode: 'paths', sort })).rows;
    assert.deepEqual(await order('relevance'), ['b.ts', 'c.ts', 'a.test.ts']);
    assert.deepEqual(await order('path'), ['a.test.ts', 'b.ts', 'c.ts']);
    assert.deepEqual(await order('modified'), ['a.test.ts', 'c.ts', 'b.ts']);
  });

  it('reads the blanks that stand for null as defaults', async () => {
    const p = await project(SAMPLE);
    const blanks = {
      path: '',
      include: '',
      type: '',
      exclude: [],
      mode: '',
      sort: null,
      limit: 0,
      max_line_length: 0,
      recursive: null,
    };
    const answer = await p.expect({ pattern: 'third', ...blanks, context_lines: 1, before_lines: 0 }, ['main.ts:3']);
    assert.deepEqual(answer.lines[0].before, ['needle']);
  });

  it('searches for what looks like a flag, a shell command or padding', async () => {
    const p = await project({ 'run.sh': 'push --force\necho `id`; $(x)\nin side\ninside\n' });
    await p.expect('--force', ['run.sh:1']);
    await p.expect('`id`; ', ['run.sh:2']);
    await p.expect('in ', ['run.sh:3']);
  });

  it('repairs brackets and line ends, and says so', async () => {
    const p = await project({ 'a.go': 'load(x)\nsave(y)\nsave\nvar v interface{}\nfirst\nsecond\nfirst\n\n second\n' });
    const repaired = await p.expect('load(|save(', ['a.go:1', 'a.go:2']);
    assert.match(repaired.text, /pattern_repaired: Searched for `load\\\(\|save\\\(`/);
    await p.expect('interface{}', ['a.go:4']);
    assert.ok((await p.expect('first\\n\\s*second', ['a.go:5'])).codes.includes('pattern_repaired'));
    await p.expect({ pattern: 'first\nsecond', literal: true }, ['a.go:5']);
  });

  it('runs look-around and back-references, or says that it cannot', async () => {
    const p = await project({ 'a.ts': 'old.run()\nnew.run()\nthe the end\n' });
    if (engine === 'fallback') return void (await p.refuses('(?<!old)\\.run', 'RipgrepUnavailable'));
    await p.expect('(?<!old)\\.run', ['a.ts:2']);
    await p.expect('\\<(\\w+) \\1\\>', ['a.ts:3']);
    await p.expect('run\\(\\)(?=\\nthe)', ['a.ts:2']);
    assert.match(await p.refuses('(?<=a+)b', 'InvalidPattern'), /position \d/);
    assert.match(await p.refuses('absent\\p{Nonsense}', 'InvalidPattern'), /position 7/);
  });
});
