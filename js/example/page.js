// A form for a card and dice. The worker answers each change with the best moves.

/** @import { Advice, Rules } from "../dicecore.d.ts" */

const SHOWN_MOVES = 6;

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const preset = /** @type {HTMLSelectElement} */ (document.getElementById("preset"));
const dice = /** @type {HTMLInputElement} */ (document.getElementById("dice"));
const rollsLeft = /** @type {HTMLInputElement} */ (document.getElementById("rolls-left"));
const card = /** @type {HTMLFieldSetElement} */ (document.getElementById("card"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const table = /** @type {HTMLTableSectionElement} */ (document.getElementById("moves"));

function chooseRules() {
  for (const label of card.querySelectorAll("label")) label.remove();
  showMoves([], "Solving the game…");
  worker.postMessage({ preset: preset.value });
}

function askForAdvice() {
  const filled = [...card.querySelectorAll("select")].filter((row) => row.value !== "");
  const position = {
    card: Object.fromEntries(filled.map((row) => [row.name, Number(row.value)])),
    dice: (dice.value.match(/\d/g) ?? []).map(Number),
    rollsLeft: rollsLeft.valueAsNumber,
  };
  worker.postMessage({ preset: preset.value, position });
}

/** @param {Rules} rules */
function showCard(rules) {
  const upTo = (/** @type {number} */ most) => Array.from({ length: most }, (_, n) => n + 1);
  const turns = rules.rows.length - 1;
  for (const row of rules.rows) addField(row.name, row.points, "open");
  if (rules.extraYatzy > 0) addField("extra_yatzys", upTo(turns), "0");
  if (rules.savedRolls) addField("saved_rolls", upTo(turns * (rules.rolls - 1)), "0");
  dice.value = "116662".slice(0, rules.dice);
  rollsLeft.valueAsNumber = rules.rolls - 1;
}

/**
 * @param {string} name
 * @param {readonly number[]} values
 * @param {string} blank
 */
function addField(name, values, blank) {
  const select = Object.assign(document.createElement("select"), { name });
  select.append(new Option(blank, ""), ...values.map((value) => new Option(String(value))));
  card.appendChild(document.createElement("label")).append(spaced(name), select);
}

/**
 * @param {Advice[]} moves
 * @param {string} message
 */
function showMoves(moves, message) {
  status.textContent = message;
  table.replaceChildren();
  for (const move of moves.slice(0, SHOWN_MOVES)) {
    const row = table.insertRow();
    row.insertCell().textContent =
      "keep" in move ? `keep ${move.keep.join(" ") || "nothing"}` : `write ${spaced(move.write)}`;
    row.insertCell().textContent = move.expected.toFixed(2);
    row.insertCell().textContent = move.loss === 0 ? "best" : move.loss.toFixed(2);
  }
}

/** @param {string} name */
function spaced(name) {
  return name.replaceAll("_", " ");
}

worker.addEventListener("message", ({ data }) => {
  if (data.preset !== preset.value) return;
  if (data.error) {
    showMoves([], data.error);
  } else if (card.elements.length === 0) {
    showCard(data.rules);
    askForAdvice();
  } else if (data.moves) {
    showMoves(data.moves, data.exact ? "These values are exact." : "These values are estimates.");
  }
});
preset.addEventListener("change", chooseRules);
for (const input of [dice, rollsLeft]) input.addEventListener("input", askForAdvice);
card.addEventListener("change", askForAdvice);

const presets = await (await fetch(new URL("../presets/index.json", import.meta.url))).json();
for (const name of presets) preset.add(new Option(name));
chooseRules();
