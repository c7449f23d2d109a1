import * as vscode from 'vscode';
import { GrepError } from '../../core/errors';
import type { Call, Outcome } from '../../core/result';
import { describeScope, patternOf } from '../../request/describe';
import type { SearchService } from '../../tool/searchService';
import type { Annotator } from '../results/annotate';
import { pageOf, withChange } from '../calls';
import type { Opener } from '../results/opener';
import { askGlobs, flip, type GlobField, type PaletteButton, paletteButtons, type PaletteControl } from './options';
import { firstChoice, needsSpans, type PaletteRow, paletteRows } from './rows';
import { mayHighlight, promptText } from '../pickText';
import { Preview } from './preview';
import { type ResultNode, ResultSet } from '../results/resultSet';
import { failure, rowText, remarks, totals } from '../wording';

export interface PaletteHost {
  service: SearchService;
  annotator: Annotator;
  opener: Opener;
  log: vscode.LogOutputChannel;
  /** Puts the whole search in the tree. `whole` is given when the palette has every row already. */
  showAll(call: Call, options: { whole?: ResultSet; select?: ResultNode; focus: boolean }): Promise<void>;
  onClose(palette: Palette): void;
}

const PAGE_ROWS = 100;
/** One character matches nearly everything, and a second is nearly always on its way. */
const ONE_CHARACTER_DELAY_MS = 60;

/** One showing of the search palette. Its whole state is a `grep_files` call. */
export class Palette {
  private readonly picker = vscode.window.createQuickPick<PaletteRow>();
  private readonly preview: Preview;
  private state: 'open' | 'asking' | 'closed' = 'open';
  private running: AbortController | undefined;
  /** The rows on show, which may be of an earlier call, and whether their search ran to its end. */
  private shown: { set: ResultSet; finished: boolean } | undefined;
  /** The row that the palette itself made active, and whether the person has moved since the call last changed. */
  private resting: PaletteRow | undefined;
  private moved = false;
  /** An Enter that came ahead of the rows that it was meant for. */
  private pendingChoice: vscode.ViewColumn | undefined;

  constructor(
    private readonly host: PaletteHost,
    public call: Call,
  ) {
    const { picker } = this;
    this.preview = new Preview(host.opener, host.log);
    picker.placeholder = 'Search the workspace';
    picker.onDidChangeValue((pattern) => pattern !== this.call.pattern && this.search({ ...this.call, pattern }));
    picker.onDidChangeActive(([row]) => this.onMove(row));
    picker.onDidAccept(() => this.accept(picker.selectedItems[0], vscode.ViewColumn.Active));
    picker.onDidTriggerItemButton(({ item }) => this.choose(item, vscode.ViewColumn.Beside));
    picker.onDidTriggerButton((button) => this.control((button as PaletteButton).control));
    // Esc arrives as the `cancel` control, so this is a click elsewhere, which must not be undone.
    picker.onDidHide(() => this.state === 'open' && this.dispose());
    this.change({});
    this.present();
  }

  async control(control: PaletteControl): Promise<void> {
    switch (control) {
      case 'case':
      case 'word':
      case 'regex':
      case 'ignored':
      case 'symbols':
        return this.change(flip(this.call, control));
      case 'include':
      case 'exclude':
        return this.ask(control);
      case 'everywhere':
        return this.change({ path: null });
      case 'openToSide':
        return this.accept(this.picker.activeItems[0], vscode.ViewColumn.Beside);
      case 'showAll':
        return this.showAll();
      case 'cancel':
        this.dispose();
        return this.preview.restore();
    }
  }

  dispose(): void {
    if (this.state === 'closed') return;
    this.state = 'closed';
    this.running?.abort();
    this.picker.dispose();
    void this.preview.stop();
    setOpen(false);
    this.host.onClose(this);
  }

  private present(): void {
    this.state = 'open';
    setOpen(true);
    this.picker.show();
  }

  private change(change: Call): void {
    const call = withChange(this.call, change);
    // Writing back the value that is there could undo a keystroke that is on its way here.
    if (this.picker.value !== patternOf(call)) this.picker.value = patternOf(call);
    this.picker.buttons = paletteButtons(call);
    this.search(call);
  }

  private async ask(field: GlobField): Promise<void> {
    this.state = 'asking';
    setOpen(false);
    const change = await askGlobs(this.call, field);
    if (this.state !== 'asking') return;
    this.change(change);
    this.present();
  }

  private search(call: Call): void {
    this.call = call;
    this.moved = false;
    this.pendingChoice = undefined;
    this.running?.abort();
    this.running = undefined;
    const { length } = patternOf(call);
    this.picker.busy = length > 0;
    if (length === 0) return this.clear();
    if (!this.shown) this.say('Searching…');
    const running = (this.running = new AbortController());
    if (length > 1) void this.run(call, running.signal);
    else setTimeout(() => running.signal.aborted || void this.run(call, running.signal), ONE_CHARACTER_DELAY_MS);
  }

