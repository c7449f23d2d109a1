import fs from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { systemCode } from '../../core/errors';
import { attempt, realPath } from '../../files/realPath';
import { editJson, parseJson } from './jsonText';
import { editToml, parseToml } from './tomlText';

export type KeyPath = (string | number)[];
type Table = Record<string | number, unknown>;

const BYTE_ORDER_MARK = '\ufeff';

const formats = {
  json: { parse: parseJson, edit: editJson },
  toml: { parse: parseToml, edit: editToml },
};

/** A JSON, JSONC or TOML file of settings, as it was when it was read. It need not exist. */
export class ConfigFile {
  private readonly format: (typeof formats)[keyof typeof formats];
  private readonly mark: string;
  private readonly text: string;
  private readonly data: unknown;
  private readonly mode: number | undefined;
  private readonly link: string | undefined;

  constructor(readonly file: string) {
    this.format = file.endsWith('.toml') ? formats.toml : formats.json;
    this.mode = attempt(() => fs.statSync(file).mode & 0o7777);
    this.link = attempt(() => fs.readlinkSync(file));
    const content = this.explain('read', () => readText(file));
    this.mark = content.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.text = content.slice(this.mark.length);
    this.data = this.explain('parsed', () => {
      const data = this.format.parse(this.text);
      if (!isTable(data)) throw new Error('it does not hold an object');
      return data;
    });
  }

  get exists(): boolean {
    return this.mode !== undefined;
  }

  get(keys: KeyPath): unknown {
    return keys.reduce((value, key) => (value as Table | null | undefined)?.[key], this.data);
  }

  /** Fails on a read-only file, which a rename over it would not respect. */
  requireWritable(): void {
    if (this.exists) this.explain('written', () => fs.accessSync(this.file, fs.constants.W_OK));
  }

  /** Writes the file as it was read, but for one value. Undefined removes the key. */
  saveWith(keys: KeyPath, value: unknown): void {
    this.requireWritable();
    const text = this.explain('edited', () => {
      const edited = this.format.edit(this.text, keys, value);
      // A text that the client could not read is never written.
      this.format.parse(edited);
      return edited;
    });
    this.save(text);
  }

  /** Undoes what another program did to the text, mode or link of a file that was there. */
  restore(): void {
    if (this.link !== undefined && attempt(() => fs.readlinkSync(this.file)) !== this.link) {
      fs.rmSync(this.file, { force: true });
      fs.symlinkSync(this.link, this.file);
    }
    if (!this.exists) return;
    const mode = attempt(() => fs.statSync(this.file).mode & 0o7777);
    if (mode !== this.mode || attempt(() => readText(this.file)) !== this.mark + this.text) this.save(this.text);
  }

  private save(text: string): void {
    const target = realPath(this.file);
    this.explain('written', () => {
      // Such files come to hold keys and tokens, so a new one is private.
      writeAtomically(target, this.mark + text, { mode: this.mode ?? 0o600 });
    });
  }

  private explain<T>(verb: string, action: () => T): T {
    try {
      return action();
    } catch (error) {
      const reason = (error as Error).message.trim();
      throw new Error(`${this.file} cannot be ${verb}, and is left alone: ${reason}`, { cause: error });
    }
  }
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function readText(file: string): string {
  try {
    // Bytes that are not UTF-8 would not survive being written back.
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return '';
    throw error;
  }
}
