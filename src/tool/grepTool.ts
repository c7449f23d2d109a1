import { LRUCache } from 'lru-cache';
import * as vscode from 'vscode';
import { GrepError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Call, Outcome } from '../core/result';
import type { Grant } from '../core/workspace';
import type { Approval } from '../core/protocol';
import { patternOf } from '../request/describe';
import { chatRow } from './chatRow';
import type { Consent } from './consent';
import type { Engine } from './engine';

/** Each try shortens the page by what the last one was over. */
const BUDGET_TRIES = 4;
/** Chat puts a line end between an answer's parts, and there are never as many parts as this. */
const JOINING_BYTES = 10;

/** `grep_files`: trust, validation, confirmation or consent, and then the search. */
export class GrepTool implements vscode.LanguageModelTool<Call> {
  /**
   * What each input was last found to need, or why it cannot run. `invoke` is held to that, since the person was asked
   * by it. The editor links the two steps of a call by nothing but its input, and may never take the second.
   */
  private readonly prepared = new LRUCache<string, Approval | GrepError>({ max: 500 });

  constructor(
    private readonly engine: Engine,
    private readonly consent: Consent,
  ) {}

  /** It only reads. A call that cannot run fails in `invoke`, since chat keeps no row for one that fails here. */
  async prepareInvocation(
    { input }: vscode.LanguageModelToolInvocationPrepareOptions<Call>,
    token: vscode.CancellationToken,
  ): Promise<vscode.PreparedToolInvocation> {
    const call = input ?? {};
    const approval = await settled(token, (signal) => this.prepare(call, signal));
    this.prepared.set(JSON.stringify(call), approval);
    if (approval instanceof GrepError) return { invocationMessage: chatRow(call, approval) };
    const refusal = approval.ask === 'consent' ? this.consent.refusalOf(approval.place) : undefined;
    const message = chatRow(call, refusal);
    // Local's row for a call that fails in `invoke` looks like any other.
    if (approval.ask === 'consent' && !refusal) message.appendMarkdown(', if allowed');
    const readsWorkspace =
      approval.ask === 'consent' ? approval.withWorkspace && !refusal : approval.ask === 'confirmation';
    if (!readsWorkspace || !this.engine.state.confirmSearches) return { invocationMessage: message };
    return { invocationMessage: message, confirmationMessages: { title: 'Search the workspace?', message } };
  }

  async invoke(
    { input, tokenizationOptions, toolInvocationToken }: vscode.LanguageModelToolInvocationOptions<Call>,
    token: vscode.CancellationToken,
  ): Promise<vscode.LanguageModelToolResult> {
    const call = input ?? {};
    const inChat = toolInvocationToken !== undefined;
    const outcome = await settled(token, async (signal) => {
      const approved = await this.approvedPlaces(call, signal);
      const request = {
        ...this.engine.request(call, 'agent'),
        approved,
        tokenBudget: tokenizationOptions?.tokenBudget,
      };
      const maxBytes = inChat ? LIMITS.chatBytes - JOINING_BYTES : undefined;
      const first = await this.engine.run({ ...request, maxBytes }, { signal });
      const shorten = (bytes: number): Promise<Outcome> =>
        this.engine.call('shorten', { ...request, maxBytes: bytes }, { signal });
      return tokenizationOptions ? withinBudget(first, shorten, tokenizationOptions, token) : first;
    });
    this.engine.agentSearched(outcome instanceof GrepError ? { call, error: outcome } : { call, outcome });
    if (outcome instanceof GrepError) throw outcome;
    const parts = outcome.text.map((text) => new vscode.LanguageModelTextPart(text));
    // Chat shows a data part as a nameless file, and gives the model none of it.
    return new vscode.LanguageModelToolResult(
      inChat ? parts : [...parts, vscode.LanguageModelDataPart.json(outcome.result)],
    );
  }

  private async prepare(call: Call, signal: AbortSignal): Promise<Approval> {
    return this.engine.call('prepare', this.engine.request(call, 'agent'), { signal });
  }

  /** The real places that the call may read, once the person has consented where that is needed. */
  private async approvedPlaces(call: Call, signal: AbortSignal): Promise<string[]> {
    // A person can edit the input in the confirmation, and then it has not been prepared.
    const approval = this.prepared.get(JSON.stringify(call)) ?? (await this.prepare(call, signal));
    if (approval instanceof GrepError) throw approval;
    const shown: Grant[] = [];
    let next = approval;
    while (next.ask === 'consent') {
      const { place } = next;
      if (shown.some(({ named }) => named === place.named)) return [];
      const isAllowed = async (): Promise<boolean> =>
        (await this.prepare({ pattern: '.', path: place.named }, signal)).ask !== 'consent';
      await this.consent.ask({ place, pattern: patternOf(call), isAllowed, signal });
      shown.push(place);
      next = await this.prepareUnder(shown, call, signal);
    }
    return next.places;
  }

  /** Holds the search to the places that the person was shown, whichever button they pressed. */
  private async prepareUnder(grants: Grant[], call: Call, signal: AbortSignal): Promise<Approval> {
    const workspace = { ...this.engine.state.workspace, allowedPaths: [] };
    return this.engine.call('prepare', { call, workspace, caller: { kind: 'agent', grants } }, { signal });
  }
}

/** The result of a step of a call, or why it failed. Only cancellation is thrown. */
async function settled<T>(
  token: vscode.CancellationToken,
  step: (signal: AbortSignal) => Promise<T>,
): Promise<T | GrepError> {
  const cancel = new AbortController();
  const abort = (): void => cancel.abort(new vscode.CancellationError());
  const listener = token.onCancellationRequested(abort);
  if (token.isCancellationRequested) abort();
  try {
    return await step(cancel.signal);
  } catch (thrown) {
    cancel.signal.throwIfAborted();
    return GrepError.from(thrown);
  } finally {
    listener.dispose();
  }
}

/** Shortens the page until its text is within the caller's tokens. */
async function withinBudget(
  first: Outcome,
  shorten: (maxBytes: number) => Promise<Outcome>,
  budget: vscode.LanguageModelToolTokenizationOptions,
  token: vscode.CancellationToken,
): Promise<Outcome> {
  let outcome = first;
  for (let tries = 1; ; tries++) {
    const text = outcome.text.join('');
    const bytes = Buffer.byteLength(text);
    // No token is shorter than a byte, so most answers need no count, and the last try cannot fail.
    const tokens = bytes <= budget.tokenBudget ? 0 : await budget.countTokens(text, token);
    if (tokens <= budget.tokenBudget || tries > BUDGET_TRIES) return outcome;
    const maxBytes = tries < BUDGET_TRIES ? (0.95 * bytes * budget.tokenBudget) / tokens : budget.tokenBudget;
    outcome = await shorten(Math.max(1, Math.floor(maxBytes)));
  }
}
