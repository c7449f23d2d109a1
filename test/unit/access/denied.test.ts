import assert from 'node:assert/strict';
import path from 'node:path';
import { Project, underEachEngine } from '../../support/engine';
import { each, itOnLinux, itOnPosix } from '../../support/files';
import { filesRead } from '../../support/reads';

const SECRET = 'TOKEN=swordfish\n';
const DENIED = [
  ...[
    '.env',
    'a/.env.local',
    'prod.env',
    '.envrc',
    'b/.ENV',
    'tls.pem',
    'tls.KEY',
    'a.p12',
    'a.pfx',
    'example.pem',
    '.env.example.key',
    'c/.env/prod',
  ],
  ...[
    'id_rsa',
    'id_dsa',
    'a/id_ecdsa',
    'id_ed25519',
    '.ssh/known_hosts',
    'a/.gnupg/x/ring',
    '.npmrc',
    '.pypirc',
    '.netrc',
    '.pgpass',
  ],
  ...[
    '.git-credentials',
    '.git/config',
    '.git/modules/m/config',
    '.aws/credentials',
    'a/.kube/config',
    '.docker/config.json',
  ],
  ...`.env~ .env-prod .env_local #.env# ..env.swp .env2 resampler.env prod.env.bak server.key.bak tls.pem.2024-01-02
    id_rsa_work old_id_rsa .dev.vars .flaskenv terraform.tfstate a.tfstate.backup Auth.p8 a.ppk .vault-token .htpasswd
    _netrc .npmrc.orig credentials.json credentials-prod.json service-account-x.json secrets.yaml secrets.eu.toml
    app.secrets.json secrets.yml~ .aws/credentials.bak .env.local.php tls.key.disabled .htpasswd-admin
    app-secrets.yml gcp-service-account.json secrets-eu.yml credentials_gmail.json server.key-old2 tls.key-asia
    example.com.env release.keystore serviceAccountKey.json`.split(/\s+/),
  'credentials (1).json',
  '.env copy',
];
const ALLOWED = [
  ...`secrets.ts .env.d.ts env.d.ts id_rsa_work.pub id_rsa_test.go .environment api.key.ts server.key.pub
    secrets.example.yml .env.local.sample secrets-manager.yaml credentials.py .npmrc.example
    id_rsa_setup.sh id_rsa.md backup.tfstate.sh Foo.Key.xaml ServiceAccountList.json credentials.schema.json`.split(
    /\s+/,
  ),
  '.env.example',
  'a/sample.env',
  '.env.TEMPLATE',
  'id_rsa.pub',
  'api.key/index.ts',
  'my.env/a.ts',
  'config',
  '.aws/config',
  'env.ts',
];
const FILES = { ...each(DENIED, SECRET), ...each(ALLOWED, 'TOKEN=\n') };

