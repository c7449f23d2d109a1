import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import type { SymbolRow } from '../../../src/core/result';
import { Project } from '../../support/engine';
import { each, folderWith, itOnPosix, numbered, write } from '../../support/files';
import { describeHit, find, hits, places, symbols } from './search';

/** A `ripgrepCommand` that runs a shell script when ripgrep is given this flag. `$0` is ripgrep. */
const onFlag = (flag: string, script: string) => [
  'sh',
  '-c',
  `case "$*" in *${flag}*) ${script};; esac; exec "$0" "$@"`,
  '${rg}',
];
/** A file that was written a moment ago is not cached. */
const settle = () => setTimeout(80);

describe('the limits of symbols mode', () => {
  afterEach(() => {
    mock.restoreAll();
    Project.closeAll();
  });

  it('parses no unchanged file for a second outline, and sees a change on disk or unsaved', async () => {
    const p = await Project.of({ 'one.go': 'func One() {}\n', 'two.go': 'func Two() {}\n' });
    const names = async (limit?: number) =>
      (await symbols(p, '.', { limit })).results.map((row) => (row as SymbolRow).name);
    await settle();
    assert.deepEqual(await names(), ['One', 'Two']);
    const { mock: opens } = mock.method(fs, 'openSync');
    await names(1);
    assert.ok(!opens.calls.some((call) => String(call.arguments[0]).endsWith('two.go')));
    write(p.root, { 'two.go': 'func Six() {}\n' });
    await settle();
    assert.deepEqual(await names(), ['One', 'Six']);
    for (const name of ['Red', 'Tan']) {
      p.edit('two.go', `func ${name}() {}\n`);
      assert.deepEqual(await names(), ['One', name]);
    }
  });

  it('reports an unreadable file, and tries it again', async () => {
    const p = await Project.of({ 'locked.go': 'func Locked() {}\n' });
    await settle();
    const open = fs.openSync;
    mock.method(fs, 'openSync', (...args: Parameters<typeof open>) => {
      if (String(args[0]).endsWith('locked.go')) throw Object.assign(new Error('closed'), { code: 'EACCES' });
      return open(...args);
    });
    const failed = await symbols(p, '.');
    assert.deepEqual([failed.rows, failed.partial], [[], true]);
    mock.restoreAll();
    await p.expect({ pattern: '.', mode: 'symbols' }, ['locked.go:1']);
  });

  itOnPosix("never shows another line's text for a file that is edited once it is parsed", async () => {
    // Files are listed to settle which definition comes first.
    const ripgrepCommand = onFlag(
      '--files',
      "printf 'other = 1\\ndef load(): pass\\n' > ../a; cmp -s ../a a.py || cp ../a a.py",
    );
    const p = await Project.of(each(['a.py', 'b.py'], 'def load(): pass\n'), { settings: { ripgrepCommand } });
    const { lines } = await p.expect({ pattern: 'load', mode: 'symbols' }, ['a.py:2', 'b.py:1']);
    assert.ok(lines.every((row) => row.text === 'def load(): pass'));
  });

  itOnPosix('keeps what it has parsed when time runs out, a likely definer first', async () => {
    // Names are matched once for each 2 MB of text, and the second time never ends.
    const count = path.join(folderWith(), 'count');
    const ripgrepCommand = onFlag('--json', `echo >> ${count}; [ $(wc -l < ${count}) -lt 2 ] || sleep 60`);
    const filler = `-- ${'x'.repeat(5_000)}\n`;
    const users = numbered(500, (n) => `${n}`).map((n) => [`z/z/${n}.hs`, `${filler}x = load${n} 1\n`]);
    const p = await Project.of(
      { ...Object.fromEntries(users), 'z/z/0a.py': 'def load(): pass\n' },
      { settings: { ripgrepCommand, timeoutSeconds: 3 } },
    );
    const { rows, partial, codes } = await symbols(p, 'load');
    assert.deepEqual([rows, partial, codes], [['z/z/0a.py:1'], true, ['timeout']]);
  });

  it('stops when aborted, and serves the next search', async () => {
    const p = await Project.of({ 'long.js': 'load(1, [2, 3]);\n'.repeat(15_000) });
    const signal = AbortSignal.timeout(60);
    await assert.rejects(p.grep({ pattern: 'load', mode: 'symbols' }, { signal }), { name: 'TimeoutError' });
    await p.moveTo({ 'next.js': '\nfunction load() {}' }).expect({ pattern: 'load', mode: 'symbols' }, ['next.js:2']);
  });

  it('serves searches that overlap', async () => {
    const counts = [1_000, 2_000, 3_000];
    const p = await Project.of(Object.fromEntries(counts.map((n) => [`${n}.js`, 'load(1, [2]);\n'.repeat(n)])));
    const found = await Promise.all(counts.map((n) => symbols(p, 'load', { path: `${n}.js` })));
    assert.deepEqual(
      found.map(({ count_total }) => count_total),
      counts,
    );
  });

  // An engine with no grammars fails on any file that it tries to parse.
  async function unparsedRows(name: string, text: string): Promise<string[]> {
    const p = await Project.of({ [name]: text }, { options: { wasm: folderWith() } });
    return ((await symbols(p, '^load$')).results as SymbolRow[]).map(describeHit);
  }

  it('fails, and does not answer with less, when a grammar is missing', async () => {
    await assert.rejects(unparsedRows('a.js', 'load();'), /ENOENT/);
  });

  it('reads a huge file by the lexical rules', async () => {
    const filler = `// ${'load '.repeat(19)}\n\nlet x;\n`.repeat(25_000);
    const text = `${filler}function load() {\n  load();\n}\n`;
    assert.deepEqual(await unparsedRows('huge.js', text), ['75001-75003 function load', '75002 call load in load']);
  });

  it('finds a definition in the middle of a minified line', async () => {
    const filler = 'a("load");'.repeat(6_000);
    const [row, ...rest] = await unparsedRows('a.min.js', `${filler}function load(){}${filler}`);
    assert.match(row, /^1-1 function load/);
    assert.deepEqual(rest, []);
  });

  it('keeps the column in a line of several megabytes', async () => {
    const filler = 'a(function(){b("load")});'.repeat(50_000);
    const { lines, outcome } = await find({ 'b.min.js': `\n${filler}load();${filler}` }, 'load');
    assert.deepEqual(
      lines.map(({ line, text }, i) => [line, outcome.columns[i] + text.indexOf('load()')]),
      [[2, filler.length]],
    );
  });

  it('names a file that is too large to parse, with rows or without, and does not call that a timeout', async () => {
    const p = await Project.of({ 'huge.c': `int load;\n${'\n'.repeat(34_000_000)}` });
    for (const rows of [[], ['small.c:1']]) {
      const answer = await symbols(p, '^load$');
      assert.deepEqual([answer.rows, answer.partial], [rows, true]);
      assert.match(answer.text, /unreadable: .*huge\.c \(too large for symbols mode/);
      assert.doesNotMatch(answer.text, /time ran out|found nothing/i);
      write(p.root, { 'small.c': 'int load;\n' });
    }
  });

  it('finds what it can in a file that is being edited', async () => {
    const text = 'function broken( {\n  if (\n}\n\nexport function load() {\n  return 1;\n}\n';
    assert.deepEqual(
      (await hits({ 'a.ts': text }, 'load')).map(({ line, role }) => [line, role]),
      [[5, 'definition']],
    );
  });

  it('survives deep nesting', async () => {
    const text = `${'f(() => {\n'.repeat(3_000)}load();\n${'});\n'.repeat(3_000)}`;
    assert.deepEqual(await places({ 'deep.js': text }, 'load'), ['deep.js:3001']);
  });
});
