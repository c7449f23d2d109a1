import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { answerOf, Project } from '../../support/engine';
import { each, folderWith, itOnPosix, numbered, write } from '../../support/files';
import { onSearch } from '../../support/processes';

const FILES = { 'a.txt': 'first\nneedle one\n', 'b.txt': 'first\nneedle two\n' };
const through = (script: string, timeoutSeconds = 30, files = FILES) =>
  Project.of(files, { settings: { ripgrepCommand: onSearch(script), timeoutSeconds } });

describe('the life of a call', () => {
  afterEach(() => Project.closeAll());

  itOnPosix('leaves out a file that changes after every search, and says so', async () => {
    const p = await through('"$0" "$@"; code=$?; printf "first\\nneedle $$\\n" > a.txt; exit $code');
    const answer = await p.grep({ pattern: 'needle', before_lines: 1 });
    assert.deepEqual([answer.rows, answer.count_total, answer.partial], [['b.txt:2'], 1, true]);
    assert.match(answer.text, /unreadable: .*a\.txt \(it keeps changing\)/);
  });

  itOnPosix('does not follow a link that takes the place of a file once it is listed', async () => {
    const p = await through('echo "needle secret" > ../secret; ln -sf ../secret b.txt');
    await p.expect({ pattern: 'needle', include: '*.txt' }, ['a.txt:2']);
  });

  itOnPosix('gives its totals when time runs out before a late page can be read', async () => {
    const files = { 'a.txt': 'needle\n'.repeat(40_001), 'b.txt': '' };
    const p = await through('case "$*" in *--max-count*) ;; *) "$0" "$@";; esac; sleep 60', 1, files);
    const { count_total, rows, partial, text } = await p.grep({ pattern: 'needle', offset: 9_000 });
    assert.deepEqual([count_total, rows, partial], [40_001, [], true]);
    assert.match(text, /^\[At least 40001 lines in 1 file; showing none\][^]*timeout: /);
  });

  itOnPosix('plans once and searches once, however often its answer is shortened', async () => {
    const log = path.join(folderWith(), 'log');
    const ripgrepCommand = ['sh', '-c', `echo >> ${log}; exec "$0" "$@"`, '${rg}'];
    const p = await Project.of({ 'a.zork': 'needle\n'.repeat(90) }, { settings: { ripgrepCommand } });
    // An unknown type makes the plan list the files, and look-around makes it try the pattern.
    const call = { pattern: 'needle(?!x)', type: 'zork' };
    const request = { call, workspace: p.workspace, caller: p.caller, tokenBudget: 100 };
    const started = () => fs.readFileSync(log, 'utf8').length;
    const { places: approved } = (await p.prepare(call)) as { places: string[] };
    assert.equal(started(), 2);
    assert.equal((await p.grep(call, { approved, tokenBudget: 100 })).count_returned, 90);
    assert.equal(started(), 4);
    const short = answerOf(await p.pipeline.shorten({ ...request, maxBytes: 300 }, new AbortController().signal));
    assert.ok(short.text.length <= 300 && short.text.includes(`offset: ${short.count_returned}]`), short.text);
    assert.equal(started(), 4);
  });

  itOnPosix('does not run a plan whose path has become a link since it was made', async () => {
    const p = await Project.of({ 'src/a.txt': 'needle\n', '../far/b.txt': 'needle\n' });
    const call = { pattern: 'needle', path: 'src' };
    const { places: approved } = (await p.prepare(call)) as { places: string[] };
    fs.rmSync(path.join(p.root, 'src'), { recursive: true });
    write(p.root, { src: { link: '../far' } });
    await assert.rejects(p.grep(call, { approved }), /^Error: PermissionDenied/);
  });

  itOnPosix('does not search a buffer that was opened under a denied name', async () => {
    const p = await Project.of({ 'notes.txt': 'saved\n', '.env': { link: 'notes.txt' } });
    p.edit('.env', 'needle=typed\n');
    await p.expect('needle', []);
    p.caller = { kind: 'person' };
    await p.expect('needle', ['notes.txt:1']);
  });

  it('says where only the folders on the page are', async () => {
    const names = numbered(100, (n) => `service-with-a-long-name-${n}`);
    const files = each(names.map((name) => `${name}/a.txt`));
    const p = await Project.of(files, { folders: (root) => names.map((name) => path.join(root, name)) });
    const { text, outcome } = await p.grep('needle');
    assert.ok(outcome.files.length > 30, text);
    const placed = [...text.matchAll(/([\w-]+\/) is /g)].map(([, prefix]) => `${prefix}a.txt`);
    assert.deepEqual(placed.sort(), outcome.files.map((file) => file.path).sort());
    assert.match((await p.grep('NEEDLE')).text, /^.*\n\[(?:[^;]+ is [^;]+;? ?){3}\]\n\[lead_case: /);
  });
});
