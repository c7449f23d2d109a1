import type { MatchSink, Sink } from '../backend';
import type { SearchFile } from '../searchScope';

/** Texts that are in memory, as one input for ripgrep, since a process for each would cost more than the search. */
export class JoinedTexts {
  readonly files: SearchFile[] = [];
  input = '';
  /** For each file, how many lines come before it. */
  private readonly starts: number[] = [];
  private lines = 0;

  add(file: SearchFile, text: string): void {
    // Only the last text may lack a line end. One that is searched across lines is alone, and stays as it is.
    if (this.input !== '' && !this.input.endsWith('\n')) {
      this.input += '\n';
      this.lines++;
    }
    this.files.push(file);
    this.starts.push(this.lines);
    this.input += text.replace(/^\ufeff/, '');
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.lines++;
  }

  /** Takes the input's matches, and passes each on as its own file's. */
  sinkFor(sink: Sink): Sink {
    const { files, starts } = this;
    let index = 0;
    let own: MatchSink | undefined;
    const add: MatchSink['add'] = (line, column, bytes, endLine) => {
      for (; line > starts[index + 1]; index++) own = undefined;
      (own ??= sink.open(files[index])).add(line - starts[index], column, bytes, endLine - starts[index]);
    };
    return { open: () => ({ add }) };
  }
}
