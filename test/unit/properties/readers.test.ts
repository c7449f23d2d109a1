import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { GrepError } from '../../../src/core/errors';
import { regexFlags } from '../../../src/engine/ripgrep/flags';
import { readGlobs, settleGlobs } from '../../../src/request/globs';
import { GlobSet } from '../../../src/files/globSet';
import { compilePattern } from '../../../src/request/pattern';
import { requirementOf } from '../../../src/request/regex/literals';
import { installation } from '../../support/engine';
import { runs, syntaxSoup } from './arbitraries';

async function orTypedError<T>(code: string, work: () => T | Promise<T>) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof GrepError && error.code === code && error.message.isWellFormed()) return undefined;
    throw error;
  }
}

describe('for any string', function () {
  this.timeout(0);

  it('the pattern reader gives a pattern that needs no more repair, or a typed error', () =>
    fc.assert(
      fc.asyncProperty(syntaxSoup, fc.boolean(), fc.boolean(), async (typed, literal, multiline) => {
        const pattern = await orTypedError('InvalidPattern', () => compilePattern(typed, { literal, multiline }));
        if (!pattern) return;
        requirementOf(pattern.tree);
        assert.equal(compilePattern(pattern.source, { multiline }).repaired, false);
        assert.ok(!(literal && pattern.repaired));
      }),
      runs(10_000),
    ));

  it('the pattern reader and ripgrep agree on what compiles', async () => {
    const { ripgrep } = await installation();
    const compiles = (flags: string[]) =>
      spawnSync(ripgrep, ['--no-config', '--text', ...flags, '-'], { input: '' }).status === 1;
    await fc.assert(
      fc.asyncProperty(syntaxSoup, async (typed) => {
        const pattern = await orTypedError('InvalidPattern', () => compilePattern(typed, {}));
        if (pattern && !pattern.needsRipgrepCheck)
          assert.ok(compiles(regexFlags(pattern)), 'it vouched for a pattern that ripgrep refuses');
        // Ripgrep's own group around a pattern lets `a)(b` and `)\` compile, and no argument holds these.
        const comparable = typed !== '' && typed.isWellFormed() && !/\0|\).*(?:\(|\\$)/s.test(typed);
        if (comparable && (!pattern || pattern.repaired))
          assert.ok(!compiles(['--multiline', '--regexp', typed]), 'it changed or refused a valid pattern');
      }),
      runs(300),
    );
  });

  it('the glob reader gives globs that can be matched, or a typed error', () =>
    fc.assert(
      fc.asyncProperty(syntaxSoup, syntaxSoup, fc.boolean(), async (include, exclude, exists) => {
        const globs = await orTypedError('InvalidArgument', () =>
          settleGlobs(readGlobs(include, [exclude]), async () => exists),
        );
        for (const list of Object.values(globs ?? {})) {
          await orTypedError('InvalidArgument', () =>
            assert.equal(typeof GlobSet.of(list, 'any').hasFile('src/a1/b.ts'), 'boolean'),
          );
        }
      }),
      runs(3_000),
    ));
});
