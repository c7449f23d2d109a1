/** Keeps text as text, and rows in order, in a quick pick. */

export interface PickText {
  label: string;
  description: string;
}

/** Invisible, and enough to break up Markdown's syntax. */
const JOINER = '\u2060';

/**
 * The label and description of a row that stays where it is put.
 *
 * A quick pick moves rows whose label matches the typed text to the top, and the stable API cannot turn that off.
 * Descriptions are highlighted but never sorted, so a label that could match goes into the description.
 */
export function pickText(label: string, description: string, typed: string): PickText {
  if (!couldMatch(label, typed)) return { label: escapeIcons(label), description: escapeDescription(description) };
  return { label: ' ', description: escapeDescription(`${label}  ${description}`.trimEnd()) };
}

/** A prompt draws `[text](command:…)` as a link that runs the command. */
export function promptText(text: string): string {
  return text.replaceAll('](', `]${JOINER}(`);
}

/** A highlight that ends on a backslash could part an icon from its escape. */
export function mayHighlight(typed: string): boolean {
  return !typed.trim().endsWith('\\');
}

export function escapeIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9-]+(?:~[A-Za-z]+)?\)/g, '\\$&');
}

/** A description's hover is untrusted Markdown: no link in it runs a command, but an image would be fetched. */
function escapeDescription(text: string): string {
  return escapeIcons(text).replace(/!(?=\[.*\]\()/g, `!${JOINER}`);
}

/** True for all that the picker's own matching accepts: the typed characters in order, with `*` as a wildcard. */
function couldMatch(label: string, typed: string): boolean {
  const text = escapeIcons(label).toLowerCase();
  let at = 0;
  for (const character of typed.toLowerCase().replace(/[*\s]/g, '')) {
    at = text.indexOf(character, at) + 1;
    if (at === 0) return false;
  }
  return typed.trim() !== '';
}
