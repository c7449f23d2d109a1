import readline from 'node:readline';
import { quote } from '../../core/wording';
import { UsageError, type SetupOptions } from '../arguments';
import { changesToAdd, changesToRemove, type Change } from './changes';
import { knownClients, type Client } from './clients';
import { isTemporary } from './command';
import { findPrograms } from './programs';

/** `command` starts the server: Node, the script, and the subcommand. */
type SetupRequest = SetupOptions & { command: string[] };

const PAST_TENSE = { add: 'added', update: 'updated', remove: 'removed' };

/**
 * Registers the server with the clients, or removes it, and resolves to the exit code.
 * Rejects if it cannot begin. A client that fails is reported, and the others go on.
 */
export async function setup({ clients: names, yes, remove, command }: SetupRequest): Promise<number> {
  const clients = chooseClients(names, remove);
  if (!remove && isTemporary(command)) {
    throw new UsageError(
      "this copy is in a package runner's cache, where the clients would lose it. " +
        'Install the package with `npm install --global`, then run `agent-grep setup`.',
    );
  }

  let exitCode = 0;
  const forClient = (client: Client, action: () => void): void => {
    try {
      action();
    } catch (error) {
      console.error(`${client.title}: failed. ${(error as Error).message}`);
      exitCode = 1;
    }
  };

  const plans = new Map<Client, Change[]>();
  for (const client of clients) {
    forClient(client, () => {
      const changes = remove ? changesToRemove(client) : changesToAdd(client, command);
      if (changes.length > 0) plans.set(client, changes);
      else console.log(`${client.title}: ${remove ? 'nothing to remove' : 'already set up'}.`);
    });
  }
  if (plans.size === 0) return exitCode;
  if (!yes && !(await confirm(plans))) {
    console.log('Nothing was changed.');
    return 1;
  }

  for (const [client, changes] of plans) {
    console.log(`${client.title}:`);
    forClient(client, () => {
      for (const change of changes) console.log(`  ${change.make()}: ${PAST_TENSE[change.verb]} ${change.what}`);
    });
  }
  if (exitCode === 0) console.log('A client that is running sees this at its next start.');
  return exitCode;
}

function chooseClients(names: string[], remove: boolean): Client[] {
  const known = knownClients();
  const list = known.map(({ name }) => name).join(', ');
  const unknown = names.find((name) => !known.some((client) => client.name === name));
  if (unknown !== undefined) throw new UsageError(`there is no client ${quote(unknown)}. The clients are ${list}.`);
  if (names.length > 0) return known.filter(({ name }) => names.includes(name));
  // An entry outlives its client.
  const found = known.filter(({ name }) => remove || findPrograms(name).length > 0);
  if (found.length === 0) throw new UsageError(`none of these clients is on the PATH: ${list}.`);
  return found;
}

async function confirm(plans: Map<Client, Change[]>): Promise<boolean> {
  for (const [client, changes] of plans) {
    console.log([`${client.title}:`, ...changes.map(({ verb, what }) => `  ${verb} ${what}`)].join('\n'));
  }
  if (!process.stdin.isTTY) {
    throw new UsageError('there is no terminal to ask in, so nothing was changed. Pass --yes to make these changes.');
  }
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    // Ctrl+C and Ctrl+D close it without an answer.
    terminal.once('close', () => resolve('')).question('Make these changes? [y/N] ', resolve);
  });
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}
