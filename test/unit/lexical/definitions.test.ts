import assert from 'node:assert/strict';
import { definitionOn } from '../../../src/languages/lexical/definitions';
import { languageOf } from '../../../src/languages/languages';

/** For each extension, lines as `strength text`, with the defined name between « and ». 0 defines nothing. */
const LINES: Record<string, string> = {
  ts: String.raw`
3 export default async function «parseConfig»<T>(text: string) {
3 function* «walk»(
3 export abstract class «Store»<K, V> extends Base {
3 export const enum «Level» {
3 export type «Handler»<T> = (value: T) => void;
3 export const «load» = async (path: string): Promise<void> => {
3 export const «pick»: Picker = (
3   private async «#flush»(force = false): Promise<{ done: boolean }> {
3   static «create»(
3   «resize»(width: number,
3   get «size»() { return 1; }
3 Queue.prototype.«push» = function (item) {
2 export const «MAX_DEPTH» = 4;
2   readonly «name»: string;
2   «timeout»?: number
2   «render»: Renderer = (...parts) => {
2   «onClose»: async () => {
2   «Warning» = 'warning',
1   const «total» = a + b;
1   «close»(force: boolean): void;
1 export function «parse»(text: string): Config;
0 import { parseConfig } from './config';
0   type Handler,
0 const fs = require('fs');
0   parseConfig(text);
0   describe('x', function () {
0   useEffect(() => {
0   if (ready) {
0   async (value): Promise<void> => { if (value) {
0   name: other.name,
0 // function parseConfig() {
0  * class Store {`,
  py: String.raw`
3 async def «fetch»(url):
3     def «__init__»(
3 class «Store»(Base):
2 «DEFAULT_PORT»: int = 80
2         self.«items» = []
2     «retries»: int = 3
1     «total» = 0
0     retries: int = 3,
0     timeout=5,
0 from store import Store
0     else: x = 1
0 # def fetch():`,
  go: String.raw`
3 func (s *Store[K]) «Load»(key K) error {
3 func «Map»[T any](items []T) {
3 type «Store» struct {
2 var «ErrClosed» = errors.New("closed")
2 	«Timeout» time.Duration // how long
2 	«KindFile» Kind = iota
1 	«count», err := read()
1 	«Close»(force bool) error
0 	return count
0 	defer cancel()
0 	go func(n int) {
0 	Close(true)`,
  rs: String.raw`
3 pub(crate) const unsafe fn «split»<'a>(text: &'a str) -> [u8; 2] {
3 pub struct «Reader»<R>(R);
3 macro_rules! «bail» {
2 pub static mut «COUNT»: u32 = 0;
2     pub «depth»: usize,
2     «Missing»(PathBuf),
1     fn «next»(&mut self) -> bool;
1     let mut «total» = 0;
0 impl Reader {
0 use crate::Reader;
0     Ok(Value),
0     depth: self.depth,`,
  c: String.raw`
3 static inline struct page *«find_page»(struct map *map, int index)
3 int __init «setup»(void) { return 0; }
3 static int «copy_range»(struct file *from,
3 «parse_line»(const char *line,
3 struct «ring» {
3 typedef void (*«callback_t»)(int);
3 } «point_t»;
3 #  define «MAX»(a, b) ((a) > (b) ? (a) : (b))
2 static const struct ops «ring_ops» = {
2 static DEFINE_MUTEX(«table_lock»);
2 	«STATE_IDLE» = 1,
1 int «find_slot»(int key);
1 struct «ring»;
1 extern int «verbose»;
1 	struct ring *«p»;
0 	find_page(map, 1);
0 	return find_page(map, 1);
0 	else find_page(map, 1);
0 	list_for_each(item, head) {
0 		      struct file *to, int flags)
0 EXPORT_SYMBOL(find_page);
0 SYSCALL_DEFINE1(close, int, fd)
0 module_init(setup)
0 __releases(&ring->lock)
0 #include <ring.h>
0  * int find_slot(int key)`,
  h: String.raw`
3 static inline int «ring_size»(struct ring *ring,
3 class API_EXPORT «Table» final : public Base {
3   bool «empty»() const { return size_ == 0; }
2 	unsigned long «flags»;
2 	int (*«open»)(struct file *);
1 int «copy_range»(struct file *from,
1 noinline int «copy_all»(struct file *from,
1   virtual void «Close»() = 0;
0 	       struct file *to, int flags);
2   «kLastKind»  // no comma
0   This code is under a BSD licence
0   friend class Table;`,
  cc: String.raw`
3 std::vector<std::pair<int, int>> Table::«Ranges»(int level) const {
3 Table::«~Table»() {
3 Table::«Table»(int)
3 bool «operator==»(const Key& a, const Key& b) {
3 template <typename T> using «List» = std::vector<T>;
1   std::string «name» = Name();
0   Table::Open(path);
0   std::sort(a.begin(), a.end());
0 TEST(Table, Empty) {
0 using std::string;`,
  java: String.raw`
3   @Override public static <T extends Comparable<T>> List<T> «sorted»(Map<String, T[]> items) throws IOException {
3   void «reset»(int a,
3   private «Store»(int size) {
3 public @interface «Marker» {
3 public record «Point»(int x, int y) {
2   private static final int «LIMIT» = 3;
2   «RED»(1),
1   int «size»();
1       int «total» = 0;
0     return sorted(items);
0     new Store(1) {
0     throw new Failure(
0     } else if (done) {
0 import a.b.Store;`,
  cs: String.raw`
3     public async Task<(int, string)> «LoadAsync»<T>(T key)
3     [Pure] int IShape.«Area»() => 1;
3 internal sealed partial class «Store»<T> : IStore
3 public record struct «Point»(int X, int Y);
2     public string? «Name» { get; init; }
1     Task «SaveAsync»(int key);
0         await LoadAsync(key);
0         new Store(1)
0 using System.Text;`,
  rb: String.raw`
3   def self.«open?»(path)
3   private def «[]=»(key, value)
3 class Net::«Store» < Base
2   «LIMIT» = 3
2   attr_reader :«size»
0   class << self
0   Store.open?(path)`,
  php: String.raw`
3     public static function &«load»(string $key): ?Item
3 final class «Store» implements Countable
2     private ?array $«items» = [];
2     public const «LIMIT» = 3;
1     public function «count»(): int;
0 use function App\load;
0     $this->load($key);`,
  kt: String.raw`
3 internal suspend fun <T> List<T>.«chunked»(size: Int) = 1
3 data class «Point»(val x: Int)
3 fun interface «Listener» {
2   private val «cache»: Cache = Cache()
1   abstract fun «close»(): Unit
0   companion object {
0 import a.Point`,
  swift: String.raw`
3   @discardableResult public class func «load»<T>(_ key: T) -> Int {
3 public final class «Store»: Base {
2   private(set) var «count»: Int = 0
2   case «missing»(String)
0 extension Store {
0   case .missing:
0 import struct Foundation.URL`,
  sh: String.raw`
3 «build-all»() {
3 function «log::warn» {
2 export «PREFIX»=/usr
1   local -r «name»=$1
0   build-all "$@"`,
  md: String.raw`
1 ## «Getting started»
1 ### ${'`«parseConfig»`'} ##
0 #hashtag
0 Call parseConfig.`,
  scala: '\n3   override def «size»: Int = 1\n3 case class «Point»(x: Int)',
  dart: '\n3 Future<void> «main»() async {\n0   await main();',
  lua: '\n3 function M.«setup»(options)\n0 local json = require("json")',
  ex: '\n3   defp «valid?»(x) do\n3 defmodule App.«Store» do',
  zig: '\n3 pub fn «init»() void {\n3 const «Point» = struct {',
  sql: '\n3 CREATE TABLE IF NOT EXISTS public."«users»" (\n0 SELECT * FROM users;',
  proto: '\n3 message «Point» {\n2   repeated int32 «ids» = 1;',
};