underEachEngine('denied paths', (project) => {
  it('give no row and no count, by any route', async () => {
    const p = await project(FILES);
    for (const call of [{}, { include_all: true }, { include: '*' }, { multiline: true }]) {
      await p.expect({ pattern: 'TOKEN', mode: 'paths', ...call }, ALLOWED);
    }
    for (const call of [{}, { path: 'a' }, { mode: 'symbols' }, { include: '.env' }]) {
      const answer = await p.expect({ pattern: 'SWORDFISH|swordfish', ...call }, []);
      assert.deepEqual(answer.outcome.leads, []);
      assert.ok(answer.codes.includes('denied_files'));
    }
  });

  it('are named when include selects them, and not otherwise', async () => {
    const p = await project(FILES);
    assert.match(
      (await p.grep({ pattern: 'TOKEN', include: '.env.*' })).text,
      /denied_files: Not searched: \.env\.example\.key, \.env\.local\.php, a\/\.env\.local\./,
    );
    for (const include of ['', '*.ts'])
      assert.ok(!(await p.grep({ pattern: 'TOKEN', include })).codes.includes('denied_files'));
  });

  it("are named beside rows when the pattern looks like a setting's name", async () => {
    const text = 'PAYMENT_KEY apiKey loadCart TODO\n';
    const p = await project({ '.gitignore': '.env\n', '.env': SECRET, 'src/a.py': text });
    for (const pattern of ['PAYMENT_KEY', String.raw`\bPAYMENT_\w+`, 'apiKey'])
      assert.match((await p.expect(pattern, ['src/a.py:1'])).text, /\[denied_files: Not searched: \.env\.\]/);
    for (const call of [{ pattern: 'loadCart' }, { pattern: 'TODO' }, { path: 'src' }, { type: 'py' }])
      assert.ok(!(await p.grep({ pattern: 'PAYMENT_KEY', ...call })).codes.includes('denied_files'));
  });

  it('cannot be named, and are never suggested', async () => {
    const p = await project(FILES);
    for (const name of [...DENIED, '.ssh', 'missing.pem'])
      await p.refuses({ pattern: 'TOKEN', path: name }, 'PermissionDenied');
    assert.doesNotMatch(await p.refuses({ pattern: 'TOKEN', path: 'tls.pen' }, 'PathNotFound'), /tls\.pem/);
    await p.expect({ pattern: 'TOKEN', path: '.aws' }, ['.aws/config:1']);
  });

  itOnPosix('do not hide a name that ends in a dot', async () => {
    await (await project({ 'notes.': 'TOKEN=\n', '.env': SECRET })).expect('TOKEN', ['notes.:1']);
    await (await project({ 'notes.': 'TOKEN=\n', '.env.': SECRET })).expect('TOKEN', ['notes.:1']);
  });

  it('are judged by the whole absolute path', async () => {
    const p = await project(FILES, { folders: (root) => [path.join(root, '.aws')] });
    await p.expect('TOKEN', ['config:1']);
  });

  itOnPosix('are judged as named and as resolved', async () => {
    const p = await project({
      '.env': SECRET,
      'notes.txt': { link: '.env' },
      'plain/credentials': SECRET,
      'alias.pem': { link: 'plain/credentials' },
      '.aws': { link: 'plain' },
    });
    for (const name of ['notes.txt', 'alias.pem', '.aws/credentials'])
      await p.refuses({ pattern: 'TOKEN', path: name }, 'PermissionDenied');
    const { text, outcome } = await p.expect({ pattern: 'TOKEN', path: '.aws' }, []);
    assert.deepEqual(outcome.leads, [], text);
  });

  it('grow by settings, and only the user can exempt', async () => {
    const deniedPaths = { user: ['*.secret', '!fixtures/*.pem', 'vault'], workspace: ['config/[prod]/**', '!.env'] };
    const files = each(
      ['a.SECRET', 'x/vault/b.txt', 'x/config/[prod]/c.yml', '.env', 'fixtures/test.pem', 'real.pem', 'ok.txt'],
      SECRET,
    );
    const p = await project(files, { settings: { deniedPaths } });
    await p.expect('TOKEN', ['fixtures/test.pem:1', 'ok.txt:1']);
    await p.refuses({ pattern: 'TOKEN', path: 'x/vault' }, 'PermissionDenied');
    p.workspace.deniedPaths = { user: [], workspace: ['ok.*'] };
    await p.expect('TOKEN', ['a.SECRET:1', 'x/vault/b.txt:1', 'x/config/[prod]/c.yml:1']);
  });

  it("do not bind a person's own search", async () => {
    const p = await project({ '.env': SECRET });
    p.caller = { kind: 'person' };
    await p.expect('swordfish', ['.env:1']);
  });

  itOnLinux('are never opened', async () => {
    const { root } = await Project.of(FILES);
    const read = await filesRead(root, [...DENIED, 'env.ts'], project, 'TOKEN');
    assert.deepEqual(read, ['env.ts']);
  });
});
