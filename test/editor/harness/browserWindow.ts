import { chromium } from 'playwright-core';
import { startCodeServer } from './codeServer';
import { quietBrowserFlags } from './profile';
import { requireChromium } from './systemPackages';
import { windowSize, type Window, type WindowRequest } from './window';

/** code-server's workbench in headless Chromium. */
export async function openBrowserWindow({ profile, vsix, target, flags, onClose }: WindowRequest): Promise<Window> {
  const server = await startCodeServer(profile, vsix, ['--auth', 'none', ...flags]);
  onClose(() => server.stop());
  const browser = await chromium.launch({ executablePath: requireChromium(), args: quietBrowserFlags });
  onClose(() => browser.close());
  const page = await browser.newPage({ viewport: windowSize, locale: 'en-US' });
  await page.goto(server.urlOf(target));
  return {
    page,
    async close() {
      // Leaving the page runs the workbench's shutdown. A tab that is killed looks like a lost connection instead.
      page.on('dialog', (dialog) => void dialog.accept());
      await page.goto('about:blank');
    },
  };
}
