import { escapeRegex, nodesOf, type Node } from './tree';

/**
 * Text that every match must hold, with ASCII letters in lower case. It is a superset test: a file that
 * fails it cannot match, and one that passes may. An empty `all` passes everything.
 */
export type Requirement = string | { all: Requirement[] } | { any: Requirement[] };

/** Beyond this many spellings of one run, the run is split: each spelling costs a look-up. */
const MOST_SPELLINGS = 16;

export function requirementOf(node: Node): Requirement {
  const spellings = spellingsOf(node);
  if (spellings) return { any: spellings };
  switch (node.kind) {
    case 'choice':
      return { any: node.items.map(requirementOf) };
    case 'group':
      return node.role === 'lookaround' ? { all: [] } : requirementOf(node.body);
    case 'repeat':
      return node.min > 0 ? requirementOf(node.body) : { all: [] };
    case 'sequence':
      return sequenceRequirement(node.items);
    default:
      return { all: [] };
  }
}

/** A quick test of a text, false only if the pattern cannot match in it. */
export function prefilterOf(tree: Node): (text: string) => boolean {
  const compile = (requirement: Requirement): ((text: string) => boolean) => {
    if (typeof requirement === 'string') {
      const regex = new RegExp(escapeRegex(requirement), 'iu');
      return (text) => regex.test(text);
    }
    const parts = ('all' in requirement ? requirement.all : requirement.any).map(compile);
    return (text) => parts['all' in requirement ? 'every' : 'some']((passes) => passes(text));
  };
  return compile(requirementOf(tree));
}

function sequenceRequirement(items: Node[]): Requirement {
  const all: Requirement[] = [];
  let run = [''];
  const extend = (spellings: string[]): void => {
    const longer = product(run, spellings);
    if (!longer) all.push({ any: run });
    run = longer ?? spellings;
  };
  for (const item of items) {
    const spellings = spellingsOf(item);
    if (spellings) {
      extend(spellings);
      continue;
    }
    // `ab+c` holds both `ab` and `bc`.
    const repeated = item.kind === 'repeat' && item.min > 0 ? spellingsOf(item.body) : undefined;
    if (repeated) extend(repeated);
    all.push({ any: run }, requirementOf(item));
    run = repeated ?? [''];
  }
  return { all: [...all, { any: run }] };
}

const spellingsCache = new WeakMap<Node, string[] | undefined>();

/** Every text that the node matches, if they are few. */
function spellingsOf(node: Node): string[] | undefined {
  if (!spellingsCache.has(node)) spellingsCache.set(node, spell(node));
  return spellingsCache.get(node);
}

function spell(node: Node): string[] | undefined {
  switch (node.kind) {
    case 'char':
      return spellChars([node.char], node.fold);
    case 'set': {
      const chars: string[] = [];
      for (const item of node.items) {
        if (node.negated || item.kind !== 'range' || item.to - item.from > 3) return undefined;
        for (let code = item.from; code <= item.to; code++) chars.push(String.fromCodePoint(code));
      }
      return spellChars(chars, node.fold);
    }
    case 'assert':
    case 'flags':
      return [''];
    case 'group':
      return node.role === 'lookaround' ? [''] : spellingsOf(node.body);
    case 'repeat': {
      const body = node.max === 1 ? spellingsOf(node.body) : undefined;
      return body && few(node.min === 0 ? ['', ...body] : body);
    }
    case 'sequence':
      return node.items.reduce<string[] | undefined>((run, item) => run && product(run, spellingsOf(item)), ['']);
    case 'choice': {
      const each = node.items.map(spellingsOf);
      return each.every((spellings) => spellings !== undefined) ? few(each.flat()) : undefined;
    }
    default:
      return undefined;
  }
}

function spellChars(chars: string[], fold: boolean): string[] | undefined {
  // A line end has two spellings on disk, U+FFFD stands for any undecodable bytes, and only ASCII is folded here.
  const unsure = fold ? /[\r\n\ufffd]|(?!\p{ASCII})[\p{Cased}\p{Unassigned}]/u : /[\r\n\ufffd]/;
  return chars.some((char) => unsure.test(char)) ? undefined : few(chars.map(lowerAscii));
}

function lowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

function product(heads: string[], tails: string[] | undefined): string[] | undefined {
  if (!tails || heads.length * tails.length > MOST_SPELLINGS) return undefined;
  return heads.flatMap((head) => tails.map((tail) => head + tail));
}

function few(spellings: string[]): string[] | undefined {
  const distinct = [...new Set(spellings)];
  return distinct.length <= MOST_SPELLINGS ? distinct : undefined;
}

/** The names that a pattern spells out, as typed: `func` and `Load` in `func.*Load\(`. */
export function namesOf(tree: Node): string[] {
  const names = new Set<string>();
  for (const [node] of nodesOf(tree)) {
    if (node.kind !== 'sequence') continue;
    const text = node.items.map((item) => (item.kind === 'char' ? item.char : ' ')).join('');
    for (const [name] of text.matchAll(/[\w$\u0080-\uffff]+/g)) names.add(name);
  }
  return [...names];
}
