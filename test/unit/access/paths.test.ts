import assert from 'node:assert/strict';
import { Paths } from '../../../src/files/paths';

describe('Windows paths', () => {
  const paths = new Paths('win32', 'C:\\Users\\me');

  it('lie within a folder whatever their case and slashes', () => {
    assert.equal(paths.within('c:\\work\\app', 'C:/Work/App/src/a.ts'), 'src/a.ts');
    assert.equal(paths.within('c:\\work\\app', 'C:\\work\\app\\'), '');
    assert.equal(paths.within('\\\\host\\share\\app', '//HOST/share/app/a.ts'), 'a.ts');
    for (const other of ['c:\\work\\app2', 'd:\\work\\app\\a.ts', 'c:\\work', '\\\\host\\work\\app'])
      assert.equal(paths.within('c:\\work\\app', other), undefined);
  });

  it('are absolute only with a drive or a host', () => {
    assert.deepEqual(
      ['C:\\a', 'c:/a', '\\\\host\\share', '\\a', 'a\\b'].map((text) => paths.isAbsolute(text)),
      [true, true, true, false, false],
    );
    assert.deepEqual(
      ['\\\\host\\share', '//host/share', 'C:\\a'].map((text) => paths.isNetwork(text)),
      [true, true, false],
    );
    assert.ok(paths.climbs('C:\\a\\..\\b'));
  });

  it('are read as people and URIs spell them', () => {
    const first = (typed: string) => paths.readings(typed)[0];
    assert.equal(first('"C:\\my dir\\a.ts"'), 'C:\\my dir\\a.ts');
    assert.equal(first('"C:\\temp\\new"'), 'C:\\temp\\new');
    assert.equal(first('/c:/work/a.ts'), 'c:/work/a.ts');
    assert.equal(first('file:///c%3A/work/a.ts'), 'c:\\work\\a.ts');
    assert.equal(first('\\\\?\\C:\\work'), 'C:\\work');
    assert.equal(first('\\\\?\\UNC\\host\\share'), '\\\\host\\share');
    assert.deepEqual(paths.readings('src\\a.ts:12'), ['src\\a.ts:12', 'src\\a.ts']);
    assert.equal(paths.expandHome('~\\a'), 'C:\\Users\\me\\a');
    assert.equal(paths.forGlobs('C:\\Users\\me\\.ssh\\'), 'C:/Users/me/.ssh');
  });

  it('are refused when they name a device, a stream or a drive alone', () => {
    for (const typed of ['\\\\.\\pipe\\x', '\\\\?\\GLOBALROOT\\x', '.env::$DATA', 'C:a.ts'])
      assert.throws(() => paths.readings(typed), /InvalidPath/);
  });
});

describe('POSIX paths', () => {
  const paths = new Paths('linux', '/home/me');

  it('keep their case, and try a backslash as a name before a separator', () => {
    assert.equal(paths.within('/work/app', '/work/App/a.ts'), undefined);
    assert.equal(paths.within('/work/app', '/work/app/..a'), '..a');
    assert.deepEqual(paths.readings('a\\b'), ['a\\b', 'a/b']);
  });
});
