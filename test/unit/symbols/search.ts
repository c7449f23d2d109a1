import { Pace } from '../../../src/core/pace';
import type { Call, SymbolRow } from '../../../src/core/result';
import { fileTags } from '../../../src/languages/fileTags';
import { Source } from '../../../src/languages/source';
import { Parsers } from '../../../src/languages/tree/parser';
import { installation, Project } from '../../support/engine';
import type { Files } from '../../support/files';

/** One page of `symbols` mode, as large as a page can be. */
export function symbols(project: Project, pattern: string, options?: Call) {
  return project.grep({ pattern, mode: 'symbols', limit: 2_000, ...options });
}

/** Every project shares one engine, so that each grammar is loaded once. */
let shared: Promise<Project> | undefined;

export async function find(files: Files, pattern: string, options?: Call) {
  return symbols((await (shared ??= Project.of({}))).moveTo(files), pattern, options);
}

export async function hits(files: Files, pattern: string, options?: Call) {
  return (await find(files, pattern, options)).results as SymbolRow[];
}

let parsers: Parsers | undefined;

/** The tags of these names in one text. Unlike rows, they have columns. */
export async function tagsIn(path: string, text: string, names: string[]) {
  parsers ??= new Parsers((await installation()).wasm);
  return (await fileTags(new Source(path, text), { names: new Set(names) }, parsers, new Pace()))!;
}

/** Each row as `path:line`. */
export async function places(files: Files, pattern: string, options?: Call): Promise<string[]> {
  return (await find(files, pattern, options)).rows;
}

/** The same, less the rows that may only share the name. */
export async function likely(files: Files, pattern: string): Promise<string[]> {
  return (await hits(files, pattern)).filter((row) => !row.unlikely).map(({ path, line }) => `${path}:${line}`);
}

/** A row as `3-5 method load in Store`, or `7 call load in main` for a reference. */
export function describeHit({ line, end_line, kind, name, scope }: SymbolRow): string {
  return `${line}${end_line ? `-${end_line}` : ''} ${kind} ${name}${scope ? ` in ${scope.name}` : ''}`;
}
