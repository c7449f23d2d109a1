/** The built-in names of files that hold secrets. */
import { hasLanguageExtension } from '../request/fileTypes';

/** Denied unless the name says that the file is a model to copy, or declares types. */
export const SETTINGS_FILES = [
  ...['.env[-._ ]*', '*.env', '.envrc', '.envrc.*', '.flaskenv', '.dev.vars', '.dev.vars.*', '.secrets'],
  ...['{*[-._],}credentials{[-._]*,}.json', 'client_secret*.json'],
  ...['{*[-._],}service[-_]account*.json', 'serviceaccount{key,[-._]*,}.json'],
  '{*[-._],}secrets{.*,}.{json,jsonc,json5,yaml,yml,toml,ini,cfg,conf,properties,xml,plist,csv,txt,tfvars,xcconfig}',
];
const MODEL = /(?<![a-z])(?:example|sample|template)s?(?![a-z]|\.(?:com|net|org)\b)|\.d\.[cm]?ts$|\.schema\.json$/i;

/** Denied unless the name is that of a public key or of source code. */
export const OPEN_ENDED_FILES = ['id_{rsa,dsa,ecdsa,ed25519}*', '*.tfstate*'];
const SOURCE =
  '*.{pub,c,h,cc,cpp,cs,go,rs,java,kt,scala,swift,dart,ex,exs,lua,pl,py,rb,php,js,mjs,jsx,ts,tsx,vue,sh,ps1,xaml,resx,md,rst}';

export const KEY_FILES = [
  '*.{pem,key,p8,p12,pfx,ppk,jks,keystore}',
  ...[
    '.npmrc',
    '.pypirc',
    '.netrc',
    '_netrc',
    '.pgpass',
    'pgpass.conf',
    '.htpasswd',
    '.vault-token',
    '.git-credentials',
  ],
];

/** Known by the folder that they are in. A trailing `/` names all of a folder. */
export const SECRET_PATHS = [
  ...['.ssh/', '.gnupg/', '.env/', '.git/**/config'],
  ...['.aws/credentials', '.kube/config', '.docker/config.json'],
];

/** What editors and people add to the name of a copy or variant: before it, after it, or before its extension. */
const COPY_WORDS = `bak backup bkp bk old orig original save swp swo tmp temp copy of new prev txt
  local dev development test stage staging prod production live qa uat sandbox eu us work`.split(/\s+/);
const COPY_MARKS = `(?:[-._ ~#()\\d]|${COPY_WORDS.join('|')})*`;

function withCopies(globs: string[]): RegExp {
  const sources = globs.map((glob) =>
    glob
      .replace(
        /\[.*?\]|[.*{,}]/g,
        (piece) => ({ '.': '\\.', '*': '.*', '{': '(?:', ',': '|', '}': ')' })[piece] ?? piece,
      )
      .replace(/(?<=\w|\))\\\.(?=json$|\(\?:json)/, `${COPY_MARKS}$&`),
  );
  // A name that may start with anything needs no marks in front, and is found far sooner without them.
  const open = sources.filter((source) => source.startsWith('.*')).map((source) => source.slice(2));
  const closed = sources.filter((source) => !source.startsWith('.*'));
  const starts = [...open, ...(closed.length > 0 ? [`^${COPY_MARKS}(?:${closed.join('|')})`] : [])];
  return new RegExp(`(?:${starts.join('|')})${COPY_MARKS}$`, 'is');
}

const [SETTINGS, OPEN_ENDED, KEYS] = [SETTINGS_FILES, OPEN_ENDED_FILES, KEY_FILES].map(withCopies);
const PUBLIC = withCopies([SOURCE]);

/** Whether a file of this name is denied in any folder. Folders are not: a package may be called `api.key`. */
export function isSecretName(name: string): boolean {
  if (isListed(name)) return true;
  // One more word of any kind makes a variant, as in `tls.key.disabled` or `.htpasswd-admin`, but `api.key.ts` is source.
  const end = name.search(/(?<=.)[-._][^-._]*$/);
  return (
    end > 0 && !hasLanguageExtension(name) && isListed(name.slice(0, end)) && !MODEL.test(name) && !PUBLIC.test(name)
  );
}

function isListed(name: string): boolean {
  return KEYS.test(name) || (SETTINGS.test(name) && !MODEL.test(name)) || (OPEN_ENDED.test(name) && !PUBLIC.test(name));
}
