import assert from 'node:assert/strict';
import { underEachEngine } from '../../support/engine';

const LATIN = Buffer.from('// Größe\n', 'latin1');

underEachEngine('text that is not in its configured encoding', (project) => {
  it('is named when the pattern goes outside ASCII, with rows or without', async () => {
    const p = await project({
      'old/a.cs': LATIN,
      'new/b.cs': 'Größe\n',
      'mended.txt': 'Gr\ufffd\ufffde\n',
      'picture.png': Buffer.of(0x89, 0, 0xf6),
      '.env': LATIN,
    });
    const note = /^Only ASCII can match in 1 file not in files\.encoding \(utf8\): old\/a\.cs\./;
    assert.match((await p.expect('Größe', ['new/b.cs:1'])).notes[0].message, note);
    for (const call of ['Maß', 'M[à-ü]', '\\p{Han}', '\\u{e4}', { pattern: 'Maß', mode: 'symbols' }])
      assert.match((await p.expect(call, [])).notes[0].message, note);
    assert.doesNotMatch((await p.expect({ pattern: 'Größe', path: 'new' }, ['new/b.cs:1'])).text, /undecodable/);
    assert.doesNotMatch((await p.expect('// Gr[^x]*', ['old/a.cs:1'])).text, /undecodable/);
  });

  it('is judged by the setting', async () => {
    const files = { 'a.cs': LATIN, 'b.txt': Buffer.of(0x82, 0xa0, 0x0a) };
    const latin = await project(files, { folder: { encoding: 'windows1252' } });
    assert.doesNotMatch((await latin.expect('Größe', ['a.cs:1'])).text, /undecodable/);
    const japanese = await project(
      { ...files, 'a.cs': Buffer.of(0x82, 0x20, 0x0a) },
      { folder: { encoding: 'shiftjis' } },
    );
    assert.match((await japanese.expect('あ', ['b.txt:1'])).text, /not in files\.encoding \(shiftjis\): a\.cs\./);
  });
});
