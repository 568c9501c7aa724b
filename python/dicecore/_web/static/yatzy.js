// The Yatzy board: the dice and the score sheet.

import { $, classes, die, el, fill } from "./dom.js";
import { counted, does, whose } from "./words.js";

// A game knows only which faces are kept, and of equal dice it marks the leftmost. So that the die
// which moves is the one that was clicked, the page has its own slots: `shown[slot]` is the index
// of the game's die in that slot, and `priority` lists the slots, those kept first.
/** @type {number[]} */
let shown = [];
/** @type {number[]} */
let priority = [];
/** @type {YatzyView} */
let current;

/** @param {State<YatzyView>} state @param {Table} table @returns {Drawn} */
export function drawYatzy(state, table) {
  const { game } = state;
  const isOurs = !state.computer_to_move && !game.over && !game.real_dice;
  const news = describe(state);
  current = game;
  assignSlots(game);

  const rolls = game.dice.length ? `${counted(game.rolls_left, "roll")} left · ` : "";
  const showsWrite = game.events.at(-1)?.kind === "write";
  fill($("status"), game.over ? "Game over" : `${whose(mover(game))} turn`);
  fill($("substatus"), showsWrite ? news : `${rolls}Turn ${game.turn} of ${game.rows.length}`);
  fill($("details"));
  drawDice(game, table, isOurs);
  fill($("scores"), ...state.sheet.map((half) => sheetHalf(half, state, table, isOurs)));
  $("scores").dataset.players = `${Math.min(game.players.length, 3)}`;

  const isRolled = game.dice.length > 0;
  let tip = game.rolls_left ? "Pick dice to keep and roll again, or pick a row." : "Pick a row.";
  if (!isRolled) tip = game.turn === 1 ? "Roll to begin. The highest total wins." : "";
  let roll = isRolled ? `Roll ${counted(game.dice_to_roll, "die", "dice")}` : "Roll";
  if (!game.dice_to_roll) roll = game.rolls_left ? "All kept" : "No rolls left";
  return { roll, canRoll: game.dice_to_roll > 0, canHint: isRolled, tip, news };
}

/** @param {YatzyView} game */
const mover = (game) => game.players[game.player] ?? "";

/** The last event as a sentence. @param {State<YatzyView>} state */
function describe({ game, sheet }) {
  const event = game.events.at(-1);
  if (!event) return "";
  const name = game.players[event.player] ?? "";
  if (event.kind === "resign") return `${does(name, "resign")}.`;
  if (event.kind === "hold") return `${does(name, "keep")} ${event.faces.join(" ") || "nothing"}.`;
  if (event.kind === "roll") {
    const faces = game.dice.join(" ");
    return `${does(name, "roll")}: ${faces}. ${counted(game.rolls_left, "roll")} left.`;
  }
  const row = sheet.flat().find((line) => line.row === event.row)?.label;
  const extra = event.extra ? `, and ${event.extra} extra!` : ".";
  return `${does(name, "score")} ${event.points} in ${row}${extra}`;
}

/** Swaps equal dice between slots, so that kept ones are in the slots of highest priority.
 * @param {YatzyView} game */
function assignSlots({ dice }) {
  if (!dice.length) return;
  if (shown.length !== dice.length) [shown, priority] = [[...dice.keys()], [...dice.keys()]];
  for (const face of new Set(dice)) {
    const slots = priority.filter((slot) => dice[shown[slot]] === face);
    const indexes = slots.map((slot) => shown[slot]).sort();
    for (const [rank, slot] of slots.entries()) shown[slot] = indexes[rank];
  }
  priority = [...priority.filter(isKept), ...priority.filter((slot) => !isKept(slot))];
}

/** @param {number} slot */
const isKept = (slot) => current.is_held[shown[slot]];

/** The hold that moves one die to or from the kept ones. @param {number} slot
 * @returns {Action | null} */
