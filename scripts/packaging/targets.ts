import path from 'node:path';
import { projectRoot, readJson, temporaryFolder } from '../../dev/project';
import { unpackPackage } from '../../dev/unpack';

/**
 * vsce's desktop targets, each with the platform of its ripgrep. Alpine runs Linux's, which is static.
 * `linux-armhf` is left out: its ripgrep is version 13, with which files go missing silently.
 */
const ripgrepPlatforms = {
  'win32-x64': 'win32-x64',
  'win32-arm64': 'win32-arm64',
  'darwin-x64': 'darwin-x64',
  'darwin-arm64': 'darwin-arm64',
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'alpine-x64': 'linux-x64',
  'alpine-arm64': 'linux-arm64',
} as const;

export type Target = keyof typeof ripgrepPlatforms;

export const targets = Object.keys(ripgrepPlatforms) as Target[];

const localPlatform = `${process.platform}-${process.arch}`;

export function localTarget(): Target {
  const report = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const alpine = process.platform === 'linux' && !report.header.glibcVersionRuntime;
  const target = targets.find(
    (name) => ripgrepPlatforms[name] === localPlatform && name.startsWith('alpine') === alpine,
  );
  if (!target) throw new Error(`Agent Grep has no package for ${localPlatform}.`);
  return target;
}

/** The target's ripgrep. npm installs only this platform's, so another is fetched as the lockfile pins it. */
export function ripgrepFor(target: Target): string {
  const name = `@vscode/ripgrep-${ripgrepPlatforms[target]}`;
  let folder = path.join(projectRoot, 'node_modules', name);
  if (ripgrepPlatforms[target] !== localPlatform) {
    type Lockfile = { packages: Record<string, { version: string; integrity: string }> };
    const { version, integrity } = readJson<Lockfile>(projectRoot, 'package-lock.json').packages[
      `node_modules/${name}`
    ];
    folder = temporaryFolder('ripgrep');
    unpackPackage(`${name}@${version}`, folder, integrity);
  }
  return path.join(folder, 'bin', target.startsWith('win32') ? 'rg.exe' : 'rg');
}
