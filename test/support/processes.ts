import fs from 'node:fs';

/** A `ripgrepCommand` that runs a shell script before each search, though not before a listing. `$0` is ripgrep. */
export function onSearch(script: string) {
  return ['sh', '-c', `case "$*" in *--regexp*) ${script};; esac; exec "$0" "$@"`, '${rg}'];
}

/** The process id that a script wrote to a file, or 0 if it has not yet. */
export function pidIn(file: string) {
  return fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0;
}

export function isAlive(pid: number) {
  if (!pid) throw new Error('no process id');
  try {
    process.kill(pid, 0);
    // In a container nothing may reap an orphan that has ended.
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
