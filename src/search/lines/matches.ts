import type { MatchSink, Sink } from '../../engine/backend';
import type { SearchFile } from '../../engine/searchScope';
import { Grade } from '../../languages/kinds';
import { languageOf, type Language } from '../../languages/languages';
import type { Pattern } from '../../request/pattern';
import { LineGrader } from '../definers';
import { FIRST_SHARE, type RowGroup } from '../order';

/** One row as the engine found it. */
export interface Hit {
  line: number;
  endLine: number;
  /** The byte at which the match starts. */
  column: number;
  /** The line's bytes, unless it is long. */
  bytes: string | undefined;
}

/** Hits pin the chunks of output that they were cut from. Past these, a page's hits are fetched by a second search. */
const KEPT = { hits: 8_000, streamedBytes: 2_000_000 };

export interface Keeping {
  /** The most rows that the page can need from the start of one file. */
  perFile: number;
  /** Whether to look for definitions. */
  ranks: boolean;
  /** Sees every row's bytes. */
  observe?: (bytes: string | undefined) => void;
}

/** Only `multiline` makes a row of each match. */
export function isNewRow({ reach }: Pattern, line: number, lastLine: number): boolean {
  return line !== lastLine || reach === 'multiline';
}

/** Counts every match, and keeps only what a page may need, so that memory does not follow the number of matches. */
export class Matches implements Sink {
  readonly files = new Set<FileMatches>();
  readonly definers: LineGrader;
  total = 0;
  /** Whether any line defines or declares the name. */
  isDefined = false;
  hitsKept = 0;
  bytesSeen = 0;

  constructor(
    readonly pattern: Pattern,
    readonly keeping: Keeping,
  ) {
    this.definers = new LineGrader(pattern);
  }

  open(file: SearchFile): FileMatches {
    return new FileMatches(
      file,
      this,
      this.keeping.ranks && !this.definers.isIdle ? languageOf(file.languagePath) : undefined,
    );
  }
}

/** One file's matches. Its best few definitions come first, and then its other lines from the top. */
export class FileMatches implements MatchSink, RowGroup {
  readonly section = 0;
  readonly weight = 1;
  count = 0;
  private best: number = Grade.none;
  private hasLocal = false;
  private hits: Hit[] | undefined;
  private definitions: { ordinal: number; grade: number; hit: Hit | undefined }[] | undefined;
  private lastLine = 0;

  constructor(
    readonly file: SearchFile,
    private readonly all: Matches,
    private readonly language: Language | undefined,
  ) {}

  /** Its best line's. Where nothing defines the name, a local variable is what was sought, or a field that looks like one. */
  get grade(): number {
    return this.hasLocal && !this.all.isDefined ? Grade.declares : this.best;
  }

  add(line: number, column: number, bytes: string | undefined, endLine: number): void {
    const { all } = this;
    if (!isNewRow(all.pattern, line, this.lastLine)) return;
    this.lastLine = line;
    const ordinal = this.count++;
    if (ordinal === 0) all.files.add(this);
    all.total++;
    all.bytesSeen += (bytes?.length ?? 0) + 10;
    all.keeping.observe?.(bytes);
    const hasRoom = all.hitsKept < KEPT.hits && all.bytesSeen < KEPT.streamedBytes;
    // With as many files as the page has rows, none gets past its first share.
    const isCrowded = all.keeping.ranks && all.files.size > all.keeping.perFile;
    if (hasRoom && ordinal < (isCrowded ? Math.min(FIRST_SHARE, all.keeping.perFile) : all.keeping.perFile)) {
      (this.hits ??= []).push({ line, endLine, column, bytes });
      all.hitsKept++;
    }
    if (!this.language || bytes === undefined || this.file.notebook?.places[line - 1]?.isCode === false) return;
    const grade = all.definers.grade(this.language, bytes, column);
    if (grade === Grade.none || (grade === 'local' && this.definitions)) return;
    this.hasLocal ||= grade === 'local';
    this.promote(
      ordinal,
      grade === 'local' ? Grade.none : grade,
      hasRoom ? { line, endLine, column, bytes } : undefined,
    );
  }

  /** Which match, counted from the top of the file, is its `n`th row when definitions come first. */
  ordinalAt(n: number): number {
    const promoted = this.definitions?.map(({ ordinal }) => ordinal) ?? [];
    if (n < promoted.length) return promoted[n];
    return promoted
      .sort((a, b) => a - b)
      .reduce((ordinal, taken) => ordinal + Number(taken <= ordinal), n - promoted.length);
  }

  hit(ordinal: number): Hit | undefined {
    return this.hits?.[ordinal] ?? this.definitions?.find((definition) => definition.ordinal === ordinal)?.hit;
  }

  private promote(ordinal: number, grade: number, hit: Hit | undefined): void {
    const definitions = (this.definitions ??= []);
    if (definitions.length === FIRST_SHARE && definitions[FIRST_SHARE - 1].grade >= grade) return;
    this.best = Math.max(this.best, grade);
    this.all.isDefined ||= grade >= Grade.declares;
    definitions.push({ ordinal, grade, hit });
    definitions.sort((a, b) => b.grade - a.grade).splice(FIRST_SHARE);
  }
}
