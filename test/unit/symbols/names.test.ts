import assert from 'node:assert/strict';
import { describeHit, find, hits, likely, places } from './search';

const MARK = '[less likely from here on: these may only share the name]';

describe('a qualified name', () => {
  const FILES = {
    'task.cs': 'interface ITask { void Run(); }\nclass Backup\n    : ITask { public void Run() { } }\n',
    'queue.cs':
      'class Queue {\n  ITask Next { get; }\n  void Go() { Next.Run(); }\n  void Stop() { Engine.Run(); }\n}\n',
    'engine.cs': 'class Engine {\n  static void Run() { }\n  void Start() { Run(); }\n}\n',
  };
  const LIKELY = ['task.cs:1', 'task.cs:3', 'queue.cs:3'];
  const OTHERS = ['engine.cs:2', 'engine.cs:3', 'queue.cs:4'];

  it('puts the member, its implementations and its callers before the rest, and drops nothing', async () => {
    assert.deepEqual(await places(FILES, 'ITask.Run'), [...LIKELY, ...OTHERS]);
    assert.deepEqual(await likely(FILES, 'ITask.Run'), LIKELY);
    assert.deepEqual((await places(FILES, 'unknown.Run')).sort(), [...LIKELY, ...OTHERS].sort());
  });

  for (const sort of ['relevance', 'path']) {
    it(`has each row on its own side of the mark on every page, sorted by ${sort}`, async () => {
      const rowsIn = (text = ''): string[] =>
        text
          .split('\n\n')
          .flatMap((block) => block.match(/^\d+(?=:)/gm)?.map((n) => `${block.split('\n')[0]}:${n}`) ?? []);
      for (const limit of [1, 2, 6]) {
        const [above, below]: string[][] = [[], []];
        for (let offset = 0; offset < 6; offset += limit) {
          const [first, second] = (await find(FILES, 'ITask.Run', { limit, offset, sort })).text.split(MARK);
          above.push(...rowsIn(first));
          below.push(...rowsIn(second));
        }
        assert.deepEqual([above.sort(), below.sort()], [LIKELY.toSorted(), OTHERS]);
      }
    });
  }

  it('is the only reason for a mark here', async () => {
    assert.ok(!(await find(FILES, 'Run')).text.includes(MARK));
  });

  it("takes no other language's definition for an inherited member", async () => {
    const files = {
      'a.py': 'photo.save()\n',
      'base.py': 'class Base:\n  def save(): pass\n',
      'b.js': 'function save() {}\n',
    };
    assert.deepEqual(await likely(files, 'Photo.save'), ['base.py:2', 'a.py:1']);
  });

  it('finds a line likely if any use on it is', async () => {
    const files = { ...FILES, 'z.cs': 'class Z { void Go(ITask task) { Engine.Run(task.Run()); } }\n' };
    assert.ok((await likely(files, 'ITask.Run')).includes('z.cs:1'));
  });
});

describe('names as each language writes them', () => {
  const RUBY = {
    'post.rb': [
      'class Post',
      '  def title; end',
      '  def title=(text); end',
      '  scope :shown, -> { all }',
      '  def shown?; end',
      '  has_many :notes',
      'end',
    ].join('\n'),
    'use.rb': 'post.title = 1\nPost.shown\npost.shown?\n',
  };

  it("tells Ruby's setters and predicates from the plain name", async () => {
    for (const pattern of ['Post#title=', 'title=']) {
      assert.deepEqual(await likely(RUBY, pattern), ['post.rb:3', 'use.rb:1']);
    }
    assert.deepEqual(await places(RUBY, 'def title='), ['post.rb:3']);
    for (const pattern of ['shown?', 'Post#shown?']) {
      assert.deepEqual(await likely(RUBY, pattern), ['post.rb:5', 'use.rb:3']);
    }
    assert.equal((await places(RUBY, 'shown'))[0], 'post.rb:4');
  });

  it('still reads a last ? as a regex where no name ends in one', async () => {
    assert.deepEqual(await likely({ 'a.py': 'user = 1\nusers = 2\n' }, 'users?'), ['a.py:1', 'a.py:2']);
  });

  it("takes Rails' scopes and associations for definitions, in both modes", async () => {
    for (const mode of ['symbols', 'lines']) {
      const rows = await hits(RUBY, 'notes|shown', { mode });
      assert.deepEqual(rows.flatMap((row) => (row.definition ? row.line : [])).sort(), [4, 5, 6]);
    }
  });

  it("reads PHP's namespaces", async () => {
    const files = {
      'app/Files/Photo.php': '<?php\nnamespace App\\Files;\nclass Photo {\n  function store() {}\n}\n',
      'app/Cache.php': '<?php\nclass Cache {\n  function store() {}\n}\n',
    };
    for (const pattern of [String.raw`App\Files\Photo::store`, String.raw`App\\Files\\Photo::store`]) {
      assert.deepEqual(await likely(files, pattern), ['app/Files/Photo.php:4']);
    }
    assert.deepEqual(await likely(files, String.raw`\App\Files\Photo`), ['app/Files/Photo.php:3']);
  });

  it('takes a renaming export and the keys of an object for definitions', async () => {
    const text = [
      "export { one as it } from './a';",
      'export { two as it };',
      'export default { it: 1 };',
      "const TABLE = Object.freeze({ inner: { 'it': 1 } });",
      'module.exports = { it: 1 };',
      'const ROWS = [{ it: 1 }];',
      "import { three as it } from './b';",
    ].join('\n');
    for (const path of ['a.ts', 'a.js']) {
      assert.deepEqual((await hits({ [path]: text }, '^it$', { sort: 'path' })).map(describeHit), [
        ...['1-1 alias it', '2-2 alias it', '3-3 key it', '4-4 key it', '5-5 key it'],
        ...['6 use it', '7 import it'],
      ]);
    }
  });
});
