import { createRequire } from 'node:module';
import path from 'node:path';
import envPaths from 'env-paths';
import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Installation, Request } from '../core/protocol';
import type { Call } from '../core/result';
import { quote } from '../core/wording';
import type { Workspace } from '../core/workspace';
import { attempt } from '../files/realPath';
import { EngineClient } from '../host/client';
import { installationIn, RIPGREP_NAME } from '../host/installation';

/** Clients keep their servers for days. The index is stored, so a later search gets it back in seconds. */
const IDLE_MS = 10 * 60_000;

/** The npm package's parts, with indexes in the user's cache folder. */
export function installation(): Installation {
  const parts = installationIn(__dirname, path.join(envPaths('agent-grep', { suffix: '' }).cache, 'indexes'));
  const binary = `@vscode/ripgrep-${process.platform}-${process.arch}/bin/${RIPGREP_NAME}`;
  const locate = (): string => createRequire(createRequire(__filename).resolve('@vscode/ripgrep')).resolve(binary);
  // The ripgrep for 32-bit Arm is too old to trust. With none, the fallback answers.
  return { ...parts, ripgrep: (process.arch !== 'arm' && attempt(locate)) || parts.ripgrep };
}

/** The engine's process for one MCP server. It is stopped when idle, which gives back all its memory. */
export class ServerEngine {
  private readonly client: EngineClient;
  private idle: NodeJS.Timeout | undefined;

  constructor(parts: Installation) {
    this.client = new EngineClient(parts, { unsaved: () => [], indexing: () => {}, log: console.error });
  }

  get pid(): number | undefined {
    return this.client.pid;
  }

  async warm(workspace: () => Workspace): Promise<void> {
    this.postponeStop();
    await this.client.call('index', { workspace: workspace(), fromScratch: false });
  }

  /** The text of the answer. No search lasts as long as the engine may be idle. */
  async search(call: Call, workspace: Workspace, signal: AbortSignal): Promise<string> {
    this.postponeStop();
    const request: Request = { call, workspace, caller: { kind: 'agent', grants: [] } };
    try {
      const outcome = await this.client.call('run', { ...request, maxBytes: LIMITS.chatBytes - 1 }, { signal });
      return outcome.text.join('');
    } catch (error) {
      throw await this.reworded(GrepError.from(error), request);
    }
  }

  stop(): void {
    clearTimeout(this.idle);
    this.client.dispose();
  }

  private postponeStop(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
  }

  /** Here there is nobody to ask for consent, and the editor's settings are flags. */
  private async reworded({ code, reason, advice }: GrepError, request: Request): Promise<GrepError> {
    const approval = code === 'PermissionDenied' && (await this.client.call('prepare', request).catch(() => undefined));
    if (!approval || approval.ask !== 'consent')
      return new GrepError(code, reason.replace('agentGrep.ripgrepCommand', '--ripgrep-command'), advice);
    const folders = request.workspace.folders.map((folder) => quote(folder.path)).join(', ');
    const cause = `${quote(approval.place.named)} is outside the workspace, which is ${folders}`;
    return new GrepError(
      code,
      cause,
      'Search inside it, or ask the user to start agent-grep mcp with --allow <folder>.',
    );
  }
}
