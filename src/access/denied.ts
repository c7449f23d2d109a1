import type { Workspace } from '../core/workspace';
import { GlobSet } from '../files/globSet';
import { asSyntax, asText, place } from '../files/globSyntax';
import { below, isUnder, paths } from '../files/paths';
import type { Target } from './roots';

/** Denied unless the name says that the file is a model to copy. */
export const ENV_FILES = ['.env', '.env.*', '*.env', '.envrc'];
export const HARMLESS_WORDS = ['example', 'sample', 'template'];
const HARMLESS_NAME = new RegExp(`(?:${HARMLESS_WORDS.join('|')})[^/]*$`, 'i');

/** A trailing `/` names a folder. The others name files only, since a package may be called `api.key`. */
export const SECRET_FILES = [
  ...['*.pem', '*.key', '*.p12', '*.pfx', 'id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519', '.ssh/', '.gnupg/', '.env/'],
  ...['.npmrc', '.pypirc', '.netrc', '.pgpass', '.git-credentials', '.git/**/config'],
  ...['.aws/credentials', '.kube/config', '.docker/config.json'],
];

/** The paths that never reach a model. All paths here are absolute, as `Paths.forGlobs` spells them. */
export class DeniedPaths {
  /** Whether settings add to the built-in list or exempt from it. */
  readonly custom: boolean;
  private readonly env = GlobSet.of(ENV_FILES.map(builtIn), 'any');
  private readonly denied: GlobSet;
  private readonly exempt: GlobSet;

  constructor(
    private readonly settings: Workspace['deniedPaths'],
    /** Places that a link gives another name, under which they are judged too. */
    readonly links: { real: string; named: string }[] = [],
  ) {
    const [user, workspace] = [settings.user, settings.workspace].map((list) =>
      list.map((glob) => glob.trim()).filter(Boolean),
    );
    const added = [...user, ...workspace]
      .filter((glob) => !glob.startsWith('!'))
      .flatMap((glob) => atAnyDepth(glob, true));
    const exempt = user.filter((glob) => /^!./.test(glob)).flatMap((glob) => atAnyDepth(glob.slice(1), false));
    this.custom = added.length + exempt.length > 0;
    this.denied = GlobSet.of([...SECRET_FILES.map(builtIn), ...added], 'any');
    this.exempt = GlobSet.of(exempt, 'any');
  }

  /** The same rules for a call that reaches these places by these names. They bind all that it reads, leads too. */
  through(targets: Target[]): DeniedPaths {
    const links = targets
      .map(({ root, relative, named }) => ({
        real: below(paths.forGlobs(root.real), relative),
        named: paths.forGlobs(named),
      }))
      .filter(({ real, named }) => real !== named);
    return links.length > 0 ? new DeniedPaths(this.settings, links) : this;
  }

  hasFile(path: string): boolean {
    if (this.hasName(path)) return true;
    return this.links.some(({ real, named }) => isUnder(real, path) && this.hasName(named + path.slice(real.length)));
  }

  private hasName(path: string): boolean {
    const listed = this.denied.hasFile(path) || (this.env.hasFile(path) && !HARMLESS_NAME.test(path));
    return listed && !this.exempt.hasFile(path);
  }

  hasFolder(path: string): boolean {
    return this.denied.hasFolder(path) && !this.exempt.hasFolder(path);
  }
}

function builtIn(glob: string): string {
  return `**/${glob}${glob.endsWith('/') ? '**' : ''}`;
}

/** A bare name denies a folder's files too, but exempts only a file. */
function atAnyDepth(typed: string, folders: boolean): string[] {
  const text = paths.expandHome(typed).replaceAll('\\', '/');
  return [...new Set([asText(text), ...asSyntax(text)])].flatMap((glob) => {
    const placed = place(`**/${glob}`, true);
    return folders ? placed : placed.slice(0, 1);
  });
}
