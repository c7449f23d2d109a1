import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { LineRow, SymbolRow } from '../../../src/core/result';
import { isCallable, isType } from '../../../src/languages/kinds';
import { Project } from '../../support/engine';
import { runs } from './arbitraries';

/**
 * How a language writes each construct. `§` is the name, `¤` the name that is used, and a line of `…` the body.
 * Only constructs that one line can tell apart are here, since `lines` mode has no more to go by.
 */
interface Dialect {
  decorators: string[];
  types: string[];
  fields: string[];
  methods: string[];
  /** At the top of a file. */
  globals: string[];
  statements: string[];
  /** Anything with a body that may stand in a function. */
  blocks: string[];
}

const DIALECTS: Record<string, Dialect> = {
  java: {
    decorators: ['@Override', '@Named(¤)', '@Values({\n    ¤,\n    2\n})'],
    types: ['class § {\n…\n}', 'public final class §\n        extends ¤ {\n…\n}'],
    fields: ['private int §;', 'static final int § = ¤;', 'private int[] § = {\n    ¤,\n};'],
    methods: ['void §() {\n…\n}', 'public static int §(\n        int a,\n        int b) {\n…\n}'],
    globals: [],
    statements: ['int § = ¤;', 'run(¤);'],
    blocks: ['if (¤) {\n…\n}', 'run(() -> {\n…\n});'],
  },
  cs: {
    decorators: ['[Pure]', '[Named(¤)]'],
    types: ['public class §\n{\n…\n}'],
    fields: ['private int §;', 'public int §\n{\n    get { return ¤; }\n}'],
    methods: ['void §()\n{\n…\n}', 'public int §(\n    int a)\n{\n…\n}'],
    globals: [],
    statements: ['var § = ¤;', 'Run(¤);'],
    blocks: ['if (¤)\n{\n…\n}'],
  },
  ts: {
    decorators: ['@Sealed', '@Named(¤)', '@Options({\n    key: ¤,\n})'],
    types: ['class § {\n…\n}', 'export class § extends ¤ {\n…\n}'],
    fields: ['private § = ¤;', '§: string;'],
    methods: ['§() {\n…\n}', 'async §(\n    a: number,\n): Promise<void> {\n…\n}'],
    globals: ['export function §() {\n…\n}', 'const § = () => {\n…\n};', 'export const § = [\n    ¤,\n];'],
    statements: ['const § = ¤;', 'let § = [\n    ¤,\n];', 'run(¤);'],
    blocks: ['if (¤) {\n…\n}', 'run(function () {\n…\n});', 'function §() {\n…\n}'],
  },
  js: {
    decorators: ['@sealed'],
    types: ['class § {\n…\n}'],
    fields: ['static § = ¤;'],
    methods: ['§() {\n…\n}'],
    globals: ['function §() {\n…\n}', 'var § = ¤;', 'run(function () {\n…\n});'],
    statements: ['var § = ¤;', 'run(¤);'],
    blocks: ['run(() => {\n…\n});'],
  },
  py: {
    decorators: ['@cached', '@named(¤)', '@options(\n    ¤,\n)'],
    types: ['class §:\n…', 'class §(¤):\n…'],
    fields: [],
    methods: ['def §(self):\n…', 'async def §(\n    self,\n):\n…'],
    globals: ['def §():\n…', '§ = [\n    ¤,\n]'],
    statements: ['§ = run(¤)', 'run(¤)'],
    blocks: ['if ¤:\n…', '@named(¤)\ndef §():\n…'],
  },
  rs: {
    decorators: ['#[inline]', '#[cfg(¤)]\n/// Text.', '#[cfg(any(\n    feature = ¤,\n))]'],
    types: ['impl § {\n…\n}', 'mod § {\n…\n}'],
    fields: ['pub const §: u8 = ¤;'],
    methods: ['fn §() {\n…\n}', 'pub fn §<T>(\n    a: &T,\n)\nwhere\n    T: ¤,\n{\n…\n}'],
    globals: ['fn §() {\n…\n}', '#[derive(¤)]\nstruct § {\n    pub size: ¤,\n}'],
    statements: ['let § = ¤;', 'run(¤);'],
    blocks: ['if ¤ {\n…\n}'],
  },
  cc: {
    decorators: ['template <typename T>'],
    types: ['class § {\n…\n};'],
    fields: [],
    methods: ['void §() {\n…\n}'],
    globals: ['static int\n§(void)\n{\n…\n}', 'int §[] = {\n    1 + ¤,\n};', 'TEST(Suite, §) {\n…\n}'],
    statements: ['int § = ¤;', 'Lock §(&¤);', 'run(¤);'],
    blocks: ['if (¤) {\n…\n}'],
  },
  php: {
    decorators: ['#[Pure]', '#[Named(¤)]'],
    types: ['final class §\n{\n…\n}'],
    fields: ['private $§ = ¤;', 'public const § = [\n    ¤,\n];'],
    methods: ['public function §()\n{\n…\n}'],
    globals: ['function §() {\n…\n}'],
    statements: ['$§ = ¤;', 'run(¤);'],
    blocks: ['if (¤) {\n…\n}'],
  },
};

