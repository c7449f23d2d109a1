/** The parts of the project that are made from its source. `npm run generate` writes them, and a test checks them. */
import fs from 'node:fs';
import path from 'node:path';
import { DENY_LISTS } from '../../src/access/denyLists';
import { KEY_FILES, OPEN_ENDED_FILES, SECRET_PATHS, SETTINGS_FILES } from '../../src/access/secretNames';
import { LIMITS } from '../../src/core/limits';
import { NOISE } from '../../src/engine/skipRules';
import { SPELLINGS } from '../../src/request/spellings';
import { fieldText, inputSchema } from '../../src/request/schema';
import { Project } from '../engine';
import { folderWith } from '../files';
import { fileTypesJson } from './fileTypes';
import { projectRoot } from '../project';
import { modelDescription, publishedSchema } from './toolSchema';

export const read = (file: string) => fs.readFileSync(path.join(projectRoot, file), 'utf8').replaceAll('\r\n', '\n');

const code = (names: string[]) => names.map((name) => `\`${name}\``).join(', ');

function table(head: string[], rows: string[][]) {
  const lines = [head, head.map(() => '---'), ...rows.map((row) => row.map((cell) => cell.replaceAll('|', '\\|')))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Each name in a source file that has a comment right above it, with that comment. */
function commented(file: string, name: RegExp) {
  const entries = read(file).matchAll(new RegExp(String.raw`^ +/\*\* (.*) \*/\n +${name.source}`, 'gm'));
  return [...entries].map(([, comment, key]) => [key, comment]);
}

const SECTIONS: Record<string, () => string> = {
  fields: () =>
    table(
      ['Field', 'Default', 'Meaning'],
      Object.entries(inputSchema.shape).map(([name, field]) => [
        code([name]),
        fieldText.get(field)?.default ?? '',
        fieldText.get(field)?.doc ?? '',
      ]),
    ),
  spellings: () =>
    table(
      ['Spelling', 'Field'],
      Object.entries(SPELLINGS).map(([name, { field, remark }]) => [
        code(name.split(' ')),
        [field && code([field]), remark].filter(Boolean).join(': '),
      ]),
    ),
  limits: () =>
    table(
      ['Limit', 'Of'],
      commented('src/core/limits.ts', /(\w+):/).map(([key, comment]) => [
        LIMITS[key as keyof typeof LIMITS].toLocaleString('en-US'),
        comment,
      ]),
    ),
  notes: () =>
    table(
      ['Code', 'When'],
      commented('src/core/result.ts', /\| '(\w+)'/).map(([key, comment]) => [code([key]), comment]),
    ),
  errors: () =>
    table(
      ['Code', 'When'],
      commented('src/core/errors.ts', /\| '(\w+)'/).map(([key, comment]) => [code([key]), comment]),
    ),
  settings() {
    type Setting = { default: unknown; scope: string; markdownDescription: string };
    const settings: Record<string, Setting> = JSON.parse(read('package.json')).contributes.configuration.properties;
    return table(
      ['Setting', 'Default', 'Set by', 'Meaning'],
      Object.entries(settings).map(([name, each]) => [
        code([name]),
        code([JSON.stringify(each.default)]),
        { application: 'user only', machine: 'user only, on each machine' }[each.scope] ?? 'user or workspace',
        each.markdownDescription,
      ]),
    );
  },
  noise: () => code(NOISE),
  denied: () =>
    [
      `- ${code(SETTINGS_FILES)}, except names with the word \`example\`, \`sample\` or \`template\`, \`*.d.ts\` and \`*.schema.json\``,
      `- ${code(OPEN_ENDED_FILES)}, except public keys and source code`,
      `- ${code([...KEY_FILES, ...SECRET_PATHS])}`,
      `- what a project lists in ${code(DENY_LISTS)}`,
    ].join('\n'),
};

/** A `json` block that a `text` block follows is a call on the sample project, and its answer. */
const EXAMPLE = /(```json\n([^`]*)```\n\n```text\n)[^]*?(^```$)/gm;

async function withGeneratedParts(text: string, project: Project) {
  const answers: string[] = [];
  for (const [, , call] of text.matchAll(EXAMPLE))
    answers.push(
      await project.grep(JSON.parse(call)).then(
        (answer) => answer.text,
        (error: Error) => error.message,
      ),
    );
  return text
    .replace(EXAMPLE, (_, before, _call, after) => `${before}${answers.shift()}\n${after}`)
    .replace(
      /(<!-- generated: (\w+) -->\n)[^]*?(<!-- end -->)/g,
      (_, before, name, after) => `${before}\n${SECTIONS[name]()}\n\n${after}`,
    );
}

export const sampleProject = path.join(projectRoot, 'test', 'fixtures', 'shop');

export function documents() {
  return ['README.md', ...fs.readdirSync(path.join(projectRoot, 'docs')).map((name) => `docs/${name}`)];
}

/** What each file with generated parts should hold. */
export async function generatedFiles() {
  const manifest = JSON.parse(read('package.json'));
  Object.assign(manifest.contributes.languageModelTools[0], { modelDescription, inputSchema: publishedSchema() });
  const files = new Map([
    ['package.json', `${JSON.stringify(manifest, null, 2)}\n`],
    ['src/request/ripgrepTypes.json', fileTypesJson()],
  ]);
  const copy = folderWith();
  fs.cpSync(sampleProject, copy, { recursive: true });
  const project = await Project.of(copy);
  for (const file of documents()) files.set(file, await withGeneratedParts(read(file), project));
  project.close();
  return files;
}
