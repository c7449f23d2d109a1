import fc from 'fast-check';

/** `AGENT_GREP_RUNS` multiplies the runs and `AGENT_GREP_SEED` changes them, for a longer hunt. */
export function runs(count: number) {
  return {
    seed: Number(process.env.AGENT_GREP_SEED ?? 20_270_102),
    numRuns: count * Number(process.env.AGENT_GREP_RUNS ?? 1),
  };
}

const joined = (pieces: fc.Arbitrary<string>, maxLength: number, minLength = 0) =>
  fc.array(pieces, { minLength, maxLength }).map((list) => list.join(''));

/** Few enough that patterns and texts meet, with the letters whose case folds oddly. */
const WORDS = [
  'task',
  'TASK',
  'ta\u017f\u212a',
  'mask',
  'Load',
  'load_all',
  'école',
  'ÉCOLE',
  'ab',
  '日本語',
  '😀',
  '42',
];
const word = fc.constantFrom(...WORDS);

export const line = joined(fc.oneof(word, word, fc.constantFrom(' ', ' ', '\t', '(', ')', '.', '_', '-')), 6);
export const lines = fc.array(line, { maxLength: 8 });
export const text = fc
  .tuple(lines, fc.constantFrom('\n', '\r\n'), fc.boolean())
  .map(([list, end, closed]) => list.join(end) + (closed ? end : ''));

const { choice } = fc.letrec<Record<'choice' | 'piece', string>>((tie) => ({
  choice: fc.array(joined(tie('piece'), 3, 1), { minLength: 1, maxLength: 2 }).map((branches) => branches.join('|')),
  piece: fc.oneof(
    { maxDepth: 2, withCrossShrink: true },
    { weight: 8, arbitrary: word },
    {
      weight: 4,
      arbitrary: fc.constantFrom(
        '.',
        '.*',
        '.+?',
        '\\w+',
        '\\s',
        '\\s*',
        '\\s+',
        '[^\\n]+',
        '\\S',
        '\\W',
        '\\d{2}',
        '[tm]ask',
        '[^ ]',
        '[a-z]{1,3}',
        '\\(',
        '\\.',
        ' ',
        's?',
      ),
    },
    { weight: 1, arbitrary: fc.constantFrom('^', '$', '\\n') },
    {
      weight: 1,
      arbitrary: fc
        .tuple(fc.constantFrom('(', '(?:', '(?i:'), tie('choice'), fc.constantFrom(')', ')', ')?', ')+'))
        .map((parts) => parts.join('')),
    },
  ),
}));

/** Calls that every engine can run. */
export const call = fc.record({
  pattern: choice,
  ignore_case: fc.boolean(),
  word: fc.oneof({ weight: 5, arbitrary: fc.constant(false) }, fc.constant(true)),
  multiline: fc.oneof({ weight: 5, arbitrary: fc.constant(false) }, fc.constant(true)),
});

export const FILE_NAMES = ['a.ts', 'b.txt', 'src/c.py', 'src/d.test.ts', 'src/deep/e.md', 'lib/f.log', 'lib/gen/g.c'];
export const files = fc.dictionary(fc.constantFrom(...FILE_NAMES), text, { minKeys: 1 });

/** Any string, leaning to the characters that regexes and globs give meaning to. */
export const syntaxSoup = fc.oneof(
  joined(
    fc.constantFrom(
      ...'ab1 ()[]{}|\\*+?.^$-,:!/<>=&#@~"\né😀\0',
      '**',
      '(?',
      '(?i)',
      '(?x)',
      '[^',
      '{2}',
      '{1,',
      '\\b',
      '\\w',
      '\\p{L}',
      '\\x41',
      '[:alpha:]',
      '..',
      '\ud83d',
    ),
    12,
    1,
  ),
  fc.string({ unit: 'binary', maxLength: 20 }),
);