describe('definitionOn', () => {
  for (const [extension, table] of Object.entries(LINES)) {
    it(`reads .${extension} lines, with either line end`, () => {
      const language = languageOf(`a.${extension}`)!;
      const rows = table.trim().split('\n');
      for (const lineEnd of ['', '\r']) {
        const read = rows.map((row) => {
          const line = row.slice(2).replace(/[«»]/g, '');
          const found = definitionOn(language, line + lineEnd);
          if (!found) return `0 ${line}`;
          const { strength, start, name } = found;
          return `${strength} ${line.slice(0, start)}«${name}»${line.slice(start + name.length)}`;
        });
        assert.deepEqual(read, rows);
      }
    });
  }

  it('takes the kind from the keyword', () => {
    assert.equal(definitionOn(languageOf('a.rs')!, 'pub trait Read {')?.kind, 'trait');
  });

  it('keeps a name whole when its UTF-8 was read as latin1', () => {
    // The second byte of à is a no-break space in latin1.
    const name = Buffer.from('voilà_größe').toString('latin1');
    assert.equal(definitionOn(languageOf('a.py')!, `def ${name}():`)?.name, name);
    assert.equal(definitionOn(languageOf('a.c')!, `int ${name}(void)`)?.name, name);
  });
});

describe('languageOf', () => {
  it('goes by the extension or the whole name of the file, never its folder', () => {
    const paths = ['src/a.test.TS', 'a.py/Rakefile', 'C:\\a.rb\\notes', 'home/.bashrc', 'a.txt', 'rs', ''];
    assert.deepEqual(
      paths.map((path) => languageOf(path)?.name),
      ['typescript', 'ruby', undefined, 'shell', undefined, undefined, undefined],
    );
  });
});
