import type { ErrorCode, GrepError } from '../../core/errors';
import type { Call, Outcome } from '../../core/result';
import { sameCall } from '../calls';
import { totals } from '../wording';

/** What is stored of a search. */
interface StoredSearch {
  by: 'person' | 'agent';
  call: Call;
  /** Milliseconds since 1970. */
  at: number;
  /** How an agent's call failed. */
  error?: ErrorCode;
}

export interface HistoryEntry extends StoredSearch {
  readonly id: number;
  /** The totals that an agent got. */
  summary?: string;
  /** What it got. That holds file text, so it is never stored, and it is dropped when later answers need the room. */
  answer?: { outcome: Outcome } | { error: GrepError };
}

/** The part of the editor's `Memento` that is needed here. */
export interface Store {
  get(key: string): unknown;
  update(key: string, value: unknown): PromiseLike<void>;
}

export const HISTORY_KEY = 'agentGrep.history';
const FORMAT_VERSION = 1;
const MOST_ENTRIES = 50;
/** Characters of a stored call. A valid call is far smaller, but a refused one can be any size. */
const MOST_CALL_LENGTH = 32_000;
/** Characters of the answers that are kept, besides the latest. Fifty of chat's largest fit. */
const MOST_ANSWER_LENGTH = 3_000_000;

/** The latest searches, newest first. The store is first read when they are asked for. */
export class History {
  private list: HistoryEntry[] = [];
  private loaded = false;
  private changed = false;
  private nextId = 1;

  constructor(private readonly store: Store) {}

  get entries(): readonly HistoryEntry[] {
    this.load();
    return this.list;
  }

  /** A person's repeated search moves to the top. Each of an agent's is kept, since each got its own answer. */
  add(by: StoredSearch['by'], call: Call, answer?: HistoryEntry['answer']): HistoryEntry {
    const error = answer && 'error' in answer ? answer.error.code : undefined;
    const entry: HistoryEntry = { id: this.nextId++, by, call, at: Date.now(), error, answer };
    if (answer && 'outcome' in answer) entry.summary = totals(answer.outcome.result);
    const others =
      by === 'agent' ? this.list : this.entries.filter((old) => old.by === 'agent' || !sameCall(old.call, call));
    this.set([entry, ...others]);
    let length = 0;
    for (const older of this.list.filter((other) => other.answer).slice(1)) {
      const own = lengthOf(older);
      if (length + own > MOST_ANSWER_LENGTH) older.answer = undefined;
      else length += own;
    }
    return entry;
  }

  remove(entry: HistoryEntry): void {
    this.set(this.entries.filter((other) => other !== entry));
  }

  clear(): void {
    this.loaded = true;
    this.set([]);
  }

  /** Writes the calls, unless the store holds a format that a later release wrote. */
  async save(): Promise<void> {
    if (!this.changed || isNewer(this.store.get(HISTORY_KEY))) return;
    this.changed = false;
    const searches = this.entries.map(storedOf).filter(({ call }) => JSON.stringify(call).length <= MOST_CALL_LENGTH);
    await this.store.update(HISTORY_KEY, { version: FORMAT_VERSION, searches });
  }

  private set(entries: HistoryEntry[]): void {
    this.list = entries.slice(0, MOST_ENTRIES);
    this.changed = true;
  }

  private load(): void {
    if (this.loaded) return;
    this.loaded = true;
    const stored = this.store.get(HISTORY_KEY);
    if (!isRecord(stored) || stored.version !== FORMAT_VERSION || !Array.isArray(stored.searches)) return;
    const earlier = stored.searches.filter(isSearch).map((search) => ({ ...storedOf(search), id: this.nextId++ }));
    this.list = [...this.list, ...earlier].slice(0, MOST_ENTRIES);
  }
}

function lengthOf({ answer }: HistoryEntry): number {
  return answer && 'outcome' in answer ? answer.outcome.size : 0;
}

function storedOf({ by, call, at, error }: StoredSearch): StoredSearch {
  return { by, call, at, error: typeof error === 'string' ? error : undefined };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isNewer(stored: unknown): boolean {
  return isRecord(stored) && typeof stored.version === 'number' && stored.version > FORMAT_VERSION;
}

function isSearch(value: unknown): value is StoredSearch {
  if (!isRecord(value)) return false;
  return (value.by === 'person' || value.by === 'agent') && isRecord(value.call) && typeof value.at === 'number';
}
