import assert from 'node:assert/strict';
import fc from 'fast-check';
import { SymbolFinder } from '../../../src/search/symbols/finder';
import { find, hits, places, WASM_FOLDER, type Files } from './corpus';

function many(count: number, make: (index: number) => [string, string]): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));
}

const lines = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${make(index)}\n`).join('');

describe('the order of symbols', () => {
  it('puts definitions first, a body before its declaration, and tests and generated files last', async () => {
    const files = {
      'a.c': 'void run(void) { load(); }\n',
      'a.h': 'int load(void);\n',
      'dist/a.c': 'int load(void) { return 0; }\n',
      'tests/a.c': 'int load(void) { return 0; }\n',
      'z.c': 'int load(void) { return 0; }\n',
    };
    assert.deepEqual(await places(files, 'load'), ['z.c:1', 'a.h:1', 'tests/a.c:1', 'dist/a.c:1', 'a.c:1']);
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

  it('puts source before examples', async () => {
    const files = { 'examples/a.py': 'load()\n', 'src/z.py': 'load()\n' };
    assert.deepEqual(await places(files, 'load'), ['src/z.py:1', 'examples/a.py:1']);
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
    const page = (await find(files, 'load')).slice(0, 15);
    assert.equal(new Set(page.map((hit) => hit.file.path)).size, 11);
  });

  it("starts an outline with many files' most used definitions, and leaves out locals", async () => {
    const helpers = lines(200, (at) => `export function helper${at}() {}`);
    const files = {
      'big.ts': `${helpers}export function mainEntry() {\n  const inner = () => 1;\n}\n`,
      ...many(10, (at) => [`m${at}.ts`, `import { mainEntry } from './big';\nexport class M${at} {\n  size = 1;\n}\n`]),
    };
    const list = await find(files, '.');
    assert.equal(list.total, 211);
    assert.ok(list.slice(0, 3).some((hit) => hit.name === 'mainEntry'));
    assert.equal(new Set(list.slice(0, 25).map((hit) => hit.file.path)).size, 11);
  });

  it('follows a given order of files in place of the ranking', async () => {
    const list = await find({ 'a.ts': lines(12, () => 'load();'), 'b.ts': 'load();\nfunction load() {}\n' }, 'load');
    const order = [...list.files.keys()].sort((a, b) => a.path.localeCompare(b.path));
    assert.deepEqual(
      list.slice(0, 20, order).map(({ file, line }) => `${file.path}:${line}`),
      [...Array.from({ length: 12 }, (_, at) => `a.ts:${at + 1}`), 'b.ts:1', 'b.ts:2'],
    );
  });

  it('holds each row once across pages, however the files are listed and whatever is cached', async () => {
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
    const other = new SymbolFinder(WASM_FOLDER);
    await fc.assert(
      fc.asyncProperty(project, pattern, fc.integer({ min: 3, max: 30 }), async (files, typed, size) => {
        const whole = await hits(files, typed);
        const reversed = Object.fromEntries(Object.entries(files).reverse());
        const paged = [];
        for (let start = 0; start < whole.length + size; start += size) {
          const list = await find(reversed, typed, {}, other);
          assert.equal(list.total, whole.length);
          assert.equal(
            [...list.files.values()].reduce((sum, rows) => sum + rows, 0),
            whole.length,
          );
          paged.push(...list.slice(start, start + size));
        }
        assert.deepEqual(paged, whole);
        assert.equal(new Set(whole.map((hit) => `${hit.file.path}:${hit.line}:${hit.name}`)).size, whole.length);
      }),
      { seed: 4, numRuns: 40 },
    );
  });
});
