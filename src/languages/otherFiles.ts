/** How to read prose, and the files that are in no row of the table of languages. All of one that is not listed here is code. */
import { byFileName } from './byFileName';
import { ALL_CODE, embed, MARKDOWN, MARKUP, withHoles } from './lexical/embedded';
import { type Dialect, TEMPLATE } from './lexical/inert';
import { comment, type Form, quoted, syntaxOf } from './lexical/nonCode';
import { re } from './lexical/shapes';

/** Strings are not read, so only a comment that has its line to itself is known to be one. */
const wholeLine = (mark: string): Form => comment(re`${mark}(?<=(?:^|\n)[ \t]{0,40}${mark})`);
const block = comment(re`/\*(?<=(?:^|\n)[ \t]{0,40}/\*)(?=[\s*])`, '*/');

const CONFIG: Dialect = { syntax: syntaxOf(wholeLine('#[ #]')), embedded: [embed('#', withHoles(re`[$#]\{`))] };

const dialectOf = byFileName<{ files: string; dialect: Dialect }>([
  {
    files: `.html .htm .xhtml .xml .svg .xaml .axaml .csproj .props .targets .erb .ejs .cshtml .razor .jsp .twig
      .hbs .handlebars .mustache .liquid .njk .astro .heex .gohtml`,
    dialect: MARKUP,
  },
  {
    files: `.yml .yaml .toml .ini .cfg .conf .properties .mk .cmake .bazel .tf .nix .pl .pm .r .jl .nim .cr .ps1 .pyx
      .graphql .gitignore Makefile Dockerfile CMakeLists.txt conanfile.txt meson_options.txt BUILD`,
    dialect: CONFIG,
  },
  {
    files: '.m .mm .fs .groovy .gradle .sol .v .sv .glsl .hlsl .wgsl .css .scss .less Jenkinsfile',
    dialect: { syntax: syntaxOf(wholeLine('//'), block) },
  },
  // A string with no space may name something. In the files of the next row, the others are commands.
  {
    files: '.json .jsonc .jsonl',
    dialect: { syntax: syntaxOf(quoted('"', '"', 'line')), embedded: [embed(re`"[^\s"]*"`, ALL_CODE)] },
  },
  { files: 'package.json composer.json deno.json project.json tasks.json launch.json', dialect: ALL_CODE },
  { files: '.md .markdown', dialect: MARKDOWN },
  { files: '.txt .adoc README LICENSE COPYING NOTICE AUTHORS CHANGELOG', dialect: TEMPLATE },
  { files: '.mdx', dialect: withHoles(re`\{|</?[A-Z][^<>]*|(?:^|\n)(?:import|export) .*`) },
  { files: '.rst', dialect: withHoles(re`\.\. auto\w+::.*`) },
]);

/** pip's lists have no fixed name: `requirements-dev.txt`, `requirements/base.txt`, `constraints.txt`. */
const PACKAGE_LIST = /(?:requirements|constraints)(?:[^/\\]{0,80}|[/\\].{1,200})\.txt$/i;

export const otherDialect = (path: string): Dialect =>
  PACKAGE_LIST.test(path) ? CONFIG : (dialectOf(path)?.dialect ?? ALL_CODE);

/** Logs, tables, translations and source maps hold only plain text, and may be too large to read for nothing. */
export const isPlainData = (path: string): boolean => /\.(?:log|[ct]sv|pot?|(?:[cm]?js|css|ts)\.map)$/i.test(path);
