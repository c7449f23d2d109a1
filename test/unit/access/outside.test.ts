import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Project } from '../../support/engine';
import { itOnPosix } from '../../support/files';

const FILES = {
  '../outside/payroll.txt': 'needle\n',
  '../outside/.env': 'needle\n',
  '../further/x.txt': 'NEEDLE other\n',
  'src/a.txt': 'needle\n',
};
const slashes = (location: string) => location.replaceAll(path.sep, '/');

describe('outside the workspace', () => {
  let p: Project;
  let outside: string;
  const at = (typed: string) => ({ pattern: 'needle', path: typed });
  beforeEach(async () => {
    p = await Project.of(FILES);
    outside = path.join(p.root, '..', 'outside');
  });
  afterEach(() => Project.closeAll());

  it('is never reached by ..', async () => {
    p.workspace.allowedPaths = [outside];
    for (const typed of ['../outside', 'src/../../outside', `${p.root}/../outside`, '../absent', '~/'])
      await p.refuses(at(typed), 'PermissionDenied');
  });

  itOnPosix('is never reached through a link, and what exists there does not show', async () => {
    fs.symlinkSync('../outside', path.join(p.root, 'door'));
    fs.symlinkSync('../absent', path.join(p.root, 'dead'));
    const refusal = async (typed: string) => (await p.refuses(at(typed), 'PermissionDenied')).replace(typed, '');
    const refusals = await Promise.all(['door', 'dead', 'door/payroll.txt', 'door/payrol.txt', 'dead/x'].map(refusal));
    assert.equal(new Set(refusals).size, 1);
    await p.expect({ pattern: 'needle', include_all: true }, ['src/a.txt:1']);
  });

  it('says that an allowed folder does not exist', async () => {
    p.workspace.allowedPaths = [`${outside}-absent`];
    assert.match(await p.refuses(at(`${outside}-absent`), 'PathNotFound'), /does not exist/);
  });

  it('needs consent, whether or not the path exists', async () => {
    for (const named of [outside, `${outside}-absent`]) {
      assert.deepEqual(await p.prepare(at(named)), { ask: 'consent', place: { named, real: named } });
      await p.refuses(at(named), 'PermissionDenied');
    }
    assert.equal((await p.prepare(at('src'))).ask, 'confirmation');
  });

  it('asks nobody about a call that cannot run', async () => {
    await assert.rejects(p.prepare({ pattern: '\\p{Nonsense}', path: outside }), /^Error: InvalidPattern/);
    await assert.rejects(p.prepare(at(path.join(outside, '.env'))), /^Error: PermissionDenied/);
    await assert.rejects(p.prepare({ pattern: 'x', type: 'nonsense' }), /^Error: InvalidArgument/);
  });

  it('is searched once allowed, with absolute paths, denials, and leads from nowhere else', async () => {
    p.caller = { kind: 'agent', grants: [{ named: outside, real: outside }] };
    const file = slashes(path.join(outside, 'payroll.txt'));
    for (const typed of [outside, file]) await p.expect(at(typed), [`${file}:1`]);
    assert.equal((await p.prepare(at(outside))).ask, 'nothing');
    assert.deepEqual((await p.expect({ pattern: 'other', path: outside }, [])).outcome.leads, []);
    assert.match(
      await p.refuses(at(path.join(outside, 'payrol.txt')), 'PathNotFound'),
      /nearest are \S*payroll\.txt\.$/,
    );
    assert.equal((await p.prepare(at(path.dirname(outside)))).ask, 'consent');
    assert.equal((await p.prepare(at(`${outside}2`))).ask, 'consent');
  });

  it('keeps workspace paths relative when an allowed folder holds the workspace', async () => {
    const parent = path.dirname(outside);
    p.workspace.allowedPaths = [parent];
    await p.expect(at(parent), ['src/a.txt:1', `${slashes(outside)}/payroll.txt:1`]);
  });

  itOnPosix('does not let a link lead out of an allowed folder', async () => {
    p.workspace.allowedPaths = [outside];
    fs.symlinkSync('../further', path.join(outside, 'door'));
    await p.refuses(at(path.join(outside, 'door')), 'PermissionDenied');
  });

  itOnPosix('runs only the place that was approved', async () => {
    const approval = await p.prepare(at('src'));
    assert.ok(approval.ask === 'confirmation');
    fs.renameSync(path.join(p.root, 'src'), path.join(p.root, 'moved'));
    for (const target of ['../outside', 'moved']) {
      fs.rmSync(path.join(p.root, 'src'), { force: true });
      fs.symlinkSync(target, path.join(p.root, 'src'));
      await assert.rejects(p.grep(at('src'), { approved: approval.places }), /^Error: PermissionDenied/);
    }
  });
});
