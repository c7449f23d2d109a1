import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import { require as requireTypeScript } from 'tsx/cjs/api';

const script = fileURLToPath(import.meta.url);
const root = path.dirname(script);
const locate = createRequire(script).resolve;

const entries = {
  extension: 'src/extension.ts',
  cli: 'src/mcp/cli.ts',
  engine: 'src/server/main.ts',
  indexer: 'src/engine/index/indexer.ts',
};

const { LANGUAGES } = requireTypeScript('./src/languages/languages.ts', script);
const grammars = new Set(LANGUAGES.flatMap(({ grammar }) => (grammar ? [`tree-sitter-${grammar.wasm}`] : [])));

/**
 * Writes the bundles, ripgrep and the grammars into `outdir`.
 *
 * @param {string} outdir
 * @param {{ bundles?: (keyof typeof entries)[], ripgrep?: string, sourcemap?: boolean }} [options]
 *   `bundles` picks some of the bundles. `ripgrep` is the binary to ship in place of this platform's.
 * @returns {Promise<string[]>} The absolute path of every file that left code in a bundle.
 */
export async function build(outdir, { bundles = Object.keys(entries), ripgrep = localRipgrep(), sourcemap } = {}) {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: Object.fromEntries(bundles.map((name) => [name, entries[name]])),
    outdir: path.resolve(outdir),
    bundle: true,
    minify: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
    // The other build of jsonc-parser loads its parts in a way that a bundler cannot follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    sourcemap,
    metafile: true,
    logLevel: 'warning',
  });

  copy(ripgrep, path.join(outdir, 'bin'), 0o755);
  for (const name of ['tree-sitter', ...grammars]) {
    copy(locate(`@vscode/tree-sitter-wasm/wasm/${name}.wasm`), path.join(outdir, 'wasm'), 0o644);
  }

  return Object.values(metafile.outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([file]) => path.join(root, file));
}

function localRipgrep() {
  const name = process.platform === 'win32' ? 'rg.exe' : 'rg';
  return locate(`@vscode/ripgrep-${process.platform}-${process.arch}/bin/${name}`);
}

function copy(file, folder, mode) {
  const target = path.join(folder, path.basename(file));
  fs.mkdirSync(folder, { recursive: true });
  // A binary that is running cannot be written to, but it can be replaced.
  fs.rmSync(target, { force: true });
  fs.copyFileSync(file, target);
  fs.chmodSync(target, mode);
}

if (process.argv[1] === script) {
  build(path.join(root, 'dist'), { sourcemap: true }).catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
