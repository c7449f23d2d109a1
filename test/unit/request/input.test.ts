import assert from 'node:assert/strict';
import { LIMITS } from '../../../src/core/limits';
import { settleGlobs } from '../../../src/request/globs';
import { readSearch } from '../../../src/request/search';

const read = (fields: object) => readSearch({ pattern: 'x', ...fields });

describe('input', () => {
  it('maps every other spelling, and prefers our own', () => {
    const search = read({
      '-A': 1,
      '-B': 2,
      context: 3,
      output_mode: 'files_with_matches',
      includeIgnoredFiles: true,
      maxResults: 4,
    });
    assert.deepEqual(
      [search.after, search.before, search.mode, search.limit, search.input.include_all],
      [1, 2, 'paths', 4, true],
    );
    assert.equal(read({ '-C': 5 }).before, 5);
    assert.deepEqual(
      [
        read({ head_limit: 9, limit: 7 }).limit,
        read({ limit: 7, head_limit: 9 }).limit,
        read({ limit: 0, head_limit: 9 }).limit,
      ],
      [7, 7, 9],
    );
    assert.equal(read({ head_limit: null }).limit, 100);
  });

  it('reads names in camel case, opposites, and null in a field that the editor does not know', () => {
    const inputs: [object, object][] = [
      [
        { excludePattern: 'test/**', case_sensitive: false },
        { exclude: ['test/**'], ignore_case: true },
      ],
      [
        { caseSensitive: 'false', contextLines: 2, '-F': true },
        { ignore_case: true, context_lines: 2, literal: true },
      ],
      [{ case_sensitive: null, isRegexp: null, names_only: false, explanation: 'why' }, {}],
      [{ case_sensitive: true, regex: true, paths: [] }, {}],
      [
        { regex: false, SearchPath: ['a'], '-l': true },
        { literal: true, path: 'a', mode: 'paths' },
      ],
    ];
    for (const [fields, input] of inputs) {
      assert.deepEqual(read(fields).input, { pattern: 'x', ...input });
      assert.deepEqual(read(fields).notes, []);
    }
    for (const name of ['query', 'regex']) assert.equal(readSearch({ [name]: 'x' }).input.pattern, 'x');
  });

  it('reads numbers and booleans that come as text', () => {
    const { input } = read({ pattern: 404, '-A': '3', '-i': 'true', recursive: 'false', mode: 'Count' });
    assert.deepEqual(input, { pattern: '404', after_lines: 3, ignore_case: true, recursive: false, mode: 'count' });
  });

  it('names unknown fields, with the nearest known one', () => {
    assert.deepEqual(read({ fuzzy: true, ignorecase: true, constructor: 1 }).notes, [
      {
        code: 'unknown_field',
        message: 'Ignored "fuzzy", "ignorecase" (meant "ignore_case"?), "constructor": no such field.',
      },
    ]);
  });

  it('says which of two spellings that disagree was ignored', () => {
    assert.match(read({ glob: '*.md', include: '*.cs' }).notes[0].message, /Ignored "glob", since "include"/);
    assert.deepEqual(read({ glob: '*.cs', include: '*.cs' }).notes, []);
  });

  it('refuses a bad value under the name that it was given', () => {
    const refusals: [object, RegExp][] = [
      [{ limit: -1 }, /limit must be 0 or more, not -1/],
      [{ '-A': 1.5 }, /-A must be a whole number/],
      [{ mode: 'files' }, /mode must be one of lines, paths, count, symbols/],
      [{ word: 'yes' }, /word must be true or false/],
      [{ path: ['a', 1] }, /path must be text/],
      [{ exclude: [1] }, /exclude must be text/],
      [{ include: '*.{ts,js' }, /never closes its \{/],
    ];
    for (const [fields, cause] of refusals)
      assert.throws(() => read(fields), new RegExp(`InvalidArgument: .*${cause.source}`));
    assert.throws(() => readSearch({ text: 'x' }), /InvalidPattern: the pattern is empty or missing/);
  });

  it('accepts each limit, and refuses one more', async () => {
    const globs = (count: number) => Array.from({ length: count }, (_, n) => `*.e${n}`);
    const limited: [number, (n: number) => object][] = [
      [LIMITS.contextLines, (n) => ({ context_lines: n })],
      [LIMITS.offset, (n) => ({ offset: n })],
      [LIMITS.lineLength, (n) => ({ max_line_length: n })],
      [LIMITS.globs, (n) => ({ exclude: globs(n) })],
      [LIMITS.globs, (n) => ({ include: globs(n).join() })],
      [LIMITS.expandedGlobs, (n) => ({ include: `*.{1..${n}}` })],
    ];
    const settle = async (fields: object) => settleGlobs(read(fields).globs, async () => false);
    for (const [most, fields] of limited) {
      await settle(fields(most));
      await assert.rejects(settle(fields(most + 1)), /InvalidArgument/);
    }
    await assert.rejects(settle({ include: '{a,b}'.repeat(40) }), /InvalidArgument/);
  });
});
