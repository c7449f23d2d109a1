import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer';
import { documents, generatedFiles, read } from '../../dev/generated/files';
import { projectRoot } from '../../dev/project';

describe('the manual and the manifest', () => {
  it('hold what `npm run generate` makes, the answers to their examples included', async () => {
    for (const [file, text] of await generatedFiles()) assert.equal(read(file), text, `${file} is out of date`);
  });

  it('link only to files that exist, and name only scripts that exist', () => {
    const { scripts } = JSON.parse(read('package.json'));
    for (const file of documents()) {
      for (const [, target] of read(file).matchAll(/\]\(([^)#]+)[^)]*\)/g)) {
        assert.ok(fs.existsSync(path.join(projectRoot, path.dirname(file), target)), `${file} links to ${target}`);
      }
      for (const [, name] of read(file).matchAll(/npm run ([\w:]+)/g))
        assert.ok(name in scripts, `${file} names ${name}`);
    }
  });

  it('publish a flat schema that is cheap to send', () => {
    const [{ name, modelDescription, inputSchema }] = JSON.parse(read('package.json')).contributes.languageModelTools;
    assert.ok(countTokens(JSON.stringify({ name, description: modelDescription, parameters: inputSchema })) < 600);
    assert.doesNotMatch(JSON.stringify(inputSchema), /anyOf|oneOf|maximum|additionalProperties|"type":\[|"recursive"/);
    assert.deepEqual(inputSchema.properties.exclude.items, { type: 'string' });
  });
});
