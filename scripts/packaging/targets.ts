import path from 'node:path';
import { projectRoot, readJson, temporaryFolder } from '../project';
import { unpackPackage } from '../unpack';

/** vsce's desktop targets, each with the platform of its ripgrep. Alpine runs Linux's, which is static. */
const ripgrepPlatforms = {
  'win32-x64': 'win32-x64',
  'win32-arm64': 'win32-arm64',
  'darwin-x64': 'darwin-x64',
  'darwin-arm64': 'darwin-arm64',
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'linux-armhf': 'linux-arm',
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
  if (!target) throw new Error(`VS Code has no package target for ${localPlatform}.`);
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
