const ENTRY_BYTES = 150;

/** Keeps what was worked out from a file until the file changes, dropping the least recently used past a size. */
export class FileCache<Value extends { bytes: number }> {
  private readonly entries = new Map<string, { version: string; value: Value; bytes: number }>();
  private held = 0;

  constructor(private readonly capacity: number) {}

  get(key: string, version: string): Value | undefined {
    const entry = this.entries.get(key);
    if (entry?.version !== version) return undefined;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  set(key: string, version: string, value: Value): Value {
    const bytes = ENTRY_BYTES + key.length + version.length + value.bytes;
    this.drop(key);
    this.entries.set(key, { version, value, bytes });
    this.held += bytes;
    for (const oldest of this.entries.keys()) {
      if (this.held <= this.capacity) break;
      this.drop(oldest);
    }
    return value;
  }

  private drop(key: string): void {
    this.held -= this.entries.get(key)?.bytes ?? 0;
    this.entries.delete(key);
  }
}
