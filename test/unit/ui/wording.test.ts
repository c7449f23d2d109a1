import assert from 'node:assert/strict';
import fc from 'fast-check';
import { GrepError } from '../../../src/core/errors';
import type { Outcome } from '../../../src/core/result';
import { forText, pageOf } from '../../../src/ui/calls';
import { pickText, promptText } from '../../../src/ui/pickText';
import { ResultSet } from '../../../src/ui/results/resultSet';
import { describeSearch, type ShownSearch } from '../../../src/ui/results/shownSearch';
import { copyText, snippet, totals } from '../../../src/ui/wording';
import { Project } from '../../support/engine';
import { linesAt, outcome } from './outcomes';

describe('wording of the views', () => {
  const call = { pattern: 'x', path: 'src' };
  const message = (page: Outcome | undefined, rest: Partial<ShownSearch> = {}): string =>
    describeSearch({
      entry: { id: 1, by: 'person', call, at: 0 },
      source: 'run',
      status: { kind: 'done' },
      set: page && new ResultSet(call, page),
      ...rest,
    });

  it('says that a search is cut, partial, stopped or failed', () => {
    assert.equal(
      message(linesAt(['a:1'], { count_total: 12_345, truncated: true })),
      '12,345 results in 1 file for “x” (in src). Showing 1.',
    );
    assert.equal(
      message(linesAt(['a:1'], { partial: true, notes: [{ code: 'timeout', message: 'Time ran out.' }] })),
      'At least 1 result in 1 file for “x” (in src). The search was incomplete. Time ran out.',
    );
    assert.equal(
      message(linesAt(['a:1']), { status: { kind: 'stopped' }, provisional: true }),
      'The search for “x” (in src) was stopped. 1 result in 1 file until then.',
    );
    assert.equal(
      message(undefined, { status: { kind: 'failed', error: new GrepError('Timeout', 'too slow', 'Narrow it.') } }),
      'The search for “x” (in src) failed. Too slow.',
    );
  });

  it("leaves out a note's advice, which is for a model", async () => {
    const project = await Project.of({ 'a.ts': 'x\n', link: { link: '..' } });
    const empty = await project.grep({ pattern: 'x', include: 'sub/*.py' });
    project.close();
    assert.match(empty.text, /A glob with a slash.*\n[^]*give its real location as path/);
    assert.doesNotMatch(message(empty.outcome), /glob with a slash|as path|Call again/);
    assert.match(message(empty.outcome), /There is no file to search.* Links are not followed: link\.$/);
  });

  it("says that an agent's own call failed, when it succeeds on a later run", () => {
    const entry = { id: 1, by: 'agent', call, at: 0, error: 'PermissionDenied' } as const;
    assert.match(message(linesAt(['a:1']), { entry }), /The agent got none of this: .* PermissionDenied\.$/);
  });

  it("says where an agent's later page starts", () => {
    const entry = { id: 1, by: 'agent', call: { ...call, offset: 100 }, at: 0 } as const;
    assert.match(
      message(linesAt(['a:1'], { count_total: 150 }), { entry, source: 'answer' }),
      /It got 1, from number 101\.$/,
    );
  });

  it('names the alternatives that matched nothing', () => {
    const notes = [{ code: 'unmatched_alternatives' as const, message: 'y, z' }];
    assert.match(message(linesAt(['a:1'], { notes })), /\. Nothing matched y, z\.$/);
  });

  it('gives the totals and the clipboard text of each mode', () => {
    const count = outcome({ mode: 'count', results: [{ path: 'a', count: 7 }], lines_total: 7 });
    const pages = [linesAt(['a:1', 'b:2']), outcome({ mode: 'paths', results: ['a', 'b'] }), count];
    assert.deepEqual(
      pages.map(({ result }) => totals(result)),
      ['2 results in 2 files', '2 files', '7 results in 1 file'],
    );
    assert.deepEqual(
      pages.map((page) => copyText(new ResultSet({}, page).files)),
      ['a\n1:x at a:1\n\nb\n2:x at b:2', 'a\nb', 'a:7'],
    );
  });

  it('keeps the match near the start of a snippet, with its span on it', () => {
    const text = fc.string({ unit: fc.constantFrom('a', ' ', '\t', '😀', '(', '\n'), maxLength: 300, size: 'max' });
    const property = fc.property(text, text, (before, after) => {
      const shown = snippet(`${before}PIN${after}`, [[before.length, before.length + 3]], 16);
      assert.equal(shown.text.slice(...shown.spans[0]!), 'PIN');
      assert.ok(shown.spans[0]![0] <= 17);
      assert.doesNotMatch(shown.text.slice(0, 100), /[\n\t\ufffd]/);
    });
    fc.assert(property, { seed: 1 });
  });

  it('escapes icons, images and command links', () => {
    assert.deepEqual(pickText('$(zap).ts', '$(sync~spin) $(a b)', 'q'), {
      label: '\\$(zap).ts',
      description: '\\$(sync~spin) $(a b)',
    });
    assert.equal(pickText('1', '![a](b) vec![1]', 'q').description, '!\u2060[a](b) vec![1]');
    assert.doesNotMatch(promptText('[run](command:x)'), /\]\(/);
  });

  it('leaves no label that the picker would sort by', () => {
    for (const typed of ['Store', 'ds', 'd*ts', '*']) {
      assert.deepEqual(pickText('dataStore.ts', 'src', typed), { label: ' ', description: 'dataStore.ts  src' });
    }
    assert.equal(pickText('dataStore.ts', 'src', 'stores of').label, 'dataStore.ts');
  });

  it('builds calls for a page and for selected text', () => {
    assert.deepEqual(pageOf({ pattern: 'x', head_limit: 5, offset: 9, max_line_length: 80 }, 100), {
      pattern: 'x',
      max_line_length: 80,
      limit: 100,
      offset: 0,
    });
    assert.equal(forText({}, 'a.b(c)').pattern, 'a\\.b\\(c\\)');
    assert.equal(forText({ literal: true }, 'a.b(c)').pattern, 'a.b(c)');
  });
});
