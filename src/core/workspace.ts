/** The folders and settings of one search. Plain data, so that it crosses to the engine's process. */

export interface WorkspaceFolder {
  name: string;
  /** As the editor opened it: it may be a link, or gone. */
  path: string;
  /** How an answer spells its paths. By default they are relative, and among several folders start with its name. */
  spelling?: 'relative' | 'absolute';
  /** `files.exclude` and `search.exclude`, merged. `when` names a sibling that must exist. */
  excludes: { glob: string; when?: string }[];
  /** The `search.useIgnoreFiles` setting. Only false turns them off. */
  useIgnoreFiles?: boolean;
  /** The `files.encoding` setting. */
  encoding: string;
  /** Its values for single languages, by a glob for the file's name. */
  languageEncodings: [glob: string, encoding: string][];
}

export interface Workspace {
  folders: WorkspaceFolder[];
  /** For folders outside the workspace. */
  encoding: string;
  timeoutSeconds: number;
  deniedPaths: { user: string[]; workspace: string[] };
  allowedPaths: string[];
  ripgrepCommand: string[];
  index: boolean;
}

/** An encoding as a setting names it, in the one spelling that the engine knows. */
export function encodingNamed(setting: unknown): string {
  const isOther = typeof setting === 'string' && !/^(?:utf-?8(?:bom)?)?$/i.test(setting);
  return isOther ? setting.toLowerCase().replace(/[-_]/g, '') : 'utf8';
}

/** A person's consent to search a place outside the workspace. */
export interface Grant {
  named: string;
  /** Where it led when consent was given. */
  real: string;
}

/** Denied paths, consent and the text budget bind an agent, not a person. */
export type Caller = { kind: 'person' } | { kind: 'agent'; grants: Grant[] };
