import type { Page } from 'playwright-core';
import type { Profile } from './profile';
import type { ChatHarness } from './releases';

export const windowSize = { width: 1400, height: 900 };

export interface WindowRequest {
  /** Chooses the editor's release. */
  harness: ChatHarness;
  profile: Profile;
  vsix: string;
  /** A folder or a workspace file. Without one the window is empty. */
  target?: string;
  /** Flags that desktop VS Code and code-server both take. */
  flags: string[];
  /** Registers a step of the clean-up, as soon as there is something to clean up. */
  onClose(step: () => unknown): void;
}

export interface Window {
  page: Page;
  /** Closes the window in the ordinary way, and forces nothing to end. */
  close(): Promise<void>;
}
