// The parts of the API's JSON that the page reads. ../models.py defines them.

interface GameView {
  players: string[];
  player: number;
  turn: number;
  totals: number[];
  winners: number[];
  out: number[];
  over: boolean;
  real_dice: boolean;
}

interface YatzyEvent {
  kind: "roll" | "hold" | "write" | "resign";
  player: number;
  faces: number[];
  row: string;
  points: number;
  extra: number;
}

interface YatzyView extends GameView {
  kind: "yatzy";
  rows: string[];
  dice: number[];
  held: number[];
  is_held: boolean[];
  dice_to_roll: number;
  rolls_left: number;
  events: YatzyEvent[];
}

interface DropDeadEvent {
  kind: "throw" | "bank" | "resign";
  player: number;
  turn: number;
  scored: number | null;
  faces: number[];
  dead: number[];
  points: number;
  turn_score: number;
  dice_left: number;
}

interface DropDeadRules {
  dice: number;
  killers: number[];
  hold: boolean;
  rounds: number;
  target: number | null;
  ante: number;
}

interface DropDeadView extends GameView {
  kind: "drop-dead";
  rules: DropDeadRules;
  dice_left: number;
  turn_score: number;
  can_bank: boolean;
  roll_off: number[][];
  scores: number[][];
  events: DropDeadEvent[];
}

interface SheetLine {
  label: string;
  row: string | null;
  help: string;
  cells: (string | null)[];
  offer: string | null;
}

interface Standing {
  kind: string;
  rules: string;
  player: string;
  against: string;
  games: number;
  wins: number;
  draws: number;
  losses: number;
  best_total: number;
  best_round: number | null;
}

interface Result {
  outcome: string;
  seed: string | null;
  unranked: string | null;
  best_rounds: (number | null)[];
  payouts: number[];
  standings: Standing[];
}

interface State<View = YatzyView | DropDeadView> {
  id: string;
  revision: string;
  game: View;
  rules_name: string;
  rules_text: string[];
  computers: (string | null)[];
  computer_to_move: boolean;
  can_undo: boolean;
  commitment: string | null;
  sheet: SheetLine[][];
  note: string;
  result: Result | null;
}

interface Action {
  action: "roll" | "hold" | "write" | "undo" | "bank" | "step" | "resign" | "finish";
  faces?: number[];
  row?: string;
}

interface Hint {
  move: { keep?: number[]; write?: string; bank?: boolean };
  text: string;
  why: string | null;
  exact: boolean;
}

interface Settings {
  values: Record<string, string>;
  choices: Record<string, string[]>;
  pause: number;
  drop_dead: DropDeadRules;
  warning: string | null;
}

interface Mistake {
  turn: number;
  dice: number[];
  rolls_left: number;
  open_rows: string[];
  code: string;
  played: string;
  best: string;
  loss: number;
  reason: string;
  exact: boolean;
}

interface PlayerReview {
  name: string;
  total: number;
  expected: number;
  luck: number;
  loss: number;
  gambled: number;
  level: string | null;
  exact: boolean;
  mistakes: Mistake[];
}

interface RoundChances {
  round: number;
  shares: number[];
  exact: boolean;
}

interface Review {
  players: PlayerReview[];
  rounds: RoundChances[];
}

interface ListedGame {
  kind: string;
  rules: string;
  players: string[];
  totals: number[];
}

interface Unfinished {
  games: (ListedGame & { id: string; saved: string })[];
  warnings: string[];
}

interface Records {
  records: Standing[];
  games: (ListedGame & { finished: string; unranked: string | null })[];
}

/** What a game's board needs from the play loop. */
interface Table {
  /** The hint for the current state, if one was asked for. */
  hint: Hint | null;
  /** Whether the last event has just happened, and so should be animated. */
  isFresh: boolean;
  /** Sends a move, which is worked out once earlier clicks have been answered. */
  act(move: Action | (() => Action | null)): void;
}

/** What a game's board tells the play loop once it is drawn. */
interface Drawn {
  /** The main button's label, and whether a person could press it now. */
  roll: string;
  canRoll: boolean;
  canHint: boolean;
  /** What a new player should do next. */
  tip: string;
  /** The last event, for a screen reader. */
  news: string;
}
