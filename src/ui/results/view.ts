import * as vscode from 'vscode';
import { GrepError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import type { Outcome } from '../../core/result';
import type { SearchService } from '../../tool/searchService';
import type { Annotator } from './annotate';
import { pageOf } from '../calls';
import type { HistoryEntry } from '../history/history';
import { withSearchProgress } from './progress';
import type { TreeNode } from './items';
import { type ResultNode, ResultSet } from './resultSet';
import { ResultsProvider } from './provider';
import { describeSearch, type ShownSearch } from './shownSearch';
import { counted } from '../wording';

const RESULTS_VIEW = 'agentGrep.results';

/** The editor holds back a redraw for 200 ms after the last, so a quick search draws nothing but its rows. */
const SEARCHING_AFTER_MS = 300;

/** Decides which search the tree shows, and runs the person's searches for it. */
export class ResultsView {
  readonly view: vscode.TreeView<TreeNode>;
  private readonly provider: ResultsProvider;
  private readonly subscriptions: vscode.Disposable[];
  private readonly contexts = new Map<string, boolean>();
  private search: ShownSearch | undefined;
  /** The person asked for this search or has used it, so no agent's search takes its place. */
  private held = false;
  private running: AbortController | undefined;
  /** The agents' latest search. It is due to be shown unless the view is hidden or held. */
  private latest: HistoryEntry | undefined;
  /** The agents' searches that the view has not followed. */
  private missed = 0;
  private unseen = 0;

  constructor(
    private readonly service: SearchService,
    annotator: Annotator,
  ) {
    this.provider = new ResultsProvider(annotator);
    this.view = vscode.window.createTreeView(RESULTS_VIEW, { treeDataProvider: this.provider, showCollapseAll: true });
    this.subscriptions = [
      this.view,
      this.provider,
      this.view.onDidChangeVisibility(({ visible }) => {
        if (visible) this.catchUp();
        this.updateContexts();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document.uri.scheme !== 'file') return;
        for (const change of contentChanges) this.search?.set?.follow(document.uri.fsPath, change);
      }),
    ];
  }

  get set(): ResultSet | undefined {
    return this.search?.set;
  }

  /** Shows a search that the person asked for. `whole` saves running it. */
  async show(entry: HistoryEntry, focus: boolean, whole?: ResultSet): Promise<void> {
    this.held = true;
    this.missed = 0;
    const search: ShownSearch = whole ? { entry, source: 'run', status: { kind: 'done' }, set: whole } : opened(entry);
    this.replace(search);
    const run = search.status.kind === 'running' ? this.run(search) : this.draw();
    await Promise.all([run, vscode.commands.executeCommand(`${RESULTS_VIEW}.focus`, { preserveFocus: !focus })]);
  }

  /** Takes note of agents' searches. It opens nothing and moves no focus. */
  notice(latest: HistoryEntry, count: number): void {
    this.latest = latest;
    this.missed += count;
    if (this.held) this.describe();
    if (this.view.visible) return this.catchUp();
    this.unseen += count;
    this.view.badge = { value: this.unseen, tooltip: counted(this.unseen, 'new agent call') };
  }

  hold(): void {
    this.held = this.search !== undefined;
    this.describe();
  }

  /** Goes back to the agents' latest search, and on to each that follows. */
  follow(): void {
    this.held = false;
    this.missed = 0;
    this.replace(this.latest && opened(this.latest));
    this.draw();
  }

  async refresh(): Promise<void> {
    if (!this.search) return;
    const search: ShownSearch = { entry: this.search.entry, source: 'run', status: { kind: 'running' } };
    this.replace(search);
    this.hold();
    await this.run(search);
  }

  async loadMore(): Promise<void> {
    if (!this.search?.set || this.running) return;
    // An agent's page may start at any offset.
    await (this.search.source === 'answer' ? this.refresh() : this.run(this.search, this.search.set));
  }

  stop(): void {
    this.running?.abort();
  }

  clear(): void {
    this.replace(undefined);
    this.held = false;
    this.missed = 0;
    this.draw();
  }

  /** Selects a row, which opens the view if it is hidden. */
  async select(node: ResultNode | undefined, focus = false): Promise<void> {
    if (!node) return;
    // The row is gone if another search was shown meanwhile.
    await this.view.reveal(node, { select: true, focus }).then(undefined, () => undefined);
  }

  draw(): void {
    // Rows first: of two changes in a row, the editor holds back the second.
    this.provider.show(this.search);
    this.describe();
  }

  dispose(): void {
    this.replace(undefined);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private catchUp(): void {
    if (this.unseen > 0) this.view.badge = undefined;
    this.unseen = 0;
    if (!this.held && this.missed > 0) this.follow();
  }

  /** There is an agent to follow, and the view does not. */
  private get paused(): boolean {
    return this.held && this.latest !== undefined;
  }

  private describe(): void {
    const { view, search, paused, missed } = this;
    const news =
      paused && missed > 0 ? ` Not following the agent, which has made ${counted(missed, 'more call')}.` : '';
    const message = search && describeSearch(search) + news;
    if (view.message !== message) view.message = message;
    // Unlike a longer message, this moves no row from under the pointer.
    const description = paused ? 'not following the agent' : undefined;
    if (view.description !== description) view.description = description;
    this.updateContexts();
  }

  private replace(search: ShownSearch | undefined): void {
    this.search = search;
    this.running?.abort();
    this.running = undefined;
  }

  /** Fetches the first page, or the one that follows the rows of `set`. */
  private async run(search: ShownSearch, set?: ResultSet): Promise<void> {
    const { call, by } = search.entry;
    const running = (this.running = new AbortController());
    const { signal } = running;
    let slow = false;
    const onProgress = (sofar: Outcome): void => {
      if (set || signal.aborted) return;
      Object.assign(search, { set: new ResultSet(call, sofar), provisional: true });
      if (slow) this.draw();
    };
    search.status = { kind: 'running' };
    const timer = setTimeout(() => {
      slow = true;
      if (this.search === search) this.draw();
    }, SEARCHING_AFTER_MS);
    try {
      const page = this.service.search(pageOf(call, LIMITS.pageRows, set?.loaded), { by, signal, onProgress });
      const outcome = await withSearchProgress(RESULTS_VIEW, page, running);
      set?.add(outcome);
      Object.assign(search, { set: set ?? new ResultSet(call, outcome), provisional: false });
      search.status = { kind: 'done' };
    } catch (error) {
      search.status = signal.aborted ? { kind: 'stopped' } : { kind: 'failed', error: GrepError.from(error) };
    }
    clearTimeout(timer);
    if (this.search !== search) return;
    this.running = undefined;
    this.draw();
  }

  private updateContexts(): void {
    const contexts = {
      hasSearch: this.search !== undefined,
      // An agent's search that nobody has looked at must not take F4 from another view.
      hasResults: Boolean(this.set?.files.length) && (this.held || this.view.visible),
      searching: this.running !== undefined,
      paused: this.paused,
    };
    for (const [key, value] of Object.entries(contexts)) {
      if (this.contexts.get(key) === value) continue;
      this.contexts.set(key, value);
      void vscode.commands.executeCommand('setContext', `agentGrep.${key}`, value);
    }
  }
}

/** An entry with the answer that it got, or else ready to be run. */
function opened(entry: HistoryEntry): ShownSearch {
  const { answer, call } = entry;
  if (!answer) return { entry, source: 'run', status: { kind: 'running' } };
  if ('error' in answer) return { entry, source: 'answer', status: { kind: 'failed', error: answer.error } };
  return { entry, source: 'answer', status: { kind: 'done' }, set: new ResultSet(call, answer.outcome) };
}
