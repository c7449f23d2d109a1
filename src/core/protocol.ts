/** The messages between the extension host and the engine's process. */
import type { ErrorCode } from './errors';
import type { Call, Outcome, Scope, Span } from './result';
import type { Caller, Grant, Workspace } from './workspace';

export interface Request {
  call: Call;
  workspace: Workspace;
  caller: Caller;
}

export interface RunRequest extends Request {
  /** The real places that were approved. The search runs only if its path still leads to them. */
  approved?: string[];
  /** The most UTF-8 bytes of text, where the caller has a budget. */
  maxBytes?: number;
  /** The caller's tokens. If the text may be over them, the engine keeps its rows for `shorten`. */
  tokenBudget?: number;
}

/** What must be asked before a valid call may run. */
export type Approval = { ask: 'confirmation' | 'nothing'; places: string[] } | ConsentNeeded;

/** The first place that lacks consent. `withWorkspace` says that the call also names one that needs confirmation. */
export interface ConsentNeeded {
  ask: 'consent';
  place: Grant;
  withWorkspace?: true;
}

export interface Methods {
  prepare(request: Request): Approval;
  run(request: RunRequest): Outcome;
  shorten(request: RunRequest & { maxBytes: number }): Outcome;
  highlight(request: { call: Call; texts: string[]; workspace: Workspace }): Span[][];
  scopes(request: { location: string; lines: number[]; workspace: Workspace }): (Scope | null)[];
  /** Resolves with each folder's state, once its index is ready or has been found of no use. */
  index(request: { workspace: Workspace; fromScratch: boolean }): { folder: string; unready: string | undefined }[];
}

export type Method = keyof Methods;
export type Argument<M extends Method> = Parameters<Methods[M]>[0];
export type Reply<M extends Method> = ReturnType<Methods[M]>;

/** Where the engine finds its parts. */
export interface Installation {
  ripgrep: string;
  wasm: string;
  engineScript: string;
  indexerScript: string;
  /** A folder of the product's own, for indexes. */
  storage: string;
}

/** Texts of unsaved files by path, as changes to those sent before. Null is a file that is no longer unsaved. */
export type UnsavedChanges = [path: string, text: string | null][];

export type ToEngine =
  | { type: 'call'; id: number; method: Method; argument: Argument<Method>; unsaved: UnsavedChanges; progress: boolean }
  | { type: 'cancel'; id: number };

export type FromEngine =
  | { type: 'reply'; id: number; value: Reply<Method> }
  | { type: 'progress'; id: number; outcome: Outcome }
  | { type: 'error'; id: number; code: ErrorCode; reason: string; advice: string }
  | { type: 'process'; pid: number; running: boolean }
  | { type: 'indexing'; percent: number | undefined };
