// Solving takes a moment, so it happens here and the page stays responsive.

import { solve } from "../dicecore.js";

/** @type {{preset: string, solving: ReturnType<typeof solve>} | undefined} */
let latest;

addEventListener("message", async ({ data: { preset, position } }) => {
  if (latest === undefined || latest.preset !== preset) {
    latest = { preset, solving: solve(preset) };
  }
  try {
    const solver = await latest.solving;
    const moves = position && solver.advise(position.card, position.dice, position.rollsLeft);
    postMessage({ preset, rules: solver.rules, exact: solver.exact, moves });
  } catch (error) {
    postMessage({ preset, error: error instanceof Error ? error.message : String(error) });
  }
});
