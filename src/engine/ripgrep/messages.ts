import { paths } from '../../files/paths';

const KEPT_CHARS = 2_000;
const DEFERRED = /^(.*?): preprocessor command could not start: /s;
const LEFT_OUT = /^DEBUG\|[^\n]*?: ignoring (.*?): (?:(Ignore)\(IgnoreMatch\(|\d+ bytes$)/s;
/** Ripgrep passes over a bad rule. Above where it starts, it reports one in spite of `--no-ignore-messages`. */
const BAD_RULE = /^[^\n]*: line \d+: (?:error parsing glob|stream did not contain valid UTF-8)/;
const SYSTEM_ERROR = /^(.*?): (?:IO error for operation on .*: )?([^\n:]*) \(os error (\d+)\)$/s;
const OTHER_ERROR = /^([^\n]+?): ([^\n]+)$/;
/** No such file, and no such folder on the way to it. */
const VANISHED = process.platform === 'win32' ? ['2', '3'] : ['2', '20'];

/** Reads ripgrep's standard error. */
export class Messages {
  /** The lines that `--debug` has written, and the files and folders that they say were ignored. */
  logLines = 0;
  readonly ignored: string[] = [];
  /** Paths that could not be read. Those that merely vanished are not among them. */
  readonly failures: { path: string; cause: string }[] = [];
  /** Whether any message was about a path, which explains an exit code of 2. */
  namesPaths = false;
  /** The start of what it said. */
  text = '';
  private pending = '\n';

  write(chunk: string): void {
    const records = (this.pending + chunk).split('\nrg: ');
    this.pending = (records.pop() ?? '').slice(-(1 << 20));
    for (const record of records) this.read(record.trimEnd());
  }

  end(): void {
    this.read(this.pending.trim());
    this.pending = '';
  }

  /** Told of each file that is left unread for its format or its size. */
  protected defer?(relative: string): void;

  private read(record: string): void {
    if (record.startsWith('DEBUG|')) {
      this.logLines++;
      const [, path, rule] = LEFT_OUT.exec(record) ?? [];
      if (rule) this.ignored.push(relativeOf(path));
      else if (path) this.defer?.(relativeOf(path));
      return;
    }
    if (BAD_RULE.test(record)) return void (this.namesPaths = true);
    const deferred = DEFERRED.exec(record);
    const [, path, cause, number] = deferred ?? SYSTEM_ERROR.exec(record) ?? OTHER_ERROR.exec(record) ?? [];
    if (record && !deferred && this.text.length < KEPT_CHARS) this.text += `${record.slice(0, KEPT_CHARS)}\n`;
    if (!path) return;
    this.namesPaths = true;
    if (deferred) this.defer?.(relativeOf(path));
    else if (!VANISHED.includes(number)) this.failures.push({ path: relativeOf(path), cause });
  }
}

function relativeOf(path: string): string {
  return paths.withSlashes(path).replace(/^\.(?:\/|$)/, '');
}
