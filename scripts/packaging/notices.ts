import fs from 'node:fs';
import path from 'node:path';
import { projectRoot, readJson } from '../../dev/project';

/** The MIT-licensed binaries, by the file in `dist`. Their packages carry only the packager's licence. */
const copyrights: Record<string, string[]> = {
  rg: ['2015 Andrew Gallant'],
  'tree-sitter': ['2018-2024 Max Brunsfeld'],
  'tree-sitter-c-sharp': ['2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors.'],
  'tree-sitter-cpp': ['2014 Max Brunsfeld'],
  'tree-sitter-go': ['2014 Max Brunsfeld'],
  'tree-sitter-java': ['2017 Ayman Nadeem'],
  'tree-sitter-javascript': ['2014 Max Brunsfeld'],
  'tree-sitter-php': ['2017 Josh Vera, GitHub', '2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White'],
  'tree-sitter-python': ['2016 Max Brunsfeld'],
  'tree-sitter-ruby': ['2016 Rob Rix'],
  'tree-sitter-rust': ['2017 Maxim Sokolov'],
  'tree-sitter-tsx': ['2017 Max Brunsfeld'],
  'tree-sitter-typescript': ['2017 Max Brunsfeld'],
};

/** These supply binaries, whether or not any of their code is in a bundle. */
const binaryPackages = ['@vscode/ripgrep', '@vscode/tree-sitter-wasm'];

/** The licence of everything in `dist`, whose bundles were made of `sources`. Fails on a part that has none. */
export function thirdPartyNotices(dist: string, sources: string[]): string {
  const packages = new Set(binaryPackages.map((name) => path.join(projectRoot, 'node_modules', name)));
  for (const source of sources) {
    const folder = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(source)?.[0];
    if (folder) packages.add(folder);
  }
  const binaries = ['bin', 'wasm'].flatMap((folder) => fs.readdirSync(path.join(dist, folder)));
  return (
    [
      'Agent Grep includes the following software, each under its own licence.',
      ...binaries.map(binaryNotice),
      section('PCRE2, linked into ripgrep', fs.readFileSync(path.join(__dirname, 'pcre2-licence.txt'), 'utf8')),
      ...[...packages].sort().map(packageNotice),
    ].join('\n\n') + '\n'
  );
}

function binaryNotice(file: string): string {
  const { name } = path.parse(file);
  if (!copyrights[name]) throw new Error(`${file} is packaged, but ${__filename} has no copyright line for it.`);
  const lines = copyrights[name].map((holder) => `Copyright (c) ${holder}`).join('\n');
  const licence = fs.readFileSync(path.join(projectRoot, 'LICENSE'), 'utf8').replace(/^Copyright .*/m, lines);
  return section(name === 'rg' ? `ripgrep (${file})` : file, licence);
}

function packageNotice(folder: string): string {
  const { name, version } = readJson<{ name: string; version: string }>(folder, 'package.json');
  const files = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  return section(
    `${name} ${version}`,
    files.map((file) => fs.readFileSync(path.join(folder, file), 'utf8')).join('\n'),
  );
}

function section(title: string, licence: string): string {
  return `${'='.repeat(80)}\n${title}\n\n${licence.trim()}`;
}
