import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { FileCache } from '../../../src/search/symbols/cache';
import type { CorpusFile } from '../../../src/search/symbols/corpus';
import { SymbolFinder } from '../../../src/search/symbols/finder';
import { describeHit, find, finder, hits, MemoryCorpus, places, unhurried, WASM_FOLDER } from './corpus';

const LOAD = { pattern: 'load', literal: false };
const OUTLINE = { pattern: '.', literal: false };

describe('the limits of symbols mode', () => {
  it('reads no unchanged file for a second outline, and sees a change', async () => {
    const files = { 'one.go': 'func One() {}\n', 'two.go': 'func Two() {}\n' };
    await finder.find(OUTLINE, new MemoryCorpus(files, OUTLINE), unhurried());
    const corpus = new MemoryCorpus({ ...files, 'two.go': 'func Six() {}\n' }, OUTLINE);
    const list = await finder.find(OUTLINE, corpus, unhurried());
    assert.deepEqual(corpus.reads, ['two.go']);
    assert.deepEqual(
      list.slice(0, 9).map((hit) => hit.name),
      ['One', 'Six'],
    );
  });

  it('tries an unreadable file again', async () => {
    const files = { 'locked.go': 'func Locked() {}\n' };
    const failing = new MemoryCorpus(files, OUTLINE);
    failing.read = (): undefined => undefined;
    assert.equal((await finder.find(OUTLINE, failing, unhurried())).total, 0);
    assert.deepEqual(await places(files, '.'), ['locked.go:1']);
  });

  it('drops the least recently used entries of a full cache', () => {
    const cache = new FileCache<{ bytes: number }>(25_000);
    for (const key of ['a', 'b']) cache.set(key, '1', { bytes: 10_000 });
    cache.get('a', '1');
    cache.set('c', '1', { bytes: 10_000 });
    assert.deepEqual(
      ['a', 'b', 'c'].filter((key) => cache.get(key, '1')),
      ['a', 'c'],
    );
  });

  it('counts the files that a passed deadline leaves out', async () => {
    for (const query of [LOAD, OUTLINE]) {
      const corpus = new MemoryCorpus({ 'a.ts': 'load();', 'b.ts': 'load();', 'c.txt': 'load' }, query);
      const list = await finder.find(query, corpus, { ...unhurried(), deadline: performance.now() });
      assert.deepEqual([list.total, list.unparsed], [0, 2]);
    }
  });

  it('takes a likely definer before the many files that only use a name', async () => {
    const files = Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`a${at}.hs`, 'x = load 1\n']));
    const corpus = new MemoryCorpus({ ...files, 'z/z/z.py': 'def load(): pass\n' }, LOAD);
    // Time runs out once every file has been looked at, and before the users are tagged.
    const now = mock.method(performance, 'now', () => (corpus.reads.length > 501 ? 1e12 : 0));
    const list = await finder.find(LOAD, corpus, { ...unhurried(), deadline: 1e9 }).finally(() => now.mock.restore());
    assert.deepEqual(
      list.slice(0, 9).map((hit) => hit.file.path),
      ['z/z/z.py'],
    );
    assert.equal(list.unparsed, 500);
  });

  it('stops when aborted, and serves the next search', async () => {
    const controller = new AbortController();
    const files = { 'long.js': 'load(1, [2, 3]);\n'.repeat(15_000) };
    const corpus = new MemoryCorpus(files, LOAD);
    const search = finder.find(LOAD, corpus, { deadline: Infinity, signal: controller.signal });
    setImmediate(() => controller.abort(new Error('stop')));
    await assert.rejects(search, /stop/);
    assert.deepEqual(await places({ 'next.js': '\nfunction load() {}' }, 'load'), ['next.js:2']);
  });

  it('serves searches that overlap', async () => {
    const found = await Promise.all(
      [1, 2, 3].map((count) => places({ [`at${count}.js`]: 'load(1, [2]);\n'.repeat(count * 1_000) }, 'load')),
    );
    assert.deepEqual(
      found.map((rows) => rows.length),
      [1_000, 2_000, 3_000],
    );
  });

  // A finder with no grammars fails on any file that it tries to parse.
  async function unparsedRows(path: string, text: string): Promise<string[]> {
    const list = await find({ [path]: text }, '^load$', {}, new SymbolFinder(`${WASM_FOLDER}/none`));
    return list.slice(0, 9).map(describeHit);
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
    const found = await hits({ 'b.min.js': `\n${filler}load();${filler}` }, 'load');
    assert.deepEqual(
      found.map(({ line, column }) => [line, column]),
      [[2, filler.length]],
    );
  });

  it('counts a file that is too large to read', async () => {
    const corpus = new MemoryCorpus({ 'a.c': 'int load;' }, LOAD);
    corpus.state = (): ReturnType<MemoryCorpus['state']> => ({ size: 2 ** 30, version: '1' });
    assert.equal((await finder.find<CorpusFile>(LOAD, corpus, unhurried())).unparsed, 1);
    assert.deepEqual(corpus.reads, []);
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
