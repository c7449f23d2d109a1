/** What a file is for, in the order in which relevance puts files. */
export const FileClass = {
  source: 0,
  /** Tests, and other code that only shows, measures or accompanies the project. */
  support: 1,
  docs: 2,
  generated: 3,
} as const;

const GENERATED = new RegExp(
  [
    '(?:^|/)(?:dist|generated|__generated__|__snapshots__|node_modules|coverage)/',
    '[._-](?:min|bundle|generated|gen|pb|pb2|pb2_grpc|designer)\\.\\w+$',
    '\\.(?:map|lock|snap|sum|svg|log)$',
    '-lock\\.(?:json|yaml)$',
  ].join('|'),
  'i',
);
const TEST_FOLDER = /(?:^|[/._-])(?:tests?|__tests__|__mocks__|specs?|testing|testdata|fixtures?|e2e|selftests)\//i;
const TEST_NAME =
  /(?:[._-](?:tests?|spec|unittest)|[a-z\d](?:Tests?|Spec)|(?:^|\/)(?:test_[^/]*|conftest|tests?))\.\w+$/;
/** Plural only, since `com/example/` holds the real source of many a Java project. */
const SUPPORT_FOLDER = /(?:^|\/)(?:examples|samples|demos|benches|benchmarks|vendor|third[_-]party)\//i;
const DOCS =
  /(?:^|\/)(?:docs?|documentation)\/|\.(?:md|mdx|markdown|rst|adoc|txt)$|(?:^|\/)(?:readme|changelog|license)$/i;
const BUILD_SCRIPT = /CMakeLists\.txt$/;

/** Judges a file by its path within its workspace folder. */
export function fileClass(path: string): number {
  if (GENERATED.test(path)) return FileClass.generated;
  if (TEST_FOLDER.test(path) || TEST_NAME.test(path)) return FileClass.support;
  if (DOCS.test(path) && !BUILD_SCRIPT.test(path)) return FileClass.docs;
  return SUPPORT_FOLDER.test(path) ? FileClass.support : FileClass.source;
}
