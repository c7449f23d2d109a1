import * as vscode from 'vscode';
import type { Call } from '../../core/result';
import { fieldText } from '../../request/describe';

export type ToggleName = keyof typeof TOGGLES;
export type GlobField = keyof typeof GLOB_FIELDS;
export type PaletteControl = ToggleName | GlobField | 'everywhere' | 'showAll' | 'openToSide' | 'cancel';

export interface PaletteButton extends vscode.QuickInputButton {
  control: PaletteControl;
}

/** Each toggle sets one field of the call to `on` or `off`, where `null` leaves the field out. */
const TOGGLES = {
  case: { title: 'Match Case', key: 'C', icon: 'case-sensitive', field: 'ignore_case', on: null, off: true },
  word: { title: 'Match Whole Word', key: 'W', icon: 'whole-word', field: 'word', on: true, off: null },
  regex: { title: 'Use Regular Expression', key: 'R', icon: 'regex', field: 'literal', on: null, off: true },
  ignored: { title: 'Search Ignored Files', key: 'A', icon: 'exclude', field: 'include_all', on: true, off: null },
  symbols: { title: 'Search Symbols', key: 'S', icon: 'symbol-class', field: 'mode', on: 'symbols', off: null },
} as const;

const GLOB_FIELDS = {
  include: { title: 'Files to Include', key: 'I', icon: 'filter', example: '*.ts, src/**' },
  exclude: { title: 'Files to Exclude', key: 'X', icon: 'circle-slash', example: '*.test.ts, docs' },
} as const;

/** The change that flips a toggle. */
export function flip(call: Call, name: ToggleName): Call {
  const { field, on, off } = TOGGLES[name];
  return { [field]: isOn(call, name) ? off : on };
}

export function paletteButtons(call: Call): PaletteButton[] {
  const button = (control: PaletteControl, icon: string, tooltip: string): PaletteButton => ({
    control,
    iconPath: new vscode.ThemeIcon(icon),
    tooltip,
  });
  const keyed = (control: ToggleName | GlobField): PaletteButton => {
    const { icon, title, key } = { ...TOGGLES, ...GLOB_FIELDS }[control];
    return button(control, icon, `${title} (${onMac() ? '⌥⌘' : 'Alt+'}${key})`);
  };
  return [
    ...(Object.keys(TOGGLES) as ToggleName[]).map((name) => ({
      ...keyed(name),
      location: vscode.QuickInputButtonLocation.Input,
      toggle: { checked: isOn(call, name) },
    })),
    ...(call.path ? [button('everywhere', 'root-folder', 'Search the Whole Workspace')] : []),
    keyed('include'),
    keyed('exclude'),
    button('showAll', 'list-tree', 'Show All in the Side Bar (Alt+Enter)'),
  ];
}

/** Asks for a field's globs. Gives the change to the call, which is empty if the person backs out. */
export async function askGlobs(call: Call, field: GlobField): Promise<Call> {
  const { title, example } = GLOB_FIELDS[field];
  const answer = await vscode.window.showInputBox({
    title: `Agent Grep: ${title}`,
    value: fieldText(call[field]),
    placeHolder: `For example: ${example}`,
    prompt: 'Separate globs with commas. Leave empty for no filter.',
  });
  if (answer === undefined) return {};
  const globs = answer.trim();
  if (!globs) return { [field]: null };
  return { [field]: field === 'exclude' ? [globs] : globs };
}

function isOn(call: Call, name: ToggleName): boolean {
  const { field, on } = TOGGLES[name];
  return (call[field] || null) === on;
}

function onMac(): boolean {
  return process.platform === 'darwin';
}
