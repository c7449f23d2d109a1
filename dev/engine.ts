import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { build } from '../esbuild.mjs';
import { temporaryFolder } from './project';
import type { Call, GrepResult, LineRow, Outcome } from '../src/core/result';
import type { Caller, Workspace, WorkspaceFolder } from '../src/core/workspace';

import { installationIn } from '../src/host/installation';
import { Pipeline, type PipelineOptions } from '../src/server/pipeline';
import type { Installation } from '../src/core/protocol';
import { folderWith, type Files } from './files';

let built: Promise<string> | undefined;

/** The engine's bundles and binaries, built once for all tests. */
export function builtFolder() {
  const folder = built ? '' : temporaryFolder('agent-grep-dist');
  return (built ??= build(folder, { bundles: ['engine', 'indexer'] }).then(() => folder));
}

export async function installation(): Promise<Installation> {
  return installationIn(await builtFolder(), folderWith({}, 'storage'));
}

export function workspaceOf(
  folders: (string | Partial<WorkspaceFolder>)[],
  settings: Partial<Workspace> = {},
): Workspace {
  return {
    folders: folders
      .map((folder) => (typeof folder === 'string' ? { path: folder } : folder))
      .map((folder) => ({
        path: '',
        name: path.basename(folder.path ?? ''),
        excludes: [],
        encoding: 'utf8',
        languageEncodings: [],
        ...folder,
      })),
    encoding: 'utf8',
    timeoutSeconds: 30,
    deniedPaths: { user: [], workspace: [] },
    allowedPaths: [],
    ripgrepCommand: [],
    index: false,
    ...settings,
  };
}

/** The three ways in which a search can be served. Every behaviour must hold under each. */
export const ENGINES = ['ripgrep', 'index', 'fallback'] as const;
export type EngineName = (typeof ENGINES)[number];

export interface Setup {
  engine?: EngineName;
  settings?: Partial<Workspace>;
  folder?: Partial<WorkspaceFolder>;
  /** In place of the one folder that is made. */
  folders?: (root: string) => (string | Partial<WorkspaceFolder>)[];
  options?: Partial<PipelineOptions>;
}

export type Answer = GrepResult & { text: string; outcome: Outcome; rows: string[]; codes: string[]; lines: LineRow[] };

const open = new Set<Project>();

/** A real folder, searched by the real pipeline in this process. */
export class Project {
  caller: Caller = { kind: 'agent', grants: [] };
  /** The ripgrep processes that are running, and the most there have been at once. */
  readonly processes = new Set<number>();
  mostProcesses = 0;
  readonly pipeline: Pipeline;

  constructor(
    public root: string,
    public workspace: Workspace,
    readonly options: PipelineOptions,
  ) {
    this.pipeline = new Pipeline(options, {
      indexing() {},
      process: (pid, running) => {
        if (running) this.processes.add(pid);
        else this.processes.delete(pid);
        this.mostProcesses = Math.max(this.mostProcesses, this.processes.size);
      },
    });
    open.add(this);
  }

  static async of(files: Files | string, setup: Setup = {}) {
    const { engine = 'ripgrep', settings, folder, folders, options } = setup;
    const root = typeof files === 'string' ? files : folderWith(files);
    const workspace = workspaceOf(folders?.(root) ?? [{ path: root, ...folder }], {
      index: engine === 'index',
      ...settings,
    });
    const parts = { ...(await installation()), always: true, leadBudgetMs: 20_000, ...options };
    if (engine === 'fallback') parts.ripgrep = path.join(root, '..', 'no-such-ripgrep');
    const project = new Project(root, workspace, parts);
    if (engine === 'index') await project.index();
    return project;
  }

  static closeAll() {
    for (const project of open) project.close();
  }

  /** Resolves once the index is ready. It waits first, since a file written a moment ago would not be indexed. */
  async index(fromScratch = false) {
    await setTimeout(60);
    return this.pipeline.index({ workspace: this.workspace, fromScratch });
  }

  prepare(call: Call) {
    return this.pipeline.prepare(
      { call, workspace: this.workspace, caller: this.caller },
      new AbortController().signal,
    );
  }

  async grep(
    input: Call | string,
    more: { signal?: AbortSignal; approved?: string[]; maxBytes?: number; tokenBudget?: number } = {},
  ): Promise<Answer> {
    const call = typeof input === 'string' ? { pattern: input } : input;
    const { signal = new AbortController().signal, ...rest } = more;
    return answerOf(await this.pipeline.run({ call, workspace: this.workspace, caller: this.caller, ...rest }, signal));
  }

  /** Asserts that a call gives exactly these rows, in any order, and that it is complete. */
  async expect(input: Call | string, rows: string[]) {
    const answer = await this.grep(input);
    assert.deepEqual(answer.rows.toSorted(), rows.toSorted(), `${JSON.stringify(input)}\n${answer.text}`);
    assert.equal(answer.count_total, rows.length);
    assert.equal(answer.partial, false, answer.text);
    return answer;
  }

  /** Asserts that a call fails with this code, and returns the message. */
  async refuses(input: Call | string, code: string) {
    const error = await this.grep(input).then(
      (answer) => assert.fail(`${JSON.stringify(input).slice(0, 200)} gave ${answer.text}`),
      (thrown: Error) => thrown,
    );
    assert.match(error.message, new RegExp(`^${code}: .+\\. .+\\.$`, 's'));
    return error.message;
  }

  /** Opens a new folder with these files in place of this one. */
  moveTo(files: Files) {
    this.root = folderWith(files);
    this.workspace = { ...this.workspace, folders: workspaceOf([this.root]).folders };
    return this;
  }

  edit(name: string, text: string | null) {
    this.pipeline.updateUnsaved([[path.join(this.root, name), text]]);
  }

  close() {
    this.pipeline.dispose();
    open.delete(this);
  }
}

export function answerOf(outcome: Outcome): Answer {
  const { result } = outcome;
  const rows = result.results.map((row) =>
    typeof row === 'string' ? row : 'count' in row ? `${row.path}=${row.count}` : `${row.path}:${row.line}`,
  );
  const codes = result.notes.map(({ code }) => code);
  return { ...result, text: outcome.text.join(''), outcome, rows, codes, lines: result.results as LineRow[] };
}
