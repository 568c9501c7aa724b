// Starting a game, and the settings.

import { api } from "./api.js";
import { $, button, closeDialog, die, el, fill, openDialog } from "./dom.js";
import { act, now, run, show, showProblem } from "./play.js";
import { capital, GAME_NAMES } from "./words.js";

/** @type {Record<string, string>} */
const LABELS = {
  level: "Computer’s level",
  rules: "Yatzy rules",
  first: "Who starts",
  pace: "Pace",
};
const GAMES = [
  { kind: "yatzy", faces: [6, 6, 6, 3, 3], blurb: "Roll, keep the best, and fill your card." },
  { kind: "drop-dead", faces: [4, 2, 6, 5, 3], blurb: "Keep throwing until every die is dead." },
];

/** @type {Settings} */
let settings;

/** Fetches the settings, after storing any changes. @param {Record<string, unknown>} [changes] */
export async function loadSettings(changes) {
  settings = await api(changes ? "PATCH" : "GET", "settings", changes);
  now.pause = settings.pause;
}

export function drawWelcome() {
  fill($("game-tiles"), ...tiles());
  $("welcome").hidden = false;
}

function tiles() {
  return GAMES.map(({ kind, faces, blurb }) => {
    const isDead = (/** @type {number} */ face) =>
      kind === "drop-dead" && settings.drop_dead.killers.includes(face);
    const dice = faces.map((face) => die(face, isDead(face) ? "dead" : ""));
    const hand = el("span", { class: "hand", "aria-hidden": "true" }, ...dice);
    const attributes = { type: "button", class: `tile ${kind}`, click: () => openForm(kind) };
    return el("button", attributes, hand, el("b", {}, GAME_NAMES[kind]), blurb);
  });
}

/** Offers the two games, but asks first if one is being played. */
export function openNewGame() {
  const choose = () => openDialog("New game", el("div", { class: "tiles" }, ...tiles()));
  const { state } = now;
  if (!state || state.result || !state.game.events.length) return choose();
  const resign = () => {
    closeDialog();
    act(() => ({ action: "resign" }));
  };
  openDialog(
    "Leave this game?",
    el("p", {}, "It stays saved, and you can resume it from Records."),
    el(
      "div",
      { class: "buttons" },
      !state.game.over && button("Resign it", resign, { id: "resign" }),
      button("Start another", choose, { id: "leave" }),
      button("Keep playing", closeDialog, { class: "primary" }),
    ),
  );
}

export function openSettings() {
  run(async () => {
    await loadSettings();
    /** @param {{target: HTMLSelectElement}} event */
    const change = ({ target }) => run(() => loadSettings({ [target.name]: target.value }));
    const note = "The console shares these. A new pace applies at once, and the rest next game.";
    openDialog(
      "Settings",
      el("div", { class: "fields", change }, ...Object.keys(LABELS).map(setting)),
      el("p", { class: "muted" }, note),
    );
    if (settings.warning) showProblem(settings.warning);
  });
}

/** @param {string} name */
const setting = (name) => menu(name, LABELS[name], settings.choices[name], settings.values[name]);

/** @param {string} name @param {string} label @param {string[]} values @param {string} chosen */
function menu(name, label, values, chosen) {
  const options = values.map((value) =>
    el(
      "option",
      { value, selected: value === chosen },
      value === "standard" ? "Standard (Yahtzee)" : capital(value),
    ),
  );
  return el("label", { class: `field-${name}` }, label, el("select", { name }, ...options));
}

/** @param {string} name @param {string} label @param {string | number} value */
function field(name, label, value, type = "number") {
  return el("label", { class: `field-${name}` }, label, el("input", { name, type, value }));
}

/** @param {string} name @param {string} value @param {Node | string} label */
function choice(name, value, label, checked = false, type = "checkbox") {
  return el("label", { class: "choice" }, el("input", { type, name, value, checked }), label);
}

/** @param {string} kind */
function openForm(kind) {
  run(async () => {
    await loadSettings();
    const opponents = { computer: "The computer", friends: "Friends", alone: "Alone" };
    const radios = Object.entries(opponents).map(([value, label]) =>
      choice("against", value, label, value === "computer", "radio"),
    );
    /** @param {SubmitEvent} event */
    const submit = (event) => {
      event.preventDefault();
      // A double click submits twice, and by then the first has closed the dialog.
      run(async () => form.checkVisibility() && start(kind, new FormData(form)));
    };
    const form = el(
      "form",
      { id: "setup", class: "fields", submit },
      el("fieldset", { class: "segments", "aria-label": "Play against" }, ...radios),
      field("name", "Your name", localStorage.getItem("name") ?? "You", "text"),
      field("friends", "Friends’ names, with commas between", "Friend", "text"),
      ...(kind === "yatzy" ? [setting("level"), setting("rules")] : []),
      setting("first"),
      ...(kind === "yatzy" ? [] : variantFields()),
      el("button", { class: "primary" }, "Start"),
    );
    openDialog(GAME_NAMES[kind], form);
  });
}

function variantFields() {
  const usual = settings.drop_dead;
  const killers = [1, 2, 3, 4, 5, 6].map((face) =>
    choice("killers", `${face}`, die(face), usual.killers.includes(face)),
  );
  const more = el(
    "div",
    { class: "fields" },
    el(
      "fieldset",
      { class: "killers" },
      el("legend", {}, "Killers: the faces that die"),
      ...killers,
    ),
    field("dice", "Dice", usual.dice),
    field("rounds", "Rounds", usual.rounds),
    field("target", "Or race to a total of", ""),
    field("ante", "Ante", usual.ante),
    choice("mud", "on", "Mud: surviving dice always score"),
    choice("roll-off", "on", "Settle a tie with a roll-off"),
  );
  return [
    choice("hold", "on", "With a hold: bank a turn’s score, or risk losing it"),
    el("details", {}, el("summary", {}, "More variants"), more),
  ];
}

/** @param {FormData} form */
function variant(form) {
  const numbers = ["dice", "rounds", "target", "ante"].filter((name) => form.get(name));
  return {
    ...Object.fromEntries(numbers.map((name) => [name, Number(form.get(name))])),
    killers: form.getAll("killers").map(Number),
    hold: form.has("hold"),
    mud: form.has("mud"),
    tie: form.has("roll-off") ? "roll-off" : "split",
  };
}

/** @param {string} kind @param {FormData} form */
async function start(kind, form) {
  const name = `${form.get("name")}`.trim() || "You";
  const typed = `${form.get("friends")}`.split(",").filter((friend) => friend.trim());
  const friends = typed.length ? typed : ["Friend"];
  const others = { computer: ["computer"], friends }[`${form.get("against")}`] ?? [];
  const chosen = [...form].filter(([key]) => key in LABELS);
  const request = { kind, players: [name, ...others], ...Object.fromEntries(chosen) };
  const rules = kind === "yatzy" ? {} : { rules: variant(form) };
  show(await api("POST", "games", { ...request, ...rules }));
  closeDialog();
  $("go").focus();
  localStorage.setItem("name", name);
  const changed = chosen.filter(([key, value]) => settings.values[key] !== value);
  if (changed.length) await loadSettings(Object.fromEntries(changed));
}
