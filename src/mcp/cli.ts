#!/usr/bin/env node
/** The entry point of the `agent-grep` command. */
import { version } from '../../package.json';
import { readCommand, USAGE, UsageError } from './arguments';
import { serve } from './server';

function main(): void {
  const command = readCommand(process.argv.slice(2));
  switch (command.name) {
    case 'help':
      return console.log(USAGE);
    case 'version':
      return console.log(version);
    case 'mcp':
      return serve(command.options);
  }
}

try {
  main();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`agent-grep: ${error.message}\nRun "agent-grep --help" for the commands and their flags.`);
  process.exitCode = 2;
}
