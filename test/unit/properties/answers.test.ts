import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Project, type Answer } from '../../support/engine';
import { each, write } from '../../support/files';
import { call, files, line, runs, text } from './arbitraries';

const rowsOf = (answer: Answer) =>
  answer.lines.map(({ path, line, end_line, text }) => ({ path, line, end_line, text }));

/** Where a pattern can match nothing at all, which of the empty places count as matches is each engine's own affair. */
const takesText = ({ pattern, multiline }: { pattern: string; multiline: boolean }) =>
  !(multiline || pattern.includes('\\n')) || !new RegExp(pattern.replaceAll('(?i:', '(?:'), 'u').test('');

describe('for generated files and calls', function () {
  this.timeout(0);
  const check = (count: number, property: fc.IAsyncPropertyWithHooks<never>) =>
    fc.assert(
      property.afterEach(() => Project.closeAll()),
      runs(count),
    );

  it('ripgrep, the fallback and an unsaved buffer agree', () =>
    check(
      120,
      fc.asyncProperty(files, call.filter(takesText), async (tree, input) => {
        const onDisk = await Project.of(tree);
        const fallback = await Project.of(onDisk.root, { engine: 'fallback' });
        const unsaved = await Project.of(each(Object.keys(tree), 'task mask Load\n'));
        for (const [name, content] of Object.entries(tree)) unsaved.edit(name, content);
        const [expected, ...others] = await Promise.all(
          [onDisk, fallback, unsaved].map((p) => p.grep({ ...input, limit: 2_000 })),
        );
        for (const answer of others) assert.deepEqual(rowsOf(answer), rowsOf(expected));
      }),
    ));

  it('the modes agree', () =>
    check(
      40,
      fc.asyncProperty(files, call, async (tree, input) => {
        const p = await Project.of(tree);
        const [lines, paths, counts] = await Promise.all(
          ['lines', 'paths', 'count'].map((mode) => p.grep({ ...input, mode, limit: 2_000 })),
        );
        assert.deepEqual(paths.rows, [...new Set(lines.lines.map((row) => row.path))]);
        assert.deepEqual(
          counts.rows,
          paths.rows.map((path) => `${path}=${lines.lines.filter((row) => row.path === path).length}`),
        );
        assert.equal(counts.mode === 'count' && counts.lines_total, lines.count_total);
      }),
    ));

  it('pages hold each row once, whatever their sizes', () => {
    const crowded = fc.dictionary(
      fc.constantFrom('a.ts', 'b.py', 'c.md', 'd/e.ts'),
      fc
        .array(fc.constantFrom('task();', 'function task() {}', 'def task():', 'x'), { maxLength: 25, size: 'max' })
        .map((list) => list.join('\n')),
    );
    const options = fc.record({
      sort: fc.constantFrom('relevance', 'path', 'modified'),
      mode: fc.constantFrom('lines', 'lines', 'paths', 'symbols'),
    });
    return check(
      25,
      fc.asyncProperty(
        crowded,
        options,
        fc.array(fc.integer({ min: 1, max: 15 }), { minLength: 1 }),
        async (tree, input, limits) => {
          const p = await Project.of(tree);
          const whole = await p.grep({ pattern: 'task', ...input, limit: 2_000 });
          const paged: string[] = [];
          for (let page = 0, more = true; more; page++) {
            const answer = await p.grep({
              pattern: 'task',
              ...input,
              offset: paged.length,
              limit: limits[page % limits.length],
            });
            paged.push(...answer.rows);
            more = answer.truncated;
            assert.equal(answer.text.includes(`offset: ${paged.length}]`), more);
          }
          assert.deepEqual(paged.toSorted(), whole.rows.toSorted());
        },
      ),
    );
  });

  it("the answer does not depend on a denied file's content", () => {
    const secret = fc.oneof(
      text,
      text.map((content) => `\0${content}`),
      fc.constant(''),
    );
    const scope = fc.record({
      include_all: fc.boolean(),
      include: fc.constantFrom('', '', '*', '.env'),
      path: fc.constantFrom('', '', 'src', '.env', '.emv'),
      mode: fc.constantFrom('lines', 'count', 'symbols'),
    });
    return check(
      40,
      fc.asyncProperty(
        files,
        secret,
        secret,
        call,
        scope,
        fc.constantFrom('ripgrep', 'index', 'fallback'),
        async (tree, one, other, input, more, engine) => {
          const p = await Project.of({ ...tree, ...each(['.env', 'src/key.pem', '.ssh/config.py'], one) }, { engine });
          const observe = () =>
            p
              .grep({ ...input, ...more })
              .then(({ outcome }) => ({ ...outcome, result: { ...outcome.result, elapsed_ms: 0 } }), String);
          const before = await observe();
          write(p.root, each(['.env', 'src/key.pem', '.ssh/config.py'], other));
          p.edit('.env', other);
          assert.deepEqual(await observe(), before);
        },
      ),
    );
  });

  it('the text is well-formed, within its budget, and shows the rows of the data', () => {
    const long = fc.tuple(line, fc.integer({ min: 1, max: 300 })).map(([piece, times]) => piece.repeat(times));
    const tree = fc.dictionary(
      fc.constantFrom('a.ts', '😀/b.txt', '[c].md'),
      fc.array(long, { minLength: 1, maxLength: 60, size: 'max' }).map((list) => list.join('\n')),
      { minKeys: 1 },
    );
    const shape = fc.record({
      context_lines: fc.constantFrom(0, 0, 2, 40),
      max_line_length: fc.constantFrom(0, 0, 1, 33, 9_000),
      limit: fc.constantFrom(0, 0, 50),
    });
    return check(
      60,
      fc.asyncProperty(
        tree,
        call,
        shape,
        fc.option(fc.integer({ min: 400, max: 5_000 }), { nil: undefined, freq: 2 }),
        async (content, input, more, maxBytes) => {
          const answer = await (await Project.of(content)).grep({ ...input, ...more }, { maxBytes });
          assert.ok(
            answer.outcome.text.every((part) => part.isWellFormed()) &&
              answer.lines.every((row) => row.text.isWellFormed()),
          );
          assert.ok(answer.text.length <= Math.min(maxBytes ?? Infinity, more.limit ? 1_000_000 : 7_999));
          assert.equal(answer.count_returned > 0, answer.count_total > 0);
          for (const row of answer.lines) assert.ok(answer.text.includes(`\n${row.line}:`));
        },
      ),
    );
  });
});
