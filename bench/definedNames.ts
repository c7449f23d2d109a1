/** The names in a folder that one file defines, according to Universal Ctags, and that three or more files mention. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';

const LANGUAGES = 'C,C++,C#,Go,Java,JavaScript,Kotlin,PHP,Python,Ruby,Rust,Sh,TypeScript';
/** Tags for what a file imports, belongs to or extends, and for local variables. */
const NOT_DEFINITIONS = new Set(
  'package packageName namespace unknown implementation anonMember heredoc local parameter'.split(' '),
);
const VALUES = new Set('variable var constant const field member property enumerator enumConstant accessor'.split(' '));
const MIN_MENTIONS = 3;

export interface DefinedName {
  name: string;
  /** Relative to the folder, with `/`. */
  path: string;
  line: number;
  /** False for a function, method, type, macro or module. */
  isValue: boolean;
}

interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
  language: string;
}

/** In an order that is fixed, and unrelated to spelling or place, so that the first few are a fair sample. */
export function definedNames(folder: string): DefinedName[] {
  const options = { cwd: folder, maxBuffer: 2 ** 30, encoding: 'utf8' } as const;
  const files = execFileSync(rgPath, ['--files', '--path-separator=/'], options);
  const output = execFileSync(
    'ctags',
    ['--options=NONE', '--output-format=json', '--fields=+nlK', `--languages=${LANGUAGES}`, '-L', '-', '-f', '-'],
    { ...options, input: files, stdio: ['pipe', 'pipe', 'ignore'] },
  );
  const tagsByName = new Map<string, Tag[]>();
  for (const line of output.split('\n').filter(Boolean)) {
    const tag = JSON.parse(line) as Tag;
    if (!NOT_DEFINITIONS.has(tag.kind)) tagsByName.set(tag.name, [...(tagsByName.get(tag.name) ?? []), tag]);
  }
  const mentions = new Map<string, number>();
  for (const file of files.split('\n').filter(Boolean)) {
    const text = fs.readFileSync(path.join(folder, file), 'latin1');
    if (text.includes('\0')) continue;
    for (const word of new Set(text.match(/\w+/g))) mentions.set(word, (mentions.get(word) ?? 0) + 1);
  }
  return [...tagsByName]
    .filter(([name]) => (mentions.get(name) ?? 0) >= MIN_MENTIONS)
    .filter(([, tags]) => tags.every((tag) => tag.path === tags[0].path))
    .map(([name, tags]) => ({ name, path: tags[0].path, line: tags[0].line, isValue: tags.every(isValue) }))
    .sort((a, b) => (digest(a.name) < digest(b.name) ? -1 : 1));
}

function isValue({ kind, language }: Tag): boolean {
  // Ctags calls a Python method a member.
  return VALUES.has(kind) && !(language === 'Python' && kind === 'member');
}

function digest(name: string): string {
  return createHash('sha1').update(name).digest('hex');
}
