import { execFileSync } from 'node:child_process';

/**
 * Runs npm without a shell. On Windows `npm` is a batch file, so the script behind it is run where npm has named it.
 *
 * @param {string[]} args
 * @param {import('node:child_process').ExecFileSyncOptions & { node?: string }} [options]
 * @returns {string} What it printed, if `stdio` pipes that.
 */
export function npm(args, { node = process.execPath, ...options } = {}) {
  const cli = process.env.npm_execpath;
  const [command, ...prefix] = cli?.endsWith('npm-cli.js') ? [node, cli] : ['npm'];
  return execFileSync(command, [...prefix, ...args], { ...options, encoding: 'utf8' });
}
