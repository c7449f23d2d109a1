// Takes the place of @microsoft/copilot-sdk 2, which VS Code 1.151 imports and which is not published. Version 1 is,
// as @github/copilot-sdk, and it brings the runtime that runs a turn. Version 2 sorts the same options into groups,
// so this file only translates them. It covers what a signed-out chat with a model of the user's own needs.
import { CopilotClient as PublishedClient, RuntimeConnection as PublishedConnection } from '@github/copilot-sdk';

export * from '@github/copilot-sdk';

/** The client's option groups, each with the version 1 names of those members that were renamed. */
const clientGroups = {
  extensions: { launchProvider: 'extensionLaunchProvider' },
  github: { onTelemetry: 'onGitHubTelemetry' },
  installations: { confirmationHandler: 'installationConfirmationHandler' },
  models: {},
  observability: {},
  plugins: { builtinDirectories: 'builtinPluginDirectories' },
  runtime: {},
};

/** The same for a session. */
const sessionGroups = {
  agents: { definitions: 'customAgents', selected: 'agent' },
  canvases: { requestRenderer: 'requestCanvasRenderer' },
  events: {},
  experiments: { flags: 'featureFlags' },
  extensions: { enabled: 'requestExtensions', sdkPath: 'extensionSdkPath' },
  filesystem: {},
  git: {},
  github: { telemetryEnabled: 'enableSessionTelemetry', fetchManagedSettings: 'enableManagedSettings' },
  hooks: { handlers: 'hooks', enableRepositoryHooks: 'enableFileHooks' },
  inference: { capabilities: 'modelCapabilities' },
  instructions: { directories: 'instructionDirectories' },
  interaction: {},
  mcp: { servers: 'mcpServers', disabledServers: 'disabledMcpServers' },
  permissions: { mode: 'permissionMode', onRequest: 'onPermissionRequest' },
  plugins: { directories: 'pluginDirectories' },
  policy: {},
  skills: { enabled: 'enableSkills', directories: 'skillDirectories', provider: 'skillProvider' },
  state: { enableCrossSessionStore: 'enableSessionStore' },
  tools: { definitions: 'tools', search: 'toolSearch' },
};

/** Lifts the members of each group to the top level. Version 1 ignores the options that it does not know. */
function ungroup(options, groups) {
  const entries = Object.entries(options).flatMap(([key, value]) =>
    key in groups
      ? Object.entries(value ?? {}).map(([member, setting]) => [groups[key][member] ?? member, setting])
      : [[key, value]],
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export const RuntimeConnection = {
  /** Its result becomes the client's `runtime` group. */
  forSpawnedStdio({ path, ...clientOptions }) {
    return { ...clientOptions, connection: PublishedConnection.forStdio({ path }) };
  },
};

export class CopilotClient extends PublishedClient {
  constructor(options) {
    super({ ...ungroup(options, clientGroups), mode: options.mode === 'coding-agent' ? 'copilot-cli' : options.mode });
  }

  createSession(options) {
    return super.createSession(ungroup(options, sessionGroups));
  }

  resumeSession(id, options) {
    return super.resumeSession(id, ungroup(options, sessionGroups));
  }
}
