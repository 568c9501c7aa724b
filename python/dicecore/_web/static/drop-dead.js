// The Drop Dead board: the throw, the dead dice, the scoreboard and the log.

import { $, die, el, fill, table as makeTable } from "./dom.js";
import { counted, does, whose } from "./words.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {State<DropDeadView>} state @param {Table} table @returns {Drawn} */
export function drawDropDead({ game }, { isFresh }) {
  const turns = turnsOf(game.events);
  const latest = turns.at(-1) ?? [];
  const last = latest.at(-1);
  const hasEnded = last !== undefined && last.scored !== null;
  // A turn that has just ended stays on the table, although the next player is already to move.
  const isOnTable = hasEnded ? isFresh || game.over : last?.player === game.player;
  const throws = isOnTable ? latest.filter((event) => event.kind === "throw") : [];
  const turn = isOnTable && last ? last : game;

  const yours = game.over ? "Game over" : `${whose(game.players[game.player])} turn`;
  fill($("status"), isOnTable && hasEnded ? ending(last, game) : yours);
  fill($("substatus"), roundName(game, turn.turn));
  drawDice(throws, game.dice_left, isFresh && last?.kind === "throw");
  const figures = {
    "Dice left": turn.dice_left,
    "This turn": turn.turn_score,
    Throws: throws.length,
  };
  const stats = Object.entries(figures).map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value)),
  );
  $("details").append(el("dl", { class: "stats" }, ...stats));
  drawScores(game, turns);

  const killers = game.rules.killers.join(" or ");
  return {
    roll: `Throw ${counted(game.dice_left, "die", "dice")}`,
    canRoll: true,
    canHint: game.can_bank,
    tip: game.can_bank ? `Bank ${game.turn_score}, or risk it?` : `Any ${killers} dies.`,
    news: last ? describe(last, game) : "",
  };
}

/** The throws and banks, grouped by turn. @param {DropDeadEvent[]} events */
function turnsOf(events) {
  /** @type {DropDeadEvent[][]} */
  const turns = [];
  for (const event of events.filter(({ kind }) => kind !== "resign")) {
    const before = turns.at(-1)?.at(-1);
    if (before?.scored === null && before.player === event.player) turns.at(-1)?.push(event);
    else turns.push([event]);
  }
  return turns;
}

/** @param {DropDeadView} game @param {number} round */
function roundName({ rules, roll_off }, round) {
  if (roll_off.length) return "Roll-off";
  return `Round ${round} ${rules.target ? `· race to ${rules.target}` : `of ${rules.rounds}`}`;
}

/** @param {DropDeadEvent} event @param {DropDeadView} game */
function ending({ kind, player, scored }, { players }) {
  if (kind === "bank") return `${does(players[player], "bank")} ${scored}`;
  return `${does(players[player], "drop")} dead with ${scored}`;
}

/** What a throw came to. @param {DropDeadEvent} event */
function effect({ dead, points }) {
  const deaths = dead.length ? `${dead.length} dead` : "";
  return [deaths, points ? `+${points}` : ""].filter(Boolean).join(", ");
}

/** @param {DropDeadEvent} event @param {DropDeadView} game */
function describe(event, game) {
  const end = event.scored === null ? `${event.turn_score} this turn` : ending(event, game);
  if (event.kind === "bank") return `${end}.`;
  const name = game.players[event.player];
  return `${does(name, "throw")} ${event.faces.join(" ")}: ${effect(event)}. ${end}.`;
}

/** @param {DropDeadEvent} event @param {number} face */
const colour = ({ dead }, face) => (dead.includes(face) ? "dead" : dead.length ? "" : "clean");

/** @param {DropDeadEvent[]} throws @param {number} diceLeft @param {boolean} isFresh */
function drawDice(throws, diceLeft, isFresh) {
  const last = throws.at(-1);
  const killed = last?.faces.filter((face) => last.dead.includes(face)) ?? [];
  const earlier = throws.slice(0, -1).flatMap((event) => event.dead);
  const dead = [...earlier, ...killed].map((face) => die(face, "dead"));
  fill($("details"), el("div", { id: "dead" }, el("span", {}, "Dead"), ...dead));

  const motion = isFresh ? "rolling" : "";
  const dice = last
    ? last.faces.map((face) =>
        last.dead.includes(face) ? die(0, "gap") : die(face, `${colour(last, face)} ${motion}`),
      )
    : Array.from({ length: diceLeft }, () => die(0, "faded"));
  fill($("dice"), ...dice);
  if (isFresh && !calm.matches) {
    const gaps = $("dice").querySelectorAll(".gap");
    const arrivals = dead.slice(earlier.length);
    requestAnimationFrame(() => {
      for (const [n, arrival] of arrivals.entries()) moveFrom(gaps[n], arrival);
    });
  }
}

/** Shows a killer where it was thrown, and then slides it to its place among the dead.
 * @param {Element} gap @param {Element} killer */
function moveFrom(gap, killer) {
  const [from, to] = [gap.getBoundingClientRect(), killer.getBoundingClientRect()];
  const start = {
    translate: `${from.x - to.x}px ${from.y - to.y}px`,
    scale: from.width / (to.width || 1),
    transformOrigin: "0 0",
  };
  const end = { translate: "0 0", scale: 1, transformOrigin: "0 0" };
  killer.animate([start, { ...start, offset: 0.6, easing: "ease-in-out" }, end], 950);
}

/** @param {DropDeadView} game @param {DropDeadEvent[][]} turns */
function drawScores(game, turns) {
  const count = game.rules.target ? game.turn : Math.min(game.rules.rounds, game.turn + 4);
  const rounds = [...Array(count).keys()];
  const board = makeTable(
    ["Round", ...rounds.map((round) => round + 1), "Total"],
    game.players.map((name, seat) => [
      el("bdi", {}, name),
      ...rounds.map((round) => game.scores[seat][round] ?? "·"),
      el("b", {}, game.totals[seat]),
    ]),
  );
  const entries = turns.toReversed().map((turn) => logEntry(turn, game));
  const attributes = { id: "scoreboard", tabindex: 0, "aria-label": "Scoreboard" };
  const scoreboard = el("section", attributes, board);
  const empty = !turns.length && el("li", { class: "muted" }, "Every throw will be listed here.");
  const log = el("ol", { id: "log", tabindex: 0, "aria-label": "Throws" }, ...entries, empty);
  fill($("scores"), scoreboard, log);
  scoreboard.scrollLeft = scoreboard.scrollWidth;
}

/** One turn in the log, with its latest throw first. @param {DropDeadEvent[]} turn
 * @param {DropDeadView} game */
function logEntry(turn, game) {
  const last = turn[turn.length - 1];
  const title =
    last.scored === null ? `${whose(game.players[last.player])} turn` : ending(last, game);
  const lines = turn
    .filter((event) => event.kind === "throw")
    .reverse()
    .map((event) => {
      const dice = event.faces.map((face) => die(face, colour(event, face)));
      const score = el("b", {}, event.turn_score);
      return el("p", {}, el("span", {}, ...dice), el("span", {}, effect(event)), score);
    });
  return el("li", {}, el("h3", {}, title, el("small", {}, `Round ${last.turn}`)), ...lines);
}
