#!/usr/bin/env node
/** The entry point of the `agent-grep` command. */
import { version } from '../../package.json';
import { readCommand, USAGE, UsageError } from './arguments';
import { serve } from './server';

async function main(): Promise<void> {
  const command = readCommand(process.argv.slice(2));
  switch (command.name) {
    case 'help':
      return console.log(USAGE);
    case 'version':
      return console.log(version);
    case 'mcp':
      return serve(command.options);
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
