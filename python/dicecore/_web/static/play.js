// The play loop: it sends moves one at a time, draws each new state, and paces the computer.

import { ApiError, api } from "./api.js";
import { $, button, classes, el, fill, isDialogOpen } from "./dom.js";
import { drawDropDead } from "./drop-dead.js";
import { drawResult, drawReview } from "./result.js";
import { capital, GAME_NAMES, whose } from "./words.js";
import { drawYatzy } from "./yatzy.js";

// Even at the fastest pace, a player gets this long to undo a move, or to see the last one.
const LOOK_SECONDS = 1;
// After this long, the page says that the server is still working.
const SLOW_SECONDS = 0.6;

/** What the page is showing. @type {{state: State | null, pause: number}} */
export const now = { state: null, pause: 0 };

/** @type {Table} */
const table = { hint: null, isFresh: false, act };
let queue = Promise.resolve();
let waiting = 0;
let isMoving = false;
let timer = 0;

/** Runs a task after those before it, and shows any error. @param {() => Promise<unknown>} task */
export function run(task) {
  waiting += 1;
  document.body.dataset.busy = "true";
  queue = queue.then(async () => {
    const slow = setTimeout(() => document.body.classList.add("slow"), SLOW_SECONDS * 1000);
    try {
      await task();
    } catch (error) {
      if (error instanceof ApiError) showProblem(error.message);
      else reportError(error);
    }
    clearTimeout(slow);
    waiting -= 1;
    document.body.classList.remove("slow");
    document.body.dataset.busy = `${waiting > 0}`;
  });
}

/** @param {string} message */
export function showProblem(message) {
  const text = message.startsWith("dicecore") ? message : capital(message);
  if (isDialogOpen()) fill($("dialog-problem"), text).scrollIntoView();
  else fill($("problem"), text, now.state && button("Try again", refresh, { class: "link" }));
}

/** Fetches the game again, since another tab or a console may have moved. */
export function refresh() {
  run(async () => now.state && show(await api("GET", `games/${now.state.id}`)));
}

/** @type {Table["act"]} */
export function act(move) {
  // Clicks on dice wait their turn. Any other move is dropped while one is on its way, so that an
  // impatient click cannot roll twice.
  if (isMoving) return;
  isMoving = typeof move !== "function";
  clearTimeout(timer);
  run(async () => {
    try {
      const action = typeof move === "function" ? move() : move;
      if (action) await send("actions", action, (state) => show(state, action.action !== "undo"));
    } finally {
      if (typeof move !== "function") isMoving = false;
    }
  });
}

/**
 * Posts an answer to the current revision. If that is stale, it shows the game as it is now.
 * @param {string} path @param {object} body @param {(reply: any) => void} use
 */
async function send(path, body, use) {
  const { id, revision } = /** @type {State} */ (now.state);
  try {
    use(await api("POST", `games/${id}/${path}`, { ...body, revision }));
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "stale_revision")) throw error;
    show(await api("GET", `games/${id}`));
  }
}

/** @param {boolean} why */
export function askForHint(why) {
  run(() =>
    send("hint", { why }, (hint) => {
      table.hint = hint;
      table.isFresh = false;
      draw();
    }),
  );
}

/** What the main button does. */
export function go() {
  const state = /** @type {State} */ (now.state);
  if (state.result) run(async () => show(await api("POST", `games/${state.id}/rematch`)));
  else if (state.game.over || state.computer_to_move) act(automaticStep);
  else act({ action: "roll" });
}

/** The step that needs no decision from a person, if there is one now. @returns {Action | null} */
function automaticStep() {
  const state = /** @type {State} */ (now.state);
  if (state.game.over) return state.result ? null : { action: "finish" };
  return state.computer_to_move ? { action: "step" } : null;
}

/** Shows a game. @param {State} state @param {boolean} isFresh Whether its last event is news. */
export function show(state, isFresh = false) {
  const before = now.state;
  now.state = state;
  table.isFresh = isFresh;
  if (before?.revision !== state.revision && !(before && isSameRoll(before, state))) {
    table.hint = null;
  }
  history.replaceState(null, "", `#${state.id}`);
  fill($("problem"));
  draw();
  if (!state.result) $("review").hidden = true;
  else if (before?.id !== state.id || !before.result) drawReview(state);
  schedule();
}

