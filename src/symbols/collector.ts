/** Gathers the tags of many files within a search's time and memory. */
import { fileClass } from '../answer/fileClass';
import type { Clock } from './clock';
import type { Corpus, CorpusFile } from './corpus';
import type { Matcher } from './matcher';
import type { TaggedFile } from './order';
import { isCodeOrProse, OpenFile, type Tagger } from './tagger';
import type { Wanted } from './treeTags';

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

export function byPath(a: CorpusFile, b: CorpusFile): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

/** Source before tests, and files near the root before deep ones, for when not all can be read. */
export function centralFirst<File extends CorpusFile>(files: File[]): File[] {
  return files
    .filter((file) => isCodeOrProse(file.path))
    .map((file) => ({ file, distance: fileClass(file.path) * 100 + file.path.split('/').length }))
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
    const { hint, definitionsOnly } = matcher;
    const files = await this.definersFirst(centralFirst(await matcher.files(this.corpus)), hint);
    const verdicts = new Map<string, boolean>();
    const batch: { open: OpenFile<File>; names: Set<string> }[] = [];
    let bytes = 0;
    const flush = async (): Promise<void> => {
      if (verdicts.size > MAX_VERDICTS) verdicts.clear();
      const fresh = [...new Set(batch.flatMap(({ names }) => [...names]))].filter((name) => !verdicts.has(name)).map(detached);
      for (const name of fresh) verdicts.set(name, false);
      if (fresh.length > 0) for (const name of await matcher.accept(fresh, this.corpus)) verdicts.set(name, true);
      for (let next; (next = batch.shift()); ) {
        if (this.clock.due) await this.clock.rest();
        const names = new Set([...next.names].filter((name) => verdicts.get(name)));
        if (names.size > 0) await this.add(next.open, { names, hint, definitionsOnly });
      }
    };
    for await (const open of this.open(files)) {
      const { spelling, text } = open.source;
      const names = new Set<string>();
      spelling.each(text, hint, (name) => names.add(name));
      batch.push({ open, names });
      if ((bytes += open.size) < BATCH_BYTES) continue;
      await flush();
      bytes = 0;
    }
    await flush();
  }

  private async definersFirst(files: File[], hint: RegExp | undefined): Promise<File[]> {
    if (files.length <= MANY_FILES || !hint) return files;
    const name = `(?i:${hint.source})`;
    const keyword = String.raw`\b(?:class|def|define|enum|fn|func?|function|interface|module|trait|type)\s+(?:\(.*\) )?`;
    const regex = String.raw`${keyword}${name}\b|\bstruct ${name} *\{|^(?:\w.*[ *]|\s*(?:public|private|protected) .* )?${name} ?[(=][^;]*$`;
    const likely = new Set((await this.corpus.withRegex(regex)).map((file) => file.location));
    return [...files.filter((file) => likely.has(file.location)), ...files.filter((file) => !likely.has(file.location))];
  }
}

/** A copy of a slice, which would otherwise keep its whole file in memory. */
function detached(name: string): string {
  return Buffer.from(name).toString();
}
