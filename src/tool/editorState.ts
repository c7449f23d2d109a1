import * as vscode from 'vscode';
import { encodingNamed, type Workspace, type WorkspaceFolder } from '../core/workspace';
import type { UnsavedFile } from '../host/client';
import { notebookJson } from './notebookJson';

/** Reads the editor's folders, settings and unsaved files for the engine. */
export class EditorState implements vscode.Disposable {
  private cached: Workspace | undefined;
  private readonly documentIds = new WeakMap<vscode.TextDocument | vscode.NotebookDocument, number>();
  private documents = 0;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration(() => (this.cached = undefined)),
    vscode.workspace.onDidChangeWorkspaceFolders(() => (this.cached = undefined)),
  );

  get workspace(): Workspace {
    return (this.cached ??= readWorkspace());
  }

  get confirmSearches(): boolean {
    return userSetting('confirmSearches') !== false;
  }

  unsaved(): UnsavedFile[] {
    const { textDocuments, notebookDocuments } = vscode.workspace;
    const notebooks = notebookDocuments.filter(({ notebookType }) => notebookType === 'jupyter-notebook');
    const documents = [...textDocuments, ...notebooks].filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
    // A notebook can be open as text too, and the engine keeps one version of each path.
    return [...new Map(documents.map((document) => [document.uri.fsPath, document]))].map(([path, document]) => {
      // A document that is closed and opened again counts its versions from the start.
      if (!this.documentIds.has(document)) this.documentIds.set(document, this.documents++);
      const cells = 'getCells' in document ? document.getCells().map((cell) => cell.document.version) : [];
      return {
        path,
        version: [this.documentIds.get(document), document.version, ...cells].join('.'),
        text: () => ('getCells' in document ? notebookJson(document) : document.getText()),
      };
    });
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

/** Whatever a workspace says of it. */
export function userSetting(key: string): unknown {
  return vscode.workspace.getConfiguration('agentGrep').inspect(key)?.globalValue;
}

/** A settings file can hold anything. A lone string is a list of one. */
export function strings(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === 'string' && item !== '');
}

function readWorkspace(): Workspace {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  const settings = vscode.workspace.getConfiguration('agentGrep');
  const denied = [undefined, ...folders].flatMap((folder) => {
    const values = vscode.workspace.getConfiguration('agentGrep', folder).inspect('deniedPaths');
    return [...strings(values?.workspaceValue), ...strings(values?.workspaceFolderValue)];
  });
  // A remote's settings hide the local user's in `globalValue`. Both lists apply, where the editor tells them apart.
  const user = settings.inspect('deniedPaths') as Record<string, unknown> | undefined;
  return {
    folders: folders.map(readFolder),
    encoding: encodingIn(undefined),
    timeoutSeconds: settings.get('timeoutSeconds', 30),
    deniedPaths: {
      user: [...new Set([user?.globalLocalValue, user?.globalValue].flatMap(strings))],
      workspace: [...new Set(denied)],
    },
    allowedPaths: strings(userSetting('allowedPaths')),
    ripgrepCommand: [userSetting('ripgrepCommand') ?? []].flat().map(String),
    index: settings.get<unknown>('index') !== false,
  };
}

/** `"[bat]": { "files.encoding": … }` applies to the files that extensions and `files.associations` give that language. */
function languageEncodingsIn(folder: vscode.WorkspaceFolder): WorkspaceFolder['languageEncodings'] {
  type Language = { id?: string; extensions?: string[]; filenames?: string[] };
  const settings = vscode.workspace.getConfiguration('files', folder);
  return (settings.inspect('encoding')?.languageIds ?? []).flatMap((languageId) => {
    const encoding = encodingIn({ uri: folder.uri, languageId });
    const manifests = vscode.extensions.all.map(
      (each) => each.packageJSON as { contributes?: { languages?: Language[] } },
    );
    const languages = manifests
      .flatMap((manifest) => manifest.contributes?.languages ?? [])
      .filter(({ id }) => id === languageId);
    const globs = [
      // The editor itself declares this language, and no extension does.
      ...(languageId === 'plaintext' ? ['*.txt'] : []),
      ...Object.entries(settings.get<object>('associations') ?? {}).flatMap(([glob, id]) =>
        id === languageId ? [glob] : [],
      ),
      ...languages.flatMap(({ extensions = [], filenames = [] }) => [
        ...extensions.map((ending) => `*${ending}`),
        ...filenames,
      ]),
    ];
    return globs.map((glob): [string, string] => [glob, encoding]);
  });
}

function encodingIn(scope: vscode.ConfigurationScope | undefined): string {
  return encodingNamed(vscode.workspace.getConfiguration('files', scope).get<unknown>('encoding'));
}

function readFolder(folder: vscode.WorkspaceFolder): WorkspaceFolder {
  const settings = vscode.workspace.getConfiguration(undefined, folder);
  type Excludes = Record<string, boolean | { when?: unknown } | null>;
  // As in the editor's own search, `search.exclude` can turn off an entry of `files.exclude`.
  const merged = { ...settings.get<Excludes>('files.exclude'), ...settings.get<Excludes>('search.exclude') };
  const excludes = Object.entries(merged).flatMap(([glob, value]) => {
    if (value === true) return [{ glob }];
    return value && typeof value.when === 'string' ? [{ glob, when: value.when }] : [];
  });
  return {
    name: folder.name,
    path: folder.uri.fsPath,
    excludes,
    useIgnoreFiles: settings.get<unknown>('search.useIgnoreFiles') !== false,
    encoding: encodingIn(folder),
    languageEncodings: languageEncodingsIn(folder),
  };
}
