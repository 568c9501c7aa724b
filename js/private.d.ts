// The types that only dicecore.js needs: what `dicecore export` writes, and the native module.

import type { Move, Rules } from "./dicecore.d.ts";

export interface Exported {
  name: string;
  rows: Rules["rows"];
  tables: Tables;
  levels: Level[];
  /** The move that each of the engine's codes stands for. */
  moves: Move[];
}

/** rust/core/src/yatzy/game/tables.rs describes each field. */
export interface Tables {
  dice: number;
  rolls: number;
  saves_rolls: boolean;
  forced_order: boolean;
  scores: ScoreTable;
  first_roll_scores: ScoreTable | null;
  upper_rows: number;
  bonus_steps: [number, number][];
  alike_row: number | null;
  extra: number;
  joker_needs_points: boolean;
}

export interface ScoreTable {
  points: number[][];
  tiers: [number, (number | null)[]][][];
}

export interface Level {
  name: string;
  table: "none" | "exact" | "estimate";
  counts_bonus: boolean;
  weight: number;
  heuristic: { keeps: number[]; stops: number[] } | null;
}

export type NativeFunction =
  | "set_rules"
  | "add_level"
  | "expected"
  | "options"
  | "advise"
  | "choose"
  | "roll";

export type Native = Record<NativeFunction | "address" | "length", () => number> & {
  memory: WebAssembly.Memory;
  resize(length: number): number;
};
