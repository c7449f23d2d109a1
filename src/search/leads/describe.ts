import { isUnder } from '../../files/paths';
import type { Call, Lead, AdvisedNote, NoteCode } from '../../core/result';
import { clip, oneLine, plural, quote, showPath } from '../../core/wording';
import type { SearchScope, SearchFile } from '../../engine/searchScope';
import { FileFilter } from '../../engine/fileFilter';
import { spellingsIn } from '../../request/spellings';
import type { Search } from '../../request/search';
import { excerptOf, windowOf } from '../../core/excerpt';
import { lineInFile } from '../found';
import type { FileMatches, Matches } from '../lines/matches';
import { rank } from '../order';
import type { Visibility } from './candidates';
import type { Variant } from './variants';

/** What one reading of the pattern matched, among the candidate files. */
export interface Finding {
  variant: Variant;
  otherCase: boolean;
  matches: Matches;
}

/** What keeps a file out of the call's answer, besides the pattern. */
interface Obstacle {
  /** Fields to leave out. */
  fields: string[];
  visibility: Visibility;
}

const PLACES = 3;
const MOST_LEADS = 5;

/** Turns findings into leads: the smallest changes to the call first, and no lead that adds nothing new. */
export class LeadWriter {
  private readonly filters = new Map<SearchScope, FileFilter>();

  constructor(
    private readonly search: Search,
    private readonly scopes: SearchScope[],
    /** Every change includes this. */
    private readonly baseChange: Call,
  ) {}

  write(
    findings: Finding[],
    visibilities: Map<SearchFile, Visibility>,
    complete: boolean,
  ): { leads: Lead[]; notes: AdvisedNote[] } {
    const drafts = findings.flatMap((finding) => {
      const groups = new Map<string, { obstacle: Obstacle; files: FileMatches[] }>();
      for (const matches of finding.matches.files) {
        const obstacle = this.obstacleOf(matches.file, visibilities.get(matches.file) ?? 'visible');
        const key = `${obstacle.visibility} ${obstacle.fields.length > 0}`;
        const group = groups.get(key) ?? { obstacle: { visibility: obstacle.visibility, fields: [] }, files: [] };
        group.obstacle.fields = [...new Set([...group.obstacle.fields, ...obstacle.fields])].sort();
        group.files.push(matches);
        groups.set(key, group);
      }
      return [...groups].sort().map(([, { obstacle, files }]) => this.draft(finding, obstacle, files, complete));
    });
    const said = new Set<string>();
    const kept = drafts
      .sort((a, b) => a.lead.codes.length - b.lead.codes.length)
      .filter(({ lead }) => lead.codes.some((code) => !said.has(code)) && lead.codes.map((code) => said.add(code)))
      .slice(0, MOST_LEADS);
    return {
      leads: kept.map(({ lead }) => lead),
      notes: kept.flatMap(({ lead, message }) =>
        lead.codes.map((code) => ({ code, message, advice: adviceFor(lead.change) })),
      ),
    };
  }

  obstacleOf(file: SearchFile, visibility: Visibility): Obstacle {
    const { relative, scope } = file;
    const { input } = this.search;
    const around = this.scopes.filter(({ root, target }) => root === scope.root && isUnder(target.relative, relative));
    const own = around.find((each) => each.contains(relative)) ?? around.at(0);
    const fields: string[] = own
      ? own.filter.objections(relative)
      : ['path', ...this.filterWithoutPath(scope).objections(relative)];
    if (input.recursive === false && !own?.contains(relative)) fields.push('recursive');
    const isLifted = visibility === 'ignored' && (input.include_all || (own && !own.ignoring));
    return { fields, visibility: isLifted ? 'visible' : visibility };
  }

  private filterWithoutPath(scope: SearchScope): FileFilter {
    const filter =
      this.filters.get(scope) ?? new FileFilter({ ...this.scopes[0].filter.filters, path: undefined }, scope.target);
    this.filters.set(scope, filter);
    return filter;
  }

  private draft(
    { variant, otherCase }: Finding,
    { fields, visibility }: Obstacle,
    files: FileMatches[],
    complete: boolean,
  ): { lead: Lead; message: string } {
    const first = rank(files, 'relevance', PLACES);
    const aspects: [applies: unknown, code: NoteCode, words: string, change: Call][] = [
      [this.baseChange.mode, 'lead_pattern', 'as text', this.baseChange],
      [variant.title, 'lead_pattern', variant.title, variant.change],
      [otherCase, 'lead_case', 'in another letter case', { ignore_case: true }],
      [
        fields.length,
        'lead_scope',
        `outside ${fields.filter((field) => field !== 'recursive').join(' and ') || 'the folder itself'}`,
        Object.fromEntries(fields.map((field) => [field, field === 'path' ? widestPath(first[0].file) : null])),
      ],
      [visibility === 'ignored', 'lead_ignored', 'among ignored files', { include_all: true }],
      [visibility === 'binary', 'lead_binary', 'in binary data', { path: first[0].file.path }],
    ];
    const present = aspects.filter(([applies]) => applies);
    const change = this.respell(Object.assign({}, ...present.map(([, , , each]) => each)) as Call);
    const shown = first.map((matches) => {
      const hit = matches.hit(matches.ordinalAt(0));
      return { path: matches.file.path, hit: hit && { ...hit, line: lineInFile(matches.file, hit.line) } };
    });
    const lead: Lead = {
      codes: [...new Set(present.map(([, code]) => code))],
      title: present.map(([, , words]) => words).join(', '),
      lines: files.reduce((sum, { count }) => sum + count, 0),
      files: files.length,
      places: shown.map(({ path, hit }) => (hit ? `${path}:${hit.line}` : path)),
      change,
    };
    // The first line itself often answers the question, or shows the right spelling.
    const places = shown.map(({ path, hit }, i) => {
      const excerpt =
        i === 0 && visibility !== 'binary' && hit?.bytes !== undefined && excerptOf(hit.bytes, hit.column);
      const sample = excerpt ? ` ${quote(windowOf(excerpt, 120, 0).text.trim())}` : '';
      return showPath(clip(path, 200)) + (hit ? `:${hit.line}` : '') + sample;
    });
    const count = `${complete ? '' : 'at least '}${plural(lead.lines, 'line')} in ${plural(lead.files, 'file')}`;
    return { lead, message: `${count} ${lead.title}: ${places.join(', ')}.` };
  }

  /** A field is removed under each name that the call gave it. */
  private respell(change: Call): Call {
    const entries = Object.entries(change).flatMap(([field, value]): [string, unknown][] =>
      value === null || value === false
        ? spellingsIn(this.search.call, field).map((name) => [name, null])
        : [[field, value]],
    );
    return Object.fromEntries(entries);
  }
}

/** With no `path`, a call would go back to the workspace. */
function widestPath({ root }: SearchFile): string | null {
  return root.kind === 'worktree' ? root.named : null;
}

function adviceFor(change: Call): string {
  const entries = Object.entries(change);
  const set = entries
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}: ${oneLine(clip(JSON.stringify(value), 600))}`);
  const removed = entries.filter(([, value]) => value === null).map(([name]) => name);
  const parts = [set.length > 0 && `with ${set.join(', ')}`, removed.length > 0 && `without ${removed.join(', ')}`];
  return `Call again ${parts.filter(Boolean).join(' and ')}.`;
}
