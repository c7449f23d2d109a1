import type { Root } from '../access/roots';
import type { AdvisedNote, Page, PageFile } from '../core/result';
import { clipBytes } from '../core/wording';
import type { SearchFile } from '../engine/searchScope';
import type { Search } from '../request/search';
import { fits, foldersLine, noteLines, restLine, totalsLine, whereMostAre, type Totals } from './text';

/** A search's rows, before a page is cut from them. */
export interface Answer {
  search: Search;
  roots: Root[];
  totals: Totals;
  /** How many of each file's rows follow a page of this many, or may. */
  remaining(returned: number): [path: string, count: number][];
  /** The notes of a page that holds every row, or that does not. */
  notes(complete: boolean): AdvisedNote[];
  totalOf(file: SearchFile): number;
  maxBytes: number;
}

export interface FittedPage {
  page: Page;
  notes: AdvisedNote[];
  text: string;
  files: PageFile[];
  columns: number[];
}

/** Puts the totals and notes before a page's rows. They come first, so that no cut can hide them. */
export class Framer {
  constructor(private readonly answer: Answer) {}

  fits(count: number, body: string, remarks: string[] = []): boolean {
    return fits(
      this.frame(count, body, remarks, () => ' '.repeat(this.whereBytes)),
      this.answer.maxBytes,
    );
  }

  finish(
    count: number,
    body: string,
    files: SearchFile[],
    remarks: string[] = [],
  ): Omit<FittedPage, 'page' | 'columns'> {
    const { answer } = this;
    const text = this.frame(count, body, remarks, () =>
      clipBytes(whereMostAre(answer.remaining(count)), this.whereBytes),
    );
    return {
      notes: answer.notes(count === answer.totals.rows),
      // Only a token budget too small for one short row gets here.
      text: clipBytes(text, answer.maxBytes),
      files: files.map((file) => ({ path: file.path, location: file.location, total: answer.totalOf(file) })),
    };
  }

  /** Room kept for saying where the rest is. Working that out reads every file's count, so it is done once. */
  private get whereBytes(): number {
    return Math.min(260, Math.ceil(this.answer.maxBytes / 8));
  }

  private frame(count: number, body: string, remarks: string[], where: () => string): string {
    const { search, totals, roots } = this.answer;
    const next = search.offset + count;
    const head = [
      totalsLine(search, totals, count),
      ...foldersLine(roots),
      ...(next < totals.rows ? [restLine(totals.rows - next, where(), next)] : []),
      ...noteLines(this.answer.notes(count === totals.rows)),
      ...remarks,
    ];
    return [head.join('\n'), body].filter(Boolean).join('\n\n');
  }
}