  private async run(call: Call, signal: AbortSignal): Promise<void> {
    const onProgress = (sofar: Outcome): void => {
      if (!signal.aborted && sofar.result.count_returned > 0) this.show(new ResultSet(call, sofar), false);
    };
    try {
      const set = new ResultSet(call, await this.host.service.search(pageOf(call, PAGE_ROWS), { signal, onProgress }));
      if (!signal.aborted)
        await this.host.annotator.spans(set.files.flatMap((file) => file.matches).filter(needsSpans));
      if (signal.aborted) return;
      const repair = set.result.notes.find((note) => note.code === 'pattern_repaired');
      if (repair && set.loaded === 0 && this.shown?.set.loaded) this.keepRows(repair.message);
      else this.show(set, true);
    } catch (thrown) {
      if (signal.aborted) return;
      const error = GrepError.from(thrown);
      if (error.code === 'InvalidPattern') {
        this.keepRows(failure(error));
      } else {
        this.clear();
        this.say('The search failed', failure(error));
      }
    }
    if (signal.aborted) return;
    this.running = undefined;
    this.picker.busy = false;
  }

  private show(set: ResultSet, finished: boolean): void {
    // More rows of the same search must not move the person off the row that they went to.
    const action = this.shown?.set.call === set.call && this.moved ? this.picker.activeItems[0]?.action : undefined;
    const kept = action?.kind === 'open' ? set.find(action.node) : undefined;
    this.shown = { set, finished };
    const active = this.draw(set, kept);
    if (finished) this.say(totals(set.result), remarks(set).join(' '));
    else this.say(`Searching… ${totals({ ...set.result, partial: false })} so far`);
    if (finished && this.pendingChoice !== undefined && active?.action.kind === 'open') {
      void this.choose(active, this.pendingChoice);
    }
  }

  private draw(set: ResultSet, kept?: ResultNode): PaletteRow | undefined {
    const typed = patternOf(this.call);
    const rows = paletteRows(set, typed);
    const active = rows.find(({ action }) => action.kind === 'open' && action.node === kept) ?? firstChoice(rows);
    this.resting = active;
    this.moved = kept !== undefined;
    this.picker.matchOnDescription = mayHighlight(typed);
    this.picker.keepScrollPosition = kept !== undefined;
    this.picker.items = rows;
    this.picker.activeItems = active ? [active] : [];
    return active;
  }

  /** For a regex that is still being typed. */
  private keepRows(problem: string): void {
    const set = this.shown?.set;
    if (set) this.draw(set);
    this.say(
      set?.loaded ? `Unfinished pattern. Results are for ${patternOf(set.call)}` : 'Unfinished pattern',
      problem,
    );
  }

  private clear(): void {
    this.shown = undefined;
    this.picker.items = [];
    this.say('Agent Grep');
  }

  private say(status: string, prompt = ''): void {
    this.picker.title = rowText([status, ...describeScope(this.call, 'person')].join(' · '));
    this.picker.prompt = promptText(prompt) || undefined;
  }

  private onMove(row: PaletteRow | undefined): void {
    // The picker itself goes to the first row at each keystroke.
    if (!row || (!this.moved && (row === this.resting || row === this.picker.items[0]))) return;
    this.moved = true;
    if (row.action.kind === 'open') this.preview.show(row.action.node);
  }

  private async accept(row: PaletteRow | undefined, column: vscode.ViewColumn): Promise<void> {
    const stale = this.running && this.shown?.set.call !== this.call;
    if (stale && !this.moved) this.pendingChoice = column;
    else if (row) await this.choose(row, column);
  }

  private async choose({ action }: PaletteRow, viewColumn: vscode.ViewColumn): Promise<void> {
    if (action.kind === 'lead') return this.change(action.change);
    if (action.kind === 'all') return this.showAll(this.shown?.set.call);
    const { node } = action;
    const call = this.shown?.set.call ?? this.call;
    this.dispose();
    await (viewColumn === vscode.ViewColumn.Beside ? this.preview.restore() : this.preview.stop());
    await this.host.opener.open(node, { viewColumn, preview: false });
    await this.preview.tidy();
    await this.host.showAll(call, { whole: this.whole(call), select: node, focus: false });
  }

  private async showAll(call = this.call): Promise<void> {
    if (!patternOf(call)) return;
    await this.control('cancel');
    await this.host.showAll(call, { whole: this.whole(call), focus: true });
  }

  private whole(call: Call): ResultSet | undefined {
    const { set, finished } = this.shown ?? {};
    return finished && set?.call === call && !set.result.truncated ? set : undefined;
  }
}

function setOpen(open: boolean): void {
  void vscode.commands.executeCommand('setContext', 'agentGrep.paletteOpen', open);
}
