import assert from 'node:assert/strict';
import { compilePattern } from '../../../src/request/pattern';
import { requirementOf, type Requirement } from '../../../src/request/regex/literals';
import { Project } from '../../support/engine';

const raw = String.raw;

describe('pattern repair', () => {
  const repairs: Record<string, string> = {
    'load(': raw`load\(`,
    'a(b(c(': raw`a\(b\(c\(`,
    '(get|set)Value(': raw`(get|set)Value\(`,
    'f(*args': raw`f\(\*args`,
    'f(.*, x': raw`f\(.*, x`,
    'done)': raw`done\)`,
    'a)|(b': raw`a\)|\(b`,
    [raw`(a|b)\(x)`]: raw`(a|b)\(x\)`,
    'if x {': raw`if x \{`,
    '{{ name }}': raw`\{\{ name }}`,
    '${HOME}': raw`\$\{HOME}`,
    '$(shell': raw`\$\(shell`,
    'items[': raw`items\[`,
    '[]byte|[]string': raw`\[]byte|\[]string`,
    '[]string{}': raw`\[]string\{}`,
    '[^[]+x': raw`[^\[]+x`,
    'x{2': raw`x\{2`,
  };
  for (const [typed, expected] of Object.entries(repairs)) {
    it(`reads ${typed} as ${expected}`, () => {
      const { source, repaired } = compilePattern(typed, {});
      assert.deepEqual([source, repaired], [expected, true]);
    });
  }

  it('never changes a pattern that compiles', () => {
    for (const typed of [
      'arr[0]',
      raw`a\|b`,
      '$name',
      'f(x)',
      'a{2}',
      'a{ 2, 3 }',
      '[]a]',
      '[[:alpha:]]',
      '[a&&b]',
      raw`\<x`,
      '(?P<n>a)',
      'a}',
      'a]',
      '(?x) a # (',
    ]) {
      const { source, repaired } = compilePattern(typed, {});
      assert.deepEqual([source, repaired], [typed, false]);
    }
  });

  const refusals: Record<string, RegExp> = {
    'x[z-a]': /runs backwards, at position 3/,
    '*.ts': /nothing before it to repeat, at position 1/,
    'f(g(x)': /more than one bracket .* at position 2/,
    'g(x))': /more than one bracket .* at position 5/,
    'a[b[0]': /more than one bracket/,
    'a{3,1}': /runs backwards/,
    'a{,3}': /lower bound/,
    'dir\\': /lone backslash, at position 4/,
    [raw`C:\Users`]: /hex digits/,
    [raw`\q`]: /not a known escape/,
    [raw`[\w-.]`]: /for a hyphen/,
    '(?z)a': /no known kind of group/,
    '(?<=x)[a&&b]': /set operations/,
    '': /empty/,
    ['a'.repeat(8_193)]: /limit is 8192/,
    ['('.repeat(5_000)]: /nested too deeply/,
    '\ud83d': /surrogate/,
  };
  for (const [typed, cause] of Object.entries(refusals)) {
    it(`refuses ${JSON.stringify(typed.slice(0, 20))}`, () => {
      assert.throws(
        () => compilePattern(typed, {}),
        (error: Error) => error.message.startsWith('InvalidPattern: ') && cause.test(error.message),
      );
    });
  }
});

describe('a pattern beside look-around', () => {
  after(() => Project.closeAll());
  const LINES = [
    'total price',
    'total_price',
    'totalprice',
    'total#price',
    'total-price',
    'totalÉprice',
    'total__price',
  ];
  /** What stands between `total` and `price`, and the lines that it matches. */
  const cases: Record<string, number[]> = {
    '[ _]': [2],
    '[ ^ _ ]': [1, 4, 5, 6],
    '[_ # a comment\n]': [2],
    '[ Z - a ]': [2],
    '[Z - # a comment\n a]': [2],
    '[ _ - ]': [2, 5],
    [raw`[\ \#]`]: [1, 4],
    '\u00a0_\u2003': [2],
    '_\u0085': [2],
    '_+ ?': [2, 3, 7],
    '_{2} ?': [7],
    '_{ 1, 2 }': [2, 7],
    '_{1}{2}': [7],
    '[[:^ascii:]]': [6],
    '[[:upper:]_]': [2],
  };
  for (const engine of ['ripgrep', 'index'] as const) {
    it(`means what it means alone (${engine})`, async () => {
      const project = await Project.of(Object.fromEntries(LINES.map((line, at) => [`${at + 1}`, line])), { engine });
      for (const [middle, lines] of Object.entries(cases)) {
        for (const before of ['', raw`(?<!\w)`]) {
          const rows = lines.map((line) => `${line}:1`);
          await project.expect(`(?x)${before}total${middle}price # the end`, rows);
        }
      }
    });
  }
});

describe('required literals', () => {
  const show = (part: Requirement): string => {
    if (typeof part === 'string') return part;
    const parts = [...new Set(('all' in part ? part.all : part.any).map(show))];
    if ('all' in part) return parts.filter(Boolean).join(' & ');
    return parts.includes('') ? '' : parts.length > 1 ? `(${parts.join(' | ')})` : parts[0];
  };
  const cases: Record<string, string> = {
    'func.*Load': 'func & load',
    'open|close': '(open | close)',
    'colou?r': '(color | colour)',
    'Summari[sz]e': '(summarise | summarize)',
    [raw`\bgoto\s+\w+;`]: 'goto & ;',
    'ab+c': 'ab & b & bc',
    '(abc)*def': 'def',
    'abc|.*': '',
    '(?!abc)def': 'def',
    '(?i)écoles': 'coles',
    [raw`one\ntwo`]: 'one & two',
  };
  for (const [typed, expected] of Object.entries(cases)) {
    it(`of ${typed}`, () => assert.equal(show(requirementOf(compilePattern(typed, {}).tree)), expected));
  }
});
