import { everywhere } from '../../access/roots';
import { linked } from '../../core/signals';
import type { Lead, AdvisedNote } from '../../core/result';
import { SearchScope, type SearchFile } from '../../engine/searchScope';
import { Report } from '../../engine/backend';
import type { Searcher } from '../../engine/searcher';
import type { Survey } from '../../engine/survey';
import { Matches } from '../lines/matches';
import type { Plan } from '../plan';
import { unanchored } from '../symbols/files';
import { LeadWriter, type Finding } from './describe';
import { LeadCandidates } from './candidates';
import { combinedPattern, variantsOf, type Variant } from './variants';

export interface LeadRequest extends Pick<Plan, 'search' | 'scopes' | 'roots'> {
  searcher: Searcher;
  budgetMs: number;
  signal: AbortSignal;
}

export interface LeadResult {
  leads: Lead[];
  notes: AdvisedNote[];
  /** One for each scope, unless time ran out. */
  surveys: Survey[] | undefined;
}

/** Of the budget, this much is kept for finding which lead each candidate file belongs to, and for writing the leads. */
const SORTING_MS = 90;
const WRITING_MS = 20;
/** When the search for candidates is cut short, counts are lower bounds anyway. */
const SAMPLE_FILES = 200;

/** Looks for the near misses of an empty answer. One wide search finds the files, and narrow ones say how they match. */
export async function findLeads(request: LeadRequest): Promise<LeadResult> {
  const { search, scopes, searcher, budgetMs } = request;
  const gathering = new Stage(request.signal, budgetMs - SORTING_MS);
  const sorting = new Stage(request.signal, budgetMs - WRITING_MS);
  // In symbols mode, a near miss is a line of text.
  const text = search.mode === 'symbols' ? { pattern: unanchored(search.pattern), literal: false } : undefined;
  const baseChange = text ? { mode: 'lines', ...(text.pattern !== search.pattern.source && text) } : {};
  const typed = { ...search.input, ...text };
  const variants = variantsOf(typed);
  const candidates = new LeadCandidates(combinedPattern(variants, typed), searcher, gathering.signal);
  const writer = new LeadWriter(search, scopes, baseChange);
  const survey = (scope: SearchScope): Promise<Survey> =>
    searcher.survey(scope, { signal: gathering.signal, report: new Report() });
  const wide = wideScopes(request);
  const own = scopes.map(survey);
  let surveys: Survey[] | undefined;
  await gathering.run([
    candidates.searchVisible(wide, (file) => writer.obstacleOf(file, 'binary').fields.length === 0),
    Promise.all(own).then((all) => void (surveys = all)),
    ...wide.map(async (scope) =>
      candidates.searchIgnored(scope, await (own[scopes.indexOf(scope)] ?? survey(scope)), scopes),
    ),
  ]);

  const visibilities = candidates.files;
  const files = [...visibilities.keys()].slice(0, gathering.finished ? undefined : SAMPLE_FILES);
  const findings = variants.map((): Finding[] => []);
  await sorting.run(
    files.length === 0
      ? []
      : variants.map((variant, i) => tryVariant(variant, files, searcher, sorting.signal, findings[i])),
  );
  const { leads, notes } = writer.write(findings.flat(), visibilities, gathering.finished && sorting.finished);
  if (!gathering.finished || !sorting.finished) {
    const advice = 'Try ignore_case, include_all or a wider path.';
    notes.push({ code: 'unchecked_leads', message: 'The look for near misses was cut short.', advice });
  }
  return { leads, notes, surveys };
}

/** The whole workspace, or only the place itself where that lies outside it. */
function wideScopes({ scopes, roots }: LeadRequest): SearchScope[] {
  const targets = scopes.some((scope) => scope.root.kind === 'outside')
    ? scopes.map((scope) => scope.target)
    : everywhere(roots);
  return targets.map((target) => {
    const isSame = (scope: SearchScope): boolean =>
      scope.root === target.root &&
      scope.target.relative === target.relative &&
      scope.filter.isEmpty &&
      scope.target.nestedRoots.length === target.nestedRoots.length &&
      scope.recursive &&
      scope.ignoring;
    return scopes.find(isSame) ?? new SearchScope(target, { denied: scopes[0].denied });
  });
}

async function tryVariant(
  variant: Variant,
  files: SearchFile[],
  searcher: Searcher,
  signal: AbortSignal,
  findings: Finding[],
): Promise<void> {
  const searches = variant.patterns.map((pattern, i) => {
    const matches = new Matches(pattern, { perFile: 1, ranks: true });
    findings.push({ variant, otherCase: i > 0, matches });
    return searcher.searchFiles(files, { pattern, sink: matches, signal, report: new Report(), asText: true });
  });
  try {
    await Promise.all(searches);
  } finally {
    // A file is a lead by letter case only if that gains it something.
    const [exact, anyCase] = findings as [Finding, Finding?];
    const counts = new Map([...exact.matches.files].map(({ file, count }) => [file, count]));
    for (const each of anyCase?.matches.files ?? [])
      if (counts.get(each.file) === each.count) anyCase?.matches.files.delete(each);
  }
}

/** Work that may be cut short by time, or fail, without failing the answer. */
class Stage {
  readonly signal: AbortSignal;
  finished = true;
  private readonly stop = new AbortController();
  private readonly deadline: number;

  constructor(
    private readonly cancel: AbortSignal,
    ms: number,
  ) {
    this.deadline = performance.now() + ms;
    this.signal = linked(cancel, this.stop);
  }

  async run(work: Promise<void>[]): Promise<void> {
    const timer = setTimeout(() => this.stop.abort(), this.deadline - performance.now());
    const results = await Promise.allSettled(work);
    clearTimeout(timer);
    this.stop.abort();
    this.cancel.throwIfAborted();
    this.finished = results.every(({ status }) => status === 'fulfilled');
  }
}
