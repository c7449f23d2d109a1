import { LIMITS } from '../../core/limits';
import { Pace } from '../../core/pace';
import type { AdvisedNote, Span } from '../../core/result';
import type { Pattern } from '../../request/pattern';
import { prefilterOf } from '../../request/regex/literals';
import type { SearchScope, SearchFile } from '../searchScope';
import type { Backend, Job, MatchSink, OnPath, Task } from '../backend';
import { utf8Of } from '../../files/fileText';
import { addMatches } from '../ripgrep/jsonOutput';
import { walk } from '../walk';
import { translate, type Translation } from './translate';

/** Finds matches without ripgrep, in time linear in the text. It is many times slower. */
export class Fallback implements Backend {
  readonly name = 'fallback';
  private readonly translations = new WeakMap<Pattern, Translation>();

  constructor(private readonly reason: string) {}

  notes(pattern: Pattern): AdvisedNote[] {
    const boundaries = this.translation(pattern).asciiBoundaries
      ? ' Its \\b takes only ASCII letters for word characters.'
      : '';
    return [{ code: 'fallback_engine', message: `A slower engine answered, because ${this.reason}.${boundaries}` }];
  }

  check(pattern: Pattern): Promise<void> {
    return new Promise((resolve) => resolve(void this.translation(pattern)));
  }

  list(scope: SearchScope, task: Task, found: OnPath, ignored?: OnPath): Promise<void> {
    return walk(scope, task, (relative, kind, skipped) => {
      // The walk also enters what is ignored but tracked, which only a caller that asks has to tell apart.
      if (ignored && (skipped || scope.rules.ignores(relative, kind === 'folder'))) ignored(relative);
      else if (kind === 'file' && !skipped) found(relative);
    });
  }

  walker(): undefined {
    return undefined;
  }

  async spans(pattern: Pattern, texts: string[], signal: AbortSignal): Promise<Span[][]> {
    const pace = new Pace(signal);
    const spans: Span[][] = [];
    for (const text of texts) {
      if (pace.due) await pace.rest();
      spans.push([...this.matches(pattern, text)]);
    }
    return spans;
  }

  async search(files: SearchFile[], job: Job): Promise<void> {
    const pace = new Pace(job.signal);
    const mayMatch = prefilterOf(job.pattern.tree);
    for (const file of files) {
      try {
        await this.searchFile(file, job, mayMatch, pace);
        job.report.searched++;
      } catch (error) {
        job.signal.throwIfAborted();
        job.report.failed(file, error);
      }
    }
  }

  private async searchFile(file: SearchFile, job: Job, mayMatch: (text: string) => boolean, pace: Pace): Promise<void> {
    const { pattern } = job;
    const byLine = pattern.reach === 'line';
    let sink: MatchSink | undefined;
    let line = 1;
    for (const block of blocksOf(file, byLine)) {
      const text = pattern.crlf ? block.replaceAll('\r\n', '\n') : block;
      const possible = mayMatch(text);
      for (const unit of byLine ? text.replace(/\n$/, '').split('\n') : [text]) {
        if (pace.due) await pace.rest();
        const found: { start: number; end: number }[] = [];
        let [at, byte] = [0, 0];
        const toByte = (index: number): number => (byte += Buffer.byteLength(unit.slice(at, (at = index))));
        for (const [start, end] of possible && mayMatch(unit) ? this.matches(pattern, unit) : []) {
          // No line starts after the last line end.
          if (byLine || start < unit.length || !unit.endsWith('\n'))
            found.push({ start: toByte(start), end: toByte(end) });
          if (byLine) break;
          if (pace.due) await pace.rest();
        }
        if (found.length > 0)
          addMatches((sink ??= job.sink.open(file)), Buffer.from(unit).toString('latin1'), line, found);
        line++;
      }
    }
  }

  private *matches(pattern: Pattern, text: string): Generator<Span> {
    const { regex, onward } = this.translation(pattern);
    const isPair = (at: number): boolean => (text.codePointAt(at) ?? 0) > 0xffff;
    let matcher = regex.matcher(text);
    for (let from = 0, last = -1; from <= text.length && matcher.find(from);) {
      const [start, end] = [matcher.start(1), matcher.end(1)];
      // As in ripgrep, an empty match does not count where the one before it ended.
      if (end > start || start !== last) yield [start, end];
      if (onward && last < 0) matcher = onward.matcher(text);
      last = end;
      // A match's last character can be the boundary of the next.
      if (onward) from = end > start ? end - (isPair(end - 2) ? 2 : 1) : end;
      else from = end > start ? end : end + (isPair(end) ? 2 : 1);
    }
  }

  private translation(pattern: Pattern): Translation {
    const translation = this.translations.get(pattern) ?? translate(pattern);
    this.translations.set(pattern, translation);
    return translation;
  }
}

/** A file's text in runs of whole lines, or all at once. */
function* blocksOf(file: SearchFile, byLine: boolean): Generator<string> {
  let pending: Buffer[] = [];
  let length = 0;
  for (const piece of utf8Of(file, false)) {
    const end = byLine ? piece.lastIndexOf(10) + 1 : 0;
    if (end > 0) {
      yield Buffer.concat([...pending, piece.subarray(0, end)]).toString();
      [pending, length] = [[], 0];
    }
    pending.push(piece.subarray(end));
    length += piece.length - end;
    if (length > LIMITS.multilineBytes) throw new Error('too much text at once for the fallback engine');
  }
  if (length > 0) yield Buffer.concat(pending).toString();
}
