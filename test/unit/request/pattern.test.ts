import assert from 'node:assert/strict';
import { compilePattern } from '../../../src/request/pattern';
import { requirementOf, type Requirement } from '../../../src/request/regex/literals';
import { Project, underEachEngine } from '../../support/engine';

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
    '$this->get(': raw`\$this->get\(`,
    'save($a, $b': raw`save\(\$a, \$b`,
    '$$s?->get(': raw`\$\$s?->get\(`,
    '$.ajax(': raw`\$.ajax\(`,
    'f(a ^ b': raw`f\(a \^ b`,
    '^run($|^go$': raw`^run\($|^go$`,
    [raw`App\Uploads\X`]: raw`App\\Uploads\\X`,
    [raw`App\Providers`]: raw`App\\Providers`,
    [raw`App\Kernel`]: raw`App\\Kernel`,
    [raw`\bApp\Services\Mail\b|App\Auth`]: raw`\bApp\\Services\\Mail\b|App\\Auth`,
    [raw`use\s+yii\base\Model\S*`]: raw`use\s+yii\\base\\Model\S*`,
    [raw`new \RuntimeException($`]: raw`new \\RuntimeException\($`,
    [raw`C:\Users\bob`]: raw`C:\\Users\\bob`,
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
      raw`App\Services`,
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
    [raw`\u12`]: /hex digits/,
    [raw`end\Z`]: /not a known escape/,
    [raw`key=\Kvalue`]: /not a known escape/,
    [raw`\Qa.b\E`]: /not a known escape/,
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

underEachEngine('a repaired pattern', (project) => {
  it('matches PHP as it is written', async () => {
    const p = await project({ 'a.php': '<?php\nuse App\\Services\\Image;\n$this->disk->get($id);\n' });
    assert.ok((await p.expect('$this->disk->get(', ['a.php:3'])).codes.includes('pattern_repaired'));
    await p.expect(raw`App\Services\Image`, ['a.php:2']);
    await p.grep({ pattern: raw`App\Uploads\Image::save`, mode: 'symbols' });
  });
});

describe('look-behind', () => {
  after(() => Project.closeAll());
  for (const engine of ['ripgrep', 'index'] as const) {
    it(`sees CRLF as one line end (${engine})`, async () => {
      const p = await Project.of({ crlf: 'a;\r\nb\r\nc;\r\n', lf: 'a;\nb\nc;\n' }, { engine });
      for (const pattern of [raw`(?<!;)\n`, raw`(?<![;\n])$`, raw`(?<!;)\s`])
        await p.expect({ pattern, multiline: true }, ['crlf:2', 'lf:2']);
      await p.expect(raw`(?<!;)\n`, ['crlf:2', 'lf:2']);
      await p.expect(raw`(?<=;\n)b`, ['crlf:2', 'lf:2']);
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
