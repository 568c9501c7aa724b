// Small pieces of English.

/** @type {Record<string, string>} */
export const GAME_NAMES = { yatzy: "Yatzy", "drop-dead": "Drop Dead" };

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "1 roll", "2 rolls". @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** "You roll", "Ada rolls". @param {string} name @param {string} verb */
export const does = (name, verb) => `${name} ${verb}${name === "You" ? "" : "s"}`;

/** "Your", "Ada's". @param {string} name */
export const whose = (name) => (name === "You" ? "Your" : `${name}’s`);

/** A figure to one decimal, with ~ if it is an estimate. @param {number} n @param {boolean} exact */
export function figure(n, exact, plus = "") {
  const digits = Math.abs(n).toFixed(1);
  const sign = digits === "0.0" ? "" : n < 0 ? "−" : plus;
  return `${exact ? "" : "~"}${sign}${digits}`;
}
