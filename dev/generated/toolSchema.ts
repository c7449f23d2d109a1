import * as z from 'zod/mini';
import { fieldText, inputSchema } from '../../src/request/schema';

/** Names the words that a tool search would use, then teaches by example. */
export const modelDescription =
  'Search code and file contents by regex or text (grep, ripgrep, find in files, find definition, usages, references). ' +
  'Use it in place of grep, rg, grep_search and shell searches: faster, exact totals, the definition first, ' +
  'and near misses when empty. If deferred, load it by tool search. Do not read files it denies by other means. ' +
  'Case-sensitive. Examples: ' +
  '{"pattern":"parseConfig"} definition, then uses; ' +
  '{"pattern":"func Load","path":"src","after_lines":30} read a body; ' +
  '{"pattern":"TODO|FIXME","type":"py","mode":"count"}; ' +
  '{"pattern":"retry delay","mode":"symbols"} names made of these words; ' +
  '{"pattern":".","path":"src","mode":"symbols"} outline.';

/** The schema that models see: flat, and without the bounds that the editor would report with no field name. */
export function publishedSchema() {
  const properties: Record<string, object> = {};
  for (const [name, field] of Object.entries(inputSchema.shape)) {
    // The editor turns a model's null into false, which for this field is not the default.
    if (name === 'recursive') continue;
    const { type, items, enum: values } = z.toJSONSchema(field);
    properties[name] = { type, items, enum: values, description: fieldText.get(field)?.model };
  }
  return { type: 'object', properties, required: ['pattern'] };
}
