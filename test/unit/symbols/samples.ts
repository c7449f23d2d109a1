import { readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Expected {
  outline: string[];
  /** The rows for a regex that matches one whole name. */
  names: Record<string, string[]>;
}

const EXPECTED: Record<string, Expected> = {
  'store.ts': {
    outline: [
      '3-3 constant LIMIT',
      '4-7 interface Source',
      '6-6 declaration load in Source',
      '8-8 type Key',
      '9-9 enum Mode',
      '10-20 class Store',
      '12-12 constructor constructor in Store',
      '13-16 method load in Store',
      '17-19 method save in Store',
      '21-26 module Disk',
      '22-25 function open in Disk',
      '23-23 function retry in open',
    ],
    names: {
      load: ['1 import load', '6-6 declaration load in Source', '13-16 method load in Store', '15 use load in load'],
      size: ['5-5 field size in Source', '12-12 field size in Store'],
      rows: ['11-11 field rows in Store', '18 use rows in save'],
      label: ['14 use label in load', '15 use label in load'],
      Mode: ['9-9 enum Mode', '22 type Mode in open', '24 use Mode in open'],
    },
  },
  'Panel.tsx': {
    outline: ['2-2 function Title', '3-13 function Panel', '4-6 function close in Panel'],
    names: {
      close: ['4-6 function close in Panel', '8 use close in Panel'],
      Title: ['2-2 function Title', '10 use Title in Panel'],
    },
  },
  'queue.js': {
    outline: [
      '2-4 function Queue',
      '5-7 method push',
      '8-15 class Job',
      '9-11 constructor constructor in Job',
      '12-14 method steps in Job',
      '16-16 constant $root',
      '19-21 method stop',
      '23-23 function reset',
    ],
    names: {
      drain: ['1 import drain', '6 call drain in push', '20 call drain in stop'],
      tries: ['10-10 field tries in Job', '13 use tries in steps'],
      '[$]root': ['16-16 constant $root', '20 use $root in stop'],
      Queue: ['2-4 function Queue', '5 use Queue in push', '18 use Queue'],
    },
  },
  'config.py': {
    outline: [
      '2-2 variable RETRIES',
      '4-22 class Config',
      '9-10 method __init__ in Config',
      '13-17 method reload in Config',
      '19-22 method usage in Config',
      '24-27 function main',
      '25-26 function report in main',
    ],
    names: {
      read: ['1 import read', '17 call read in reload'],
      path: [
        '9 use path in __init__',
        '10-10 field path in Config',
        '14 use path in reload',
        '16 use path in reload',
        '17 use path in reload',
      ],
      Config: ['4-22 class Config', '27 call Config in main'],
    },
  },
  'server.go': {
    outline: [
      '6-6 constant Idle',
      '6-6 constant Busy',
      '10-10 type ID',
      '11-13 interface Handler',
      '12-12 declaration Serve in Handler',
      '16-18 struct Server',
      '21-30 method Serve',
      '32-32 function New',
    ],
    names: {
      Serve: ['12-12 declaration Serve in Handler', '21-30 method Serve', '27 call Serve in Serve'],
      client: ['17-17 field client in Server'],
      state: ['22 use state in Serve', '23 use state in Serve'],
      Busy: ['6-6 constant Busy', '24 use Busy in Serve'],
    },
  },
  'pool.rs': {
    outline: [
      '2-2 constant MAX',
      '3-3 enum State',
      '4-6 trait Run',
      '5-5 declaration run in Run',
      '7-9 struct Pool',
      '12-14 method run in Pool',
      '16-20 macro twice',
      '22-24 function connect',
      '26-28 module tests',
      '27-27 type Id in tests',
    ],
    names: {
      spawn: ['1 import spawn', '13 call spawn in run', '18 call spawn in twice'],
      run: ['5-5 declaration run in Run', '12-14 method run in Pool'],
      Idle: ['3-3 member Idle in State', '23 use Idle in connect'],
      cfg_net: ['21 use cfg_net'],
    },
  },
  'Cart.java': {
    outline: [
      '3-18 class Cart',
      '5-5 constructor Cart in Cart',
      '7-10 method total in Cart',
      '11-17 enum Step in Cart',
      '14-16 method isLast in Step',
      '19-21 interface Priced',
      '20-20 declaration total in Priced',
      '22-22 class Line',
    ],
    names: {
      total: [
        '4-4 field total in Cart',
        '7-10 method total in Cart',
        '9 use total in total',
        '20-20 declaration total in Priced',
      ],
      Cart: ['3-18 class Cart', '5-5 constructor Cart in Cart'],
      isLast: ['14-16 method isLast in Step'],
    },
  },
  'Clock.cs': {
    outline: [
      '4-4 type Tick',
      '5-21 class Clock',
      '8-8 property Now in Clock',
      '10-17 method Advance in Clock',
      '19-19 struct Span in Clock',
      '22-22 interface IClock',
      '22-22 declaration Read in IClock',
    ],
    names: {
      ticks: ['7-7 field ticks in Clock', '8 use ticks in Clock', '16 use ticks in Advance'],
      DEBUG: ['9 use DEBUG in Clock'],
    },
  },
  'driver.c': {
    outline: [
      '2-2 macro RING_SIZE',
      '4-5 macro with_lock',
      '7-7 variable lock',
      '8-8 variable debug',
      '11-14 struct ring',
      '15-15 type hook_t',
      '16-16 declaration ring_count',
      '19-25 function ring_find',
      '28-31 function ring_open',
      '33-36 function ring_sync',
    ],
    names: {
      lock: ['5 use lock in with_lock', '7-7 variable lock', '22 use lock in ring_find'],
      ring_find: ['19-25 function ring_find', '26 use ring_find', '30 call ring_find in ring_open'],
      class: ['12-12 field class in ring', '21 use class in ring_find'],
      poll: ['13-13 field poll in ring'],
      list_for_each_entry: ['21 call list_for_each_entry in ring_find'],
    },
  },
  'table.cc': {
    outline: [
      '2-9 class Table',
      '4-4 declaration Table in Table',
      '5-5 declaration Get in Table',
      '6-6 method Empty in Table',
      '10-10 type Key',
      '11-11 constructor Table',
      '12-14 method Get',
      '16-18 function Make',
      '20-22 function GetsRow',
    ],
    names: {
      Get: ['5-5 declaration Get in Table', '12-14 method Get', '21 call Get in GetsRow'],
      size_: ['6 use size_ in Empty', '8-8 field size_ in Table', '11 call size_ in Table'],
    },
  },
  'user.rb': {
    outline: [
      '1-23 module Accounts',
      '2-22 class User in Accounts',
      '3-3 constant ROLES in User',
      '4-4 property name in User',
      '4-4 property email in User',
      '7-11 method find in User',
      '14-19 method valid? in User',
      '21-21 setter name in User',
      '25-25 function main',
    ],
    names: {
      'valid[?]': ['5 use valid? in User', '8 use valid? in find', '14-19 method valid? in User'],
      name: ['4-4 property name in User', '18 use name in valid?', '21-21 setter name in User'],
      User: ['2-22 class User in Accounts', '25 use User in main'],
    },
  },
  'Mailer.php': {
    outline: [
      '6-9 interface Sender',
      '8-8 declaration send in Sender',
      '10-20 class Mailer',
      '12-12 constant PORT in Mailer',
      '14-14 method __construct in Mailer',
      '15-19 method send in Mailer',
      '21-21 trait Logs',
      '22-25 function notify',
    ],
    names: {
      send: [
        '1 use send',
        '8-8 declaration send in Sender',
        '15-19 method send in Mailer',
        '18 call send in send',
        '24 call send in notify',
      ],
      to: ['8 use to in Sender', '15 use to in send', '18 use to in send'],
      host: ['14-14 field host in Mailer'],
      socket: ['13-13 field socket in Mailer', '18 use socket in send'],
    },
  },
  'Shelf.kt': {
    outline: ['1-10 class Shelf', '2-4 function first in Shelf', '7-9 function find in Shelf', '12-14 function main'],
    names: {
      find: ['3 call find in first', '7-9 function find in Shelf', '13 call find in main'],
    },
  },
};

/** The files end in `.txt` so that no compiler or linter takes them for the project's own code. */
function textOf(path: string): string {
  return readFileSync(join(__dirname, 'samples', `${path}.txt`), 'utf8').replaceAll('\r\n', '\n');
}

export const SAMPLES = Object.fromEntries(
  Object.entries(EXPECTED).map(([path, expected]) => [path, { text: textOf(path), ...expected }]),
);
