import fs from 'node:fs';
import path from 'node:path';
import { createWorkspace, until } from '../../dev/editor';

export interface StalledRipgrep {
  /** A value for `agentGrep.ripgrepCommand`. */
  command: string[];
  /** Waits for a search to stall, and gives its process and the engine's. */
  stalled(): Promise<{ ripgrep: number; engine: number }>;
}

/** The real ripgrep, except that a search of files for "standstill" never ends by itself. */
export function stalledRipgrep(): StalledRipgrep {
  const folder = createWorkspace({
    'stall.cjs': `
      const [rg, ...args] = process.argv.slice(2);
      if (args.includes('standstill') && args.at(-1) !== '-') {
        require('node:fs').writeFileSync(__dirname + '/' + process.pid + '-' + process.ppid + '.ids', '');
        setTimeout(() => {}, 120000);
      } else {
        process.exitCode = require('node:child_process').spawnSync(rg, args, { stdio: 'inherit' }).status;
      }`,
  });
  return {
    command: [process.execPath, path.join(folder, 'stall.cjs'), '${rg}'],
    async stalled() {
      const name = await until('a search to start', () => fs.readdirSync(folder).find((file) => file.endsWith('.ids')));
      const [ripgrep, engine] = name.split('-').map((id) => parseInt(id));
      return { ripgrep, engine };
    },
  };
}

export function isRunning(pid: number): boolean {
  try {
    // On Linux an orphan that has ended keeps its id until the first process collects it, which in a container is late.
    if (process.platform === 'linux') return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
