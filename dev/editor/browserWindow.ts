import { chromium } from 'playwright-core';
import { startCodeServer } from './codeServer';
import { quietBrowserFlags } from './profile';
import { requireChromium } from './systemPackages';
import { windowSize, type Window, type WindowRequest } from './window';

/** code-server's workbench in headless Chromium. */
export async function openBrowserWindow(request: WindowRequest): Promise<Window> {
  const { harness, profile, vsix, target, flags, onClose } = request;
  const server = await startCodeServer(profile, vsix, ['--auth', 'none', ...flags], harness);
  onClose(() => server.stop());
  const browser = await chromium.launch({ executablePath: requireChromium(), args: quietBrowserFlags });
  onClose(() => browser.close());
  const page = await browser.newPage({ viewport: windowSize, locale: 'en-US' });
  await page.goto(server.urlOf(target));
  return {
    page,
    async close() {
      // The workbench shuts down on this event. When the page really goes, its goodbye to the server can be lost, and
      // the server then keeps the extension host for hours in case the page comes back.
      await page.evaluate("dispatchEvent(new Event('pagehide'))");
    },
  };
}
