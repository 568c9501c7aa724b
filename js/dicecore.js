// The Yatzy engine for Node and browsers. dicecore.d.ts documents it.
//
// This module checks its arguments and passes them to dicecore.wasm as lists of numbers. It knows
// no rule of the game: those come from `dicecore export`, already compiled to tables.

/** @import * as api from "./dicecore.d.ts" */
/** @import { Exported, Level, Native, NativeFunction, ScoreTable, Tables } from "./private.d.ts" */

const EXPORT_KIND = "dicecore rules";
const EXPORT_FORMAT = 1;
const FACES = 6;
// The native module's word for a value that is absent, such as the points of an open row.
const NONE = -1;
// What a native call returns: 0 for success, or one of these.
const INVALID = 1;
const OUT_OF_MEMORY = 2;

export class DiceError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "DiceError";
    this.code = code;
  }
}

/** @type {typeof api.solve} */
export async function solve(rules = "standard") {
  const [engine, exported] = await Promise.all([
    Engine.start(),
    typeof rules === "string" ? loadPreset(rules) : rules,
  ]);
  try {
    return new Solver(engine, checkExport(exported));
  } catch (error) {
    // Data with a right checksum can still lack a part, if another program wrote it.
    if (!(error instanceof TypeError)) throw error;
    throw new DiceError("invalid_rules", `the exported rules are malformed: ${error.message}`);
  }
}

/** @type {Engine | undefined} */
let diceEngine;

/** @type {typeof api.roll} */
export async function roll(seed, game, number) {
  const input = [...words("seed", seed, 256), ...words("game", game, 64)];
  input.push(...words("number", number, 60));
  diceEngine ??= await Engine.start();
  return diceEngine.call("roll", input, "invalid_argument");
}

/** @implements {api.Solver} */
class Solver {
  #engine;
  #exported;
  /** The engine's number for each level that has been set up. @type {Map<Level, number>} */
  #levels = new Map();

  /**
   * @param {Engine} engine
   * @param {Exported} exported
   */
  constructor(engine, exported) {
    const { name, rows, levels, tables } = exported;
    this.#engine = engine;
    this.#exported = exported;
    this.exact = this.#findLevel("expert").table === "exact";
    this.rules = structuredClone({
      name,
      dice: tables.dice,
      rolls: tables.rolls,
      savedRolls: tables.saves_rolls,
      extraYatzy: tables.extra,
      rows,
      levels: levels.map((level) => level.name),
    });
    engine.call("set_rules", encodeTables(tables), "invalid_rules");
    this.#level("expert");
  }

  /** @type {api.Solver["expected"]} */
  expected(card = {}) {
    const input = [this.#level("expert"), ...this.#card(card)];
    return this.#engine.call("expected", input, "invalid_card")[0];
  }

  /** @type {api.Solver["options"]} */
  options(card, dice, rollsLeft) {
    const input = this.#decision(card, dice, rollsLeft);
    const points = this.#engine.call("options", input, "invalid_card");
    const offers = this.#exported.rows.map((row, index) => [row.name, points[index]]);
    return Object.fromEntries(offers.filter(([, offer]) => offer !== NONE));
  }

  /** @type {api.Solver["advise"]} */
  advise(card, dice, rollsLeft) {
    const ranking = this.#ask("advise", "expert", card, dice, rollsLeft);
    const advice = [];
    for (let start = 0; start < ranking.length; start += 3) {
      const [code, expected, loss] = ranking.slice(start, start + 3);
      advice.push({ ...this.#move(code), expected, loss });
    }
    return advice;
  }

  /** @type {api.Solver["choose"]} */
  choose(card, dice, rollsLeft, level = "expert") {
    return this.#move(this.#ask("choose", level, card, dice, rollsLeft)[0]);
  }

  /**
   * Puts a question about the next move to a level.
   *
   * @param {"advise" | "choose"} question
   * @param {string} level
   * @param {api.Card} card
   * @param {api.Dice} dice
   * @param {number} rollsLeft
   */
  #ask(question, level, card, dice, rollsLeft) {
    const decision = this.#decision(card, dice, rollsLeft);
    if (!decision.includes(NONE)) {
      throw new DiceError("card_full", "the card is full, so there is no move");
    }
    return this.#engine.call(question, [this.#level(level), ...decision], "invalid_card");
  }

  /** @param {string} name */
  #findLevel(name) {
    const { levels } = this.#exported;
    const level = levels.find((level) => level.name === name);
    if (level === undefined) {
      const names = levels.map((level) => level.name);
      throw unknown("level", name, names);
    }
    return level;
  }

  /**
   * The engine's number for a level. The first call for a level solves any table that it needs.
   *
   * @param {string} name
   */
  #level(name) {
    const level = this.#findLevel(name);
    let number = this.#levels.get(level);
    if (number === undefined) {
      [number] = this.#engine.call("add_level", encodeLevel(level), "invalid_rules");
      this.#levels.set(level, number);
    }
    return number;
  }

