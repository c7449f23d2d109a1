/** Source, tests, docs and generated files: the order in which relevance puts them. */
export type FileClass = 0 | 1 | 2 | 3;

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
const DOCS =
  /(?:^|\/)(?:docs?|documentation)\/|\.(?:md|mdx|markdown|rst|adoc|txt)$|(?:^|\/)(?:readme|changelog|license)$/i;
const BUILD_SCRIPT = /CMakeLists\.txt$/;

/** Judges a file by its path within its workspace folder. */
export function fileClass(path: string): FileClass {
  if (GENERATED.test(path)) return 3;
  if (TEST_FOLDER.test(path) || TEST_NAME.test(path)) return 1;
  return DOCS.test(path) && !BUILD_SCRIPT.test(path) ? 2 : 0;
}
