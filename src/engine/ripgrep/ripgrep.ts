import fs from 'node:fs';
import os from 'node:os';
import pLimit from 'p-limit';
import { isAllUtf8 } from '../../access/roots';
import { GrepError } from '../../core/errors';
import { Pace } from '../../core/pace';
import type { Span } from '../../core/result';
import { clip, oneLine } from '../../core/wording';
import { invalidAt, type Pattern } from '../../request/pattern';
import { prefilterOf } from '../../request/regex/literals';
import type { SearchScope, SearchFile } from '../searchScope';
import type { Backend, Job, OnPath, Task, Walker } from '../backend';
import { pathFromBytes } from '../../files/fileNames';
import { heldText, openFile, textOf } from '../../files/fileText';
import { isText, LARGE_BYTES } from '../binary';
import { planBatches } from './batches';
import {
  ALWAYS,
  SKIP_BULKY_FLAGS,
  denyFlags,
  encodingFlags,
  encodingName,
  outputFlags,
  regexFlags,
  walkFlags,
} from './flags';
import { JoinedTexts } from './joinedTexts';
import { JsonOutput, SpanningMatches } from './jsonOutput';
import { LineOutput, type OutputReader } from './lineOutput';
import { Messages } from './messages';
import { Unstartable, type Exit, type Launch, type Launcher } from './process';
import { SpanReader } from './spanReader';
import { LogTooLong, WalkLog, walksSlowly } from './walkLog';

type Invocation = Pick<Launch, 'args' | 'cwd' | 'signal' | 'input'> & { messages?: Messages };

/** Texts in memory go to one process until they are this long together. */
const JOINED_CHARS = 8 * 2 ** 20;

const checked = new WeakSet<Pattern>();

/** Finds matches with ripgrep: the bundled one, or `command` if that is not empty. */
export class Ripgrep implements Backend {
  readonly name = 'ripgrep';

  constructor(
    private readonly launcher: Launcher,
    private readonly command: string[],
  ) {}

  notes(): [] {
    return [];
  }

  async check(pattern: Pattern, signal: AbortSignal): Promise<void> {
    if (!pattern.needsRipgrepCheck || checked.has(pattern)) return;
    await this.spans(pattern, [], signal).catch(async (error: Error) => {
      // An error's position should be in the pattern as it was typed.
      const isMisplaced = error instanceof GrepError && error.code === 'InvalidPattern' && !pattern.hasNul;
      if (isMisplaced) await this.spans({ ...pattern, regex: pattern.source }, [], signal);
      throw error;
    });
    checked.add(pattern);
  }

  async spans(pattern: Pattern, texts: string[], signal: AbortSignal): Promise<Span[][]> {
    const reader = new SpanReader(texts);
    const args = ['--json', '--text', '--encoding=none', ...regexFlags(pattern), '-'];
    await this.run({ args, cwd: os.tmpdir(), signal, input: reader.input }, new JsonOutput(reader), pattern);
    return reader.spans;
  }

  async list(scope: SearchScope, { signal, report }: Task, found: OnPath, ignored?: OnPath): Promise<void> {
    let pending = Buffer.alloc(0);
    let silent = true;
    const reader: OutputReader = {
      write(chunk) {
        silent = false;
        const bytes = Buffer.concat([pending, chunk]);
        let start = 0;
        for (let end; (end = bytes.indexOf(0, start)) >= 0; start = end + 1)
          found(pathFromBytes(bytes.subarray(start + 2, end)));
        pending = bytes.subarray(start);
      },
      end: () => (pending.length === 0 ? 0 : undefined),
    };
    // Only its log names what it ignores.
    const args = ['--files', '--null', ...(ignored ? ['--debug'] : []), ...walkFlags(scope)];
    const { messages, exit } = await this.run({ args, cwd: scope.root.real, signal }, reader);
    // A listing has no summary, to tell a fatal error from unreadable folders, or an empty folder from a dead command.
    const complained = exit !== 0 && messages.text !== '' && !/\(os error \d+\)/.test(messages.text);
    if (complained || (silent && !(await this.starts(signal)))) throw await this.failure(exit, messages, signal);
    this.reportFailures(scope, messages, report);
    if (ignored && messages.logLines === 0) throw new Error('ripgrep does not say what it ignores');
    for (const relative of messages.ignored) ignored?.(relative);
  }

  walker(scope: SearchScope): Walker | undefined {
    // One `--encoding` would misread files with a byte-order mark, and no flag selects files as `include` does.
    const able = scope.target.kind === 'folder' && isAllUtf8(scope.root) && !scope.filter.selects;
    return able && !walksSlowly(scope) ? (...how) => this.walk(scope, ...how) : undefined;
  }

