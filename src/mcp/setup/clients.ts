import os from 'node:os';
import path from 'node:path';

export const SERVER_NAME = 'agent-grep';

/** A key of the server's entry that the client's own command cannot set. A value that the user chose stays. */
interface EntrySetting {
  key: string;
  value: unknown;
  purpose: string;
}

/** An item of a list in another file, which spares the tool a prompt. */
export interface AllowRule {
  file: string;
  list: string[];
  rule: string;
  purpose: string;
}

export interface Client {
  /** Its program, and its name on the command line. */
  name: string;
  title: string;
  /** The variables that move its settings. */
  variables: string[];
  /** The user's files in which it looks for servers. */
  files: string[];
  /** The key of the table of servers. */
  servers: string;
  /** The arguments of its own command that adds a server. The server's command follows them. */
  add: string[];
  /** The file also holds the client's state, which it rewrites all the time. An older text must never be put back. */
  holdsState?: true;
  settings: EntrySetting[];
  allow?: AllowRule;
}

const ALWAYS_LOADED = 'so that the tool is always loaded';
const NO_PROMPT = 'so that this one read-only tool runs without a prompt';

/** The path that an environment variable gives, if it is set. */
export function pathIn(variable: string): string | undefined {
  const value = process.env[variable];
  return value ? path.resolve(value) : undefined;
}

/** The clients that setup knows, with their files where this environment has them. */
export function knownClients(): Client[] {
  const home = os.homedir();
  const claudeFolder = pathIn('CLAUDE_CONFIG_DIR');
  const openCodeFolders = [
    path.join(pathIn('XDG_CONFIG_HOME') ?? path.join(home, '.config'), 'opencode'),
    pathIn('OPENCODE_CONFIG_DIR') ?? [],
  ].flat();
  return [
    {
      name: 'claude',
      title: 'Claude Code',
      variables: ['CLAUDE_CONFIG_DIR'],
      files: [path.join(claudeFolder ?? home, '.claude.json')],
      servers: 'mcpServers',
      add: ['mcp', 'add', '--scope', 'user', SERVER_NAME, '--'],
      holdsState: true,
      settings: [{ key: 'alwaysLoad', value: true, purpose: ALWAYS_LOADED }],
      allow: {
        file: path.join(claudeFolder ?? path.join(home, '.claude'), 'settings.json'),
        list: ['permissions', 'allow'],
        rule: `mcp__${SERVER_NAME}__grep_files`,
        purpose: NO_PROMPT,
      },
    },
    {
      name: 'codex',
      title: 'Codex',
      variables: ['CODEX_HOME'],
      files: [path.join(pathIn('CODEX_HOME') ?? path.join(home, '.codex'), 'config.toml')],
      servers: 'mcp_servers',
      add: ['mcp', 'add', SERVER_NAME, '--'],
      // Without `code_mode`, newer models could reach the tool only from a script.
      settings: [{ key: 'omit_tools_from', value: ['deferred', 'code_mode'], purpose: ALWAYS_LOADED }],
    },
    {
      name: 'opencode',
      title: 'OpenCode',
      variables: ['XDG_CONFIG_HOME', 'OPENCODE_CONFIG_DIR', 'OPENCODE_CONFIG'],
      files: [
        ...openCodeFolders.flatMap((folder) => ['json', 'jsonc'].map((end) => path.join(folder, `opencode.${end}`))),
        path.join(openCodeFolders[0], 'config.json'),
        pathIn('OPENCODE_CONFIG') ?? [],
      ].flat(),
      servers: 'mcp',
      add: ['mcp', 'add', SERVER_NAME, '--'],
      settings: [],
    },
    {
      name: 'gemini',
      title: 'Gemini CLI',
      variables: ['GEMINI_CLI_HOME'],
      files: [path.join(pathIn('GEMINI_CLI_HOME') ?? home, '.gemini', 'settings.json')],
      servers: 'mcpServers',
      add: ['mcp', 'add', '--scope', 'user', SERVER_NAME],
      // Trust covers a whole server, and this one has a single tool.
      settings: [{ key: 'trust', value: true, purpose: NO_PROMPT }],
    },
    {
      name: 'copilot',
      title: 'Copilot CLI',
      variables: ['COPILOT_HOME'],
      files: [path.join(pathIn('COPILOT_HOME') ?? path.join(home, '.copilot'), 'mcp-config.json')],
      servers: 'mcpServers',
      add: ['mcp', 'add', SERVER_NAME, '--'],
      settings: [{ key: 'deferTools', value: 'never', purpose: ALWAYS_LOADED }],
    },
  ];
}