  /** @param {number} code */
  #move(code) {
    return structuredClone(this.#exported.moves[code]);
  }

  /**
   * The points in each row, then the extra payments and the saved rolls.
   *
   * @param {api.Card} card
   */
  #card(card) {
    if (!isPlainObject(card)) {
      const message = `a card is an object of rows and points, not ${show(card)}`;
      throw new DiceError("wrong_type", message);
    }
    const { rows, tables } = this.#exported;
    const { extra_yatzys: extras, saved_rolls: saved, ...written } = card;
    const points = rows.map(() => NONE);
    for (const [name, value] of Object.entries(written)) {
      const index = rows.findIndex((row) => row.name === name);
      if (index < 0) {
        const names = rows.map((row) => row.name);
        throw unknown("row", name, names);
      }
      if (value === null || value === undefined) continue;
      if (!rows[index].points.includes(value)) {
        throw new DiceError("impossible_points", `${name} cannot hold ${show(value)}`);
      }
      points[index] = value;
    }
    const turns = points.filter((value) => value !== NONE).length;
    const mostExtras = tables.extra > 0 ? Math.max(turns - 1, 0) : 0;
    const mostSaved = tables.saves_rolls ? turns * (tables.rolls - 1) : 0;
    return [
      ...points,
      checkInteger("extra_yatzys", extras ?? 0, 0, mostExtras),
      checkInteger("saved_rolls", saved ?? 0, 0, mostSaved),
    ];
  }

  /**
   * A card, then the dice and the rolls left.
   *
   * @param {api.Card} card
   * @param {api.Dice} dice
   * @param {number} rollsLeft
   */
  #decision(card, dice, rollsLeft) {
    const { tables } = this.#exported;
    const encoded = this.#card(card);
    if (typeof dice !== "object" || dice?.length !== tables.dice) {
      const message = `expected a list of ${tables.dice} dice, not ${show(dice)}`;
      throw new DiceError("wrong_dice_count", message);
    }
    const faces = Array.from(dice, (face) => checkInteger("a face", face, 1, FACES));
    const most = tables.rolls - 1 + (card.saved_rolls ?? 0);
    return [...encoded, ...faces, checkInteger("rollsLeft", rollsLeft, 0, most)];
  }
}

/**
 * One instance of the native module.
 *
 * An instance's memory never shrinks. So each solver has its own instance, and the garbage
 * collector frees both together.
 */
class Engine {
  /** @type {WebAssembly.Module | undefined} */
  static #module;
  #native;

  static async start() {
    Engine.#module ??= await WebAssembly.compile(
      await readFile(new URL("./dicecore.wasm", import.meta.url)),
    );
    const { exports } = await WebAssembly.instantiate(Engine.#module);
    return new Engine(/** @type {Native} */ (exports));
  }

  /** @param {Native} native */
  constructor(native) {
    this.#native = native;
  }

  /**
   * Calls a native function with a list of numbers, and returns the list that it answers with.
   *
   * @param {NativeFunction} name
   * @param {number[]} input
   * @param {string} code The error's code, should the function find its input invalid.
   */
  call(name, input, code) {
    const native = this.#native;
    // Any call may grow the memory, which detaches its old buffer. So each view is made afresh.
    const address = native.resize(input.length) >>> 0;
    if (address !== 0) new Float64Array(native.memory.buffer, address, input.length).set(input);
    const status = address === 0 ? OUT_OF_MEMORY : native[name]();
    if (status === OUT_OF_MEMORY) {
      const message = "the table for these rules is too large for WebAssembly's memory";
      throw new DiceError("over_budget", message);
    }
    const output = new Float64Array(native.memory.buffer, native.address() >>> 0, native.length());
    if (status === INVALID) throw new DiceError(code, String.fromCodePoint(...output));
    return Array.from(output);
  }
}

/** @param {URL} url */
async function readFile(url) {
  try {
    if (url.protocol === "file:") {
      // Naming it in a variable keeps a bundler from looking for this module for a browser.
      const fileSystem = "node:fs/promises";
      const fs = await import(/* webpackIgnore: true */ /* @vite-ignore */ fileSystem);
      return /** @type {BufferSource} */ (await fs.readFile(url));
    }
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.arrayBuffer();
  } catch (error) {
    throw new DiceError("unreadable_file", `cannot load ${url}: ${error}`);
  }
}

/** @param {string} name */
async function loadPreset(name) {
  const read = async (/** @type {string} */ file) => {
    const bytes = await readFile(new URL(`./presets/${file}.json`, import.meta.url));
    return JSON.parse(new TextDecoder().decode(bytes));
  };
  const names = await read("index");
  if (!names.includes(name)) throw unknown("preset", name, names);
  return read(name);
}

