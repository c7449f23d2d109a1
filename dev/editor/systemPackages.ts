import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

/** Installs the Debian package of each program that is missing. `packages` maps a program to its package. */
export function requirePrograms(packages: Record<string, string>): void {
  const missing = Object.keys(packages).filter((program) => !findProgram(program));
  if (missing.length === 0) return;
  if (!findProgram('apt-get')) throw new Error(`Install these programs, then try again: ${missing.join(', ')}.`);
  const names = missing.map((program) => packages[program]);
  console.error(`Installing system packages: ${names.join(', ')}`);
  const [command, ...prefix] = [...(process.getuid?.() === 0 ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive'];
  for (const args of [['update'], ['install', '--yes', ...names]]) {
    execFileSync(command, [...prefix, 'apt-get', '-qq', ...args], { stdio: ['inherit', 'ignore', 'inherit'] });
  }
}

export function requireChromium(): string {
  const find = (): string | undefined => findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (!process.env.AGENT_GREP_CHROMIUM && !find()) requirePrograms({ chromium: 'chromium' });
  return process.env.AGENT_GREP_CHROMIUM || find()!;
}
