import assert from 'node:assert/strict';
import { GrepError } from '../../../src/core/errors';
import { History, HISTORY_KEY, type Store } from '../../../src/ui/history/history';
import { Project } from '../../support/engine';
import { linesAt } from './outcomes';

class JsonStore implements Store {
  reads = 0;
  json: string;

  constructor(value: unknown = null) {
    this.json = JSON.stringify(value);
  }

  get(key: string): unknown {
    assert.equal(key, HISTORY_KEY);
    this.reads++;
    return JSON.parse(this.json);
  }

  update(_key: string, value: unknown): Promise<void> {
    this.json = JSON.stringify(value);
    return Promise.resolve();
  }
}

const listed = (history: History): string[] => history.entries.map(({ by, call }) => `${by} ${String(call.pattern)}`);
const earlier = { by: 'person', call: { pattern: 'earlier' }, at: 1 };

describe('History', () => {
  it('stores the calls under a format version, and no file text', async () => {
    const store = new JsonStore();
    const history = new History(store);
    const { at } = history.add('agent', { pattern: 'x' }, { outcome: linesAt(['a:1']) });
    await history.save();
    assert.deepEqual(JSON.parse(store.json), { version: 1, searches: [{ by: 'agent', call: { pattern: 'x' }, at }] });
    assert.deepEqual(listed(new History(store)), ['agent x']);
  });

  it('remembers that a call failed', async () => {
    const store = new JsonStore();
    const history = new History(store);
    history.add('agent', { path: '.env' }, { error: new GrepError('PermissionDenied', 'a secret reason', 'Stop.') });
    await history.save();
    assert.equal(new History(store).entries[0].error, 'PermissionDenied');
    assert.doesNotMatch(store.json, /secret reason/);
  });

  it('lets go of large answers once later ones come, and keeps their totals', async () => {
    const project = await Project.of({ 'a.txt': `needle ${'x'.repeat(400)}\n`.repeat(2_000) });
    const [large, small] = await Promise.all([2_000, 40].map((limit) => project.grep({ pattern: 'needle', limit })));
    project.close();
    const history = new History(new JsonStore());
    for (let n = 0; n < 50; n++) history.add('agent', {}, { outcome: (n % 2 ? large : small).outcome });
    const kept = (answer: typeof large) =>
      history.entries.filter(
        (entry) => entry.answer && 'outcome' in entry.answer && entry.answer.outcome === answer.outcome,
      );
    assert.deepEqual([kept(large).length, kept(small).length], [2, 25]);
    assert.equal(kept(large)[0], history.entries[0]);
    assert.ok(history.entries.every(({ summary }) => summary === '2,000 results in 1 file'));
  });

  it('keeps the last 50', () => {
    const history = new History(new JsonStore({ version: 1, searches: [earlier] }));
    for (let n = 1; n <= 60; n++) history.add('agent', { pattern: n });
    assert.deepEqual(
      listed(history),
      Array.from({ length: 50 }, (_, n) => `agent ${60 - n}`),
    );
  });

  it("moves a person's repeated search to the top, and keeps each of an agent's", () => {
    const history = new History(new JsonStore());
    history.add('person', { pattern: 'a', word: true });
    history.add('agent', { pattern: 'a', word: true });
    history.add('agent', { pattern: 'a', word: true });
    history.add('person', { word: true, pattern: 'a' });
    assert.deepEqual(listed(history), ['person a', 'agent a', 'agent a']);
  });

  it("does not read the store for an agent's search, and loses nothing by that", async () => {
    const store = new JsonStore({ version: 1, searches: [earlier] });
    const history = new History(store);
    history.add('agent', { pattern: 'new' });
    assert.equal(store.reads, 0);
    await history.save();
    assert.deepEqual(listed(new History(store)), ['agent new', 'person earlier']);
  });

  it('works beside a newer format, and never writes over it', async () => {
    const store = new JsonStore({ version: 2, searches: [earlier] });
    const before = store.json;
    const history = new History(store);
    history.add('person', { pattern: 'x' });
    await history.save();
    assert.deepEqual(listed(history), ['person x']);
    history.clear();
    await history.save();
    assert.equal(store.json, before);
  });

  it('skips what is damaged', () => {
    const searches = [null, 7, { by: 'agent' }, { ...earlier, call: [] }, earlier];
    assert.deepEqual(listed(new History(new JsonStore({ version: 1, searches }))), ['person earlier']);
    for (const value of ['text', [], { version: 1 }]) assert.deepEqual(listed(new History(new JsonStore(value))), []);
  });

  it('does not store an oversized call', async () => {
    const store = new JsonStore();
    const history = new History(store);
    history.add('agent', { pattern: 'x'.repeat(100_000) });
    await history.save();
    assert.deepEqual(listed(new History(store)), []);
  });
});
