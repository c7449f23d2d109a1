import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SERVER_NAME, type AllowRule, type Client } from './clients';
import { mendCommand } from './command';
import { ConfigFile, isTable, type KeyPath } from './configFile';
import { requireProgram, runClient } from './programs';

/** One step of setting a client up, or of undoing that. */
export interface Change {
  verb: 'add' | 'update' | 'remove';
  /** Follows the verb in a report. */
  what: string;
  /** Makes the change, and returns the file that it changed. */
  make(): string;
}

const entryKeys = (client: Client): KeyPath => [client.servers, SERVER_NAME];

/** Reads the client's files, and says what they lack. */
export function changesToAdd(client: Client, command: string[]): Change[] {
  const holders = filesWithEntry(client);
  const changes = holders.flatMap((holder) => mending(client, holder, command));
  if (holders.length === 0) {
    requireProgram(client);
    const what = `the server, through \`${[client.name, ...client.add, ...command].join(' ')}\``;
    changes.push({ verb: 'add', what, make: () => register(client, command) });
  }
  for (const { key, value, purpose } of client.settings) {
    const keys = [...entryKeys(client), key];
    if (holders.some((holder) => holder.get(keys) !== undefined)) continue;
    const what = `${key} = ${JSON.stringify(value)}, ${purpose}`;
    changes.push({ verb: 'add', what, make: () => set(filesWithEntry(client)[0].file, keys, value) });
  }
  const { allow } = client;
  if (allow && !rulesIn(allow).includes(allow.rule)) {
    const what = `${allow.rule} to ${allow.list.join('.')}, ${allow.purpose}`;
    const make = (): string => set(allow.file, [...allow.list, rulesIn(allow).length], allow.rule);
    changes.push({ verb: 'add', what, make });
  }
  return changes;
}

/** These edit the files, so that they also work once the client is uninstalled. */
export function changesToRemove(client: Client): Change[] {
  const changes = filesWithEntry(client).map(({ file }): Change => {
    return { verb: 'remove', what: 'the server', make: () => set(file, entryKeys(client), undefined) };
  });
  const { allow } = client;
  if (allow && rulesIn(allow).includes(allow.rule)) {
    const make = (): string => set(allow.file, [...allow.list, rulesIn(allow).indexOf(allow.rule)], undefined);
    changes.push({ verb: 'remove', what: `${allow.rule} from ${allow.list.join('.')}`, make });
  }
  return changes;
}

function filesWithEntry(client: Client): ConfigFile[] {
  return client.files.map((file) => new ConfigFile(file)).filter((config) => isTable(config.get(entryKeys(client))));
}

function rulesIn({ file, list }: AllowRule): unknown[] {
  const rules = new ConfigFile(file).get(list) ?? [];
  if (!Array.isArray(rules)) throw new Error(`${file} is left alone: ${list.join('.')} is not a list.`);
  return rules;
}

function set(file: string, keys: KeyPath, value: unknown): string {
  new ConfigFile(file).saveWith(keys, value);
  return file;
}

/** Points an entry at this installation, if the package or Node has moved. */
function mending(client: Client, holder: ConfigFile, command: string[]): Change[] {
  const [commandKeys, argsKeys] = ['command', 'args'].map((key) => [...entryKeys(client), key]);
  const registered = [holder.get(commandKeys) ?? [], holder.get(argsKeys) ?? []].flat().map(String);
  const mended = mendCommand(registered, command);
  if (!mended) throw new Error(`${holder.file} is left alone: its "${SERVER_NAME}" starts some other server.`);
  if (isDeepStrictEqual(mended, registered)) return [];
  const make = (): string => {
    // OpenCode keeps the program and its arguments in one list.
    if (Array.isArray(holder.get(commandKeys))) return set(holder.file, commandKeys, mended);
    set(holder.file, commandKeys, mended[0]);
    return set(holder.file, argsKeys, mended.slice(1));
  };
  return [{ verb: 'update', what: `the server's command to \`${mended.join(' ')}\``, make }];
}

/**
 * Has the client add the entry. These commands write the whole file afresh: between them they drop comments, unknown
 * keys, line ends and modes, and replace links. So only the new entry is kept, in the file as it was.
 */
function register(client: Client, command: string[]): string {
  const originals = client.holdsState ? [] : client.files.map((file) => new ConfigFile(file));
  for (const original of originals) original.requireWritable();
  // Codex refuses a CODEX_HOME that is not there.
  fs.mkdirSync(path.dirname(client.files[0]), { recursive: true });
  let written: ConfigFile | undefined;
  try {
    runClient(client, [...client.add, ...command]);
    written = filesWithEntry(client).at(0);
  } finally {
    for (const original of originals) original.restore();
  }
  if (!written) throw new Error(`\`${client.name} mcp add\` put no server in ${client.files.join(' or ')}.`);
  const { file } = written;
  const entry = written.get(entryKeys(client));
  return filesWithEntry(client).length > 0 ? file : set(file, entryKeys(client), entry);
}