function toggle(slot) {
  if (!current.dice.length || !current.rolls_left) return null;
  const others = priority.filter((other) => other !== slot);
  const kept = others.filter(isKept);
  const wanted = isKept(slot) ? kept : [...kept, slot];
  // On the border between kept and free, this die is also the one that an undo moves back.
  priority = [...kept, slot, ...others.filter((other) => !isKept(other))];
  return { action: "hold", faces: wanted.map((one) => current.dice[shown[one]]) };
}

/** @param {YatzyView} game @param {Table} table @param {boolean} isOurs */
function drawDice(game, table, isOurs) {
  const last = game.events.at(-1);
  if (!game.dice.length) {
    // Between turns, the dice that were just written stay on the table, faded.
    const written = last?.kind === "write" && last.faces.length === shown.length;
    const faces = written ? shown.map((index) => last.faces[index]) : [];
    const blanks = Array(game.dice_to_roll).fill(0);
    fill($("dice"), ...(written ? faces : blanks).map((face) => die(face, "faded")));
    return;
  }
  const hinted = hintedSlots(game, table.hint);
  // A roll throws the dice that were free, and they were last in priority.
  const thrown = table.isFresh && last?.kind === "roll" ? priority.slice(game.held.length) : [];
  const dice = shown.map((index, slot) => {
    const face = game.dice[index];
    const kept = game.is_held[index] && game.rolls_left > 0;
    const attributes = {
      type: "button",
      id: `die-${slot}`,
      class: classes({ slot: true, hinted: hinted.includes(slot) }),
      "aria-label": `Keep ${face}${hinted.includes(slot) ? ", as hinted" : ""}`,
      "aria-pressed": `${kept}`,
      "aria-disabled": `${!isOurs || !game.rolls_left}`,
      "aria-keyshortcuts": slot + 1,
      click: () => isOurs && table.act(() => toggle(slot)),
    };
    return el("button", attributes, die(face, thrown.includes(slot) ? "rolling" : ""));
  });
  fill($("dice"), ...dice);
}

/** The slots of the dice that a hint says to keep. @param {YatzyView} game @param {Hint?} hint */
function hintedSlots(game, hint) {
  const faces = [...(hint?.move.keep ?? [])];
  return priority.filter((slot) => {
    const place = faces.indexOf(game.dice[shown[slot]]);
    return place >= 0 && faces.splice(place, 1);
  });
}

/** @param {SheetLine[]} lines @param {State<YatzyView>} state @param {Table} table
 * @param {boolean} isOurs */
function sheetHalf(lines, { game }, table, isOurs) {
  const last = game.events.at(-1);
  const column = (/** @type {number} */ seat) =>
    seat === game.player && !game.over ? "mover" : "";

  const rows = lines.map(({ label, row, help, cells, offer }) => {
    const canWrite = isOurs && row !== null && offer !== null;
    const isHinted = row !== null && table.hint?.move.write === row;
    const scores = cells.map((cell, seat) => {
      const isNew = last?.kind === "write" && last.row === row && last.player === seat;
      const attributes = { class: `${column(seat)} ${classes({ new: isNew })}` };
      if (offer === null || seat !== game.player) return el("td", attributes, cell);
      const name = `Score ${offer} in ${label}${isHinted ? ", as hinted" : ""}`;
      const shownOffer = offer === "0" ? offer : `+${offer}`;
      const chip = { class: classes({ offer: true, zero: offer === "0" }) };
      const control = { ...chip, type: "button", id: `row-${row}`, "aria-label": name };
      return el(
        "td",
        attributes,
        canWrite ? el("button", control, shownOffer) : el("span", chip, shownOffer),
      );
    });
    const attributes = {
      class: classes({ sum: row === null, open: canWrite, hinted: isHinted }),
      title: help || null,
      click: () => canWrite && table.act({ action: "write", row }),
    };
    return el("tr", attributes, el("th", { scope: "row" }, label), ...scores);
  });

  const names = game.players.map((name, seat) =>
    el("th", { scope: "col", class: column(seat), title: name }, el("bdi", {}, name)),
  );
  const head = el("thead", {}, el("tr", {}, el("td"), ...names));
  return el("table", { class: "sheet" }, head, el("tbody", {}, ...rows));
}
