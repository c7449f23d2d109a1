import assert from 'node:assert/strict';
import { underEachEngine } from '../../support/engine';
import { code, displayed, lineOf, lines, markdown, notebook, printed } from '../../support/notebooks';

const PRICES = notebook([
  markdown('# Prices\ndef load is explained here'),
  code('def load(df):\n    check(df)\n    return df["price"]\n', printed('def load ran\n')),
  code('total = load(frame)'),
]);
const at = (text: string) => `n.ipynb:${lineOf(PRICES, text)}`;

underEachEngine('notebooks', (project) => {
  it('give a row its cell and its line in the file, in the text too', async () => {
    const p = await project({ 'n.ipynb': PRICES });
    const line = lineOf(PRICES, 'df["price"]');
    const answer = await p.expect({ pattern: '^\\s+return df\\["price"\\]$', before_lines: 1 }, [`n.ipynb:${line}`]);
    assert.deepEqual(answer.lines[0], {
      ...{ path: 'n.ipynb', line, cell: 2, cell_line: 3, text: '    return df["price"]', before: ['    check(df)'] },
      scope: { name: 'load', start_line: line - 2, end_line: line },
    });
    const body = `n.ipynb\n[cell 2]\n[in load ${line - 2}-${line}]\n${line - 1}-    check(df)\n${line}:    return`;
    assert.ok(answer.text.includes(body), answer.text);
  });

  it('are searched alike in every mode, and only code defines or uses a name', async () => {
    const p = await project({ 'n.ipynb': PRICES });
    const all = await p.expect('load', ['def load is', 'def load(', 'def load ran', 'total ='].map(at));
    assert.deepEqual(
      all.lines.map(({ cell, cell_line, definition }) => [cell, cell_line, definition]),
      [
        [1, 2, undefined],
        [2, 1, true],
        [2, undefined, undefined],
        [3, 1, undefined],
      ],
    );
    assert.match(all.text, /\[cell 2 output\]\n\d+:def load ran/);
    await p.expect({ pattern: 'load', mode: 'count' }, ['n.ipynb=4']);
    await p.expect({ pattern: 'cell_type|kernelspec', mode: 'paths' }, []);
    await p.expect({ pattern: 'check\\(df\\)\\n +return', multiline: true }, [at('check(df)')]);
    for (const round of ['read', 'cached']) {
      const symbols = await p.expect({ pattern: '^load$', mode: 'symbols' }, ['def load(', 'total ='].map(at));
      assert.deepEqual([symbols.lines[0].cell, symbols.lines[0].end_line], [2, lineOf(PRICES, 'return df')], round);
    }
    await p.expect({ pattern: '.', mode: 'symbols', path: 'n.ipynb' }, ['def load(', 'total ='].map(at));
    assert.deepEqual((await p.expect('CHECK', [])).outcome.leads[0].places, [at('check(df)')]);
  });

  it('read symbols in the language of the kernel', async () => {
    const json = notebook([code('// fetch is slow\nfn fetch() {}')], { language_info: { name: 'Rust' } });
    const p = await project({ 'n.ipynb': json });
    const answer = await p.expect({ pattern: '^fetch$', mode: 'symbols' }, [`n.ipynb:${lineOf(json, 'fn fetch')}`]);
    assert.equal(answer.lines[0].definition, true);
  });

  it('show text outputs as the editor does, and no pictures', async () => {
    const picture = `${'A'.repeat(100)}needle${'A'.repeat(100)}`;
    const outputs = [
      displayed({ 'image/png': picture, 'text/plain': ['<needle size 640x480>'] }),
      displayed({ 'text/html': ['<td class="needle">twice</td>'], 'text/plain': ['needle once'] }),
      displayed({
        'text/html': lines('<script>\nneedle()\n</script>\n<b>needle</b> &amp; thread'),
        'text/plain': ['<IPython.core.display.HTML object>'],
      }),
      { ename: 'KeyError', evalue: 'x', output_type: 'error', traceback: ['a\n\x1b[31mneedle\x1b[0m lost', 'b'] },
    ];
    const json = notebook([code('plot()', ...outputs), markdown(`![](data:image/png;base64,${picture})`)]);
    const p = await project({ 'n.ipynb': json });
    assert.deepEqual(
      (await p.grep('needle')).lines.map(({ line, text }) => [line, text]),
      [
        [lineOf(json, 'needle once'), 'needle once'],
        [lineOf(json, 'thread'), 'needle & thread'],
        [lineOf(json, ' lost'), 'needle lost'],
      ],
    );
  });

  it('are read however they were written', async () => {
    const cells = [{ cell_type: 'code', source: 'größe = 1\r\nprint(größe)' }];
    const p = await project({
      'flat.ipynb': `\ufeff${JSON.stringify({ cells }).replaceAll('öß', '\\u00f6\\u00df')}`,
      'conflict.ipynb': `{\n<<<<<<< größe\n${PRICES}`,
      'empty.ipynb': '',
      'other.ipynb': notebook([code('x'), code('größe')]),
    });
    const { lines } = await p.grep({ pattern: 'größe( = 1|\\))?$', sort: 'path' });
    assert.deepEqual(
      lines.map(({ path, line, cell, cell_line }) => [path, line, cell, cell_line]),
      [
        ['conflict.ipynb', 2, undefined, undefined],
        ['flat.ipynb', 1, 1, 1],
        ['flat.ipynb', 1, 1, 2],
        ['other.ipynb', 18, 2, 1],
      ],
    );
  });

  it('are read with numbers that JSON lacks, in format 3, and with data as their output', async () => {
    const data = displayed({
      'application/json': { größe: 1234 },
      'text/plain': ['<IPython.core.display.JSON object>'],
    });
    const table = displayed({ 'text/html': lines('<table>\n<td>größe</td>'), 'text/plain': ['DataFrame[a: int]'] });
    const ascii = (json: string) => json.replaceAll('öß', '\\u00f6\\u00df');
    const p = await project({
      'A.IPYNB': ascii(notebook([code('größe', data, table)])).replace('1234', 'NaN'),
      'old.ipynb': ascii(JSON.stringify({ worksheets: [{ cells: [{ cell_type: 'code', input: ['größe'] }] }] })),
    });
    await p.expect({ pattern: 'größe', mode: 'count' }, ['A.IPYNB=3', 'old.ipynb=1']);
  });

  it('drop no use in a cell of another language, or after one with an open string', async () => {
    const uses = ['%%bash\necho "$(zork)"', '!echo "$zork"', '%%writefile x.c\n#define A zork()', 'zork()'];
    const json = notebook([...uses.slice(0, 3), 'x = """', uses[3], '# zork'].map((source) => code(source)));
    const p = await project({ 'n.ipynb': json });
    const { lines } = await p.grep({ pattern: '^zork$', mode: 'symbols' });
    assert.deepEqual(lines.map(({ cell }) => cell).sort(), [1, 2, 3, 5]);
  });

  it('are searched with their unsaved cells', async () => {
    const p = await project({ 'n.ipynb': PRICES, 'a.txt': '', 'b.txt': '' });
    p.edit('a.txt', 'one\nload');
    p.edit('b.txt', 'load');
    p.edit('n.ipynb', notebook([code('load("fresh")')]));
    const { lines } = await p.expect({ pattern: 'load', sort: 'path' }, ['a.txt:2', 'b.txt:1', 'n.ipynb:9']);
    assert.deepEqual([lines[2].text, lines[2].cell, lines[2].unsaved], ['load("fresh")', 1, true]);
  });
});
