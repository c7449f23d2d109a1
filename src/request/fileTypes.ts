import { distance } from 'fastest-levenshtein';
import { GrepError } from '../core/errors';
import { clip, quote } from '../core/wording';
import ripgrepTypes from './ripgrepTypes.json';

/** The editor's language ids and other common names that ripgrep lacks: one of its types, or globs. */
const OTHER_NAMES: Record<string, string> = {
  javascript: 'js',
  javascriptreact: '*.jsx',
  typescriptreact: '*.tsx',
  shellscript: 'sh',
  shell: 'sh',
  bash: 'sh',
  powershell: 'ps',
  golang: 'go',
  'c++': 'cpp',
  'c#': 'csharp',
  'f#': 'fsharp',
  'cuda-cpp': 'cuda',
  'objective-c': 'objc',
  'objective-cpp': 'objcpp',
  dockerfile: 'docker',
  makefile: 'make',
  latex: 'tex',
  bibtex: '*.bib',
  plaintext: 'txt',
  text: 'txt',
  restructuredtext: 'rst',
  terraform: 'tf',
  handlebars: '*.hbs *.handlebars',
  jade: '*.pug *.jade',
  jsonc: '*.jsonc *.json',
  razor: '*.razor *.cshtml',
  perl6: 'raku',
  shaderlab: '*.shader',
  hlsl: '*.hlsl *.hlsli *.fx',
  glsl: '*.glsl *.vert *.frag',
  astro: '*.astro',
  dotenv: '*.env .env*',
  ignore: '.*ignore',
};

const TYPES = new Map(Object.entries(ripgrepTypes).map(([name, globs]) => [name, globs.split(' ')]));
for (const [name, meaning] of Object.entries(OTHER_NAMES)) TYPES.set(name, TYPES.get(meaning) ?? meaning.split(' '));

function extensionsOf(globs: string[]): string[] {
  return globs.flatMap((glob) => {
    const [, letters = ' ', rest = ''] = /^\*\.(?:\[([a-z]+)\])?(\w*)$/.exec(glob.toLowerCase()) ?? ['', ''];
    return [...letters].map((letter) => (letter + rest).trim());
  });
}

const EXTENSIONS = new Set([...TYPES.values()].flatMap(extensionsOf));

/** Types of data, and extensions that as often name a binary format, say nothing of whether a file is text. */
const NOT_LANGUAGES = 'brotli bzip2 cbor csv gzip lock log lz4 lzma pdf postscript systemd txt usd xz z zstd'.split(
  ' ',
);
const DOUBTFUL = [...NOT_LANGUAGES.flatMap((name) => extensionsOf(TYPES.get(name) ?? [])), 'mo', 'res', 'sig', 'pri'];
const LANGUAGE_EXTENSIONS = new Set([...EXTENSIONS].filter((extension) => !DOUBTFUL.includes(extension)));

/** A file with a known language's extension is text, whatever bytes it holds. */
export function hasLanguageExtension(path: string): boolean {
  const dot = path.lastIndexOf('.');
  return dot >= 0 && LANGUAGE_EXTENSIONS.has(path.slice(dot + 1).toLowerCase());
}

/** The globs that `type` stands for. An extension that no type lists counts if a file has it. */
export async function typeGlobs(type: string, exists: (globs: string[]) => Promise<boolean>): Promise<string[]> {
  const globs: string[] = [];
  for (const word of new Set(type.toLowerCase().match(/[^\s,|"'[\]{}]+/g))) {
    const [, dot, name] = /^(\*?\.)?(.*)$/s.exec(word) ?? [];
    const named = dot ? undefined : TYPES.get(name);
    const byExtension = `**/*.${name.replaceAll('+', '\\+')}`;
    if (named) globs.push(...named.map((glob) => `**/${glob}`));
    else if (/^[\w.+-]{1,40}$/.test(name) && (dot || EXTENSIONS.has(name) || (await exists([byExtension])))) {
      globs.push(byExtension);
    } else throw unknownType(clip(word, 60));
  }
  return globs;
}

function unknownType(word: string): GrepError {
  const gap = (name: string): number => distance(word, name);
  const nearest = [...TYPES.keys()].sort((a, b) => gap(a) - gap(b)).slice(0, 4);
  return new GrepError(
    'InvalidArgument',
    `type ${quote(word)} is unknown`,
    `The nearest are ${nearest.join(', ')}; or use include.`,
  );
}
