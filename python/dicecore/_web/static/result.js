// The end of a game: who won, the records, and Yatzy's review.

import { api } from "./api.js";
import { $, die, el, fill, svg, table } from "./dom.js";
import { capital, counted, does, figure, whose } from "./words.js";

/** @param {State} state @param {Result} result */
export function drawResult({ game }, result) {
  const facts = [];
  for (const [seat, name] of game.players.entries()) {
    const [best, payout] = [result.best_rounds[seat], result.payouts[seat]];
    if (best !== null) facts.push(`${whose(name)} best round: ${best}.`);
    if (payout) facts.push(`${does(name, "take")} ${payout.toLocaleString()} from the pot.`);
  }
  const note = result.unranked && `This game sets no records (${result.unranked}).`;
  fill($("status"), capital(result.outcome));
  fill($("substatus"), [...facts, note].filter(Boolean).join(" "));
  fill($("dice"));
  fill($("details"), ...result.standings.map(standing));
}

/** @param {Standing} record */
function standing(record) {
  const isAlone = record.against === "nobody";
  const figures = isAlone
    ? { Games: record.games, Best: record.best_total }
    : { Won: record.wins, Drawn: record.draws, Lost: record.losses, Best: record.best_total };
  const stats = Object.entries(figures).map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value)),
  );
  const against = isAlone ? "alone" : `against ${capital(record.against)}`;
  const caption = el("h3", {}, `${whose(record.player)} record ${against}`);
  return el("div", { class: "standing" }, caption, el("dl", { class: "stats" }, ...stats));
}

/** Fetches and shows the review. It can be slow, so the rest of the page does not wait for it.
 * @param {State} state */
export async function drawReview({ id, game, computers }) {
  const body = el("div", { class: "pending" }, "Going over the game…");
  fill($("review"), el("h2", {}, "Luck or skill?"), body);
  $("review").hidden = game.kind !== "yatzy";
  if (game.kind !== "yatzy") return;
  try {
    /** @type {Review} */
    const { players, rounds } = await api("GET", `games/${id}/review`);
    const people = players.filter((_, seat) => !computers[seat]);
    const seat = Math.max(computers.indexOf(null), 0);
    const isExact = players.every((player) => player.exact);
    const totals = accounts(players, game.out.length > 0);
    fill(
      body,
      el("div", { class: "overview" }, totals, chart(rounds, players[seat].name, seat)),
      ...people.map(mistakes),
      !isExact && el("p", { class: "muted" }, "~ marks an estimate."),
    );
  } catch (error) {
    fill(body, `There is no review: ${/** @type {Error} */ (error).message}`);
  }
  body.className = "";
}

/** Each total, split into what was expected, luck and loss.
 * @param {PlayerReview[]} players @param {boolean} someoneResigned */
function accounts(players, someoneResigned) {
  /** @param {string} name @param {(player: PlayerReview) => number} value */
  const line = (name, value, plus = "") => [
    name,
    ...players.map((player) => figure(value(player), player.exact, plus)),
  ];
  const gambles = players.some((player) => player.gambled > 0);
  const levels = players.map((player) => capital(player.level ?? "–"));
  const rows = [
    line("Expected with best play", (player) => player.expected),
    line("Luck of the dice", (player) => player.luck, "+"),
    line("Lost to mistakes", (player) => -player.loss),
    ...(gambles ? [line("Spent on gambles to win", (player) => -player.gambled)] : []),
    someoneResigned
      ? line("Expected when play stopped", (player) => player.total)
      : ["Total", ...players.map((player) => el("b", {}, Math.round(player.total)))],
    ...(players.some((player) => player.level) ? [["Played like", ...levels]] : []),
  ];
  const names = players.map((player) => el("bdi", {}, player.name));
  return el("div", { class: "scrolls" }, table(["", ...names], rows));
}

/** One player's chance of winning after each round.
 * @param {RoundChances[]} rounds @param {string} name @param {number} seat */
function chart(rounds, name, seat) {
  if (rounds.length < 2) return null;
  const [left, right, top, bottom] = [38, 390, 10, 150];
  const x = (/** @type {number} */ n) => left + ((right - left) * n) / (rounds.length - 1);
  const y = (/** @type {number} */ share) => bottom - (bottom - top) * share;
  const line = rounds.map(({ shares }, n) => `${x(n)},${y(shares[seat])}`).join(" ");
  const texts = rounds.map(({ round, shares, exact }) => {
    const when = round ? `After round ${round}` : "At the start";
    return `${when}: ${exact ? "" : "~"}${Math.round(100 * shares[seat])}%`;
  });
  const grid = [0, 0.5, 1].flatMap((share) => [
    svg("line", { x1: left, x2: right, y1: y(share), y2: y(share) }),
    svg("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, `${100 * share}%`),
  ]);
  const points = rounds.flatMap(({ round, shares, exact }, n) => [
    svg("text", { x: x(n), y: bottom + 16, "text-anchor": "middle" }, round || ""),
    svg(
      "circle",
      { cx: x(n), cy: y(shares[seat]), r: 3.5, class: exact ? "exact" : "" },
      svg("title", {}, texts[n]),
    ),
  ]);
  const picture = svg(
    "svg",
    { viewBox: "0 0 400 172", role: "img", "aria-label": texts.join(". ") },
    ...grid,
    svg("polygon", { points: `${left},${bottom} ${line} ${right},${bottom}` }),
    svg("polyline", { points: line }),
    ...points,
  );
  const estimates = rounds.some(({ exact }) => !exact) ? " Hollow points are estimates." : "";
  const caption = `${whose(name)} chance of winning after each round.${estimates}`;
  return el("figure", { id: "chart" }, picture, el("figcaption", {}, caption));
}

/** @param {PlayerReview} player */
function mistakes({ name, mistakes }) {
  if (!mistakes.length) return el("h3", {}, `${name} made no mistakes.`);
  const cards = mistakes.map((mistake) =>
    el(
      "li",
      {},
      el(
        "h4",
        {},
        `Turn ${mistake.turn}, ${counted(mistake.rolls_left, "roll")} left`,
        el("b", {}, figure(-mistake.loss, mistake.exact)),
      ),
      el("p", { class: "hand" }, ...mistake.dice.map((face) => die(face))),
      el("p", {}, el("span", { class: "muted" }, "Played: "), mistake.played),
      el("p", {}, el("span", { class: "muted" }, "Better: "), el("b", {}, mistake.best)),
      el("p", { class: "muted" }, `${capital(mistake.reason)}.`),
      el(
        "details",
        {},
        el("summary", {}, "The position"),
        el("p", {}, `Open rows: ${mistake.open_rows.join(", ")}.`),
        el("code", {}, mistake.code),
      ),
    ),
  );
  const heading = el("h3", {}, `${whose(name)} costliest mistakes`);
  return el("div", {}, heading, el("ol", { class: "mistakes" }, ...cards));
}
