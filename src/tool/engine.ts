import path from 'node:path';
import * as vscode from 'vscode';
import { GrepError } from '../core/errors';
import type { Call, Outcome, Scope, Span } from '../core/result';
import { clip, oneLine } from '../core/wording';
import type { Caller } from '../core/workspace';
import { EngineClient, type CallOptions } from '../host/client';
import { installationIn } from '../host/installation';
import type { Argument, Method, Reply, Request, RunRequest } from '../core/protocol';
import type { Consent } from './consent';
import { EditorState } from './editorState';
import type { AgentSearch, SearchOptions, SearchService } from './searchService';

/** The engine's process, bound to this window: its folders, settings, unsaved files and log. */
export class Engine implements SearchService, vscode.Disposable {
  readonly state = new EditorState();
  private readonly agentSearches = new vscode.EventEmitter<AgentSearch>();
  private readonly indexing = new vscode.EventEmitter<number | undefined>();
  readonly onDidAgentSearch = this.agentSearches.event;
  /** A build's percentage, and undefined when it ends. */
  readonly onIndexing = this.indexing.event;
  private readonly client: EngineClient;

  constructor(
    context: vscode.ExtensionContext,
    private readonly consent: Consent,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const storage = path.join(context.globalStorageUri.fsPath, 'indexes');
    this.client = new EngineClient(installationIn(path.join(context.extensionPath, 'dist'), storage), {
      unsaved: () => this.state.unsaved(),
      indexing: (percent) => this.indexing.fire(percent),
      log: (message) => log.error(message),
    });
  }

  /** A call under the rules that bind this caller. An agent's is refused in Restricted Mode. */
  request(call: Call, by: Caller['kind']): Request {
    const { workspace } = this.state;
    if (by === 'person') return { call, workspace, caller: { kind: by } };
    if (vscode.workspace.isTrusted) return { call, workspace, caller: { kind: by, grants: this.consent.grants } };
    throw new GrepError('PermissionDenied', 'the workspace is in Restricted Mode', 'Ask the user to trust it.');
  }

  call<M extends Method>(method: M, argument: Argument<M>, options?: CallOptions): Promise<Reply<M>> {
    return this.client.call(method, argument, options);
  }

  async run(request: RunRequest, options: CallOptions): Promise<Outcome> {
    const outcome = await this.call('run', request, options).catch((error: unknown) => {
      if (request.caller.kind === 'person' && !options.signal?.aborted)
        this.write('person', request.call, String(error));
      throw error;
    });
    const { count_total, files_total, partial, elapsed_ms, diagnostics } = outcome.result;
    const rows = `${count_total}${partial ? '+' : ''} rows in ${files_total} files`;
    this.write(request.caller.kind, request.call, `${rows}, ${elapsed_ms} ms ${JSON.stringify(diagnostics)}`);
    return outcome;
  }

  agentSearched(search: AgentSearch): void {
    if ('error' in search) this.write('agent', search.call, search.error.message);
    this.agentSearches.fire(search);
  }

  async search(call: Call, { by = 'person', ...options }: SearchOptions = {}): Promise<Outcome> {
    return this.run(this.request(call, by), options);
  }

  highlight(call: Call, texts: string[]): Promise<Span[][]> {
    return this.call('highlight', { call, texts, workspace: this.state.workspace });
  }

  scopes(location: string, lines: number[]): Promise<(Scope | null)[]> {
    return this.call('scopes', { location, lines, workspace: this.state.workspace });
  }

  index(fromScratch: boolean): Promise<Reply<'index'>> {
    return this.call('index', { workspace: this.state.workspace, fromScratch });
  }

  warm(): void {
    this.index(false).catch((error) => this.log.warn(String(error)));
  }

  dispose(): void {
    for (const part of [this.client, this.state, this.agentSearches, this.indexing]) part.dispose();
  }

  private write(who: string, call: Call, what: string): void {
    // The log is written after the answer has gone out.
    setImmediate(() => this.log.info(oneLine(`${who} ${clip(JSON.stringify(call), 1_000)}: ${clip(what, 2_000)}`)));
  }
}
