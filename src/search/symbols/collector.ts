/** Gathers the tags of many files within a search's time and memory. */
import { definitionOn } from '../../languages/lexical/definitions';
import type { Clock } from './clock';
import type { Corpus, CorpusFile } from './corpus';
import type { Matcher } from './matcher';
import type { TaggedFile } from './order';
import type { Focus, Source, Wanted } from '../../languages/source';
import { standing } from './standing';
import { OpenFile, type Tagger } from './tagger';
import { Grade, gradeOf } from '../../languages/kinds';
import { languageOf } from '../../languages/languages';

/** A larger file is left out: reading it would take much of the engine's memory. */
const MAX_FILE_BYTES = 32 * 2 ** 20;
/** The tags that one search may hold: about 300,000 rows. */
const MAX_HELD_BYTES = 16 * 2 ** 20;
/** Texts are held until their names are matched, and each match costs a process. */
const BATCH_BYTES = 2 * 2 ** 20;
/** Verdicts on names are forgotten past this many. */
const MAX_VERDICTS = 100_000;
/** With more files than this, time may run out, so it pays to find out where a definition is likely. */
const MANY_FILES = 400;
/** How far a line is read on each side of a name. */
const LINE_REACH = 200;

export function byPath(a: CorpusFile, b: CorpusFile): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

/** Source before tests, and files near the root before deep ones, for when not all can be read. */
export function centralFirst<File extends CorpusFile>(files: File[]): File[] {
  return files
    .filter((file) => languageOf(file.path))
    .map((file) => ({ file, distance: standing(file.path) * 100 + file.path.split('/').length }))
    .sort((a, b) => a.distance - b.distance || byPath(a.file, b.file))
    .map(({ file }) => file);
}

export class Collector<File extends CorpusFile> {
  readonly tagged: TaggedFile<File>[] = [];
  unparsed = 0;
  private held = 0;

  constructor(
    private readonly corpus: Corpus<File>,
    private readonly tagger: Tagger,
    private readonly clock: Clock,
  ) {}

  /** Each file that there is time and room for. The others are counted. */
  async *open(files: File[]): AsyncGenerator<OpenFile<File>> {
    for (const [index, file] of files.entries()) {
      if (this.clock.due) await this.clock.rest();
      if (this.clock.expired || this.held > MAX_HELD_BYTES) {
        this.unparsed += files.length - index;
        return;
      }
      const open = OpenFile.of(file, this.corpus);
      if (open && open.size > MAX_FILE_BYTES) this.unparsed++;
      else if (open) yield open;
    }
  }

  /** `extraBytes` is what the caller keeps beside the tags. */
  async add(open: OpenFile<File>, wanted: Wanted, extraBytes = 0): Promise<TaggedFile<File> | undefined> {
    const tags = await this.tagger.tags(open, wanted, this.clock);
    if (!tags) {
      this.unparsed++;
      return undefined;
    }
    const tagged = { file: open.file, tags };
    this.held += tags.bytes + extraBytes;
    if (tags.length > 0) this.tagged.push(tagged);
    return tagged;
  }

  /** Tags the names that `matcher` accepts. */
  async addMatches(matcher: Matcher): Promise<void> {
    const files = centralFirst(await matcher.files(this.corpus));
    const verdicts = new Verdicts(matcher, this.corpus);
    const postponed = await this.addBatches(files, verdicts, files.length > MANY_FILES);
    await this.addBatches(postponed, verdicts, false);
  }

  /** With `definersOnly`, returns the files that seem only to use the names. Reading is cheap beside parsing. */
  private async addBatches(files: File[], verdicts: Verdicts, definersOnly: boolean): Promise<File[]> {
    const { hint, definitionsOnly } = verdicts.matcher;
    const postponed: File[] = [];
    const batch: { open: OpenFile<File>; names: Set<string> }[] = [];
    let bytes = 0;
    const flush = async (): Promise<void> => {
      await verdicts.judge(batch.flatMap(({ names }) => [...names]));
      for (let next; (next = batch.shift());) {
        if (this.clock.due) await this.clock.rest();
        const focus = { names: new Set([...next.names].filter(verdicts.accepts)), hint, definitionsOnly };
        if (focus.names.size === 0) continue;
        if (definersOnly && !seemsToDefine(next.open.source, focus)) postponed.push(next.open.file);
        else await this.add(next.open, focus);
      }
      bytes = 0;
    };
    for await (const open of this.open(files)) {
      const { identifiers, text } = open.source;
      const names = new Set<string>();
      identifiers.each(text, hint, (name) => names.add(name));
      batch.push({ open, names });
      if ((bytes += open.size) >= BATCH_BYTES) await flush();
    }
    await flush();
    return postponed;
  }
}

/** Which names a matcher accepts, asked once for each. */
class Verdicts {
  private readonly known = new Map<string, boolean>();

  constructor(
    readonly matcher: Matcher,
    private readonly corpus: Corpus,
  ) {}

  readonly accepts = (name: string): boolean => this.known.get(name) === true;

  async judge(names: string[]): Promise<void> {
    const { known } = this;
    if (known.size > MAX_VERDICTS) known.clear();
    const fresh = [...new Set(names)].filter((name) => !known.has(name)).map(detached);
    if (fresh.length === 0) return;
    for (const name of fresh) known.set(name, false);
    for (const name of await this.matcher.accept(fresh, this.corpus)) known.set(name, true);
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

/** A copy of a slice, which would otherwise keep its whole file in memory. */
function detached(name: string): string {
  return Buffer.from(name).toString();
}
