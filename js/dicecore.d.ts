/**
 * A scorecard: the points in each filled row, by the row's name. An open row is left out, or null.
 * The keys `extra_yatzys` and `saved_rolls` count those, if there are any.
 */
export type Card = Readonly<Record<string, number | null | undefined>>;

/** The faces on the table, each 1 to 6, in any order. */
export type Dice = ArrayLike<number>;

/** Keep these faces and roll the other dice, or end the turn by writing the dice in this row. */
export type Move = { keep: number[] } | { write: string };

/** A move, the final total to expect after it, and how much less that is than after the best. */
export type Advice = Move & { expected: number; loss: number };

/** What a front end needs to know of the rules. */
export interface Rules {
  readonly name: string;
  /** How many dice are thrown. */
  readonly dice: number;
  /** The rolls in a turn. */
  readonly rolls: number;
  /** Whether the rolls that a turn leaves unused are saved for later turns. */
  readonly savedRolls: boolean;
  /** What each extra Yatzy pays, or 0. */
  readonly extraYatzy: number;
  /** The rows of the card, in order, each with the points that it can hold. */
  readonly rows: readonly { readonly name: string; readonly points: readonly number[] }[];
  /** The levels that `choose` takes, weakest first. */
  readonly levels: readonly string[];
}

/** What every function here throws for bad input. Nothing has changed, and later calls work. */
export class DiceError extends Error {
  /** Names the cause, for a program. The message is for a person. */
  readonly code: string;
}

/** A solved game. Its memory is freed when the solver is collected as garbage. */
export interface Solver {
  readonly rules: Rules;
  /** False under large rules, where every value is an estimate. */
  readonly exact: boolean;

  /** The final total to expect from a card between turns, or from an empty one, under best play. */
  expected(card?: Card): number;

  /** The rows that the dice may be written in, with the points that they would score there. */
  options(card: Card, dice: Dice, rollsLeft: number): Record<string, number>;

  /** Every legal move, best first. `rollsLeft` counts saved rolls too. */
  advise(card: Card, dice: Dice, rollsLeft: number): Advice[];

  /** The move that a computer level plays; by default, Expert's. */
  choose(card: Card, dice: Dice, rollsLeft: number, level?: string): Move;
}

/**
 * Solves a game. The work is done on the calling thread, so a page should call this in a worker.
 *
 * @param rules A preset's name ("standard" by default), or the parsed output of `dicecore export`.
 */
export function solve(rules?: string | object): Promise<Solver>;

/** The five dice of one roll of one game of a seed. They are those of Python's `DiceStream`. */
export function roll(
  seed: bigint | number,
  game: bigint | number,
  number: bigint | number,
): Promise<number[]>;
