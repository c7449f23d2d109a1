import * as z from 'zod/mini';
import { LIMITS } from '../core/limits';

/** What a field means. `model` goes into the published schema, which every chat request pays for; `doc` into the manual. */
export const fieldText = z.registry<{ doc: string; model?: string; default?: string }>();

const flag = (): z.ZodMiniOptional<z.ZodMiniBoolean> => z.optional(z.boolean());
const count = (most = Number.MAX_SAFE_INTEGER): z.ZodMiniOptional<z.ZodMiniInt> =>
  z.optional(z.int().check(z.gte(0), z.lte(most)));

/** Every input field. Validation, the manifest's schema and the reference all come from here. */
export const inputSchema = z.object({
  pattern: z.string().register(fieldText, {
    model: 'ripgrep regex',
    doc: "A regex in ripgrep's syntax. Look-around and back-references work. Spaces count.",
    default: 'required',
  }),
  path: z.optional(z.string()).register(fieldText, {
    model: 'File or folder; default: the workspace. Add recursive:false to skip subfolders',
    doc: 'A file or folder: absolute, relative to a workspace folder, or any path that an answer gave. Or several, or a glob.',
    default: 'every workspace folder',
  }),
  include: z.optional(z.string()).register(fieldText, {
    model: 'Globs, e.g. "*.ts,src/**"',
    doc: 'Globs that a file must match.',
  }),
  exclude: z.optional(z.array(z.string())).register(fieldText, { doc: 'An array of globs that it must not match.' }),
  type: z.optional(z.string()).register(fieldText, {
    model: 'Language, e.g. py',
    doc: "A language: ripgrep's name, the editor's language id, or an extension.",
  }),
  mode: z.optional(z.enum(['lines', 'paths', 'count', 'symbols'])).register(fieldText, {
    doc: '`lines`, `paths`, `count` or `symbols`.',
    default: '`lines`',
  }),
  ignore_case: flag().register(fieldText, { doc: 'Match in any letter case.', default: 'false' }),
  literal: flag().register(fieldText, {
    model: 'Pattern is plain text',
    doc: 'The pattern is plain text.',
    default: 'false',
  }),
  word: flag().register(fieldText, { doc: 'Match whole words only.', default: 'false' }),
  multiline: flag().register(fieldText, {
    doc: 'A match may span lines, and `.` matches a newline.',
    default: 'false',
  }),
  context_lines: count(LIMITS.contextLines).register(fieldText, { doc: 'Lines around each match.', default: '0' }),
  before_lines: count(LIMITS.contextLines).register(fieldText, {
    doc: 'Lines before each match.',
    default: '`context_lines`',
  }),
  after_lines: count(LIMITS.contextLines).register(fieldText, {
    doc: 'Lines after each match.',
    default: '`context_lines`',
  }),
  limit: count().register(fieldText, {
    model: 'Rows per page; default 100',
    doc: `Rows in a page. Above ${LIMITS.pageRows} it is clamped.`,
    default: '100',
  }),
  offset: count(LIMITS.offset).register(fieldText, { doc: 'Rows to skip.', default: '0' }),
  max_line_length: count(LIMITS.lineLength).register(fieldText, {
    doc: 'A longer line is cut to a window around its first match.',
    default: '2000',
  }),
  recursive: flag().register(fieldText, { doc: "False searches only the folder's own files.", default: 'true' }),
  include_all: flag().register(fieldText, {
    model: 'Also search ignored files',
    doc: 'Also search ignored files and noise folders. Never denied paths.',
    default: 'false',
  }),
  sort: z.optional(z.enum(['relevance', 'modified', 'path'])).register(fieldText, {
    doc: '`relevance`, `modified` (newest file first) or `path`. Ties go by path.',
    default: '`relevance`',
  }),
});

export type Input = z.infer<typeof inputSchema>;
