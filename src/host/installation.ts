import path from 'node:path';
import type { Installation } from '../core/protocol';

export const RIPGREP_NAME = process.platform === 'win32' ? 'rg.exe' : 'rg';

/** The engine's parts in a built `dist` folder. */
export function installationIn(dist: string, storage: string): Installation {
  return {
    ripgrep: path.join(dist, 'bin', RIPGREP_NAME),
    wasm: path.join(dist, 'wasm'),
    engineScript: path.join(dist, 'engine.js'),
    indexerScript: path.join(dist, 'indexer.js'),
    storage,
  };
}