  private async walk(scope: SearchScope, job: Job, deferred: OnPath, denied: string[]): ReturnType<Walker> {
    const denying = denyFlags(scope, denied);
    if (!denying) return undefined;
    const args = [
      ...encodingFlags('utf8', job.pattern),
      ...SKIP_BULKY_FLAGS,
      ...['--debug', `--max-filesize=${LARGE_BYTES}`],
      ...denying,
      ...walkFlags(scope),
    ];
    const log = new WalkLog(scope, deferred);
    try {
      await this.find(job, { args, cwd: scope.root.real, messages: log }, (bytes) => {
        log.commit();
        // A copy, since a slice would keep its whole chunk alive.
        const relative = pathFromBytes(Buffer.from(bytes.slice(2), 'latin1'));
        const file = scope.accepts(relative) ? scope.file(relative) : undefined;
        return file && isText(file, job, true) ? file : undefined;
      });
    } catch (error) {
      if (error instanceof LogTooLong) return undefined;
      throw error;
    }
    this.reportFailures(scope, log, job.report);
    return log.finish(job.report.searched);
  }

  async search(files: SearchFile[], job: Job): Promise<void> {
    const byEncoding = new Map<string, SearchFile[]>();
    const piped: SearchFile[] = [];
    const decoded: SearchFile[] = [];
    for (const file of files) {
      const encoding = file.encoding ?? 'utf8';
      if (heldText(file) !== undefined || !encodingName(encoding)) decoded.push(file);
      else if (!file.relative.isWellFormed()) piped.push(file);
      else if (!byEncoding.get(encoding)?.push(file)) byEncoding.set(encoding, [file]);
    }
    const named = [...byEncoding.values()].map((group) => {
      const { batches, processes } = planBatches(group, 2 * job.pattern.regex.length + this.command.join().length);
      return pLimit(processes).map(batches, (batch) => this.searchNamed(batch, job));
    });
    const texts = this.searchDecoded(decoded, job);
    await Promise.all([...named, texts, pLimit(4).map(piped, (file) => this.searchPiped(file, job))]);
  }

  private async searchNamed(files: SearchFile[], job: Job): Promise<void> {
    // No depth, because a file may have become a folder since it was listed.
    const flags = [
      '--no-ignore',
      '--max-depth=0',
      '--threads=1',
      ...encodingFlags(files[0].encoding ?? 'utf8', job.pattern),
    ];
    const args = [...flags, '--'].concat(files.map(argumentFor));
    let next = 0;
    const messages = await this.find(job, { args, cwd: files[0].scope.root.real }, (bytes) => {
      // One thread keeps the order of its arguments.
      const name = /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
      while (next < files.length && argumentFor(files[next]) !== name) next++;
      if (next === files.length) throw new Error('ripgrep named a file that it was not given');
      return files[next];
    });
    for (const { path, cause } of messages.failures) job.report.unreadable.set(files[0].scope.file(path).path, cause);
  }

  /** Unsaved files, notebooks, and files in an encoding that ripgrep lacks. */
  private async searchDecoded(files: SearchFile[], job: Job): Promise<void> {
    if (files.length === 0) return;
    const mayMatch = prefilterOf(job.pattern.tree);
    const pace = new Pace(job.signal);
    let joined = new JoinedTexts();
    for (const [i, file] of files.entries()) {
      if (pace.due) await pace.rest();
      try {
        const text = heldText(file) ?? textOf(file);
        if (mayMatch(text)) joined.add(file, text);
        else job.report.searched++;
      } catch (error) {
        job.report.failed(file, error);
      }
      // A match that spans lines must not span files.
      const isFull = job.pattern.reach !== 'line' || joined.input.length > JOINED_CHARS || i === files.length - 1;
      if (!isFull || joined.files.length === 0) continue;
      const own = { ...job, most: undefined, sink: joined.sinkFor(job.sink) };
      await this.searchInput(joined.files, joined.input, 'utf8', own);
      joined = new JoinedTexts();
    }
  }

  /** A file whose name cannot be an argument. */
  private async searchPiped(file: SearchFile, job: Job): Promise<void> {
    job.signal.throwIfAborted();
    let fd: number;
    try {
      ({ fd } = openFile(file.location));
    } catch (error) {
      return job.report.failed(file, error);
    }
    await this.searchInput([file], fd, file.encoding ?? 'utf8', job).finally(() => fs.closeSync(fd));
  }

  private async searchInput(files: SearchFile[], input: string | number, encoding: string, job: Job): Promise<void> {
    const args = [...encodingFlags(encoding, job.pattern), '-'];
    const messages = await this.find(job, { args, cwd: files[0].scope.root.real, input }, () => files[0]);
    job.report.searched += files.length - 1;
    for (const { cause } of messages.failures) for (const { path } of files) job.report.unreadable.set(path, cause);
  }

