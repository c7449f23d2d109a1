import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Project } from '../../support/engine';
import type { Files } from '../../support/files';
import { find, hits, places, symbols } from './search';

function many(count: number, make: (index: number) => [string, string]): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));
}

const lines = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${make(index)}\n`).join('');

describe('the order of symbols', () => {
  it('puts definitions first, source before tests and generated files, and bodies before declarations', async () => {
    const files = {
      'a.c': 'void run(void) { load(); }\n',
      'a.h': 'int load(void);\n',
      'dist/a.c': 'int load(void) { return 0; }\n',
      'tests/a.c': 'int load(void) { return 0; }\n',
      'z.c': 'int load(void) { return 0; }\n',
    };
    assert.deepEqual(await places(files, 'load'), ['z.c:1', 'tests/a.c:1', 'dist/a.c:1', 'a.h:1', 'a.c:1']);
  });

  for (const used of ['a', 'z']) {
    const files = {
      'a.ts': 'export function load() {}\nexport class Aa {}\n',
      'z.ts': 'export function load() {}\nexport class Zz {}\n',
      ...many(3, (at) => [`m${at}.ts`, `import { ${used.toUpperCase()}${used} } from './${used}';\nfunction m() {}\n`]),
    };

    it(`puts ${used}.ts first when the other files refer to it`, async () => {
      assert.equal((await places(files, 'load'))[0], `${used}.ts:1`);
      assert.equal((await places(files, '.'))[0], `${used}.ts:1`);
    });
  }

  it('does not rank a file by mentions in comments', async () => {
    const files = {
      'a.py': 'def alpha_one(): pass\n',
      'z.py': 'def omega_one(): pass\n',
      'user.py': 'omega_one()\n',
      ...many(5, (at) => [`m${at}.py`, '# alpha_one\n']),
    };
    assert.deepEqual(await places(files, '.'), ['z.py:1', 'a.py:1']);
  });

  it('puts source before examples, as lines mode does', async () => {
    for (const text of ['load()\n', 'def load(): pass\n']) {
      const files = { 'examples/a.py': text, 'src/z.py': text };
      for (const mode of ['symbols', 'lines'])
        assert.deepEqual(await places(files, 'load', { mode }), ['src/z.py:1', 'examples/a.py:1']);
    }
  });

  it('gives an annotated method the range that lines mode does', async () => {
    const p = await Project.of({ 'A.java': 'class A {\n  @X\n  @Y\n  void go() {\n    bar();\n  }\n}\n' });
    assert.match((await p.grep('bar')).text, /\[in go 2-6\]/);
    const { text } = await p.grep({ pattern: 'go|bar', mode: 'symbols' });
    assert.match(text, /\[method of A 2-6\]\n4: {2}void go\(\) \{\n5:/);
    p.close();
  });

  it('puts first, in lines mode too, a field that one line cannot tell from a local variable', async () => {
    const files = { 'a.c': 'use(s.body);\n', 'z.c': `${'// body\n'.repeat(5)}struct s {\n  char body;\n};\n` };
    for (const mode of ['symbols', 'lines'])
      assert.deepEqual(await places(files, 'body', { mode, limit: 1 }), ['z.c:7']);
  });

  it('puts a local variable first in lines mode only where nothing defines its name', async () => {
    const files = { 'a.ts': 'use(lazy);\n', 'z.test.ts': 'it(() => {\n  const lazy = 1;\n});\n' };
    assert.deepEqual(await places(files, 'lazy', { mode: 'lines' }), ['z.test.ts:2', 'a.ts:1']);
    const defined = { ...files, 'm.ts': 'export const lazy = 1;\n' };
    assert.deepEqual(await places(defined, 'lazy', { mode: 'lines' }), ['m.ts:1', 'a.ts:1', 'z.test.ts:2']);
  });

  it('puts first the definition that the users of a name mean, in a scope too large to rank whole', async () => {
    const files = {
      'a/stubs.h': 'void take(void) {}\nvoid print_line(void) {}\nvoid free_block(void) {}\n',
      'z/heap.h': 'void take(void) {}\n',
      ...many(320, (at) => [`m${at}.c`, '#include <heap.h>\nvoid f(void) { take(); print_line(); free_block(); }\n']),
    };
    assert.equal((await places(files, 'take'))[0], 'z/heap.h:1');
  });

  it('spreads a first page over files', async () => {
    const files = { 'a.ts': lines(300, () => 'load();'), ...many(10, (at) => [`m${at}.ts`, 'load();\n']) };
    assert.equal((await find(files, 'load', { limit: 15 })).outcome.files.length, 11);
  });

  it("starts an outline with many files' most used definitions, and leaves out locals", async () => {
    const helpers = lines(200, (at) => `export function helper${at}() {}`);
    const files = {
      'big.ts': `${helpers}export function mainEntry() {\n  const inner = () => 1;\n}\n`,
      ...many(10, (at) => [`m${at}.ts`, `import { mainEntry } from './big';\nexport class M${at} {\n  size = 1;\n}\n`]),
    };
    const { count_total, outcome } = await find(files, '.', { limit: 25 });
    assert.deepEqual([count_total, outcome.files.length], [211, 11]);
    assert.ok((await hits(files, '.', { limit: 3 })).some((hit) => hit.name === 'mainEntry'));
  });

  it('goes file by file and line by line when sorted by path', async () => {
    const files = { 'a.ts': lines(12, () => 'load();'), 'b.ts': 'load();\nfunction load() {}\n' };
    const expected = [...Array.from({ length: 12 }, (_, at) => `a.ts:${at + 1}`), 'b.ts:1', 'b.ts:2'];
    assert.deepEqual(await places(files, 'load', { sort: 'path' }), expected);
  });

  it('holds each row once across pages, whatever is cached', async () => {
    const name = fc.constantFrom('load', 'loadAll', 'save_all', 'Store');
    const line = fc
      .tuple(name, name, fc.nat(2))
      .map(
        ([a, b, shape]) => [`function ${a}() {\n  ${b}();\n}`, `${a}(${b});`, `class ${a} {\n  ${b}() {}\n}`][shape],
      );
    const path = fc.constantFrom('a.js', 'b.js', 'lib/a.js', 'test/c.js', 'lib/d.js');
    const project = fc.dictionary(
      path,
      fc.array(line, { maxLength: 20, size: 'max' }).map((all) => all.join('\n')),
    );
    const pattern = fc.constantFrom('.', 'load', 'load all', 'Store.load');
    const other = await Project.of({});
    const keys = ({ results }: { results: unknown[] }) => results.map((row) => JSON.stringify(row));
    await fc.assert(
      fc.asyncProperty(project, pattern, fc.integer({ min: 10, max: 40 }), async (files, typed, limit) => {
        const whole = keys(await find(files, typed));
        other.moveTo(files);
        const paged = [];
        for (let offset = 0; offset < whole.length; offset += limit)
          paged.push(...keys(await symbols(other, typed, { offset, limit })));
        assert.deepEqual(paged.sort(), whole.sort());
        assert.equal(new Set(whole).size, whole.length);
      }),
      { seed: 4, numRuns: 20 },
    );
    other.close();
  });
});
