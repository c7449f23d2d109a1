import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { attempt } from '../../../src/files/realPath';
import { Project, type Answer } from '../../support/engine';
import { git, write } from '../../support/files';
import { call, FILE_NAMES, files, runs, text } from './arbitraries';

const FOLDERS = ['src', 'src/deep', 'lib', 'lib/gen', 'new', 'node_modules'];
const name = fc.constantFrom(...FILE_NAMES, 'new/h.ts', 'new/sub/i.log', 'node_modules/j.js', 'src/.env');
const place = fc.oneof(name, fc.constantFrom(...FOLDERS));
const content = fc.oneof(
  { weight: 4, arbitrary: text },
  text.map((each) => `\0${each}`),
  text.map((each) => Buffer.from(`\ufeff${each}`, 'utf16le')),
  text.map((each) => Buffer.from(each, 'latin1')),
);
const rules = fc
  .subarray([
    '*.log',
    'gen/',
    '/deep',
    '/src/deep/',
    '!f.log',
    '*.{py,md}',
    'src/*',
    '!src/c.py',
    'new',
    '{{gen}}/',
    '{deep,a/b}/',
    '!{sub,a/b}',
  ])
  .map((list) => list.join('\n'));

const change = fc.oneof(
  { weight: 3, arbitrary: fc.record({ write: name, content }) },
  fc.record({
    write: fc.constantFrom('.gitignore', 'src/.gitignore', 'lib/.ignore', '.git/info/exclude'),
    content: rules,
  }),
  fc.record({ remove: place }),
  fc.record({ git: fc.constantFrom('add -f', 'rm -rf --cached'), place: fc.oneof(place, fc.constant('.')) }),
  fc.record({ rename: place, to: place }),
  fc.record({ link: name, to: name }),
);

function apply(root: string, step: typeof change extends fc.Arbitrary<infer T> ? T : never) {
  const at = (relative: string) => path.join(root, relative);
  // A step that the tree does not allow, such as renaming what is not there, is no step.
  attempt(() => {
    if ('write' in step) write(root, { [step.write]: step.content });
    else if ('git' in step) for (const args of [['init'], [...step.git.split(' '), step.place]]) git(root, ...args);
    else if ('remove' in step) fs.rmSync(at(step.remove), { recursive: true });
    else if ('rename' in step) fs.renameSync(at(step.rename), at(step.to));
    else fs.linkSync(at(step.link), at(step.to));
  });
}

const scope = fc.record({
  path: fc.constantFrom('', '', '', 'src', 'lib'),
  include: fc.constantFrom('', '', '', '*.ts'),
  recursive: fc.constantFrom(true, true, true, false),
});
const steps = fc.array(fc.tuple(fc.array(change, { maxLength: 3 }), call, scope), { minLength: 3, maxLength: 6 });

describe('for generated files, patterns and edits', function () {
  this.timeout(0);

  it('an answer with the index equals one without', async () => {
    let ruledOut = 0;
    const seen = ({ text, results, count_total, partial }: Answer) => ({ text, results, count_total, partial });
    const property = fc.asyncProperty(
      files,
      steps,
      fc.constantFrom(undefined, 'compare' as const),
      async (tree, sequence, freshness) => {
        const on = await Project.of(tree, { engine: 'index', options: { freshness } });
        const off = await Project.of(on.root);
        for (const [changes, input, more] of sequence) {
          for (const step of changes) apply(on.root, step);
          const [indexed, scanned] = await Promise.all(
            [on, off].map((p) => p.grep({ ...input, ...more }).catch(String)),
          );
          if (typeof indexed === 'string' || typeof scanned === 'string') assert.equal(indexed, scanned);
          else {
            assert.deepEqual(seen(indexed), seen(scanned));
            assert.doesNotMatch(JSON.stringify(indexed.diagnostics.index), /failed/);
            ruledOut += indexed.diagnostics.files_skipped.ruled_out_by_index;
          }
        }
      },
    );
    await fc.assert(
      property.afterEach(() => Project.closeAll()),
      runs(50),
    );
    assert.ok(ruledOut > 50, 'the index took no part');
  });
});
