import type { ProtocolName } from './protocols';

interface Launch {
  args: string[];
  env: Record<string, string>;
}

export interface Client {
  title: string;
  npmPackage: string;
  version: string;
  /** Under `node_modules`. Where a package's command is made by its install script, this is the binary behind it. */
  program: string;
  protocol: ProtocolName;
  /** What the model calls `grep_files`. */
  tool: string;
  /** Its dummy key, and what turns off its updates and telemetry. Every command gets these. */
  quiet: Record<string, string>;
  /** Settings that no flag or variable gives. They go in the project, so that the home folder can start empty. */
  projectFiles?: Record<string, string>;
  /** One prompt with no user, against the model at `url`. This approves no tool. */
  launch(url: string): Launch;
}

const platform = `linux-${process.arch}`;
const prompt = 'Find it.';
const key = 'dummy';

/** Claude Code and Codex go on without a server after a second or two, which a busy machine can take to start Node. */
const startupWaitMs = 60_000;

const table = {
  claude: {
    title: 'Claude Code',
    npmPackage: '@anthropic-ai/claude-code',
    version: '2.1.358',
    program: `@anthropic-ai/claude-code-${platform}/claude`,
    protocol: 'messages',
    tool: 'mcp__agent-grep__grep_files',
    quiet: { ANTHROPIC_API_KEY: key, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    launch: (url) => ({
      args: ['--print', prompt],
      env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_MCP_STARTUP_WAIT_MS: String(startupWaitMs) },
    }),
  },
  codex: {
    title: 'Codex',
    npmPackage: '@openai/codex',
    version: '0.177.4',
    program: '.bin/codex',
    protocol: 'responses',
    tool: 'mcp__agent_grep.grep_files',
    quiet: { SCRIPTED_KEY: key },
    launch: (url) => ({
      args: [
        'exec',
        ...[
          'model_provider="scripted"',
          `model_providers.scripted={name="Scripted",base_url="${url}/v1",env_key="SCRIPTED_KEY"}`,
          'analytics.enabled=false',
          `mcp_optional_startup_grace_ms=${startupWaitMs}`,
        ].flatMap((setting) => ['--config', setting]),
        prompt,
      ],
      env: {},
    }),
  },
  opencode: {
    title: 'OpenCode',
    npmPackage: 'opencode-ai',
    version: '1.19.5',
    program: `opencode-${platform}/bin/opencode`,
    protocol: 'chat',
    tool: 'agent-grep_grep_files',
    quiet: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      // It installs its plugin library at each start, and would wait for the registry.
      npm_config_offline: 'true',
    },
    launch(url) {
      const options = { baseURL: `${url}/v1`, apiKey: key };
      const provider = { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { model: {} } } };
      return {
        args: ['run', '--model', 'scripted/model', '--title', 'Test', prompt],
        env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) },
      };
    },
  },
  gemini: {
    title: 'Gemini CLI',
    npmPackage: '@google/gemini-cli',
    version: '0.72.0',
    program: '.bin/gemini',
    protocol: 'gemini',
    tool: 'mcp_agent-grep_grep_files',
    // It otherwise starts itself a second time, only to get a larger heap.
    quiet: { GEMINI_API_KEY: key, GEMINI_CLI_NO_RELAUNCH: 'true' },
    projectFiles: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
    launch: (url) => ({
      args: ['--model', 'gemini-3-pro-preview', '--prompt', prompt],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    }),
  },
  copilot: {
    title: 'Copilot CLI',
    npmPackage: '@github/copilot',
    version: '1.0.102',
    program: `@github/copilot-${platform}/copilot`,
    // Over OpenAI's chat protocol it would defer no tool, whatever the settings.
    protocol: 'messages',
    tool: 'agent-grep-grep_files',
    quiet: { COPILOT_PROVIDER_API_KEY: key, COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' },
    launch: (url) => ({
      args: ['--model', 'claude-sonnet-4.6', '--prompt', prompt],
      env: { COPILOT_PROVIDER_TYPE: 'anthropic', COPILOT_PROVIDER_BASE_URL: url },
    }),
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof table;
export const clients: Record<ClientName, Client> = table;
export const clientNames = Object.keys(table) as ClientName[];
