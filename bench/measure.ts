import fs from 'node:fs';
import path from 'node:path';
import type { Editor } from '../dev/editor';

export const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);
export const geometricMean = (values: number[]) => Math.exp(sum(values.map(Math.log)) / values.length);
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const round = (value: number) => Number(value.toPrecision(3));

/** A path from the command line. npm runs scripts in the project's folder, not the caller's. */
export const argumentPath = (typed: string) => fs.realpathSync(path.resolve(process.env.INIT_CWD ?? '.', typed));

/** Repeatable numbers from 0 up to 1. */
export function seeded(seed: number) {
  let state = seed >>> 0 || 1;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

/** A process's memory now and at its peak, and its CPU time so far. Linux only. */
export function usageOf(pid: number) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field: string) =>
    Math.round((Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6);
  const stat = fs
    .readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ');
  return {
    megabytes: megabytes('VmRSS'),
    peakMegabytes: megabytes('VmHWM'),
    cpuMs: 10 * (Number(stat[11]) + Number(stat[12])),
  };
}

/** The engine that an editor's extension host has started, and the folder of its indexes. Linux only. */
export async function engineOf(editor: Editor) {
  const host = await editor.run(() => process.pid);
  const children = fs.readFileSync(`/proc/${host}/task/${host}/children`, 'utf8').trim().split(' ');
  for (const pid of children) {
    const args = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
    const script = args.findIndex((arg) => arg.endsWith('/dist/engine.js'));
    if (script >= 0) return { pid: Number(pid), storage: JSON.parse(args[script + 1]).storage as string };
  }
  throw new Error('The engine is not running.');
}
