import assert from 'node:assert/strict';
import { LANGUAGES, languageOf } from '../../../src/languages/languages';
import { describeHit, hits, tagsIn } from './search';
import { SAMPLES } from './samples';

async function rows(path: string, pattern: string): Promise<string[]> {
  const found = await hits({ [path]: SAMPLES[path].text }, pattern);
  return found.sort((a, b) => a.line - b.line || a.text.indexOf(a.name) - b.text.indexOf(b.name)).map(describeHit);
}

describe('symbols in each language', () => {
  it('has a sample for every grammar', () => {
    const covered = new Set(Object.keys(SAMPLES).map((path) => languageOf(path)?.grammar));
    assert.deepEqual(
      LANGUAGES.filter(({ grammar }) => grammar && !covered.has(grammar)),
      [],
    );
  });

  for (const [path, { text, outline, names }] of Object.entries(SAMPLES)) {
    it(`outlines ${path}`, async () => {
      assert.deepEqual(await rows(path, '.'), outline);
    });

    for (const [name, expected] of Object.entries(names)) {
      it(`finds ${name} in ${path}`, async () => {
        assert.deepEqual(await rows(path, `^${name}$`), expected);
      });
    }

    // A search for every name keeps the whole file, and a search for one name parses little of it.
    it(`gives each name of ${path} the same rows alone as among all`, async () => {
      const all = await hits({ [path]: text }, String.raw`\S`);
      assert.ok(all.length > 10);
      for (const name of new Set(all.map((hit) => hit.name))) {
        const together = all.filter((hit) => hit.name === name).sort((a, b) => a.line - b.line);
        assert.deepEqual(await rows(path, `^${name.replace(/[$?]/g, '[$&]')}$`), together.map(describeHit));
      }
    });

    it(`reads ${path} the same with CRLF`, async () => {
      for (const pattern of ['.', String.raw`\S`, `^${Object.keys(names)[0]}$`]) {
        const crlf = await hits({ [path]: text.replaceAll('\n', '\r\n') }, pattern);
        assert.deepEqual(crlf, await hits({ [path]: text }, pattern));
      }
    });

    it(`points at each name in ${path}`, async () => {
      const lines = text.split('\n');
      const all = (await hits({ [path]: text }, String.raw`\S`)).map(({ name }) => name);
      for (const { line, column, name } of await tagsIn(path, text, all)) {
        assert.equal(lines[line - 1].substr(column, name.length), name);
      }
    });
  }
});
