import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { folderWith } from './files';
import { installedPackage } from './npmPackage';

export interface SessionOptions {
  cwd: string;
  /** By default, the one that is installed from `npm pack`. */
  command?: string;
  /** What follows `agent-grep mcp`. */
  args?: string[];
  /** Given, the client has roots, and these are they at each request. */
  roots?: () => string[];
  /** An empty one by default. */
  home?: string;
  /** The protocol of 2026, in place of that of 2025. */
  modern?: boolean;
}

export type Session = Awaited<ReturnType<typeof connect>>;

/** Starts the installed package under the official MCP client. */
export async function connect({
  cwd,
  command,
  args = [],
  roots,
  home = folderWith({}, 'home'),
  modern,
}: SessionOptions) {
  const client = new Client(
    { name: 'agent-grep-tests', version: '1.0.0' },
    {
      capabilities: roots ? { roots: {} } : {},
      ...(modern && { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    },
  );
  if (roots)
    client.setRequestHandler('roots/list', () => ({
      roots: roots().map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  const env = { HOME: home, USERPROFILE: home, LOCALAPPDATA: path.join(home, '.cache') };
  const transport = new StdioClientTransport({
    command: command ?? installedPackage(),
    args: ['mcp', ...args],
    cwd,
    env,
  });
  await client.connect(transport);
  return {
    client,
    home,
    pid: transport.pid!,
    async call(input: object, more: { _meta?: Record<string, unknown>; signal?: AbortSignal } = {}) {
      const params = { name: 'grep_files', arguments: input as Record<string, unknown>, _meta: more._meta };
      const { content, isError = false, structuredContent } = await client.callTool(params, { signal: more.signal });
      const [part] = content;
      assert.ok(content.length === 1 && part.type === 'text' && structuredContent === undefined);
      return { text: part.text, isError };
    },
    close: () => client.close(),
  };
}
