// The dialogs that only show something: the rules, the records and the seal.

import { api } from "./api.js";
import { button, closeDialog, el, openDialog, table } from "./dom.js";
import { now, run, show } from "./play.js";
import { capital, GAME_NAMES } from "./words.js";

export function openRules() {
  const { game, rules_name, rules_text, sheet } = /** @type {State} */ (now.state);
  const rows = sheet.flat().filter((line) => line.row);
  const keys =
    game.kind === "yatzy"
      ? "R rolls, a die’s number from the left keeps it, U undoes and H gives a hint."
      : "R throws and, with a hold, B banks and H gives a hint.";
  const scoring = rows.flatMap(({ label, help }) => [el("dt", {}, label), el("dd", {}, help)]);
  openDialog(
    `${GAME_NAMES[game.kind]}: ${rules_name}`,
    ...rules_text.map((paragraph) => el("p", {}, paragraph)),
    rows.length > 0 && el("dl", { class: "rows" }, ...scoring),
    el("p", { class: "muted" }, `Keys: ${keys} Tab and Enter reach everything else.`),
  );
}

export function openFairness() {
  const { commitment, result } = /** @type {State} */ (now.state);
  const how =
    "All the rolls of this game follow from one secret number, the seed, which was drawn at " +
    "random before the first. The computer never sees a roll in advance. The seal is a hash of " +
    "the seed, so no roll can be changed without changing it.";
  const check = "To replay the last finished game and check each roll, run: dicecore verify last";
  openDialog(
    "Fair dice",
    el("p", {}, how),
    el("h3", {}, "The seal (commitment)"),
    el("code", { id: "commitment" }, commitment),
    el("h3", {}, "The seed"),
    result ? el("code", { id: "seed" }, result.seed) : el("p", {}, "Shown when the game is over."),
    el("p", { class: "muted" }, check),
  );
}

export function openRecords() {
  run(async () => {
    /** @type {[Records, Unfinished]} */
    const [{ records, games }, unfinished] = await Promise.all([
      /** @type {Promise<Records>} */ (api("GET", "records")),
      /** @type {Promise<Unfinished>} */ (api("GET", "games")),
    ]);
    const toResume = unfinished.games.map((game) =>
      listed(game, game.saved, button("Resume", resumer(game.id))),
    );
    const latest = games.toReversed().map((game) => listed(game, game.finished, game.unranked));
    openDialog(
      "Records",
      !records.length && el("p", {}, "Finish a game, and your record starts here."),
      ...standings(records),
      ...section("Unfinished games", toResume),
      ...section("Latest games", latest),
      ...unfinished.warnings.map((warning) => el("p", { class: "muted" }, warning)),
    );
  });
}

/** @param {string} id */
const resumer = (id) => () =>
  run(async () => {
    show(await api("GET", `games/${id}`));
    closeDialog();
  });

/** @param {{kind: string, rules: string}} game */
const title = ({ kind, rules }) => `${GAME_NAMES[kind]}, ${rules}`;

/** A table for each set of rules. @param {Standing[]} records */
function standings(records) {
  return [...new Set(records.map(title))].flatMap((name) => {
    const rows = records
      .filter((record) => title(record) === name)
      .map(({ player, against, games, wins, draws, losses, best_total }) => [
        against === "nobody" ? `${player} alone` : `${player} v ${capital(against)}`,
        ...[games, wins, draws, losses, best_total],
      ]);
    return [el("h3", {}, name), table(["", "Games", "Won", "Drawn", "Lost", "Best"], rows)];
  });
}

/** @param {ListedGame} game @param {string} time @param {Node | string | null} extra */
function listed(game, time, extra) {
  const score = game.players.map((name, seat) => `${name} ${game.totals[seat]}`).join(" · ");
  const date = new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  return el("li", {}, el("div", {}, score, el("small", {}, `${title(game)} · ${date}`)), extra);
}

/** @param {string} heading @param {Node[]} items */
const section = (heading, items) =>
  items.length ? [el("h3", {}, heading), el("ul", { class: "games" }, ...items)] : [];
