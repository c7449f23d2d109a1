import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { removeFolder, temporaryFolder } from '../project';
import { serveOnLoopback } from './loopback';

/** A throwaway home for one editor, from which nothing reaches the network. */
export interface Profile {
  folder: string;
  /** The command-line flags that select it. */
  flags: string[];
  env: Record<string, string>;
  /** Writes JSON at a path under `folder`, and returns the file's full path. */
  write(file: string, json: unknown): string;
  remove(): void;
}

/** Keeps a browser, or Electron, from resolving any name. */
export const quietBrowserFlags = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

const quietSettings = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
};

/** What an editor needs from the caller's environment. The rest, with its tokens and editor hooks, stays out. */
const inherited =
  /^(PATH|PATHEXT|SHELL|COMSPEC|SYSTEMROOT|SYSTEMDRIVE|WINDIR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR)$/i;

export async function createProfile(settings: Record<string, unknown> = {}): Promise<Profile> {
  // A short name, since the editor keeps sockets in here and their paths are limited to about 100 bytes.
  const folder = temporaryFolder('editor');
  const [home, temp] = ['home', 'tmp'].map((name) => path.join(folder, name));
  for (const scratch of [home, temp]) fs.mkdirSync(scratch);
  const proxy = await serveOnLoopback(refusingProxy());

  const profile: Profile = {
    folder,
    flags: ['--user-data-dir', path.join(folder, 'user'), '--extensions-dir', path.join(folder, 'extensions')],
    env: {
      ...(Object.fromEntries(Object.entries(process.env).filter(([name]) => inherited.test(name))) as Profile['env']),
      LANG: 'C.UTF-8',
      HOME: home,
      USERPROFILE: home,
      APPDATA: home,
      LOCALAPPDATA: home,
      TMPDIR: temp,
      TEMP: temp,
      TMP: temp,
      EXTENSIONS_GALLERY: '{}',
      // Without this, Copilot's telemetry library asks for cloud metadata even when telemetry is off.
      APPLICATION_INSIGHTS_NO_STATSBEAT: 'true',
      http_proxy: proxy.url,
      https_proxy: proxy.url,
      no_proxy: '127.0.0.1,localhost',
    },
    write(file, json) {
      const target = path.join(folder, file);
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, JSON.stringify(json, null, 2));
      return target;
    },
    remove() {
      proxy.close();
      removeFolder(folder);
    },
  };
  profile.write('user/User/settings.json', { ...quietSettings, ...settings });
  return profile;
}

function refusingProxy(): http.Server {
  return http
    .createServer((_request, response) => response.writeHead(403).end())
    .on('connect', (_request, socket) =>
      socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\n\r\n'),
    );
}
