import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import type { Corpus, CorpusFile } from '../../../src/search/symbols/corpus';
import { SymbolFinder, type SymbolHit, type SymbolList, type SymbolQuery } from '../../../src/search/symbols/finder';

export const WASM_FOLDER = dirname(require.resolve('@vscode/tree-sitter-wasm'));
export const finder = new SymbolFinder(WASM_FOLDER);

export type Files = Record<string, string>;
export type Options = Partial<SymbolQuery>;

const escape = (text: string): string => text.replace(/[^\w\s]/g, String.raw`\$&`);

/** The regexes in these tests mean the same to JavaScript as to ripgrep, once a case flag is taken out. */
function compile(regex: string, ignoreCase = false): RegExp {
  return new RegExp(regex.replace('(?i)', ''), ignoreCase || regex.startsWith('(?i)') ? 'im' : 'm');
}

function ownPattern({ pattern, literal, word, ignoreCase }: SymbolQuery): RegExp {
  const source = literal ? escape(pattern) : pattern.replace(/(?<!\\)\($/, String.raw`\(`);
  return compile(word ? String.raw`\b(?:${source})\b` : source, ignoreCase);
}

/** Files held in memory, each with its text as its version. */
export class MemoryCorpus implements Corpus {
  /** The paths read so far. */
  readonly reads: string[] = [];
  private readonly files: CorpusFile[];

  constructor(
    private readonly texts: Files,
    private readonly query: SymbolQuery,
  ) {
    this.files = Object.keys(texts).map((path) => ({ path, location: `/project/${path}` }));
  }

  list(): Promise<CorpusFile[]> {
    return Promise.resolve(this.files);
  }

  withPattern(): Promise<CorpusFile[]> {
    const pattern = this.query.literal ? this.query.pattern : this.query.pattern.replace(/^\^|(?<!\\)\$$/g, '');
    return this.where(ownPattern({ ...this.query, pattern }));
  }

  withRegex(regex: string): Promise<CorpusFile[]> {
    return this.where(compile(regex));
  }

  matchNames(names: string[]): Promise<boolean[]> {
    const regex = ownPattern(this.query);
    return Promise.resolve(names.map((name) => regex.test(name)));
  }

  state({ path }: CorpusFile): { size: number; version: string } {
    return { size: this.texts[path].length, version: createHash('sha1').update(this.texts[path]).digest('hex') };
  }

  read({ path }: CorpusFile): string | undefined {
    this.reads.push(path);
    return this.texts[path].includes('\0') ? undefined : this.texts[path];
  }

  private where(regex: RegExp): Promise<CorpusFile[]> {
    return Promise.resolve(this.files.filter(({ path }) => regex.test(this.texts[path])));
  }
}

export function unhurried(): { deadline: number; signal: AbortSignal } {
  return { deadline: Infinity, signal: new AbortController().signal };
}

export function find(files: Files, pattern: string, options?: Options, by = finder): Promise<SymbolList<CorpusFile>> {
  const query = { pattern, literal: false, ...options };
  return by.find(query, new MemoryCorpus(files, query), unhurried());
}

export async function hits(files: Files, pattern: string, options?: Options): Promise<SymbolHit<CorpusFile>[]> {
  return (await find(files, pattern, options)).slice(0, Infinity);
}

/** Each row as `path:line`. */
export async function places(files: Files, pattern: string, options?: Options): Promise<string[]> {
  return (await hits(files, pattern, options)).map(({ file, line }) => `${file.path}:${line}`);
}

/** A row as `3-5 method load in Store`, or `7 call load in main` for a reference. */
export function describeHit({ line, endLine, kind, name, scope }: SymbolHit<CorpusFile>): string {
  return `${line}${endLine ? `-${endLine}` : ''} ${kind} ${name}${scope ? ` in ${scope.name}` : ''}`;
}
