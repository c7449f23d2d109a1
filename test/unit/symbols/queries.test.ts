import assert from 'node:assert/strict';
import fc from 'fast-check';
import { queryKind, readQuery } from '../../../src/search/symbols/query';
import type { Files } from '../../support/files';
import { find, hits, likely, places, tagsIn } from './search';

async function names(files: Files, pattern: string, options?: Record<string, unknown>): Promise<string[]> {
  return (await hits(files, pattern, options)).map((hit) => hit.name);
}

const functions = (...all: string[]): string => all.map((name) => `function ${name}() {}\n`).join('');

describe('queryKind', () => {
  const KINDS = {
    outline: ['.', '.*', '.+'],
    words: ['parse config file', 'retry  delay ', 'parse-config', 'größe ändern', 'type checker options'],
    name: ['load', '^load$', 'a|b', 'class Foo', 'Store.load', 'foo(', 'get.*User', 'parse .*file'],
  };
  for (const [kind, patterns] of Object.entries(KINDS)) {
    for (const pattern of patterns) {
      it(`reads "${pattern}" as ${kind}`, () => assert.equal(queryKind({ pattern, literal: false }), kind));
    }
  }

  it('takes a literal dot for no outline', () => assert.equal(queryKind({ pattern: '.', literal: true }), 'name'));
});

describe('symbols by name', () => {
  const FILES = { 'a.ts': functions('loadAll', 'load', 'Load', 'reload', 'save', 'get_user') };

  it('puts the exact name before names that hold it', async () => {
    assert.deepEqual(await names(FILES, 'load'), ['load', 'loadAll', 'reload']);
    assert.deepEqual(await names(FILES, 'load', { ignore_case: true }), ['load', 'Load', 'loadAll', 'reload']);
  });

  it('honours word and regex syntax', async () => {
    assert.deepEqual(await names(FILES, 'load', { word: true }), ['load']);
    assert.deepEqual(await names(FILES, '^(load|save)$'), ['load', 'save']);
    assert.deepEqual(await names(FILES, '^(re)?load$'), ['load', 'reload']);
    assert.deepEqual(await names(FILES, 'load(All)'), ['loadAll']);
    assert.deepEqual(await names(FILES, 'get.user'), ['get_user']);
  });

  it('gives one row for each name on a line', async () => {
    const files = { 'a.ts': 'function ab(n) { return ab(ac(ac(n))); }\n' };
    assert.deepEqual(
      (await hits(files, '^a[bc]$')).map((hit) => [hit.name, hit.role]),
      [
        ['ab', 'definition'],
        ['ac', 'reference'],
      ],
    );
  });

  it('counts columns in UTF-16 units, and finds names in any script', async () => {
    const files = { 'a.py': 'def größe(): pass\nx = "😀" + größe() + 𝑥größe\n' };
    assert.deepEqual(
      (await tagsIn('a.py', files['a.py'], ['größe'])).map((tag) => [tag.line, tag.column]),
      [
        [1, 4],
        [2, 11],
      ],
    );
    assert.deepEqual(await places(files, '^größe$'), ['a.py:1', 'a.py:2']);
  });

  it('takes no references from prose, data or binary files', async () => {
    const files = { 'a.go': 'func Load() {}\n', 'a.md': 'Call Load.\n', 'a.csv': 'Load,1', 'b.dat': 'Load()\0' };
    assert.deepEqual(await places(files, 'Load'), ['a.go:1']);
  });

  it('takes references from code that it has no rules for', async () => {
    assert.deepEqual(await places({ 'a.hs': 'main = load 1\n' }, 'load'), ['a.hs:1']);
  });

  it('never rules out a name that the pattern matches', () => {
    const pieces = String.raw`a b ab a? b* a+ . \w \x61 [ab] [^)] (a|b) (ab)? a{0,2} | ^ $ (?:b) \b`.split(' ');
    const regex = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((all) => all.join(''));
    fc.assert(
      fc.property(regex, fc.stringMatching(/^[abc]{1,5}$/), (pattern, name) => {
        const { hints, direct } = readQuery({ pattern, literal: false });
        return !new RegExp(pattern).test(name) || (direct && (hints?.some((hint) => name.includes(hint)) ?? true));
      }),
      { seed: 4, numRuns: 5_000 },
    );
  });
});

