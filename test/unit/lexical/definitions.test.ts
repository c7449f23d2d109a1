import assert from 'node:assert/strict';
import { definitionOn } from '../../../src/languages/lexical/definitions';
import { gradeOf } from '../../../src/languages/kinds';
import { languageOf } from '../../../src/languages/languages';

/** For each extension, lines as `grade text`, with the defined name between « and ». 0 defines nothing. */
const LINES: Record<string, string> = {
  ts: String.raw`
4 export default async function «parseConfig»<T>(text: string) {
4 function* «walk»(
4 export abstract class «Store»<K, V> extends Base {
4 export const enum «Level» {
4 export type «Handler»<T> = (value: T) => void;
4 export const «load» = async (path: string): Promise<void> => {
4 export const «pick»: Picker = (
4   private async «#flush»(force = false): Promise<{ done: boolean }> {
4   static «create»(
4   «constructor»(
4   «resize»(width: number,
4   get «size»() { return 1; }
4 Queue.prototype.«push» = function (item) {
3 export const «MAX_DEPTH» = 4;
3   readonly «name»: string;
3   «timeout»?: number
4   «render»: Renderer = (...parts) => {
4   «onClose»: async () => {
3   «Warning» = 'warning',
0   const total = a + b;
2   «close»(force: boolean): void;
2 export function «parse»(text: string): Config;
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
4 async def «fetch»(url):
4     def «__init__»(
4 class «Store»(Base):
3 «DEFAULT_PORT»: int = 80
3         self.«items» = []
3     «retries»: int = 3
0     total = 0
0     retries: int = 3,
0     timeout=5,
0 from store import Store
0     else: x = 1
0 # def fetch():`,
  go: String.raw`
4 func (s *Store[K]) «Load»(key K) error {
4 func «Map»[T any](items []T) {
4 type «Store» struct {
3 var «ErrClosed» = errors.New("closed")
3 	«Timeout» time.Duration // how long
3 	«KindFile» Kind = iota
0 	count, err := read()
2 	«Close»(force bool) error
0 	return count
0 	defer cancel()
0 	go func(n int) {
0 	Close(true)`,
  rs: String.raw`
4 pub(crate) const unsafe fn «split»<'a>(text: &'a str) -> [u8; 2] {
4 pub struct «Reader»<R>(R);
4 macro_rules! «bail» {
3 pub static mut «COUNT»: u32 = 0;
3     pub «depth»: usize,
3     «Missing»(PathBuf),
2     fn «next»(&mut self) -> bool;
0     let mut total = 0;
0 impl Reader {
0 use crate::Reader;
0     Ok(Value),
0     depth: self.depth,`,
  c: String.raw`
4 static inline struct page *«find_page»(struct map *map, int index)
4 int __init «setup»(void) { return 0; }
4 static int «copy_range»(struct file *from,
4 «parse_line»(const char *line,
4 struct «ring» {
4 typedef void (*«callback_t»)(int);
4 } «point_t»;
4 #  define «MAX»(a, b) ((a) > (b) ? (a) : (b))
3 static const struct ops «ring_ops» = {
3 static DEFINE_MUTEX(«table_lock»);
3 	«STATE_IDLE» = 1,
2 int «find_slot»(int key);
0 struct ring;
2 extern int «verbose»;
0 	struct ring *p;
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
4 static inline int «ring_size»(struct ring *ring,
4 class API_EXPORT «Table» final : public Base {
4   bool «empty»() const { return size_ == 0; }
3 	unsigned long «flags»;
3 	int (*«open»)(struct file *);
2 int «copy_range»(struct file *from,
2 noinline int «copy_all»(struct file *from,
2   virtual void «Close»() = 0;
0 	       struct file *to, int flags);
3   «kLastKind»  // no comma
0   This code is under a BSD licence
2   «Table»(const Options& options);
0   Close(force);
0   friend class Table;`,
  cc: String.raw`
4 std::vector<std::pair<int, int>> Table::«Ranges»(int level) const {
4 Table::«~Table»() {
4 Table::«Table»(int)
4 bool «operator==»(const Key& a, const Key& b) {
4 template <typename T> using «List» = std::vector<T>;
0   std::string name = Name();
0   Table::Open(path);
0   std::sort(a.begin(), a.end());
4 TEST(Table, «Empty») {
3   Status «status_»;
0   Random random(301);
2   void «Close»(int force);
0 using std::string;`,
  java: String.raw`
4   @Override public static <T extends Comparable<T>> List<T> «sorted»(Map<String, T[]> items) throws IOException {
4   void «reset»(int a,
4   private «Store»(int size) {
4 public @interface «Marker» {
4 public record «Point»(int x, int y) {
3   private static final int «LIMIT» = 3;
3   «RED»(1),
2   int «size»();
0       int total = 0;
3   int «count» = 0;
0     return sorted(items);
0     new Store(1) {
0     throw new Failure(
0     } else if (done) {
0 import a.b.Store;`,
  cs: String.raw`
4     public async Task<(int, string)> «LoadAsync»<T>(T key)
4     [Pure] int IShape.«Area»() => 1;
4 internal sealed partial class «Store»<T> : IStore
4 public record struct «Point»(int X, int Y);
3     public string? «Name» { get; init; }
2     Task «SaveAsync»(int key);
0         await LoadAsync(key);
0         new Store(1)
0 using System.Text;`,
  rb: String.raw`
4   def self.«open?»(path)
4   private def «[]=»(key, value)
4 class Net::«Store» < Base
3   «LIMIT» = 3
3   attr_reader :«size»
0   class << self
0   Store.open?(path)`,
  php: String.raw`
4     public static function &«load»(string $key): ?Item
4 final class «Store» implements Countable
3     private ?array $«items» = [];
3     public const «LIMIT» = 3;
2     public function «count»(): int;
0 use function App\load;
0     $this->load($key);`,
  kt: String.raw`
4 internal suspend fun <T> List<T>.«chunked»(size: Int) = 1
4 data class «Point»(val x: Int)
4 fun interface «Listener» {
3   private val «cache»: Cache = Cache()
2   abstract fun «close»(): Unit
0         val total: Int = 1
0   companion object {
0 import a.Point`,
  swift: String.raw`
4   @discardableResult public class func «load»<T>(_ key: T) -> Int {
4 public final class «Store»: Base {
3   private(set) var «count»: Int = 0
3   case «missing»(String)
0 extension Store {
0   case .missing:
0 import struct Foundation.URL`,
  sh: String.raw`
4 «build-all»() {
4 function «log::warn» {
3 export «PREFIX»=/usr
0   local -r name=$1
0   build-all "$@"`,
  md: String.raw`
1 ## «Getting started»
1 ### ${'`«parseConfig»`'} ##
0 #hashtag
0 Call parseConfig.`,
  scala: '\n4   override def «size»: Int = 1\n4 case class «Point»(x: Int)',
  dart: '\n4 Future<void> «main»() async {\n0   await main();',
  lua: '\n4 function M.«setup»(options)\n0 local json = require("json")',
  ex: '\n4   defp «valid?»(x) do\n4 defmodule App.«Store» do',
  zig: '\n4 pub fn «init»() void {\n4 const «Point» = struct {',
  sql: '\n4 CREATE TABLE IF NOT EXISTS public."«users»" (\n0 SELECT * FROM users;',
  proto: '\n4 message «Point» {\n3   repeated int32 «ids» = 1;',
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
          const { start, name } = found;
          return `${gradeOf(found)} ${line.slice(0, start)}«${name}»${line.slice(start + name.length)}`;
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
