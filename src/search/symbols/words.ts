/** Plain words against names in any casing style. */

const FILLERS = new Set(['a', 'an', 'the', 'of', 'to', 'for', 'in', 'on', 'from', 'by', 'with', 'and', 'that', 'is']);
/** What may follow a word shorter than this without making it another word: `log` is in `logger`, not in `login`. */
const SHORT_WORD = 4;
const ENDING = /^(?:e?s|e|\d+|.?(?:ed|ers?|ing|ors?))?$/;
const MAX_WORDS = 12;

/** `parseHTTPResponse2` gives `parse`, `http`, `response2`. */
export function partsOf(name: string): string[] {
  const parts = name.match(/\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}\p{M}\d]+/gu) ?? [];
  return parts.map((part) => part.toLowerCase());
}

interface Word {
  whole: string;
  /** The start that all its forms share. */
  stem: string;
}

function stemOf(word: string): string {
  const stem = word.replace(/(?:ies|ied|ing|ed|es|(?<![su])s|e|y)$/, '').replace(/([bgmnprt])\1$/, '$1');
  return stem.length >= 3 ? stem : word;
}

export class Words {
  private readonly words: Word[];

  constructor(text: string) {
    const all = [...new Set(partsOf(text))];
    const meaningful = all.filter((word) => !FILLERS.has(word));
    const kept = (meaningful.length >= 2 ? meaningful : all).slice(0, MAX_WORDS);
    this.words = kept.map((whole) => ({ whole, stem: stemOf(whole) }));
  }

  get count(): number {
    return this.words.length;
  }

  /** Longest first, as the likeliest to be rare. */
  get stems(): string[] {
    return this.words.map((word) => word.stem).sort((a, b) => b.length - a.length);
  }

  /** How many of the words these names hold between them. */
  countIn(...names: string[]): number {
    const found = new Set<Word>();
    for (const name of names) {
      const parts = partsOf(name);
      const joined = parts.join('');
      let start = 0;
      for (const part of parts) {
        this.collect(joined, start, start + part.length, found);
        start += part.length;
      }
    }
    return found.size;
  }

  /** Words that start at `start`, and those run together after them, as in `readfile`. */
  private collect(joined: string, start: number, partEnd: number, found: Set<Word>): boolean {
    let any = false;
    for (const word of this.words) {
      if (!joined.startsWith(word.stem, start)) continue;
      const end = start + word.whole.length;
      const isWhole = joined.startsWith(word.whole, start);
      const rest = joined.slice(start + word.stem.length, partEnd);
      const runsOn = isWhole && end < partEnd && !found.has(word) && this.collect(joined, end, partEnd, found);
      const isForm = ENDING.test(rest) || /^(?:y|ies|ied|ions?)$/.test(rest);
      if (!runsOn && !isForm && !(isWhole && word.whole.length >= SHORT_WORD)) continue;
      found.add(word);
      any = true;
    }
    return any;
  }
}
