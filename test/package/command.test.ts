import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { connect } from '../../dev/mcpClient';
import { install, installedPackage } from '../../dev/npmPackage';
import { projectRoot, readJson } from '../../dev/project';
import { folderWith, git, onWindows } from '../support/files';

function run(...args: string[]) {
  return spawnSync(installedPackage(), args, { cwd: folderWith({ 'a.txt': '' }), encoding: 'utf8', shell: onWindows });
}

describe('the agent-grep command', () => {
  it('gives its version and its help', () => {
    assert.equal(run('--version').stdout.trim(), readJson<{ version: string }>(projectRoot, 'package.json').version);
    for (const args of [['--help'], ['mcp', '-h']]) {
      const { status, stdout } = run(...args);
      assert.equal(status, 0);
      assert.match(stdout, /agent-grep mcp \[folder\.\.\.\][^]*--allow <folder>/);
    }
  });

  it('ends when its input is no pipe, and is at its end', () => {
    const options = { cwd: folderWith(), stdio: 'ignore', shell: onWindows, timeout: 60_000 } as const;
    const { status, error } = spawnSync(installedPackage(), ['mcp'], options);
    assert.deepEqual([status, error], [0, undefined]);
  });

  for (const [args, message] of [
    [[], /give a command/],
    [['serve'], /no command "serve"/],
    [['mcp', '--alow', 'x'], /Unknown option '--alow'/],
    [['mcp', '--deny'], /--deny <value>' argument missing/],
    [['mcp', 'missing'], /"missing" is not a folder/],
    [['mcp', '--allow', 'a.txt'], /"a.txt" is not a folder/],
    [['mcp', '--timeout', 'soon'], /--timeout must be a number .* not "soon"/],
    [['mcp', '--encoding', 'klingon'], /"klingon" is no known encoding/],
  ] as const) {
    it(`refuses "${args.join(' ')}"`, () => {
      const { status, stdout, stderr } = run(...args);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, message);
    });
  }

  it('installs from a Git repository, and searches with its own ripgrep and grammars', async () => {
    const repository = folderWith();
    const { stdout } = spawnSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
      cwd: projectRoot,
      encoding: 'utf8',
    });
    for (const file of stdout.split('\0').filter((name) => name && fs.existsSync(path.join(projectRoot, name))))
      fs.cpSync(path.join(projectRoot, file), path.join(repository, file));
    for (const args of [['init'], ['add', '.'], ['commit', '--message', 'Start']]) git(repository, ...args);
    const command = install(`git+${pathToFileURL(repository).href}`);
    const session = await connect({ command, cwd: folderWith({ 'a.py': 'def load():\n    pass\n' }) });
    const { text } = await session.call({ pattern: 'load(?!x)', mode: 'symbols' }).finally(session.close);
    assert.equal(text, '[1 occurrence in 1 file]\n\na.py\n[function 1-2]\n1:def load():');
  });
});