  private async find(
    job: Job,
    how: Omit<Invocation, 'signal'>,
    fileAt: (path: string) => SearchFile | undefined,
  ): Promise<Messages> {
    const { pattern, sink, report, signal, most } = job;
    const open = (path: string): ReturnType<typeof sink.open> | undefined => {
      const file = fileAt(path);
      return file && sink.open(file);
    };
    const overflow = (path: string): void =>
      void report.unreadable.set(fileAt(path)?.path ?? path, 'too long a run of matches');
    const reader =
      pattern.reach === 'line' ? new LineOutput(open) : new JsonOutput(new SpanningMatches(open, overflow));
    const cap = most !== undefined && pattern.reach === 'line' ? [`--max-count=${most}`] : [];
    const args = [...outputFlags(pattern), ...regexFlags(pattern), ...cap].concat(how.args);
    const { messages, searched, exit } = await this.run({ ...how, args, signal }, reader, pattern);
    report.searched += searched;
    if (exit === 2 && !messages.namesPaths) throw await this.failure(exit, messages, signal);
    return messages;
  }

  private reportFailures(scope: SearchScope, messages: Messages, report: Task['report']): void {
    for (const { path, cause } of messages.failures) {
      if (scope.isSearchedPath(path)) report.unreadable.set(scope.file(path).path || '.', cause);
    }
  }

  /** Runs to the end. Exit code 2 also stands for unreadable paths, so only a missing summary marks a fatal error. */
  private async run(
    how: Invocation,
    reader: OutputReader,
    pattern?: Pattern,
  ): Promise<{ messages: Messages; searched: number; exit: number }> {
    const { messages = new Messages() } = how;
    const exit = await this.launcher.run(this.command, {
      ...how,
      args: ALWAYS.concat(how.args),
      onOutput: (chunk) => reader.write(chunk),
      onMessages: (text) => messages.write(text),
    });
    messages.end();
    const searched = reader.end();
    if (searched !== undefined && typeof exit === 'number' && exit <= 2) return { messages, searched, exit };
    throw (pattern && patternError(pattern, messages.text)) ?? (await this.failure(exit, messages, how.signal));
  }

  private async starts(signal: AbortSignal): Promise<boolean> {
    let version = '';
    const onOutput = (chunk: Buffer): void => void (version = (version + chunk.toString()).slice(0, 100));
    await this.launcher.run(this.command, {
      args: ['--version'],
      cwd: os.tmpdir(),
      signal,
      onOutput,
      onMessages: () => {},
    });
    return version.includes('ripgrep');
  }

  /** Tells a ripgrep that cannot run at all from one that failed this time. */
  private async failure(exit: Exit, messages: Messages, signal: AbortSignal): Promise<Error> {
    const said = messages.text ? `: ${oneLine(clip(messages.text.trim().replace(/\s*\n\s*/g, ' '), 500))}` : '';
    const ending = `ended with ${typeof exit === 'number' ? `code ${exit}` : exit} before its output was complete${said}`;
    const starts = await this.starts(signal);
    if (!starts && this.command.length === 0) return new Unstartable(`the bundled ripgrep ${ending}`);
    if (!starts && (exit === 126 || exit === 127)) {
      return new GrepError(
        'RipgrepUnavailable',
        `agentGrep.ripgrepCommand ${ending}`,
        'Correct or clear that setting.',
      );
    }
    return new GrepError('ExecutionFailed', `ripgrep ${ending}`, 'Try again, or narrow the search.');
  }
}

/** Alone, `-` is standard input. */
function argumentFor({ relative }: SearchFile): string {
  return relative === '-' ? './-' : relative;
}

/** Ripgrep's complaint about a pattern, if that is what it said. Its positions count the `(?:` that it adds. */
function patternError(pattern: Pattern, text: string): GrepError | undefined {
  const syntax = /^regex parse error:\n.*?^( *)\^+\s*\nerror: ([^\n]*)/ms.exec(text);
  if (syntax) return invalidAt(pattern.regex, Math.max(0, syntax[1].length - '    (?:'.length), syntax[2]);
  const pcre = /^PCRE2: error compiling pattern at offset (\d+): ([^\n]*)/m.exec(text);
  if (pcre) return invalidAt(pattern.regex, Math.max(0, Number(pcre[1]) - '(?:'.length), pcre[2]);
  const other =
    /^(?:regex parse error:.*^error: )([^\n]*)|^(compiled regex exceeds[^\n]*|the literal [^\n]*|PCRE2: error JIT[^\n]*)/ms.exec(
      text,
    );
  return other ? new GrepError('InvalidPattern', other[1] ?? other[2], 'Simplify the pattern.') : undefined;
}
