export interface Language {
  name: string;
  extensions: string[];
  nonCode: RegExp;
}

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const SLASHES = new RegExp(String.raw`//.*|/\*[^]*?(?:\*/|$)|${QUOTED}`, 'g');
const HASH = new RegExp(`#.*|${QUOTED}`, 'g');

const LANGUAGES: Language[] = [
  { name: 'typescript', extensions: ['ts', 'tsx', 'js', 'jsx'], nonCode: SLASHES },
  { name: 'go', extensions: ['go'], nonCode: SLASHES },
  { name: 'python', extensions: ['py'], nonCode: HASH },
];

const BY_EXTENSION = new Map(LANGUAGES.flatMap((row) => row.extensions.map((name) => [name, row] as const)));

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf('.') + 1));
}
