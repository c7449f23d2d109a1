import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../../../src/core/limits';
import { until } from '../../../dev/editor/until';
import { installation, Project, underEachEngine } from '../../support/engine';
import { each, folderWith, itOnLinux, itOnPosix, numbered } from '../../support/files';
import { isAlive, onSearch, pidIn } from '../../support/processes';

const FILES = { 'a.txt': 'needle one\nneedle two\n', 'b.txt': 'needle three\n' };
const ROWS = ['a.txt:1', 'a.txt:2', 'b.txt:1'];
const MOST_PROCESSES = LIMITS.processes + LIMITS.spareProcesses;
const through = (ripgrepCommand: string[], timeoutSeconds = 30) =>
  Project.of(FILES, { settings: { ripgrepCommand, timeoutSeconds } });

describe('a faulty ripgrep', () => {
  afterEach(() => Project.closeAll());

  async function withBinary(make: (file: string) => void) {
    const ripgrep = path.join(folderWith(), 'rg');
    make(ripgrep);
    return Project.of(FILES, { options: { ripgrep } });
  }

  it('gives way to the fallback when it is missing or is no program', async () => {
    for (const make of [() => {}, (file: string) => fs.writeFileSync(file, '\x7fELF broken', { mode: 0o755 })]) {
      assert.deepEqual((await (await withBinary(make)).expect('needle', ROWS)).codes, ['fallback_engine']);
    }
  });

  itOnPosix('gets back the executable bit that unpacking lost', async () => {
    const { ripgrep } = await installation();
    const p = await withBinary((file) => fs.writeFileSync(file, fs.readFileSync(ripgrep), { mode: 0o644 }));
    assert.deepEqual((await p.expect('needle', ROWS)).codes, []);
    fs.chmodSync(p.options.ripgrep, 0o644);
    assert.deepEqual((await p.expect('needle', ROWS)).codes, ['fallback_engine']);
  });

  it('has no fallback when the user chose the command', async () => {
    await (await through(['no-such-program'])).refuses('needle', 'RipgrepUnavailable');
  });

  itOnPosix('is an error when it crashes or complains, never an empty answer', async () => {
    assert.match(await (await through(onSearch('kill -SEGV $$'))).refuses('needle', 'ExecutionFailed'), /SIGSEGV/);
    assert.match(
      await (await through(onSearch('echo "rg: out of luck" >&2; exit 2'))).refuses('needle', 'ExecutionFailed'),
      /out of luck/,
    );
    await (await through(onSearch('exit 1'))).refuses('needle', 'ExecutionFailed');
    await (await through(['sh', '-c', 'exit 1'])).refuses('needle', 'ExecutionFailed');
    await (
      await through(['sh', '-c', 'echo "cannot set up the sandbox" >&2; exit 1'])
    ).refuses('needle', 'ExecutionFailed');
    await (await through(['sh', '-c', 'no-such-program "$@"'])).refuses('needle', 'RipgrepUnavailable');
  });

  itOnPosix('is an error when its output is cut off, wherever that is', async () => {
    for (const multiline of [false, true]) {
      for (const bytes of [3, 15, 23, 39, 150]) {
        await (
          await through(onSearch(`"$0" "$@" | head -c ${bytes}; exit 0`))
        ).refuses({ pattern: 'needle', multiline }, 'ExecutionFailed');
      }
    }
    await (await through(['sh', '-c', '"$0" "$@" | head -c 11', '${rg}'])).refuses('needle', 'ExecutionFailed');
  });

  itOnPosix('times out when it hangs, with what it found, and leaves no process', async () => {
    const note = path.join(folderWith(), 'pid');
    await (await through(onSearch(`sleep 60 & echo $! > ${note}; wait`), 1)).refuses('needle', 'Timeout');
    await until('the process to end', () => !isAlive(pidIn(note)));
    const answer = await (await through(['sh', '-c', '"$0" "$@"; sleep 60', '${rg}'], 1.5)).grep('needle');
    assert.deepEqual([answer.rows.toSorted(), answer.partial, answer.codes], [ROWS, true, ['timeout']]);
    assert.match(answer.text, /^\[At least 3 lines/);
  });

  itOnPosix('ends when the call is cancelled', async () => {
    const note = path.join(folderWith(), 'pid');
    const p = await through(onSearch(`sleep 60 & echo $! > ${note}; wait`));
    const cancel = new AbortController();
    const answer = p.grep('needle', { signal: cancel.signal });
    await until('the search to start', () => pidIn(note));
    cancel.abort(new Error('enough'));
    await assert.rejects(answer, /enough/);
    await until('the processes to end', () => !isAlive(pidIn(note)) && p.processes.size === 0);
  });

  it('is partial when a pattern backtracks beyond its limit', async () => {
    const p = await Project.of(
      { 'bad.txt': `${'a'.repeat(5_000)}!b\n`, 'good.txt': 'aab\n' },
      { settings: { timeoutSeconds: 5 } },
    );
    const answer = await p.grep('^(?=a)(a+)+b');
    assert.deepEqual([answer.rows, answer.partial], [['good.txt:1'], true]);
    assert.match(answer.text, /unreadable: .*bad\.txt|timeout: /);
  });

  itOnLinux('may be a sandbox', async () => {
    const sandbox = ['bwrap', '--ro-bind', '/', '/', '--unshare-net', '--die-with-parent', '${rg}'];
    const p = await through(sandbox);
    p.edit('c.txt', 'needle');
    await p.expect('needle', [...ROWS, 'c.txt:1']);
    assert.deepEqual((await p.expect('NEEDLE', [])).codes, ['lead_case']);
  });
});

describe('files that change under a search', () => {
  afterEach(() => Project.closeAll());

  itOnPosix('are no loss when they vanish', async () => {
    await (await through(onSearch('rm -f b.txt'))).expect('needle', ['a.txt:1', 'a.txt:2']);
  });

  itOnPosix('never give context from another state', async () => {
    const p = await through(onSearch('"$0" "$@"; code=$?; printf "new\\nneedle one\\n" > a.txt; exit $code'));
    const [row] = (await p.expect({ pattern: 'one', before_lines: 1 }, ['a.txt:2'])).lines;
    assert.deepEqual(row.before, ['new']);
  });

  itOnPosix('are not followed when a link takes their place', async () => {
    const p = await through(onSearch('echo "needle secret" > ../secret; ln -sf ../secret b.txt'));
    await p.expect('needle', ['a.txt:1', 'a.txt:2']);
  });
});

underEachEngine('fifty calls at once', (project) => {
  it('all finish correctly, with a bounded number of processes', async () => {
    const p = await project(
      Object.assign({}, ...numbered(50, (n) => `${n}`).map((n) => each([`f${n}.txt`], `needle_${n}_\n`))),
    );
    await Promise.all(numbered(50, (n) => `${n}`).map((n) => p.expect(`needle_${n}_`, [`f${n}.txt:1`])));
    assert.ok(p.mostProcesses <= MOST_PROCESSES);
  });
});

describe('behind slow calls that hold every process', () => {
  afterEach(() => Project.closeAll());

  /** A search for `slow` writes its output, and then waits for the gate to open. */
  async function blocked(calls: number) {
    const gate = path.join(folderWith(), 'gate');
    const wait = `"$0" "$@"; until [ -e ${gate} ]; do sleep 0.2; done; exit 0`;
    const p = await through(onSearch(`case "$*" in *slow*) ${wait};; esac`));
    const slow = Promise.all(numbered(calls, (n) => `needle|slow${n}`).map((pattern) => p.expect(pattern, ROWS)));
    await until('every process to be taken', () => p.processes.size >= LIMITS.processes);
    return { p, slow, open: () => fs.writeFileSync(gate, '') };
  }

  for (const calls of [LIMITS.processes, 3 * LIMITS.processes]) {
    itOnPosix(`a quick call ends first, and all ${calls} slow ones find each row once`, async () => {
      const { p, slow, open } = await blocked(calls);
      await p.expect('three', ['b.txt:1']);
      open();
      await slow;
      assert.ok(p.mostProcesses <= MOST_PROCESSES);
    });
  }
});

underEachEngine('a rule that ripgrep cannot read, above the path', (project) => {
  it('is passed over', async () => {
    const rules = Buffer.from('a{b\n*.log\n\xff\n', 'latin1');
    const p = await project({ '.gitignore': rules, ...each(['src/a.txt', 'src/b.log']) });
    for (const include of ['', '*.*']) await p.expect({ pattern: 'needle', path: 'src', include }, ['src/a.txt:1']);
  });
});

describe('a file in a bulky format', () => {
  afterEach(() => Project.closeAll());

  it('is left unread by a scan unless its first bytes are text', async () => {
    const p = await Project.of({ ...FILES, 'model.bin': '\0'.repeat(100_000), 'notes.bin': 'needle\n' });
    const { diagnostics } = await p.expect('needle', [...ROWS, 'notes.bin:1']);
    assert.deepEqual([diagnostics.files_searched, diagnostics.files_skipped.binary], [3, 1]);
  });
});

describe('many files', () => {
  afterEach(() => Project.closeAll());

  it('go to ripgrep in several command lines', async () => {
    const root = folderWith(each(numbered(4_000, (n) => `${'d'.repeat(120)}/${'f'.repeat(60)}${n}.txt`)));
    const answer = await (await Project.of(root)).grep({ pattern: 'needle', include: '*.txt' });
    assert.deepEqual([answer.count_total, answer.diagnostics.files_searched], [4_000, 4_000]);
  });
});
