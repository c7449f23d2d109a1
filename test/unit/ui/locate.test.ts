import assert from 'node:assert/strict';
import { type Lines, locate } from '../../../src/ui/results/locate';
import { matchesOf } from './outcomes';

const document = (...lines: string[]): Lines => ({
  lineCount: lines.length,
  lineAt: (line) => ({ text: lines[line] ?? assert.fail(`line ${line} is out of range`) }),
});

describe('locate', () => {
  const [single] = matchesOf([{ line: 2, text: '😀 pin' }], 'pin');
  const twins = matchesOf(
    [
      { line: 1, text: 'pin' },
      { line: 3, text: 'pin' },
    ],
    'pin',
  );

  it('counts columns in UTF-16 units', () => {
    assert.deepEqual(locate(document('', '😀 pin'), single!), [1, 3, 1, 6]);
  });

  it('finds a line that has moved', () => {
    assert.deepEqual(locate(document('', 'pin', '', '😀 pin'), single!), [3, 3, 3, 6]);
    assert.deepEqual(locate(document('😀 pin'), single!), [0, 3, 0, 6]);
  });

  it('tells equal lines apart by their order, even when one has moved to the place of another', () => {
    const moved = document('', '', 'pin', '', 'pin');
    assert.deepEqual(
      twins.map((match) => locate(moved, match)[0]),
      [2, 4],
    );
  });

  it('finds the match in a line that was edited', () => {
    assert.deepEqual(locate(document('', '  let pin;'), single!), [1, 6, 1, 9]);
    assert.deepEqual(locate(document('pin', '', '  pin;'), twins[1]!), [2, 2, 2, 5]);
  });

  it('selects nothing when the match is gone', () => {
    assert.deepEqual(locate(document('other'), single!), [0, 0, 0, 0]);
  });

  it('adds the column at which a cut row starts', () => {
    const [cut] = matchesOf([{ line: 1, text: '…aa pin bb…', cut: true }], 'pin', [97]);
    assert.deepEqual(locate(document('', `${'a'.repeat(100)} pin bbbb`), cut!), [1, 101, 1, 104]);
  });

  it('spans the lines of a multiline match', () => {
    const [match] = matchesOf([{ line: 1, end_line: 2, text: 'a pin\nhead b' }], 'pin\nhead');
    assert.deepEqual(locate(document('a pin', 'head b'), match!), [0, 2, 1, 4]);
  });
});