const NAMES = ['Alpha', 'AlphaTwo', 'beta', 'gamma'];
const name = fc.constantFrom(...NAMES);

function filled(templates: string[], body: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc
    .tuple(fc.constantFrom(...templates), name, name, body)
    .map(([template, own, used, inner]) =>
      template.replaceAll('§', own).replaceAll('¤', used).replace('…', inner.replace(/^/gm, '    ')),
    );
}

function lines(piece: fc.Arbitrary<string>, minLength = 1): fc.Arbitrary<string> {
  return fc.array(piece, { minLength, maxLength: 3 }).map((pieces) => pieces.join('\n'));
}

function sourceIn(extension: string): fc.Arbitrary<string> {
  const { decorators, types, fields, methods, globals, statements, blocks } = DIALECTS[extension];
  const empty = fc.constant('');
  const decorated = (piece: fc.Arbitrary<string>) =>
    fc.tuple(lines(filled(decorators, empty), 0), piece).map((parts) => parts.filter(Boolean).join('\n'));
  const statement = filled(statements, empty);
  const code = lines(fc.oneof(statement, filled(blocks, lines(statement))));
  const type = decorated(filled(types, lines(decorated(filled([...fields, ...methods], code)))));
  const text = lines(globals.length > 0 ? fc.oneof(type, filled(globals, code)) : type);
  return text.map((body) => `${extension === 'php' ? '<?php\n' : ''}${body}\n`);
}

/** Only a page of up to ten rows has scopes. */
async function allLines(project: Project, pattern: string): Promise<LineRow[]> {
  const rows: LineRow[] = [];
  for (;;) {
    const page = await project.grep({ pattern, word: true, limit: 10, offset: rows.length });
    rows.push(...page.lines);
    if (!page.truncated) return rows;
  }
}

/** In `lines` mode, a definition with a body is its own scope. A value has none there, so `ranged` names those that do. */
function described(rows: (LineRow | SymbolRow)[], ranged: Set<number>): string[] {
  return rows
    .map((row) => {
      const { path, line, definition, scope } = row;
      const range = 'role' in row ? [row.start_line ?? line, row.end_line] : [scope?.start_line, scope?.end_line];
      if (definition) return `${path}:${line} defines ${ranged.has(line) ? range.join('-') : ''}`;
      return `${path}:${line} ${scope ? `in ${scope.name} ${scope.start_line}-${scope.end_line}` : 'at the top'}`;
    })
    .sort();
}

describe('lines and symbols', function () {
  this.timeout(0);
  afterEach(() => Project.closeAll());

  for (const extension of Object.keys(DIALECTS)) {
    it(`agree on definitions and scopes in .${extension}`, () =>
      fc.assert(
        fc.asyncProperty(sourceIn(extension), async (text) => {
          const project = await Project.of({ [`a.${extension}`]: text });
          for (const sought of NAMES.filter((each) => text.includes(each))) {
            const symbols = await project.grep({ pattern: `^${sought}$`, mode: 'symbols', limit: 2000 });
            const bodies = (symbols.lines as SymbolRow[]).filter(({ kind }) => isCallable(kind) || isType(kind));
            const ranged = new Set(bodies.map(({ line }) => line));
            assert.deepEqual(
              described(await allLines(project, sought), ranged),
              described(symbols.lines, ranged),
              text,
            );
          }
          project.close();
        }),
        runs(5),
      ));

    // One file of each class, since the modes settle ties in their own ways.
    it(`agree on the order of files in .${extension}`, () =>
      fc.assert(
        fc.asyncProperty(fc.array(sourceIn(extension), { minLength: 4, maxLength: 4 }), async (texts) => {
          const stems = ['dist/a', 'docs/b', 'examples/c', 'src/d'];
          const project = await Project.of(Object.fromEntries(texts.map((t, i) => [`${stems[i]}.${extension}`, t])));
          for (const sought of NAMES) {
            const order = (rows: LineRow[]) => [...new Set(rows.map(({ path }) => path))];
            const symbols = (await project.grep({ pattern: `^${sought}$`, mode: 'symbols', limit: 2000 })).lines;
            const { lines } = await project.grep({ pattern: sought, word: true, limit: 2000 });
            // With no definition, `lines` starts with a local variable.
            if (symbols[0]?.definition) assert.deepEqual(order(lines), order(symbols), texts.join('\n----\n'));
          }
          project.close();
        }),
        runs(3),
      ));
  }
});
