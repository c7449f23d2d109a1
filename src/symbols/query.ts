export interface SymbolQuery {
  /** As typed. */
  pattern: string;
  literal: boolean;
}

export function queryKind({ pattern, literal }: SymbolQuery): 'outline' | 'words' | 'name' {
  if (!literal && pattern === '.') return 'outline';
  return /^\w+(?: +\w+)+$/.test(pattern) ? 'words' : 'name';
}
