import assert from 'node:assert/strict';
import { type ResultNode, ResultSet } from '../../../src/ui/results/resultSet';
import { linesAt, outcome } from './outcomes';

const place = (node: ResultNode | undefined): string | undefined =>
  node?.kind === 'match' ? `${node.file.path}:${node.line}` : node?.path;
const places = (set: ResultSet): unknown[] => set.stops().map(place);

describe('ResultSet', () => {
  it('merges a later page into the files on show, in line order and without repeats', () => {
    const set = new ResultSet({}, linesAt(['b:9', 'a:1']));
    set.add(linesAt(['b:2', 'a:1', 'c:4']));
    assert.deepEqual(places(set), ['b:2', 'b:9', 'a:1', 'c:4']);
    assert.equal(set.loaded, 5);
  });

  it("puts a file's definitions first", () => {
    const results = [
      { path: 'a', line: 1, text: 'x()' },
      { path: 'a', line: 9, text: 'def x():', definition: true as const },
    ];
    assert.deepEqual(places(new ResultSet({}, outcome({ mode: 'lines', results }))), ['a:9', 'a:1']);
  });

  it('keeps several rows of one line apart', () => {
    const keys = new ResultSet({}, linesAt(['a:1', 'a:1'])).files[0]!.matches.map((match) => match.key);
    assert.equal(new Set(keys).size, 2);
  });

  it('walks the matches both ways and goes round at the ends', () => {
    const set = new ResultSet({}, linesAt(['a:1', 'a:2', 'b:3']));
    const [first, , last] = set.stops();
    assert.equal(place(set.step(undefined, 1)), 'a:1');
    assert.equal(place(set.step(undefined, -1)), 'b:3');
    assert.equal(place(set.step(first, 1)), 'a:2');
    assert.equal(place(set.step(first, -1)), 'b:3');
    assert.equal(place(set.step(last, 1)), 'a:1');
    assert.equal(place(set.step(set.files[1], 1)), 'b:3');
    assert.equal(place(set.step(set.files[1], -1)), 'a:2');
  });

  it('walks files in the modes that have no matches', () => {
    const set = new ResultSet({}, outcome({ mode: 'paths', results: ['a', 'b'] }));
    assert.equal(place(set.step(set.files[0], 1)), 'b');
  });

  it('drops a file with its last match, until a later page has more of it', () => {
    const set = new ResultSet({}, linesAt(['a:1', 'b:2']));
    assert.equal(place(set.dismiss(set.stops()[0]!)), 'b:2');
    assert.deepEqual(places(set), ['b:2']);
    set.add(linesAt(['a:1', 'a:5']));
    assert.deepEqual(places(set), ['b:2', 'a:5']);
  });

  it('keeps a dismissed file away on later pages', () => {
    const set = new ResultSet({}, linesAt(['a:1', 'a:2', 'b:2']));
    set.dismiss(set.files[0]!);
    set.add(linesAt(['a:7']));
    assert.deepEqual(places(set), ['b:2']);
    assert.equal(set.dismissed, 2);
  });

  it('moves matches with the edits above them, and no others', () => {
    const set = new ResultSet({}, linesAt(['a:2', 'a:5', 'b:5']));
    set.follow('/work/a', { range: { start: { line: 4 }, end: { line: 4, character: 0 } }, text: 'x\r\ny\r\n' });
    assert.deepEqual(places(set), ['a:2', 'a:7', 'b:5']);
    set.follow('/work/a', { range: { start: { line: 0 }, end: { line: 1, character: 0 } }, text: '' });
    set.follow('/work/a', { range: { start: { line: 5 }, end: { line: 5, character: 9 } }, text: 'end\n' });
    assert.deepEqual(places(set), ['a:1', 'a:6', 'b:5']);
  });

  it("finds a symbol's name as a whole word", () => {
    const row = { path: 'a', line: 1, text: 'reload(load)', name: 'load', kind: 'call', role: 'reference' as const };
    const set = new ResultSet({}, outcome({ mode: 'symbols', results: [row] }));
    assert.deepEqual(set.files[0]!.matches[0]!.spans, [[7, 11]]);
  });
});
