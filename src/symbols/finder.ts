import { definitionOn } from '../answer/lexical/definitions';
import { languageOf } from '../answer/lexical/languages';
import { maskNonCode } from '../answer/lexical/scopes';
import type { Scope } from '../core/result';
import type { Corpus, CorpusFile } from './corpus';
import { queryKind, type SymbolQuery } from './query';

export type { SymbolQuery };

export interface SymbolHit<File> {
  file: File;
  line: number;
  column: number;
  endLine?: number;
  name: string;
  kind: string;
  role: 'definition' | 'reference';
  scope?: Scope;
}

export interface SymbolList<File> {
  total: number;
  files: Map<File, number>;
  unparsed: number;
  slice(start: number, end: number, order?: File[]): SymbolHit<File>[];
}

export class SymbolFinder {
  constructor(readonly wasmFolder: string) {}

  async find<File extends CorpusFile>(
    query: SymbolQuery,
    corpus: Corpus<File>,
    time: { deadline: number; signal: AbortSignal },
  ): Promise<SymbolList<File>> {
    const kind = queryKind(query);
    let hits: SymbolHit<File>[] = [];
    for (const file of await (kind === 'name' ? corpus.withPattern() : corpus.list())) {
      time.signal.throwIfAborted();
      const language = languageOf(file.path);
      if (!language) continue;
      maskNonCode(language, corpus.read(file) ?? '').split('\n').forEach((text, index) => {
        const definition = definitionOn(language, text);
        for (const { 0: name, index: column } of text.matchAll(/[\w$]+/g)) {
          const hit = { file, line: index + 1, column, name };
          if (definition?.start === column) hits.push({ ...hit, kind: definition.kind, role: 'definition' });
          else if (kind === 'name') hits.push({ ...hit, kind: 'use', role: 'reference' });
        }
      });
    }
    const words = query.pattern.toLowerCase().split(/ +/);
    const matches = await corpus.matchNames(hits.map((hit) => hit.name));
    hits = hits.filter((hit, at) =>
      kind === 'words' ? words.every((word) => hit.name.toLowerCase().includes(word)) : matches[at],
    );
    hits.sort((a, b) => a.role.localeCompare(b.role));
    const files = new Map<File, number>();
    for (const { file } of hits) files.set(file, (files.get(file) ?? 0) + 1);
    return {
      total: hits.length,
      files,
      unparsed: 0,
      slice: (start, end, order) =>
        (order?.flatMap((file) => hits.filter((hit) => hit.file === file)) ?? hits).slice(start, end),
    };
  }
}
