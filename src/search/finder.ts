import type { AdvisedNote } from '../core/result';
import type { Task } from '../engine/backend';
import type { SearchFile } from '../engine/searchScope';
import type { RowCandidate } from './found';
import type { RowGroup, Slot } from './order';

/** One mode's way from a plan to rows. All that follows is the same in every mode. */
export interface Finder<Group extends RowGroup = RowGroup> {
  /** What it found before being stopped still counts. */
  find(task: Task): Promise<void>;
  /** All that it has found, in any order. */
  groups(signal: AbortSignal): Promise<Group[]> | Group[];
  /** The rows in these slots. Once the signal is aborted, it may give only the first of them. */
  rows(slots: Slot<Group>[], signal: AbortSignal): Promise<RowCandidate[]> | RowCandidate[];
  /** Notes for a page that holds every row of these files. */
  notesIfWhole?(files: SearchFile[], signal: AbortSignal): Promise<AdvisedNote[]>;
  /** No name holds all of the words, so the rows hold some. */
  readonly approximate?: boolean;
}

/** A file is no longer as it was when its rows were found. */
export class FileChanged extends Error {
  constructor(readonly file: SearchFile) {
    super(`${file.path} changed while it was searched`);
  }
}