/** Whether only holds lie between two states, so that a hint still applies. @param {State[]} states */
function isSameRoll(...states) {
  const [a, b] = states.map(({ id, game }) => [id, game.events.filter((e) => e.kind !== "hold")]);
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Starts the wait before the page's own next step: the computer's move, or closing the game. */
export function schedule() {
  clearTimeout(timer);
  $("go").classList.remove("counting");
  const { state, pause } = now;
  // Nothing happens behind the player's back.
  if (!state || state.result || state.game.real_dice || document.hidden || isDialogOpen()) return;
  const last = state.game.events.at(-1);
  const endedTurn = last && "scored" in last && last.scored !== null;
  if (state.computer_to_move || state.game.over) {
    const steps = state.game.kind === "drop-dead" ? (endedTurn ? 3 : 1.8) : 1.2;
    const seconds = state.can_undo || state.game.over ? LOOK_SECONDS + 2 * pause : steps * pause;
    $("go").style.setProperty("--wait", `${seconds}s`);
    $("go").classList.toggle("counting", state.can_undo);
    timer = setTimeout(() => act(automaticStep), seconds * 1000);
  } else if (endedTurn && table.isFresh) {
    // A finished turn of Drop Dead stays on the table for a moment.
    timer = setTimeout(() => show(state), (LOOK_SECONDS + pause) * 1000);
  }
}

function draw() {
  const state = /** @type {State} */ (now.state);
  const { game, result } = state;
  const hadFocus = $("board").contains(document.activeElement) && document.activeElement?.id;
  const name = GAME_NAMES[game.kind] ?? game.kind;
  document.title = `${name} · dicecore`;
  fill($("title"), name, el("small", {}, state.rules_name));
  $("welcome").hidden = true;
  $("board").hidden = $("open-rules").hidden = false;
  $("board").className = classes({
    [game.kind]: true,
    "persons-turn": !state.computer_to_move && !game.over,
    finished: result,
  });
  $("fairness").hidden = game.real_dice;

  drawPlayers(state);
  const drawn =
    game.kind === "yatzy"
      ? drawYatzy({ ...state, game }, table)
      : drawDropDead({ ...state, game }, table);
  if (result) drawResult(state, result);
  drawControls(state, drawn);
  drawNote(state, drawn);
  announce(state, drawn);
  // Redrawing replaces the die or the row that had the keyboard's focus.
  if (hadFocus) (document.getElementById(hadFocus) ?? $("go")).focus({ preventScroll: true });
}

/** Tells a screen reader what happened, and when the dice pass to another player.
 * @param {State} state @param {Drawn} drawn */
function announce({ game, result }, drawn) {
  let news = result ? capital(result.outcome) : drawn.news;
  if (!game.over && game.events.at(-1)?.player !== game.player) {
    news = `${news} ${whose(game.players[game.player])} turn.`.trim();
  }
  if ($("announcer").textContent !== news) fill($("announcer"), news);
}

/** @param {State} state */
function drawPlayers({ game }) {
  const chips = game.players.map((name, seat) => {
    const isActive = game.over ? game.winners.includes(seat) : seat === game.player;
    const attributes = { class: classes({ active: isActive, out: game.out.includes(seat) }) };
    return el("li", attributes, el("bdi", {}, name), " ", el("b", {}, game.totals[seat]));
  });
  fill($("players"), ...chips);
}

/** @param {State} state @param {Drawn} drawn */
function drawControls(state, drawn) {
  const { game, result } = state;
  const isOurs = !state.computer_to_move && !game.over && !game.real_dice;
  const hasHold = game.kind === "drop-dead" && game.rules.hold;
  let label = state.computer_to_move
    ? `${whose(game.players[game.player] ?? "")} turn`
    : drawn.roll;
  if (game.over) label = result ? "Play again" : state.can_undo ? "See the result" : "Game over";
  fill($("go"), label);

  /** @param {string} id @param {boolean} isShown @param {boolean} isEnabled */
  const control = (id, isShown, isEnabled) => {
    $(id).hidden = !isShown;
    // Unlike `disabled`, this lets a button keep the keyboard's focus.
    $(id).ariaDisabled = `${!isEnabled}`;
  };
  const canGo = isOurs ? drawn.canRoll : result !== null || state.can_undo;
  control("go", !game.real_dice, canGo);
  control("undo", game.kind === "yatzy" && !result, state.can_undo && !game.real_dice);
  control("bank", hasHold && !result, isOurs && hasHold && game.can_bank);
  control("hint", (game.kind === "yatzy" || hasHold) && !result, isOurs && drawn.canHint);
}

/** @param {State} state @param {Drawn} drawn */
function drawNote(state, drawn) {
  const { hint } = table;
  $("note").className = hint ? "hint" : "";
  if (hint) {
    const canSayWhy = state.game.kind === "yatzy" && !hint.why;
    const why = canSayWhy && button("Why?", () => askForHint(true), { id: "why", class: "link" });
    const estimate = !hint.exact && "(~\u00a0marks an estimate.) ";
    fill($("note"), `${hint.text} `, hint.why && `${hint.why} `, estimate, why);
  } else if (state.game.real_dice) {
    fill($("note"), "This game uses real dice. Resume it with: dicecore play --resume");
  } else {
    const tip = state.computer_to_move || state.game.over ? "" : state.note || drawn.tip;
    if ($("note").textContent !== tip) fill($("note"), tip);
  }
}
