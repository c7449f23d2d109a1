import type * as vscode from 'vscode';
import type { GrepError } from '../core/errors';
import type { Call, Outcome, Scope, Span } from '../core/result';
import type { Caller } from '../core/workspace';

/** A finished `grep_files` call: what was asked, and what the model got. */
export type AgentSearch = { call: Call } & ({ outcome: Outcome } | { error: GrepError });

export interface SearchOptions {
  /** Whose rules apply. Trust, denied paths and consent bind an agent, and nobody is asked for more. */
  by?: Caller['kind'];
  /** Aborting ends the search's processes, and the promise rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called now and then during a slow search, with a page made of what has been found so far. */
  onProgress?: (sofar: Outcome) => void;
}

/** What the views need of the pipeline. */
export interface SearchService {
  /** A search for a view, with no confirmation. Rejects with a `GrepError`. */
  search(call: Call, options?: SearchOptions): Promise<Outcome>;
  /** Where the call's pattern matches in each of these texts. */
  highlight(call: Call, texts: string[]): Promise<Span[][]>;
  /** The function or type that encloses each of these lines of a file, as the editor shows it now. */
  scopes(location: string, lines: number[]): Promise<(Scope | null)[]>;
  /** Starts the engine ahead of a search that is about to come. */
  warm(): void;
  readonly onDidAgentSearch: vscode.Event<AgentSearch>;
}
