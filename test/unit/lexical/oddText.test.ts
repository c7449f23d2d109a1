import assert from 'node:assert/strict';
import fc from 'fast-check';
import { definitionOn } from '../../../src/languages/lexical/definitions';
import { LANGUAGES } from '../../../src/languages/languages';
import { maskNonCode, scopesAt } from '../../../src/languages/lexical/scopes';

const WORDS = 'a A AB __a static const struct typedef template operator public function def fn fun class impl end';
const MARKS = '( ) () < > <a> [ ] { } * & :: . , : ; = => @ # $ " \' ` \\ / /* */ // ${ #{ <<A """ \u00a0 é 😀';
const words = WORDS.split(' ').flatMap((word) => [word, `${word} `]);
const token = fc.constantFrom(...words, ...MARKS.split(' '), ' ', '\t');

function run(tokens: fc.Arbitrary<string>, maxLength: number): fc.Arbitrary<string> {
  return fc.array(tokens, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

/** A short stretch repeated is what makes a regex backtrack: one that did so exponentially would never return. */
function repeated(tokens: fc.Arbitrary<string>, length: number): fc.Arbitrary<string> {
  return fc
    .tuple(run(tokens, 4), run(tokens, 3), run(tokens, 3))
    .map(([start, middle, end]) => start.padEnd(length - end.length, middle) + end);
}

describe('lexical rules on odd text', () => {
  const tokenOrLineEnd = fc.oneof({ weight: 5, arbitrary: token }, fc.constantFrom('\n', '\r\n', '\n  ', '\nA\n'));
  const texts = fc.oneof(run(tokenOrLineEnd, 80), repeated(tokenOrLineEnd, 5000));

  for (const language of LANGUAGES) {
    it(`${language.name}: a definition's name stands at its start`, () => {
      fc.assert(
        fc.property(fc.oneof(run(token, 8), repeated(token, 2000)), (line) => {
          const found = definitionOn(language, line);
          assert.ok(!found || (found.name !== '' && line.startsWith(found.name, found.start)));
        }),
        { seed: 1, numRuns: 400 },
      );
    });

    it(`${language.name}: masking only blanks, and a scope holds its line`, () => {
      fc.assert(
        fc.property(texts, (text) => {
          const masked = maskNonCode(language, text);
          assert.equal(masked.length, text.length);
          assert.ok(text.split('').every((char, at) => masked[at] === char || (masked[at] === ' ' && char !== '\n')));
          const lines = text.split('\n').map((_, index) => index + 1);
          scopesAt(language, text, lines).forEach((scope, index) => {
            if (!scope) return;
            assert.ok(scope.start_line <= index + 1 && index < scope.end_line && scope.end_line <= lines.length);
          });
        }),
        { seed: 1, numRuns: 60 },
      );
    });
  }
});
