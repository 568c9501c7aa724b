// Runs calls against the built package for in_node.py: JSON in, JSON out.
//
// Each call is [name, ...arguments]. "solve" and "roll" are the package's functions, "get" reads a
// property of the latest solver, and any other name is one of its methods.

import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { solve, roll } = await import(pathToFileURL(`${process.argv[2]}/dicecore.js`).href);
let solver;

async function run([name, ...values]) {
  if (name === "solve") {
    solver = await solve(...values);
    return null;
  }
  if (name === "roll") return roll(...values.map((n) => (typeof n === "string" ? BigInt(n) : n)));
  return name === "get" ? solver[values[0]] : solver[name](...values);
}

const answers = [];
for (const call of JSON.parse(await text(process.stdin))) {
  try {
    answers.push(await run(call));
  } catch (error) {
    if (!(error instanceof Error && error.code)) throw error;
    answers.push({ error: error.code });
  }
}
console.log(JSON.stringify(answers));
