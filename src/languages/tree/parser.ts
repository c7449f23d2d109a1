import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import pLimit from 'p-limit';
import type { Pace } from '../../core/pace';
import type { Grammar } from '../languages';

export interface Parsed {
  root: TreeSitter.Node;
  query: TreeSitter.Query;
}

interface Loaded {
  parser: TreeSitter.Parser;
  query: TreeSitter.Query;
}

/** The parser reports every 100 steps. It pauses by that count, not by time, so that a tree never depends on load. */
const REPORTS_PER_PAUSE = 25;
/** Ordinary code takes under one step for each character. Error recovery can take thousands. */
const STEPS_PER_CHARACTER = 10;
/** The binding copies each chunk into wasm memory again whenever the lexer steps back out of it. */
const CHUNK = 1024;

let runtime: Promise<typeof TreeSitter> | undefined;

async function start(wasmFolder: string): Promise<typeof TreeSitter> {
  const module = await import('@vscode/tree-sitter-wasm');
  // The package is UMD, whose exports Node cannot list, so they may arrive as the default export.
  const treeSitter = (module as { default?: typeof TreeSitter }).default ?? module;
  await treeSitter.Parser.init({ locateFile: (file) => join(wasmFolder, file) });
  // A grammar's lexer is one vast function. Optimising that of C++ takes V8 over 200 MB, and saves no time overall.
  // The parser itself is loaded by now, and is still optimised.
  for (const flag of ['--no-wasm-tier-up', '--no-wasm-dynamic-tiering']) setFlagsFromString(flag);
  return treeSitter;
}

/** Tree-sitter, with each grammar loaded when a file first needs it. */
export class Parsers {
  private readonly loaded = new Map<Grammar, Loaded>();
  /** Wasm memory never shrinks, so only one tree exists at a time. */
  private readonly inTurn = pLimit(1);

  constructor(private readonly wasmFolder: string) {}

  /** The tree lives only while `use` runs. Undefined if the parser takes too many steps. */
  parse<T>(grammar: Grammar, text: string, pace: Pace, use: (parsed: Parsed) => Promise<T>): Promise<T | undefined> {
    return this.inTurn(async () => {
      const { parser, query } = this.loaded.get(grammar) ?? (await this.load(grammar));
      const tree = await parseInSteps(parser, text, pace);
      try {
        return tree && (await use({ root: tree.rootNode, query }));
      } finally {
        tree?.delete();
      }
    });
  }

  private async load(grammar: Grammar): Promise<Loaded> {
    runtime ??= start(this.wasmFolder).catch((error: unknown) => {
      runtime = undefined;
      throw error;
    });
    const { Language, Parser, Query } = await runtime;
    const language = await Language.load(await readFile(join(this.wasmFolder, `tree-sitter-${grammar.wasm}.wasm`)));
    const loaded = { parser: new Parser().setLanguage(language), query: new Query(language, grammar.query) };
    this.loaded.set(grammar, loaded);
    return loaded;
  }
}

async function parseInSteps(parser: TreeSitter.Parser, text: string, pace: Pace): Promise<TreeSitter.Tree | undefined> {
  const chunk = (index: number): string => text.slice(index, index + CHUNK);
  let reports = 0;
  const progressCallback = (): boolean => ++reports % REPORTS_PER_PAUSE === 0;
  try {
    while (reports * 100 <= text.length * STEPS_PER_CHARACTER) {
      const tree = parser.parse(chunk, null, { progressCallback });
      if (tree) return tree;
      if (pace.due) await pace.rest();
    }
    return undefined;
  } finally {
    parser.reset();
  }
}
