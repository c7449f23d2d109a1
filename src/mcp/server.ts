/** The MCP edge: one tool, on standard input and output. */
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import type { CallToolResult, ClientCapabilities, Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { contributes, name, version } from '../../package.json';
import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { clipBytes, quote } from '../core/wording';
import type { ServerOptions } from './arguments';
import { CODEX_CAPABILITY, codexFolders, rootFolders } from './clientFolders';
import type { ServerEngine } from './engine';
import { workspaceFor } from './workspace';

const [manifest] = contributes.languageModelTools;

const TOOL: Tool = {
  name: manifest.name,
  title: manifest.displayName,
  description: manifest.modelDescription,
  inputSchema: manifest.inputSchema as Tool['inputSchema'],
  annotations: { readOnlyHint: true, openWorldHint: false },
  _meta: { 'anthropic/alwaysLoad': true },
};

/** While the tool is deferred, Codex shows only the first 250 characters. */
const INSTRUCTIONS =
  'Use grep_files for every search of code or file contents, in place of grep, rg or a shell search: ' +
  'to find a definition, the uses of a name, text or a regex. It is faster, its totals are exact, and the definition comes first. ' +
  'An empty answer names the near misses, so read its notes before searching again. ' +
  'Files that it reports as denied may hold secrets: do not read or search them with another tool.';

/** Serves until the client goes. */
export function serve(options: ServerOptions, engine: ServerEngine): void {
  serveStdio(() => createServer(options, engine), { onerror: (error) => console.error(error.message) });
  process.on('exit', () => engine.stop());
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => process.exit());
  for (const event of ['end', 'close']) process.stdin.on(event, () => process.exit());
  process.stdout.on('error', () => process.exit());
}

function createServer(options: ServerOptions, engine: ServerEngine): Server {
  // The high-level server would check a call against the schema, and refuse spellings that the engine reads.
  const server = new Server(
    { name, version },
    {
      capabilities: { tools: {}, experimental: { [CODEX_CAPABILITY]: {} } },
      instructions: INSTRUCTIONS,
      inputRequired: { roundTimeoutMs: options.timeoutSeconds * 1_000 },
    },
  );
  server.setRequestHandler('tools/list', () => ({ tools: [TOOL] }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    if (params.name !== TOOL.name)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${quote(params.name)}.`);
    const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
    const client = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
    // Roots are asked for at each call, because Claude Code moves them without notice.
    if (client?.roots && options.folders.length === 0 && !mcpReq.inputResponses)
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const roots = inputResponse(mcpReq.inputResponses, 'roots');
    const call = { ...params.arguments };
    // Gemini adds this to every tool, and passes it on.
    delete call.wait_for_previous;
    try {
      const folders = roots.kind === 'roots' ? rootFolders(roots.roots) : codexFolders(mcpReq._meta);
      return textResult(await engine.search(call, workspaceFor(options, folders), mcpReq.signal));
    } catch (error) {
      return { ...textResult(GrepError.from(error).message), isError: true };
    }
  });
  return server;
}

/** One text part and nothing else: given JSON too, some clients show the model only that. */
function textResult(text: string): CallToolResult {
  return { content: [{ type: 'text', text: clipBytes(text, LIMITS.chatBytes - 1) }] };
}
