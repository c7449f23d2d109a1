/** The tools that `grep_files` is measured against. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import type { Editor } from '../dev/editor';

/** Runs bare ripgrep in a folder. Unless its output is wanted, that goes nowhere, which is its quickest. */
export async function ripgrep(folder: string, args: string[], wantOutput = false) {
  const start = performance.now();
  const child = spawn(rgPath, ['--no-config', ...args], {
    cwd: folder,
    stdio: ['ignore', wantOutput ? 'pipe' : 'ignore', 'ignore'],
  });
  const [chunks, [code]] = await Promise.all([child.stdout?.toArray() ?? [], once(child, 'close')]);
  const ms = performance.now() - start;
  return { ms, code: code as number, output: Buffer.concat(chunks).toString() };
}

/** Matching lines by file, as ripgrep counts them. Undefined if it refuses the call. */
export async function ripgrepCounts(folder: string, args: string[]) {
  const { code, output } = await ripgrep(
    folder,
    ['--count', '--with-filename', '--null', '--path-separator=/', ...args],
    true,
  );
  const rows = [...output.matchAll(/(?:\.\/)?([^\0]+)\0(\d+)\r?\n/g)];
  return code === 2 ? undefined : new Map(rows.map(([, path, count]) => [path, Number(count)]));
}

/** Copilot's `grep_search`, called as another extension would. Its text is what a model gets. */
export function copilotSearch(editor: Editor, input: object) {
  return editor.run(async (vscode, input) => {
    type Piece = { text?: string; children?: Piece[] };
    const flatten = (piece: Piece): string => piece.text ?? (piece.children ?? []).map(flatten).join('\n');
    const start = performance.now();
    const { content } = await vscode.lm.invokeTool('copilot_findTextInFiles', {
      input,
      toolInvocationToken: undefined,
    });
    const ms = performance.now() - start;
    return { ms, text: content.map((part) => flatten((part as { value: { node: Piece } }).value.node)).join('\n') };
  }, input);
}

/** Times fff on each pattern, with complete results, once its index is ready. */
export async function timeFff(folder: string, patterns: string[]) {
  const { FileFinder } = await import('@ff-labs/fff-node');
  const created = FileFinder.create({ basePath: folder });
  if (!created.ok) throw new Error(created.error);
  const finder = created.value;
  try {
    await finder.waitForIndexReady(300_000);
    const timings = [];
    for (const pattern of patterns) {
      // Its binding frees each answer's native memory only when the event loop turns.
      await sleep(300);
      const mode = /[\\^$.|?*+()[\]{}]/.test(pattern) ? 'regex' : 'plain';
      const options = { mode, smartCase: false, pageSize: 1e7, maxMatchesPerFile: 1e7, maxFileSize: 1e9 } as const;
      const start = performance.now();
      let total = 0;
      for (let cursor = null, more = true; more; more = cursor !== null) {
        const page = finder.grep(pattern, { ...options, cursor });
        if (!page.ok) throw new Error(page.error);
        total += page.value.items.length;
        cursor = page.value.nextCursor;
      }
      timings.push({ ms: performance.now() - start, total });
    }
    return timings;
  } finally {
    finder.destroy();
  }
}