describe('symbols by a piece of code', () => {
  const FILES = {
    'store.py': 'class Store:\n    def load(self): pass\n    def load_all(self): pass\n',
    'cache.py': 'class Cache:\n    def load(self): pass\nclass CacheError: pass\nload_count = 0\n',
    'main.py': 'store.load()\nCache.load(x)\nthing.load()\nStore()\n',
  };
  const CASES: [string[], string[]][] = [
    [['class Store', 'class Store:', String.raw`^class\s+Store\b`, 'pub struct Store'], ['store.py:1']],
    [[String.raw`class \w+Error`, 'class .*Error'], ['cache.py:3']],
    [
      ['def load(', String.raw`def load\(`, 'def load(self)', 'async def load$'],
      ['cache.py:2', 'store.py:2'],
    ],
    [
      ['def load', 'func load', '(def|fn) load'],
      ['cache.py:2', 'store.py:2', 'store.py:3'],
    ],
    [['class Store|def load_all'], ['store.py:1', 'store.py:3']],
    [
      ['Store.load', String.raw`Store\.load`, 'Store::load', 'Store#load', 'Store.load(', 'Store.prototype.load'],
      ['main.py:1', 'main.py:3', 'store.py:2'],
    ],
    [
      ['load(', String.raw`load\(`, 'load()', String.raw`\.load\(`, 'self.load', '$load', 'void load('],
      ['cache.py:2', 'main.py:1', 'main.py:2', 'main.py:3', 'store.py:2'],
    ],
    [['thing.load'], ['cache.py:2', 'main.py:1', 'main.py:2', 'main.py:3', 'store.py:2']],
    [['Subclass.load_all'], ['store.py:3']],
    [
      ['new Store', 'Store '],
      ['main.py:4', 'store.py:1'],
    ],
    [['class Missing', 'nothing.load', 'def Store'], []],
  ];
  for (const [patterns, expected] of CASES) {
    for (const pattern of patterns) {
      it(`understands "${pattern}"`, async () => assert.deepEqual((await likely(FILES, pattern)).sort(), expected));
    }
  }

  it('understands literal text, and keeps the case option', async () => {
    assert.deepEqual(await places(FILES, 'def load_all(self):', { literal: true }), ['store.py:3']);
    assert.deepEqual(await places(FILES, 'class STORE'), []);
    assert.deepEqual(await places(FILES, 'class STORE', { ignore_case: true }), ['store.py:1']);
  });

  it("understands Go's receivers and packages", async () => {
    const files = {
      'config/read.go': 'func Load() {}\nfunc (s *Store) Load() {}\nfunc again() { Load() }\n',
      'main.go': 'func main() {\n\tconfig.Load()\n\tother.Load()\n}\n',
    };
    for (const pattern of ['func (s *Store) Load', String.raw`func \(s \*Store\) Load\(`]) {
      assert.deepEqual(await places(files, pattern), ['config/read.go:2']);
    }
    assert.deepEqual(await places(files, String.raw`func \(.*\) Load`), ['config/read.go:1', 'config/read.go:2']);
    assert.deepEqual(await likely(files, 'config.Load'), [
      'config/read.go:1',
      'main.go:2',
      'config/read.go:3',
      'main.go:3',
    ]);
  });

  it('takes the keys of a constant table for definitions, but not those of a local one', async () => {
    const text = 'const KEYS = {\n  UP: 1,\n} as const;\nfunction f() {\n  const own = { UP: 2 };\n}\n';
    const found = await hits({ 'a.ts': text }, 'UP');
    assert.deepEqual(
      found.map(({ line, kind }) => [line, kind]),
      [
        [2, 'key'],
        [5, 'use'],
      ],
    );
    assert.equal((await places({ 'a.ts': text }, 'KEYS.UP'))[0], 'a.ts:2');
  });

  it('keeps to the kind that was named when there is one', async () => {
    const files = { 'a.ts': 'class Row {}\ninterface RowView {}\n' };
    assert.deepEqual(await names(files, 'interface Row'), ['RowView']);
    assert.deepEqual(await names(files, 'type Row'), ['Row', 'RowView']);
  });
});

describe('symbols by plain words', () => {
  it('finds definitions in any casing style and order, the closest first', async () => {
    const all = ['tryToParseConfigFile', 'PARSE_CONFIG_FILE', 'ConfigFileParser', 'parseconfigfile', 'parseConfig'];
    const files = { 'a.ts': `${functions(...all)}parseconfigfile();\n` };
    assert.deepEqual(await names(files, 'parse config file'), [...all.slice(1, 4), all[0]]);
  });

  it('matches other forms of a word, but not other words that start or end like it', async () => {
    const all = ['userLogger', 'userLogin', 'userCatalog', 'logUsers', 'retryDelay', 'HTTPServer'];
    const files = { 'a.ts': functions(...all) };
    assert.deepEqual(await names(files, 'log the user'), ['userLogger', 'logUsers']);
    assert.deepEqual(await names(files, 'delay of retries'), ['retryDelay']);
    assert.deepEqual(await names(files, 'http server'), ['HTTPServer']);
  });

  it('finds files by name, unless they are binary or a symbol in them is a row', async () => {
    const files = {
      'retry-delay.yaml': 'a: 1\n',
      'retry/delay.ts': 'let x;\n',
      'retry_delay.png': '\0',
      'retryDelay.ts': `\n${functions('retryDelay')}`,
    };
    assert.deepEqual(await places(files, 'retry delay'), ['retryDelay.ts:2', 'retry-delay.yaml:1', 'retry/delay.ts:1']);
  });

  it('settles for most of the words, or for words shared with the class, when no name holds all', async () => {
    const files = { 'a.ts': `${functions('parseConfig', 'readFile')}class Cache {\n  evict() {}\n  clear() {}\n}\n` };
    assert.deepEqual(await names(files, 'parse config file'), ['parseConfig']);
    assert.deepEqual(await names(files, 'evict cache'), ['evict']);
    assert.match((await find(files, 'parse config file')).text, /no name has all the words/);
    assert.doesNotMatch((await find(files, 'parse config')).text, /no name has/);
  });

  it('reads words joined by hyphens as a name too', async () => {
    const files = { 'a.sh': 'make-release() {\n  :\n}\nmake-release\n', 'b.ts': functions('makeRelease') };
    assert.deepEqual(await places(files, 'make-release'), ['a.sh:1', 'b.ts:1', 'a.sh:4']);
  });

  it('reads a first word that is a keyword both ways', async () => {
    const files = { 'a.ts': 'class ClassLoader {}\nclass loader {}\nfunction other() {}\n' };
    assert.deepEqual(await names(files, 'class loader'), ['ClassLoader', 'loader']);
  });
});
