// Runs before `npm start`, `npm test` and either kind of packaging, so that each works in a fresh clone. It needs only Node.
import fs from 'node:fs';
import { fileURLToPath, URL } from 'node:url';
import { npm } from '../dev/npm.mjs';

const root = new URL('..', import.meta.url);

function readJson(file) {
  const url = new URL(file, root);
  return fs.existsSync(url) ? JSON.parse(fs.readFileSync(url, 'utf8')) : undefined;
}

/** An optional package is needed only when it is this platform's build of a binary, such as ripgrep or esbuild. */
function isNeeded({ optional, os, cpu, libc }) {
  return !optional || (os?.includes(process.platform) && cpu?.includes(process.arch) && !libc);
}

const stale = Object.entries(readJson('package-lock.json').packages).some(
  ([folder, locked]) => folder && isNeeded(locked) && readJson(`${folder}/package.json`)?.version !== locked.version,
);

if (stale) {
  console.error('Installing dependencies.');
  const flags = ['--no-save', '--include=dev', '--include=optional', '--no-audit', '--no-fund'];
  // A global install from Git runs this in a clone, and would pass on where it is to install.
  flags.push('--global=false', '--location=project', '--prefix=.', '--ignore-scripts');
  try {
    npm(['install', ...flags], { cwd: fileURLToPath(root), stdio: ['inherit', 2, 2] });
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
