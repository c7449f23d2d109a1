import type { GrepError } from '../core/errors';
import type { GrepResult, Lead, Note, Span } from '../core/result';
import { clip } from '../core/wording';
import { type FileNode, isDefinition, type MatchNode, type ResultNode, type ResultSet } from './results/resultSet';

/** No view is wider than this many characters. */
const SNIPPET_LENGTH = 200;

/** `toLocaleString` loads locale data on first use, which holds up the extension host. */
export function digits(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${digits(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Such as "12 results in 3 files". */
export function totals(result: GrepResult): string {
  if (result.count_total === 0) return result.partial ? 'No results in what was searched' : 'No results';
  const files = counted(result.files_total, 'file');
  const rows = result.mode === 'count' ? result.lines_total : result.count_total;
  return (
    (result.partial ? 'At least ' : '') + (result.mode === 'paths' ? files : `${counted(rows, 'result')} in ${files}`)
  );
}

/** The search's notes without their advice, less those that a lead's row stands for. */
export function remarks({ notes, leads }: ResultSet): string[] {
  const shown = new Set(leads.flatMap((lead) => lead.codes));
  return notes.filter((note) => !shown.has(note.code)).map(remark);
}

/** Most notes read the same to a person as to a model. */
function remark({ code, message }: Note): string {
  return code === 'unmatched_alternatives' ? `Nothing matched ${message}.` : message;
}

/** An error's advice is about the fields of a call, so a person gets only its cause. */
export function failure({ reason }: GrepError): string {
  return `${capitalized(reason).replace(/\.$/, '')}.`;
}

export function leadLabel({ lines, title }: Lead): string {
  return `Show ${counted(lines, 'result')} ${title}`;
}

function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Text from a call or a file name, fit for one row. */
export function rowText(text: string): string {
  return clip(text, SNIPPET_LENGTH)
    .replace(/\n/g, '⏎')
    .replace(/\p{Cc}/gu, ' ')
    .toWellFormed();
}

/** A file's name, and what follows it in its row: the count, then the folder. */
export function fileParts(file: FileNode): { name: string; details: string } {
  const slash = file.path.lastIndexOf('/');
  const shown = file.matches.length;
  const count = shown > 0 && shown < file.total ? `${digits(shown)} of ${digits(file.total)}` : digits(file.total);
  const details = [file.set.result.mode === 'paths' ? '' : count, file.path.slice(0, Math.max(slash, 0))];
  return { name: rowText(file.path.slice(slash + 1)), details: rowText(details.filter(Boolean).join(' · ')) };
}

/** What is known of a match beside its text. */
export function matchTags(match: MatchNode): string[] {
  const { row, scope } = match;
  const definition = isDefinition(match);
  return [
    ...(row.cell ? [`cell ${row.cell}${row.cell_line ? '' : ' output'}`] : []),
    ...(definition ? ['kind' in row ? `${row.kind} definition` : 'definition'] : []),
    ...(scope && !(definition && scope.start_line === row.line) ? [`in ${rowText(scope.name)}`] : []),
    ...(row.unsaved ? ['unsaved'] : []),
  ];
}

/** A row's text without its indent, cut so that at most `lead` characters stand before the first match. */
export function snippet(text: string, spans: Span[], lead: number): { text: string; spans: Span[] } {
  const first = spans[0]?.[0];
  const indent = Math.min(text.length - text.trimStart().length, first ?? Infinity);
  let start = indent;
  if (first !== undefined && first - indent > lead) {
    // A row that must be cut is cut short, at a word if there is one.
    const from = first - Math.ceil(lead * 0.6);
    start = from + Math.max(text.slice(from, first + 1).search(/(?<=[\s.,(])\S/), 0);
    if (!text.slice(start, start + 2).isWellFormed() && start < first) start++;
  }
  const mark = start > indent ? '…' : '';
  const shown = mark + rowText(text.slice(start));
  const move = (offset: number): number => Math.min(offset - start + mark.length, shown.length);
  return {
    text: shown,
    spans: spans.map(([from, to]): Span => [move(from), move(to)]).filter(([from, to]) => from < to),
  };
}

/** Rows for the clipboard: one match as `path:line:text`, or each file's path above its lines. */
export function copyText(nodes: ResultNode[]): string {
  const blocks = nodes.map((node) => {
    if (node.kind === 'match') return `${node.file.path}:${node.row.line}:${node.row.text}`;
    if (node.set.result.mode === 'count') return `${node.path}:${node.total}`;
    return [node.path, ...node.matches.map(({ row }) => `${row.line}:${row.text}`)].join('\n');
  });
  return blocks.join(nodes.some((node) => node.kind === 'file' && node.matches.length > 0) ? '\n\n' : '\n');
}
