import { attempt } from '../../files/realPath';
import type { Call } from '../../core/result';
import { compilePattern, type Pattern, type PatternOptions } from '../../request/pattern';
import { requirementOf, type Requirement } from '../../request/regex/literals';
import { escapeRegex } from '../../request/regex/tree';

/** Another reading of a call's pattern. */
export interface Variant {
  /** How it matches, in a few words. Empty for the pattern as it is. */
  title: string;
  change: Call;
  /** The pattern as it is first, and then in any letter case if that differs. */
  patterns: [Pattern] | [Pattern, Pattern];
}

/** The pattern itself, then what else its author may have meant. */
export function variantsOf(typed: PatternOptions & { pattern: string }): Variant[] {
  const { pattern, literal, word } = typed;
  const readings: [string, Partial<typeof typed>][] = [
    ['', {}],
    literal ? ['as a regex', { literal: false }] : ['as literal text', { literal: true }],
    ...(literal
      ? []
      : ([
          ["in grep's dialect", { pattern: fromBasic(pattern) }],
          ['with its brackets as text', { pattern: branchesAsText(pattern) }],
        ] satisfies [string, object][])),
    ['in another Unicode form', { pattern: pattern.normalize('NFC') }],
    ['in another Unicode form', { pattern: pattern.normalize('NFD') }],
    ...(word ? ([['inside longer words', { word: false }]] satisfies [string, object][]) : []),
  ];
  const variants = new Map<string, Variant>();
  for (const [title, change] of readings) {
    const call = { ...typed, ...change };
    const exact = attempt(() => compilePattern(call.pattern, call));
    const key = `${exact?.word}${exact?.source}`;
    if (!exact || variants.has(key) || (title !== '' && matchesAnything(exact))) continue;
    const hasCase = !call.ignore_case && call.pattern.toLowerCase() !== call.pattern.toUpperCase();
    variants.set(key, {
      title,
      change,
      patterns: hasCase ? [exact, compilePattern(call.pattern, { ...call, ignore_case: true })] : [exact],
    });
  }
  return [...variants.values()];
}

/** One pattern that matches wherever any variant does, so that the workspace is read once. */
export function combinedPattern(variants: Variant[], { multiline }: PatternOptions): Pattern {
  const sources = variants.map(({ patterns }) => patterns[0].source);
  const options = { ignore_case: true, multiline };
  const union = [...new Set(sources)].map((source) => `(?:${source})`).join('|');
  // A group's name may not come twice, and the union may be over the length limit.
  const combined = /\(\?P?<\w.*\(\?P?<\w/s.test(union) ? undefined : attempt(() => compilePattern(union, options));
  return combined ?? variants[0].patterns[1] ?? variants[0].patterns[0];
}

/** A reading such as `a||b`, which matches every line, is no lead. */
function matchesAnything({ tree }: Pattern): boolean {
  const requirement = requirementOf(tree);
  const passes = (part: Requirement): boolean =>
    typeof part === 'string' ? part === '' : 'all' in part ? part.all.every(passes) : part.any.some(passes);
  return passes(requirement);
}

/** In grep's basic syntax these are special after a backslash, and text without one. */
function fromBasic(pattern: string): string {
  if (!/\\[|(){}+?]/.test(pattern)) return pattern;
  // With `\|` between them, `\(` is far more often a call's bracket than a group.
  const special = /\\\(.*\\\)/.test(pattern) && !/\\\(\\\)|\w\\\(/.test(pattern) ? '|(){}+?' : '|{}+?';
  return pattern.replace(/\\?[|(){}+?]|\[[^\]]*\]|\\./gs, (piece) => {
    if (piece.length === 1) return `\\${piece}`;
    return piece[0] === '\\' && special.includes(piece[1]) ? piece[1] : piece;
  });
}

/** Code pasted between bars, perhaps escaped in part: `func (s *Store) Load\(|arr[0]`. */
function branchesAsText(pattern: string): string {
  return pattern.replace(/\\.|\.[*+]\??|\||[^]/gs, (piece, at: number) => {
    const isSyntax = piece.length > 1 || piece === '|' || /\\[wsd]$/.test(pattern.slice(Math.max(0, at - 2), at));
    const isAnchor =
      (piece === '^' && /^$|\|$/.test(pattern.slice(0, at))) || (piece === '$' && /^$|^\|/.test(pattern.slice(at + 1)));
    return isSyntax || isAnchor ? piece : escapeRegex(piece);
  });
}
