/** Gathers the tags of many files within a search's memory. */
import { byText } from '../../core/wording';
import type { SearchFile } from '../../engine/searchScope';
import { isNotebook } from '../../files/notebook';
import { fileClass } from '../../languages/fileClass';
import { Grade, gradeOf } from '../../languages/kinds';
import { languageOf } from '../../languages/languages';
import { definitionOn } from '../../languages/lexical/definitions';
import { isPlainData } from '../../languages/otherFiles';
import type { Focus, Source, Wanted } from '../../languages/source';
import type { PackedTags } from '../../languages/tags';
import type { OpenFile, SymbolFiles } from './files';
import type { NameSet } from './graph';
import type { Matcher } from './matcher';
import type { Tagger } from './tagger';

/** A larger file is left out: reading it would take much of the engine's memory. */
const MAX_FILE_BYTES = 32 * 2 ** 20;
/** The tags that one search may hold: about 300,000 rows. */
const MAX_HELD_BYTES = 16 * 2 ** 20;
/** Texts are held until their names are matched, and each match costs a process. */
const BATCH_BYTES = 2 * 2 ** 20;
/** Whether a name matches is forgotten past this many names. */
const MAX_JUDGED = 100_000;
/** With more files than this, time may run out, so it pays to find out where a definition is likely. */
const MANY_FILES = 400;
/** How far a line is read on each side of a name. */
const LINE_REACH = 200;
const TOO_LARGE = 'too large for symbols mode; lines mode reads it';

export interface TaggedFile extends Pick<OpenFile, 'file' | 'stamp'> {
  tags: PackedTags;
}

/** A file with no extension may be a script, whose first line names its language. */
export const mayDefine = ({ relative }: SearchFile): boolean =>
  !!languageOf(relative) || isNotebook(relative) || !/\.[^/]*$/.test(relative);

/** Source before tests, and files near the root before deep ones, for when not all can be read. */
export function centralFirst(files: SearchFile[]): SearchFile[] {
  return files
    .map((file) => ({ file, kind: fileClass(file.relative), depth: file.relative.split('/').length, path: file.path }))
    .sort((a, b) => a.kind - b.kind || a.depth - b.depth || byText(a.path, b.path))
    .map(({ file }) => file);
}

/** What it has gathered stays when it is stopped. A file that it has no room for is reported as unsearched. */
export class Collector {
  readonly tagged: TaggedFile[] = [];
  /** In an outline: the names that each file uses. */
  readonly uses = new Map<SearchFile, NameSet>();
  private readonly judged = new Map<string, boolean>();
  private held = 0;

  constructor(
    private readonly files: SymbolFiles,
    private readonly tagger: Tagger,
  ) {}

  async addOutlines(): Promise<void> {
    const files = centralFirst((await this.files.list()).filter(mayDefine));
    for await (const open of this.open(files)) {
      const uses = this.tagger.uses(open);
      this.uses.set(open.file, uses);
      this.held += uses.bytes;
      // Whoever asks about one file wants the functions inside its functions too.
      await this.add(open, files.length === 1 ? 'definitions' : 'outline');
    }
  }

  /** Tags the names that `matcher` accepts. */
  async addMatches(matcher: Matcher): Promise<void> {
    const mayUse = (file: SearchFile): boolean => !isPlainData(file.relative);
    const files = centralFirst((await matcher.files(this.files)).filter(matcher.definitionsOnly ? mayDefine : mayUse));
    await this.addBatches(await this.addBatches(files, matcher, files.length > MANY_FILES), matcher, false);
  }

  private async *open(files: SearchFile[]): AsyncGenerator<OpenFile> {
    const { pace, task } = this.files;
    for (const file of files) {
      if (pace.due) await pace.rest();
      const open = this.files.open(file);
      if (this.held > MAX_HELD_BYTES)
        task.report.unreadable.set(file.path, 'too many symbols in one search; narrow it');
      else if (open && open.size <= MAX_FILE_BYTES) yield open;
      else if (this.files.hasText(file)) task.report.unreadable.set(file.path, TOO_LARGE);
    }
  }

  private async add(open: OpenFile, wanted: Wanted): Promise<void> {
    const { file, stamp } = open;
    const tags = await this.tagger.tags(open, wanted, this.files.pace);
    if (tags) this.tagged.push({ file, stamp, tags });
    else this.files.task.report.unreadable.set(file.path, TOO_LARGE);
    this.held += tags?.bytes ?? 0;
  }

  /** With `definersOnly`, returns the files that seem only to use the names. Reading is cheap beside parsing. */
  private async addBatches(files: SearchFile[], matcher: Matcher, definersOnly: boolean): Promise<SearchFile[]> {
    const { hint, definitionsOnly } = matcher;
    const { pace } = this.files;
    const postponed: SearchFile[] = [];
    const batch: { open: OpenFile; source: Source; names: Set<string> }[] = [];
    let bytes = 0;
    const flush = async (): Promise<void> => {
      await this.judge(new Set(batch.flatMap(({ names }) => [...names])), matcher);
      for (let next; (next = batch.shift());) {
        if (pace.due) await pace.rest();
        const focus = {
          names: new Set([...next.names].filter((name) => this.judged.get(name))),
          hint,
          definitionsOnly,
        };
        if (focus.names.size === 0) continue;
        matcher.read(next.source.text, next.open.file.relative);
        if (definersOnly && !seemsToDefine(next.source, focus)) postponed.push(next.open.file);
        else await this.add(next.open, focus);
      }
      bytes = 0;
    };
    for await (const open of this.open(files)) {
      const source = open.source();
      if (!source) continue;
      batch.push({ open, source, names: source.names(hint) });
      if ((bytes += open.size) >= BATCH_BYTES) await flush();
    }
    await flush();
    return postponed;
  }

  /** Asks the matcher about each name once. */
  private async judge(names: Set<string>, matcher: Matcher): Promise<void> {
    const { judged } = this;
    if (judged.size > MAX_JUDGED) judged.clear();
    // Copies, since a slice would keep its whole file in memory.
    const fresh = [...names].filter((name) => !judged.has(name)).map((name) => Buffer.from(name).toString());
    for (const name of fresh) judged.set(name, false);
    for (const name of fresh.length > 0 ? await matcher.accept(fresh, this.files) : []) judged.set(name, true);
  }
}

function seemsToDefine({ language, identifiers, text }: Source, { names, hint }: Focus): boolean {
  let seems = false;
  identifiers.each(text, hint, (name, index) => {
    if (seems || !language || !names.has(name)) return;
    const before = text.slice(Math.max(0, index - LINE_REACH), index);
    const [after] = text.slice(index, index + LINE_REACH).split('\n', 1);
    const found = definitionOn(language, before.slice(before.lastIndexOf('\n') + 1) + after);
    seems = found?.name === name && gradeOf(found) >= Grade.definesValue;
  });
  return seems;
}
