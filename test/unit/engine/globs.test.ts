import assert from 'node:assert/strict';
import fc from 'fast-check';
import { GlobSet } from '../../../src/files/globSet';
import { underEachEngine } from '../../support/engine';
import { each, itOnPosix } from '../../support/files';
import { runs } from '../properties/arbitraries';

type Piece = string | { kind: string; options: Piece[][] };

const simple = fc.constantFrom('a', 'a', 'b', '.', '*', '*', '?', '[!a]');
const groupOf = (piece: fc.Arbitrary<Piece>) =>
  fc.record({
    kind: fc.constantFrom(...'@?*+!'),
    options: fc.array(fc.array(piece, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 }),
  });
const anyPiece = fc.oneof({ weight: 8, arbitrary: simple }, groupOf(simple), groupOf(groupOf(simple)));
const spell = (pieces: Piece[]): string =>
  pieces.map((one) => (typeof one === 'string' ? one : `${one.kind}(${one.options.map(spell).join('|')})`)).join('');
const name = fc.array(anyPiece, { minLength: 1, maxLength: 4 }).filter((pieces) => !spell(pieces).includes('**'));
const glob = fc
  .array(fc.oneof(name, name, fc.constant(['**'])), { minLength: 1, maxLength: 4 })
  .filter((steps) => !steps.map(spell).join('/').includes('**/**'));
const path = fc.array(fc.stringMatching(/^[aab.]{1,4}$/), { minLength: 1, maxLength: 4 });

/** The definition of a match: some way to cut the text fits. */
function fitsName([first, ...rest]: Piece[], text: string): boolean {
  if (first === undefined) return text === '';
  const cuts = Array.from({ length: text.length + 1 }, (_, at) => at);
  return cuts.some((at) => fitsPiece(first, text.slice(0, at)) && fitsName(rest, text.slice(at)));
}

function fitsPiece(piece: Piece, text: string): boolean {
  if (piece === '?' || piece === '[!a]') return text.length === 1 && (piece === '?' || text !== 'a');
  if (typeof piece === 'string') return piece === '*' || piece === text;
  const once = (part: string) => piece.options.some((option) => fitsName(option, part));
  const often = (part: string): boolean =>
    once(part) || [...part].some((_, at) => at > 0 && once(part.slice(0, at)) && often(part.slice(at)));
  if (text === '' && '?*'.includes(piece.kind)) return true;
  return '+*'.includes(piece.kind) ? often(text) : once(text) === (piece.kind !== '!');
}

function fitsPath([first, ...rest]: Piece[][], names: string[]): boolean {
  if (first === undefined || names.length === 0) return first === undefined && names.length === 0;
  if (first[0] === '**') return rest.length === 0 || names.some((_, at) => fitsPath(rest, names.slice(at)));
  return fitsName(first, names[0]) && fitsPath(rest, names.slice(1));
}

describe('a glob', () => {
  it('matches the paths that trying every way would', () => {
    const agrees = (steps: Piece[][], paths: string[][]) => {
      const set = GlobSet.of([steps.map(spell).join('/')], 'exact');
      for (const names of paths) assert.equal(set.hasFile(names.join('/')), fitsPath(steps, names), names.join('/'));
    };
    fc.assert(fc.property(glob, fc.array(path, { minLength: 10, maxLength: 10 }), agrees), runs(2_000));
  });

  it('keeps a class within one name, and takes a slash in a group', () => {
    assert.equal(GlobSet.of(['a[[:punct:]]b/c'], 'exact').hasFile('a/b/c'), false);
    assert.equal(GlobSet.of(['a[[:punct:]]b/c'], 'exact').hasFile('a-b/c'), true);
    assert.equal(GlobSet.of(['[z-a]', '@(a/b|c).d'], 'any').hasFile('A/b.d'), true);
  });
});

// Tried in every way, each of these would take years.
underEachEngine('a glob of many wildcards', (project) => {
  const [hit, miss] = [`${'a'.repeat(119)}b`, 'a'.repeat(120)];
  const deep = `${'a/'.repeat(60)}c`;
  const FILES = each([hit, miss, deep]);
  const STARS = `${'*a'.repeat(20)}*b`;
  const FOLDERS = `${'**/a/'.repeat(20)}**/b/*`;
  const call = { pattern: 'needle', mode: 'paths' };

  itOnPosix('is matched in include and exclude', async () => {
    const p = await project(FILES);
    for (const glob of [STARS, '+(a|aa|*a)b', `${'@(a|a*)'.repeat(20)}b`, `${'!(b)'.repeat(20)}b`]) {
      await p.expect({ ...call, include: glob }, [hit]);
      await p.expect({ ...call, exclude: [glob, FOLDERS] }, [miss, deep]);
    }
  });

  itOnPosix('is matched in settings and ignore files', async () => {
    const globs = [STARS, FOLDERS];
    const excluding = await project(FILES, { folder: { excludes: globs.map((glob) => ({ glob })) } });
    const denying = await project(FILES, { settings: { deniedPaths: { user: globs, workspace: [] } } });
    const ignoring = await project({ ...FILES, '.gitignore': globs.join('\n') });
    for (const p of [excluding, denying, ignoring]) await p.expect(call, [miss, deep]);
  });
});
