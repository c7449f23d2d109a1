import * as vscode from 'vscode';
import { GrepError } from '../core/errors';
import type { Call, Outcome } from '../core/result';
import { clip, oneLine } from '../core/wording';
import type { Approval, Request } from '../pipeline/protocol';
import { Consent } from './consent';
import type { Engine } from './engine';
import { HeadStarts } from './headStart';

/** Prepared calls that were never run, because the person said no, are forgotten beyond this many. */
const MOST_PREPARED = 500;
/** Each try shortens the page by what the last one was over. */
const BUDGET_TRIES = 4;

/** `grep_files`: trust, validation, confirmation or consent, and then the search. */
export class GrepTool implements vscode.LanguageModelTool<Call> {
  private readonly consent = new Consent();
  private readonly headStarts = new HeadStarts();
  /** The editor links the two steps of a call by nothing but its input. */
  private readonly prepared = new Map<string, Approval>();

  constructor(private readonly engine: Engine) {}

  async prepareInvocation(
    { input }: vscode.LanguageModelToolInvocationPrepareOptions<Call>,
    token: vscode.CancellationToken,
  ): Promise<vscode.PreparedToolInvocation> {
    const key = JSON.stringify(input);
    const approval = await this.guarded(input, token, (signal) => {
      const request = this.request(input);
      const preparing = this.engine.call('prepare', request, { signal });
      // The engine refuses a path that needs consent, and then this search goes unclaimed.
      if (!this.engine.state.confirmSearches)
        this.headStarts.begin(key, (stop) => this.engine.run(request, { signal: stop }));
      return preparing;
    });
    this.prepared.set(key, approval);
    const [oldest] = this.prepared.keys();
    if (this.prepared.size > MOST_PREPARED) this.prepared.delete(oldest);
    const what = `${code(approval.pattern)} in ${approval.scope === 'the workspace' ? approval.scope : code(approval.scope)}`;
    const invocationMessage = new vscode.MarkdownString(`Searching for ${what}`);
    if (approval.ask !== 'confirmation' || !this.engine.state.confirmSearches) return { invocationMessage };
    return {
      invocationMessage,
      confirmationMessages: {
        title: 'Search the workspace?',
        message: new vscode.MarkdownString(`Search for ${what}.`),
      },
    };
  }

  async invoke(
    { input, tokenizationOptions }: vscode.LanguageModelToolInvocationOptions<Call>,
    token: vscode.CancellationToken,
  ): Promise<vscode.LanguageModelToolResult> {
    const outcome = await this.guarded(input, token, async (signal) => {
      const key = JSON.stringify(input);
      // A person can edit the input in the confirmation, and then it has not been prepared.
      const approval = this.prepared.get(key) ?? (await this.engine.call('prepare', this.request(input), { signal }));
      const approved = await this.placesOf(approval, input, signal);
      const run = (maxChars?: number): Promise<Outcome> =>
        this.engine.run({ ...this.request(input), approved, maxChars }, { signal });
      const first = await ((approval.ask !== 'consent' && this.headStarts.claim(key, signal)) || run());
      return tokenizationOptions ? withinBudget(first, run, tokenizationOptions, token) : first;
    });
    this.engine.agentSearched({ call: input, outcome });
    const parts = outcome.text.map((text) => new vscode.LanguageModelTextPart(text));
    return new vscode.LanguageModelToolResult([...parts, vscode.LanguageModelDataPart.json(outcome.result)]);
  }

  private async placesOf(approval: Approval, input: Call, signal: AbortSignal): Promise<string[]> {
    if (approval.ask !== 'consent') return approval.places;
    const { named, real, pattern } = approval;
    const cancelled = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error)),
    );
    await Promise.race([this.consent.ask({ named, real }, pattern), cancelled]);
    // The search is held to the place that the dialog showed, whichever button was pressed.
    const caller = { kind: 'agent' as const, grants: [{ named, real }] };
    const workspace = { ...this.engine.state.workspace, allowedPaths: [] };
    const granted = await this.engine.call('prepare', { call: input, workspace, caller }, { signal });
    return granted.ask === 'consent' ? [] : granted.places;
  }

  private request(call: Call): Request {
    return {
      call: call ?? {},
      workspace: this.engine.state.workspace,
      caller: { kind: 'agent', grants: this.consent.grants },
    };
  }

  /** Runs a step of a call, if the workspace is trusted, and tells the views when it fails. */
  private async guarded<T>(
    call: Call,
    token: vscode.CancellationToken,
    step: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const cancel = new AbortController();
    const abort = (): void => cancel.abort(new vscode.CancellationError());
    const listener = token.onCancellationRequested(abort);
    if (token.isCancellationRequested) abort();
    try {
      if (vscode.workspace.isTrusted) return await step(cancel.signal);
      throw new GrepError('PermissionDenied', 'the workspace is in Restricted Mode', 'Ask the user to trust it.');
    } catch (thrown) {
      cancel.signal.throwIfAborted();
      const error = GrepError.from(thrown);
      this.engine.agentSearched({ call: call ?? {}, error });
      throw error;
    } finally {
      listener.dispose();
    }
  }
}

/** Outside text as a Markdown code span, in which nothing is markup. */
function code(text: string): string {
  // Chat draws `$(name)` as an icon even there, unless a word joiner splits it.
  const shown = oneLine(clip(text, 200)).replaceAll('$(', () => '$\u2060(');
  const fence = '`'.repeat(Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence} ${shown} ${fence}`;
}

/** Shortens the page until its text is within the caller's tokens. */
async function withinBudget(
  first: Outcome,
  run: (maxChars?: number) => Promise<Outcome>,
  budget: vscode.LanguageModelToolTokenizationOptions,
  token: vscode.CancellationToken,
): Promise<Outcome> {
  let outcome = first;
  for (let tries = 1; ; tries++) {
    const text = outcome.text.join('');
    // No token is shorter than a byte, so most answers need no count.
    const tokens = Buffer.byteLength(text) <= budget.tokenBudget ? 0 : await budget.countTokens(text, token);
    if (tokens <= budget.tokenBudget || tries > BUDGET_TRIES) return outcome;
    const maxChars = tries < BUDGET_TRIES ? (0.95 * text.length * budget.tokenBudget) / tokens : budget.tokenBudget / 3;
    outcome = await run(Math.max(1, Math.floor(maxChars)));
  }
}
