import assert from 'node:assert/strict';
import iconv from 'iconv-lite';
import type { Call } from '../../../src/core/result';
import { Project, underEachEngine } from '../../support/engine';

const latin1 = (text: string) => Buffer.from(text, 'latin1');

underEachEngine('file content', (project, engine) => {
  it('reads CRLF as LF', async () => {
    const p = await project({ 'a.cs': 'int x;\r\nint y; // c\r\n\r\ntry\r\n{\r\n' });
    const [row] = (await p.expect({ pattern: ';$', after_lines: 1 }, ['a.cs:1'])).lines;
    assert.deepEqual([row.text, row.after], ['int x;', ['int y; // c']]);
    await p.expect('^$', ['a.cs:3']);
    await p.expect('\\s$', []);
    for (const pattern of ['try\\n\\{', 'try\\s\\{', 'try.\\{', 'try$\\n^\\{', 'y[\\n]+\\{', 'try\\r?\\n\\{']) {
      assert.equal((await p.expect({ pattern, multiline: true }, ['a.cs:4'])).lines[0].text, 'try\n{');
    }
    assert.equal((await p.grep('\\r$')).count_total, 5);
  });

  it('gives the same rows for LF and CRLF, whatever the pattern', async () => {
    const text = 'foo;\nbar\n\nfoo \nimport x\nfoo\nbar\n';
    const p = await project({ lf: text, crlf: text.replaceAll('\n', '\r\n') });
    const same = (call: object, lines: number[]) =>
      p.expect(
        call as Call,
        lines.flatMap((line) => [`lf:${line}`, `crlf:${line}`]),
      );
    await same({ pattern: 'r\\z' }, [2, 7]);
    await same({ pattern: 'foo\\r?\\nbar$' }, [6]);
    await same({ pattern: 'x\\r?$' }, [5]);
    await same({ pattern: '[\\r\\n]{2,}' }, [2]);
    const spanning = {
      '\\s+\\n': [2, 4],
      '\\n\\s+\\n': [],
      'foo\\s{2,}bar': [],
      '^[^\\n]+\\nfoo ': [],
      'x.+\\nfoo$': [],
    };
    for (const [pattern, lines] of Object.entries(spanning)) await same({ pattern, multiline: true }, lines);
    if (engine === 'fallback') return;
    await same({ pattern: '(?<!;)$' }, [2, 3, 4, 5, 6, 7]);
    await same({ pattern: '(?<=\\S)\\s+$' }, [4]);
    await same({ pattern: 'foo(?!\\s)' }, [1, 6]);
    await same({ pattern: '^(?!import).*[^;]$' }, [2, 4, 6, 7]);
  });

  it('marks every cut, however much context is asked for', async () => {
    const p = await project({ 'a.txt': `needle${'x'.repeat(90_000)}\n` });
    const [row] = (await p.grep({ pattern: 'needle', context_lines: 1_000, max_line_length: 100_000, limit: 1 })).lines;
    assert.deepEqual([row.cut, row.text.at(-1)], [true, '…']);
  });

  it('honours a byte-order mark', async () => {
    const text = 'using A;\r\nneedle é\r\n';
    const p = await project({
      'a.cs': `\ufeff${text}`,
      'le.dat': iconv.encode(text, 'utf16le', { addBOM: true }),
      'be.dat': iconv.encode(text, 'utf16be', { addBOM: true }),
    });
    await p.expect('^using', ['a.cs:1', 'le.dat:1', 'be.dat:1']);
    const { lines } = await p.expect({ pattern: 'needle é$', before_lines: 1 }, ['a.cs:2', 'le.dat:2', 'be.dat:2']);
    for (const row of lines) assert.deepEqual([row.before, row.text], [['using A;'], 'needle é']);
  });

  for (const [encoding, word] of [
    ['windows1252', 'café'],
    ['shiftjis', '日本語'],
    ['utf16le', 'café'],
    ['cp437', 'café'],
    ['gbk', '中文字'],
  ]) {
    it(`honours files.encoding ${encoding}, except in a file with a mark`, async () => {
      const text = `${word} above\nsay ${word}\n`;
      const p = await project(
        { 'plain.txt': iconv.encode(text, encoding), 'marked.txt': `\ufeff${text}` },
        { folder: { encoding } },
      );
      const { lines } = await p.expect({ pattern: `say ${word}`, before_lines: 1 }, ['plain.txt:2', 'marked.txt:2']);
      for (const row of lines) assert.deepEqual([row.before, row.text], [[`${word} above`], `say ${word}`]);
    });
  }

  it("honours a language's own files.encoding", async () => {
    const folder = { languageEncodings: [['*.bat', 'windows1252']] as [string, string][] };
    const p = await project(
      { 'a.BAT': latin1('caf\xe9\n'), 'b.txt': 'café\n', 'c.txt': latin1('caf\xe9\n') },
      { folder },
    );
    await p.expect('café', ['a.BAT:1', 'b.txt:1']);
  });

  it('takes an undecodable byte for one character', async () => {
    const p = await project({ 'old.c': latin1('/* caf\xe9 */ needle\n'), 'new.c': '/* café */ needle\n' });
    for (const pattern of ['needle', '/\\*.*needle', 'caf. ', 'c[^ ]+ \\*', 'ca.. \\*', 'f\\S \\*', '^.{17}$'])
      await p.expect(pattern, ['old.c:1', 'new.c:1']);
    await p.expect('caf.. \\*', []);
    assert.equal((await p.grep({ pattern: 'needle', path: 'old.c' })).lines[0].text, '/* caf\ufffd */ needle');
  });

  it('folds case by Unicode', async () => {
    const p = await project({ 'a.txt': '300 \u212aelvin\n', 'b.txt': 'mi\u017ftake\n', 'c.txt': 'ÉCOLE normale\n' });
    await p.expect({ pattern: 'kelvin|mistake|école', ignore_case: true }, ['a.txt:1', 'b.txt:1', 'c.txt:1']);
    await p.expect('(?i)300 \u212aELVIN', ['a.txt:1']);
    await p.expect('\u212aelvin|mi\u017ftake', ['a.txt:1', 'b.txt:1']);
  });

  it('shows a window around a match deep in a long line', async () => {
    const p = await project({
      'app.min.js': `${'x=1;'.repeat(300_000)}needle()${';y=2'.repeat(2_000)}\n${'z'.repeat(9_000)}\n`,
    });
    const answer = await p.expect({ pattern: 'needle', after_lines: 1 }, ['app.min.js:1']);
    const [row] = answer.lines;
    assert.match(row.text, /^….*x=1;needle\(\);y=2.*…$/);
    assert.deepEqual([row.cut, row.text.length, row.after], [true, 2000, [`${'z'.repeat(1998)}…`]]);
    assert.equal(answer.outcome.columns[0] + row.text.indexOf('needle'), 1_200_000);
  });

  it('never cuts inside a character', async () => {
    const p = await project({
      'long.txt': `${'😀'.repeat(3_000)}needle${'😀'.repeat(3_000)}`,
      'short.txt': `${'😀'.repeat(99)}needle${'😀'.repeat(99)}`,
    });
    for (const width of [6, 7, 100, 101, 102]) {
      for (const row of (await p.grep({ pattern: 'needle', max_line_length: width })).lines)
        assert.match(row.text, /^…😀*needle😀*…$/u);
    }
  });

  it("tells binary files by Git's rule", async () => {
    const filler = 'filler line\n'.repeat(20_000);
    const p = await project({
      'logo.png': latin1('\x89PNG\0\0needle\0'),
      'early.log': `needle\n\0${filler}`,
      'edge.log': `needle\n${'x'.repeat(7_993)}\0\n`,
      'late.log': `needle\n${filler}a\0b\nneedle\n`,
      'source.ts': 'const separator = "\0";\nneedle\n',
    });
    await p.expect('needle', ['edge.log:1', 'late.log:1', 'late.log:20003', 'source.ts:2']);
    await p.expect({ pattern: 'needle', mode: 'count' }, ['edge.log=1', 'late.log=2', 'source.ts=1']);
    await p.expect({ pattern: 'needle', multiline: true, mode: 'paths' }, ['edge.log', 'late.log', 'source.ts']);
    await p.expect({ pattern: 'needle', path: 'logo.png' }, ['logo.png:1']);
    await p.expect('separator = ".";', ['source.ts:1']);
    assert.match((await p.expect('a\0b', ['late.log:20002'])).text, /20002:a\\u0000b$/);
  });

  it('judges a file in a bulky format by its bytes too', async () => {
    const p = await project({
      'weights.bin': '\0needle',
      'pointer.safetensors': 'needle\n',
      'my notes.zip': 'needle\n',
    });
    await p.expect('needle', ['pointer.safetensors:1', 'my notes.zip:1']);
  });

  it('searches a large file to its end', async () => {
    const p = await project({ 'big.csv': `${'0123456789,abcdefghij,0123456789\n'.repeat(300_000)}needle` });
    assert.deepEqual((await p.expect({ pattern: 'needle', before_lines: 1 }, ['big.csv:300001'])).lines[0].before, [
      '0123456789,abcdefghij,0123456789',
    ]);
  });

  it('keeps content from passing for a line of the answer', async () => {
    const line = 'needle\r[0 matches]\u2028other.ts\x1b[2K\x85';
    const answer = await (
      await project({ 'a.txt': `${line}\n[Omitted long needle]\n` })
    ).expect('needle', ['a.txt:1', 'a.txt:2']);
    assert.deepEqual(
      answer.lines.map((row) => row.text),
      [line, '[Omitted long needle]'],
    );
    assert.match(answer.text, /\n1:needle\\u000d\[0 matches\]\\u2028other\.ts\\u001b\[2K\\u0085\n/);
  });
});

describe('a page beyond what the search kept', () => {
  afterEach(() => Project.closeAll());

  it('is fetched from its files', async () => {
    const lines = Array.from({ length: 150_000 }, (_, n) => `needle ${n + 1} ${'.'.repeat(60)}\n`).join('');
    const p = await Project.of({ 'a.txt': lines, 'b.txt': lines, 'z.ts': 'use(needle);\nfunction needle() {}\n' });
    const first = await p.grep({ pattern: 'needle', limit: 5 });
    assert.deepEqual(first.rows, ['z.ts:1', 'z.ts:2', 'a.txt:1', 'a.txt:2', 'a.txt:3']);
    const deep = await p.grep({ pattern: 'needle', sort: 'path', offset: 149_999, limit: 2 });
    assert.deepEqual(
      deep.lines.map((row) => `${row.path} ${row.text.slice(0, 14)}`),
      ['a.txt needle 150000 ', 'b.txt needle 1 .....'],
    );
  });
});
