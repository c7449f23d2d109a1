import { paths } from '../../access/paths';

const RECORD = /\nrg: /;
const KEPT = 2_000;

/**
 * Reads ripgrep's standard error. With `--debug` it also names the files that ripgrep gave up on at a NUL,
 * and those that a file type left out. Nothing else tells which they are, short of reading every file twice.
 */
export class Messages {
  readonly withNul: string[] = [];
  readonly leftOutByType: string[] = [];
  /** Paths that could not be read. Those that merely vanished are not among them. */
  readonly failures: { path: string; cause: string }[] = [];
  /** Whether any message was about a path, which explains an exit code of 2. */
  namesPaths = false;
  /** The start of whatever is not debugging output. */
  text = '';
  private pending = '\n';

  write(chunk: string): void {
    const records = (this.pending + chunk).split(RECORD);
    this.pending = (records.pop() ?? '').slice(-(1 << 20));
    for (const record of records) this.read(record);
  }

  end(): void {
    this.read(this.pending.trimEnd());
    this.pending = '';
  }

  private read(record: string): void {
    if (record.startsWith('DEBUG|')) {
      const [, path, why] =
        /^[^\n]*?: ignoring (.*): (found binary data|Ignore\(IgnoreMatch\(Types)/s.exec(record) ?? [];
      if (path) (why.startsWith('found') ? this.withNul : this.leftOutByType).push(relative(path));
      return;
    }
    if (record.trim() && this.text.length < KEPT) this.text += `${record.trim().slice(0, KEPT)}\n`;
    const [, path, cause] =
      /^(.*?): (?:IO error for operation on .*: )?([^\n:]*\(os error \d+\)|PCRE2: [^\n]*)$/s.exec(record) ??
      OTHER.exec(record) ??
      [];
    this.namesPaths ||= Boolean(path);
    if (path && !VANISHED.test(cause))
      this.failures.push({ path: relative(path), cause: cause.replace(/ \(os error \d+\)/, '') });
  }
}

const OTHER = /^((?:\.[\\/]|<stdin>).*?): (.*)$/s;
/** No such file, and no such folder on the way to it. */
const VANISHED = process.platform === 'win32' ? /\(os error [23]\)/ : /\(os error (?:2|20)\)/;

function relative(path: string): string {
  return paths.withSlashes(path).replace(/^\.(?:\/|$)/, '');
}