/**
 * A private copy of exported rules, once they are known to be whole.
 *
 * @param {any} data
 * @returns {Exported}
 */
function checkExport(data) {
  if (!isPlainObject(data) || data.kind !== EXPORT_KIND) {
    const message = `expected a preset's name or the output of dicecore export, not ${show(data)}`;
    throw new DiceError("not_an_export", message);
  }
  if (typeof data.format === "number" && data.format > EXPORT_FORMAT) {
    const message = `these rules are in format ${data.format}, which needs a newer dicecore`;
    throw new DiceError("newer_format", message);
  }
  const { checksum, ...contents } = data;
  const text = sortedJson(contents);
  if (text === undefined || crc32(text) !== checksum) {
    const message = "these exported rules are damaged or were edited: export them again";
    throw new DiceError("damaged_export", message);
  }
  return JSON.parse(text);
}

/**
 * JSON with sorted keys, so that a checksum survives tools that reorder them. It is undefined if
 * the value is no JSON data.
 *
 * @param {unknown} data
 */
function sortedJson(data) {
  const sortKeys = (/** @type {string} */ _key, /** @type {any} */ value) =>
    isPlainObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  try {
    return JSON.stringify(data, sortKeys);
  } catch {
    return undefined;
  }
}

/**
 * The CRC-32 of zlib, which browsers do not offer.
 *
 * @param {string} text
 */
function crc32(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
  }
  return ~crc >>> 0;
}

// The encoders below write what rust/wasm/src/input.rs reads. A list is its length and its items.

/**
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T) => number | number[]} encode
 */
function list(items, encode = Number) {
  return [items.length, ...items.flatMap(encode)];
}

/** @param {Tables} tables */
function encodeTables(tables) {
  const firstRoll = tables.first_roll_scores;
  return [
    [tables.dice, tables.rolls, Number(tables.saves_rolls), Number(tables.forced_order)],
    encodeScores(tables.scores),
    firstRoll === null ? 0 : [1, ...encodeScores(firstRoll)],
    tables.upper_rows,
    list(tables.bonus_steps, (step) => step),
    [tables.alike_row ?? NONE, tables.extra, Number(tables.joker_needs_points)],
  ].flat();
}

/** @param {ScoreTable} scores */
function encodeScores({ points, tiers }) {
  const encodeTier = (/** @type {ScoreTable["tiers"][0][0]} */ [whenOpen, byRow]) => [
    whenOpen,
    ...list(byRow, (offer) => offer ?? NONE),
  ];
  return [...list(points, (row) => list(row)), ...tiers.flatMap((face) => list(face, encodeTier))];
}

/** @param {Level} level */
function encodeLevel({ table, counts_bonus, weight, heuristic }) {
  return [
    [Number(table !== "none"), Number(table === "exact"), Number(counts_bonus), weight],
    heuristic === null ? 0 : [1, ...list(heuristic.keeps), ...list(heuristic.stops)],
  ].flat();
}

/**
 * A whole number of so many bits, as 32-bit words with the lowest first.
 *
 * @param {string} name
 * @param {unknown} value
 * @param {number} bits
 */
function words(name, value, bits) {
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) {
    const message = `${name} must be a BigInt or a safe integer, not ${show(value)}`;
    throw new DiceError("not_an_integer", message);
  }
  const whole = BigInt(/** @type {bigint | number} */ (value));
  if (BigInt.asUintN(bits, whole) !== whole) {
    throw new DiceError("out_of_range", `${name} must be 0 to 2^${bits} - 1, not ${show(value)}`);
  }
  return Array.from({ length: Math.ceil(bits / 32) }, (_, word) =>
    Number(BigInt.asUintN(32, whole >> BigInt(32 * word))),
  );
}

/**
 * @param {string} name
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function checkInteger(name, value, low, high) {
  if (!Number.isInteger(value)) {
    throw new DiceError("not_an_integer", `${name} must be a whole number, not ${show(value)}`);
  }
  if (value < low || value > high) {
    const range = low === high ? low : `${low} to ${high}`;
    throw new DiceError("out_of_range", `${name} must be ${range}, not ${value}`);
  }
  return value;
}

/**
 * @param {string} noun
 * @param {unknown} given
 * @param {string[]} choices
 */
function unknown(noun, given, choices) {
  const message = `there is no ${noun} ${show(given)}; the ${noun}s are ${choices.join(", ")}`;
  return new DiceError(`unknown_${noun}`, message);
}

/** @param {unknown} value */
function isPlainObject(value) {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/**
 * A short description of any value, for a message.
 *
 * @param {unknown} value
 */
function show(value) {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (Object(value) === value) return Object.prototype.toString.call(value);
  const text = typeof value === "string" ? JSON.stringify(value) : String(value);
  return text.length > 40 ? `${text.slice(0, 40)}...` : text;
}
