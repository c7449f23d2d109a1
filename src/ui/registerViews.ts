import * as vscode from 'vscode';
import type { SearchService } from '../tool/searchService';
import { Annotator } from './results/annotate';
import { withChange } from './calls';
import { History, type HistoryEntry } from './history/history';
import { HistoryView } from './history/view';
import { Opener } from './results/opener';
import type { PaletteHost } from './palette/palette';
import type { PaletteControl } from './palette/options';
import type { TreeNode } from './results/items';
import { ResultsView } from './results/view';
import { RowActions } from './results/rowActions';
import { SearchCommands } from './palette/commands';
import { Transcripts } from './history/transcript';

/** The views hear of agents' searches this much later, so that drawing never delays an answer. */
const AGENT_DELAY_MS = 250;

/** Registers the palette search, the results tree and the history. It reads nothing and starts nothing. */
export function registerViews(
  context: vscode.ExtensionContext,
  service: SearchService,
  log: vscode.LogOutputChannel,
): void {
  const annotator = new Annotator(service, (error) => log.warn('Rows are shown without details.', error));
  const opener = new Opener(annotator);
  const history = new History(context.workspaceState);
  const historyView = new HistoryView(history, log);
  const results = new ResultsView(service, annotator);
  const rows = new RowActions(results, opener);
  const transcripts = new Transcripts();

  const showAll: PaletteHost['showAll'] = async (call, { whole, select, focus }) => {
    const entry = history.add('person', call);
    historyView.update();
    await results.show(entry, focus, whole);
    if (select) await rows.select(results.set?.find(select));
  };
  const searches = new SearchCommands({ service, annotator, opener, log, showAll }, history);

  const openRow = (node: TreeNode): Promise<void> => {
    switch (node.kind) {
      case 'file':
      case 'match':
        return rows.open(node, { preview: true, preserveFocus: true });
      case 'lead':
        return showAll(withChange(node.call, node.lead.change), { focus: true });
      case 'more':
        return results.loadMore();
      case 'transcript':
        return transcripts.open(node.entry);
    }
  };

  const commands = {
    search: (fields?: unknown) => searches.search(fields),
    searchInFolder: (folder?: vscode.Uri) => searches.searchInFolder(folder),
    searchForSelection: () => searches.searchForSelection(),
    // A view's title bar passes its focused row, which `search` would take for a call.
    newSearch: () => searches.search(),
    paletteControl: (control: PaletteControl) => searches.control(control),
    openRow,
    openToSide: (node?: TreeNode) => rows.openToSide(node),
    nextResult: () => rows.step(1),
    previousResult: () => rows.step(-1),
    dismiss: (node?: TreeNode) => rows.dismiss(node),
    copy: (node?: TreeNode) => rows.copy(node),
    copyAll: () => rows.copyAll(),
    refresh: () => results.refresh(),
    loadMore: () => results.loadMore(),
    stop: () => results.stop(),
    clear: () => results.clear(),
    followAgent: () => results.follow(),
    openHistoryEntry: (entry: HistoryEntry) => results.show(entry, false),
    showTranscript: (entry: HistoryEntry) => transcripts.open(entry),
    removeHistoryEntry: (entry: HistoryEntry) => {
      history.remove(entry);
      historyView.update();
    },
    clearHistory: () => {
      history.clear();
      historyView.update();
    },
    showLog: () => log.show(),
  };

  context.subscriptions.push(
    historyView,
    results,
    transcripts,
    searches,
    followAgents(service, history, (latest, count) => {
      results.notice(latest, count);
      historyView.update();
    }),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`agentGrep.${name}`, run)),
  );
}

/** Puts each of the agents' searches in the history at once, and reports them later, several together. */
function followAgents(
  service: SearchService,
  history: History,
  report: (latest: HistoryEntry, count: number) => void,
): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  let latest: HistoryEntry;
  let count = 0;
  const listener = service.onDidAgentSearch(({ call, ...answer }) => {
    latest = history.add('agent', call, answer);
    count++;
    timer ??= setTimeout(() => {
      report(latest, count);
      timer = undefined;
      count = 0;
    }, AGENT_DELAY_MS);
  });
  return vscode.Disposable.from(listener, { dispose: () => clearTimeout(timer) });
}
