#!/usr/bin/env node
/** The entry point of the `agent-grep` command. */
import { version } from '../../package.json';
import { readCommand, USAGE, UsageError } from './arguments';
import { installation, ServerEngine } from './engine';
import { workspaceFor } from './workspace';

async function main(): Promise<void> {
  const command = readCommand(process.argv.slice(2));
  switch (command.name) {
    case 'help':
      return console.log(USAGE);
    case 'version':
      return console.log(version);
    case 'mcp': {
      // The engine starts while the protocol's library loads. A failure shows in the first call.
      const engine = new ServerEngine(installation());
      engine.warm(() => workspaceFor(command.options, undefined)).catch(() => {});
      const { serve } = await import('./server');
      return serve(command.options, engine);
    }
    case 'setup': {
      // Loaded only here, so that the server does not pay for it at its start.
      const [{ setup }, { serverCommand }] = await Promise.all([import('./setup/setup'), import('./setup/command')]);
      process.exitCode = await setup({ ...command.options, command: serverCommand(__filename) });
    }
  }
}

main().catch((error: unknown) => {
  if (!(error instanceof UsageError)) throw error;
  console.error(`agent-grep: ${error.message}\nRun "agent-grep --help" for the commands and their flags.`);
  process.exitCode = 2;
});
