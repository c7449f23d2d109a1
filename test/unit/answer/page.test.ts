import assert from 'node:assert/strict';
import { Project } from '../../support/engine';
import { each, numbered } from '../../support/files';

describe('a page', () => {
  afterEach(() => Project.closeAll());

  it('starts with the definition, then source, tests, docs and generated files', async () => {
    const p = await Project.of({
      ...each(['a.test.ts', 'b.md', 'dist/c.js', 'd.ts', 'tests/e.py'], 'use(parseConfig)\n'),
      'x.ts': 'function parseConfigFile() {}\n',
      'z.ts': 'export function parseConfig(text) {}\n',
    });
    const { rows } = await p.grep({ pattern: 'parseConfig', mode: 'paths' });
    assert.deepEqual(rows, ['z.ts', 'x.ts', 'd.ts', 'a.test.ts', 'tests/e.py', 'b.md', 'dist/c.js']);
  });

  it('holds the defining line, however many come before it', async () => {
    const uses = 'parseConfig(x);\n'.repeat(300);
    const p = await Project.of({
      ...each(
        numbered(150, (n) => `a${n}.ts`),
        uses,
      ),
      'z.ts': `${uses}function parseConfig(text) {}\n`,
    });
    const [row] = (await p.grep({ pattern: 'parseConfig', limit: 1 })).lines;
    assert.deepEqual([row.path, row.line, row.definition], ['z.ts', 301, true]);
    assert.match((await p.grep('parseConfig')).text, /\n301:function parseConfig/);
  });

  it('spreads over files, and says where the rest is', async () => {
    const p = await Project.of({ 'a.ts': 'use(needle)\n'.repeat(500), 'z.ts': 'use(needle)\n' });
    const answer = await p.grep({ pattern: 'needle', limit: 5 });
    assert.deepEqual(answer.rows, ['a.ts:1', 'a.ts:2', 'a.ts:3', 'a.ts:4', 'z.ts:1']);
    assert.match(
      answer.text,
      /^\[501 lines in 2 files; showing 1-5\]\n\[496 more; most in a\.ts \(496\)\..* offset: 5\]\n/,
    );
    const wide = await Project.of(
      each([...numbered(30, (n) => `src/net/${n}.c`), ...numbered(20, (n) => `src/usb/${n}.c`), 'a.c']),
    );
    assert.match(
      (await wide.grep({ pattern: 'needle', limit: 1 })).text,
      /50 more; most in src\/net\/ \(30\), src\/usb\/ \(20\)\./,
    );
  });

  it('names scopes in an answer of up to ten rows', async () => {
    const source =
      'class Store:\n    def load(self):\n        x = 1\n        return needle\n\n    def save(self):\n        pass\n';
    const p = await Project.of(
      each(
        numbered(11, (n) => `${n}.py`),
        source,
      ),
    );
    const few = await p.grep({ pattern: 'needle', exclude: ['10.py'] });
    assert.deepEqual(
      few.lines.map((row) => row.scope),
      Array(10).fill({ name: 'load', start_line: 2, end_line: 4 }),
    );
    assert.match(few.text, /\n0\.py\n\[.*load 2-4\]\n4: {8}return needle\n/);
    assert.equal((await p.grep('needle')).lines[0].scope, undefined);
  });

  it('shortens long lines before it drops a row', async () => {
    const p = await Project.of({ 'a.txt': `${'x'.repeat(900)} needle ${'y'.repeat(900)}\n`.repeat(30) });
    const answer = await p.grep('needle');
    assert.deepEqual([answer.count_returned, answer.outcome.text.length], [30, 1]);
    assert.ok(answer.text.length < 8_000 && answer.lines.every((row) => row.cut && row.text.includes('needle')));
    assert.ok((await p.grep({ pattern: 'needle', limit: 30 })).lines.every((row) => !row.cut));
  });

  it('holds one row at least, with its middle or its far context left out', async () => {
    const p = await Project.of({
      'a.txt': `start\n${numbered(9_000, (n) => `line ${n + 2} of the text\n`).join('')}end\n`,
    });
    const spanning = await p.grep({ pattern: 'start.*end', multiline: true });
    assert.match(spanning.text, /\n1:start\n2:line 2 [^]*\n\[\d+ lines of the match left out\]\n[^]*\n9002:end$/);
    assert.deepEqual(
      [spanning.lines[0].end_line, spanning.lines[0].cut, spanning.text.length < 8_000],
      [9002, true, true],
    );
    const wide = await p.grep({ pattern: 'line 5000 ', context_lines: 1_000 });
    assert.match(wide.text, /Context is cut to \d+ lines[^]*\n4999-line 4999 .*\n5000:line 5000 .*\n5001-/);
    assert.ok(wide.text.length < 8_000 && wide.text.length > 7_000);
  });

  it('goes in parts that the model is shown, and ends before 1 MB', async () => {
    const p = await Project.of({ 'a.txt': `needle ${'é'.repeat(900)}\n`.repeat(2_000) });
    const { outcome, text, truncated } = await p.grep({ pattern: 'needle', limit: 2_000 });
    assert.ok(outcome.text.every((part) => Buffer.byteLength(part) <= 8_000));
    assert.ok(outcome.text.slice(0, -1).every((part) => part.endsWith('\n')));
    assert.ok(truncated && Buffer.byteLength(text) <= 1_000_000 && Buffer.byteLength(text) > 990_000);
  });

  for (const mode of ['lines', 'paths', 'count', 'symbols']) {
    it(`is measured in bytes, and pages reach every row (${mode})`, async () => {
      const names = numbered(300, (n) => `${'日本語のフォルダ'.repeat(4)}/${n}.ts`);
      const p = await Project.of(each(names, `needle('${'語'.repeat(60)}');\n`));
      for (const [limit, maxBytes, most] of [
        [undefined, undefined, 7_999],
        [500, 19_990, 19_990],
      ]) {
        const seen: string[] = [];
        while (seen.length < 300) {
          const page = await p.grep({ pattern: 'needle', mode, limit, offset: seen.length }, { maxBytes });
          seen.push(...page.rows);
          assert.ok(Buffer.byteLength(page.text) <= most!);
          if (page.truncated) assert.ok(Buffer.byteLength(page.text) > most! - 700);
          assert.equal(page.text.includes(`offset: ${seen.length}]`), seen.length < 300);
          assert.ok(page.lines.every((row) => !row.cut));
        }
        assert.equal(new Set(seen).size, 300);
      }
    });
  }

  it('cuts a line that is longer than a page, between characters', async () => {
    const p = await Project.of({ 'a.txt': `needle ${'😀'.repeat(20_000)}\n` });
    const call = { pattern: 'needle', limit: 5, max_line_length: 100_000 };
    const { outcome, text, lines } = await p.grep(call, { maxBytes: 19_990 });
    assert.ok(lines[0].cut && Buffer.byteLength(text) <= 19_990 && Buffer.byteLength(text) > 19_000);
    assert.ok(outcome.text.every((part) => part.isWellFormed() && Buffer.byteLength(part) <= 8_000));
  });
});

describe('a page of symbols', () => {
  afterEach(() => Project.closeAll());

  it('has every definition before any reference, and leaves out comments and strings', async () => {
    const p = await Project.of({
      'a.ts': '// load it\nitems.map(load);\nconst s = "load";\nexport function load() {\n  return 1;\n}\n',
      'b.py': 'class Store:\n    def load(self):\n        pass\n',
    });
    const { rows, text } = await p.expect({ pattern: '^load$', mode: 'symbols' }, ['a.ts:4', 'b.py:2', 'a.ts:2']);
    assert.equal(rows[2], 'a.ts:2');
    assert.match(text, /\na\.ts\n\[function 4-6\]\n4:export function load\(\) \{\n2:items/);
    assert.match(text, /\nb\.py\n\[method of Store 2-3\]\n2: {4}def load/);
  });

  it('comes from plain words', async () => {
    const p = await Project.of({ 'a.py': 'def read_user_file(p):\n    pass\n\ndef other():\n    pass\n' });
    await p.expect({ pattern: 'read user file', mode: 'symbols' }, ['a.py:1']);
  });
});
