import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Workspace } from '../../../src/core/workspace';
import { EngineClient, type UnsavedFile } from '../../../src/host/client';
import { until } from '../../../dev/editor/until';
import { answerOf, builtFolder, installation, workspaceOf } from '../../support/engine';
import { each, folderWith, itOnPosix } from '../../support/files';
import { isAlive, onSearch, pidIn } from '../../support/processes';

describe("the engine's process", () => {
  let client: EngineClient;
  let root: string;
  let unsaved: UnsavedFile[];
  let note: string;
  const request = (settings: Partial<Workspace> = {}, call: object = {}) => ({
    call: { pattern: 'needle', ...call },
    workspace: workspaceOf([root], settings),
    caller: { kind: 'agent' as const, grants: [] },
  });
  const hanging = () => request({ ripgrepCommand: onSearch(`sleep 60 & echo $! > ${note}; wait`) });
  const start = async (script: string, parts = {}) =>
    new EngineClient(
      { ...(await installation()), engineScript: script, ...parts },
      { unsaved: () => unsaved, indexing() {}, log: console.error },
    );

  beforeEach(async () => {
    root = folderWith({ 'a.txt': 'needle\n' });
    note = path.join(root, '..', 'pid');
    unsaved = [];
    client = await start(path.join(await builtFolder(), 'engine.js'));
  });
  afterEach(() => client.dispose());

  it('starts on first use, and is sent an unsaved text once', async () => {
    let reads = 0;
    unsaved = [{ path: path.join(root, 'a.txt'), version: 1, text: () => `${++reads}\nneedle` }];
    assert.equal(client.pid, undefined);
    for (let i = 0; i < 2; i++) assert.deepEqual(answerOf(await client.call('run', request())).rows, ['a.txt:2']);
    assert.equal(reads, 1);
    unsaved = [];
    assert.deepEqual(answerOf(await client.call('run', request())).rows, ['a.txt:1']);
  });

  itOnPosix('fails its calls when killed, leaves no process, and starts again', async () => {
    unsaved = [{ path: path.join(root, 'new.txt'), version: 1, text: () => 'needle' }];
    const call = client.call('run', { ...hanging(), call: { pattern: 'needle', path: 'a.txt' } });
    await until('the search to start', () => pidIn(note));
    process.kill(client.pid!, 'SIGKILL');
    await assert.rejects(call, /^Error: ExecutionFailed: the search engine's process ended \(SIGKILL\)/);
    await until('ripgrep to end', () => !isAlive(pidIn(note)));
    assert.deepEqual(answerOf(await client.call('run', request())).rows, ['a.txt:1', 'new.txt:1']);
  });

  itOnPosix('ends with its searches when the window closes', async () => {
    const call = client.call('run', hanging());
    await until('the search to start', () => pidIn(note));
    const engine = client.pid!;
    client.dispose();
    await assert.rejects(call, /process ended \(it was stopped\)/);
    await until('both to end', () => !isAlive(pidIn(note)) && !isAlive(engine));
  });

  itOnPosix('ends with its searches when its parent vanishes', async () => {
    const engine = fork(path.join(await builtFolder(), 'engine.js'), [JSON.stringify(await installation())], {
      serialization: 'advanced',
      execArgv: [],
    });
    engine.send({ type: 'call', id: 0, method: 'run', argument: hanging(), unsaved: [], progress: false });
    await until('the search to start', () => pidIn(note));
    engine.disconnect();
    await until('both to end', () => !isAlive(pidIn(note)) && !isAlive(engine.pid!));
  });

  itOnPosix('is ended when it stops answering', async () => {
    await client.call('run', request());
    const engine = client.pid!;
    process.kill(engine, 'SIGSTOP');
    await assert.rejects(client.call('run', request({ timeoutSeconds: 0.1 })), /^Error: Timeout/);
    await until('it to end', () => !isAlive(engine));
  });

  itOnPosix("sends a person a slow search's rows before it ends", async () => {
    const slow = request({ ripgrepCommand: onSearch('"$0" "$@"; sleep 60') });
    const cancel = new AbortController();
    let rows: string[] = [];
    const onProgress = (sofar: Parameters<typeof answerOf>[0]) => {
      rows = answerOf(sofar).rows;
      cancel.abort(new Error('seen'));
    };
    await assert.rejects(
      client.call('run', { ...slow, caller: { kind: 'person' } }, { signal: cancel.signal, onProgress }),
      /seen/,
    );
    assert.deepEqual(rows, ['a.txt:1']);
  });

  /** Root can read anything, so this engine gives that up first. */
  async function startUnprivileged(parts = {}) {
    const [dist, storage] = [await builtFolder(), folderWith()];
    const script = path.join(storage, 'unprivileged.js');
    const engine = JSON.stringify(path.join(dist, 'engine.js'));
    fs.writeFileSync(script, `if (process.getuid() === 0) process.setuid(65534); require(${engine});`);
    for (const folder of [dist, root, storage])
      for (let up = folder; up !== os.tmpdir() && up !== fs.realpathSync(os.tmpdir()); up = path.dirname(up))
        fs.chmodSync(up, 0o777);
    client = await start(script, { storage, ...parts });
  }

  for (const freshness of [undefined, 'compare']) {
    itOnPosix(`agrees with a scan on a folder that closes after indexing (${freshness ?? 'events'})`, async () => {
      root = folderWith(each(['a.txt', 'locked/b.txt']));
      await startUnprivileged({ always: true, freshness });
      const indexed = request({ index: true });
      await client.call('index', { workspace: indexed.workspace, fromScratch: false });
      try {
        for (const [mode, rows, unread] of [
          [0o444, ['a.txt:1'], 'locked/b.txt'],
          [0o755, ['a.txt:1', 'locked/b.txt:1'], undefined],
          [0o111, ['a.txt:1'], 'locked'],
        ] as const) {
          fs.chmodSync(path.join(root, 'locked'), mode);
          const answer = answerOf(await client.call('run', indexed));
          assert.deepEqual(answer.diagnostics.index, { used: true });
          assert.deepEqual([answer.rows, answer.partial], [rows, unread !== undefined]);
          assert.equal(/Not searched to the end: (\S+)/.exec(answer.text)?.[1], unread);
        }
      } finally {
        fs.chmodSync(path.join(root, 'locked'), 0o700);
      }
    });
  }

  for (const engine of ['ripgrep', 'index', 'fallback']) {
    itOnPosix(`says what it could not read (${engine})`, async () => {
      const closed = ['locked', 'secret.txt', '.ssh', '.env', 'node_modules'];
      root = folderWith(
        each([
          'a.txt',
          'locked/b.txt',
          'secret.txt',
          '.ssh/key',
          '.env',
          'node_modules/c.txt',
          ...(engine === 'index' ? Array.from({ length: 3_000 }, (_, n) => `many/${n}`) : []),
        ]),
      );
      await startUnprivileged(engine === 'fallback' ? { ripgrep: path.join(root, '..', 'absent') } : {});
      for (const name of closed) fs.chmodSync(path.join(root, name), 0);
      const settings = { index: engine === 'index' };
      try {
        await client.call('index', { workspace: request(settings).workspace, fromScratch: false });
        const grep = async (call: object) =>
          answerOf(await client.call('run', request(settings, { exclude: ['many'], ...call })));
        for (const call of [{}, { include: '*.txt' }]) {
          const answer = await grep(call);
          assert.deepEqual([answer.rows, answer.partial], [['a.txt:1'], true]);
          assert.match(answer.text, /unreadable: Not searched to the end: locked \([^)]+\), secret\.txt \([^)]+\)\.\]/);
        }
        assert.equal((await grep({ exclude: ['locked', 'secret.txt'] })).partial, false);
        for (const name of ['locked', 'locked/b.txt', 'secret.txt'])
          await assert.rejects(grep({ path: name }), /^Error: PermissionDenied/);
      } finally {
        for (const name of closed) fs.chmodSync(path.join(root, name), 0o700);
      }
    });
  }
});
