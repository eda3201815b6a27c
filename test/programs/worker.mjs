// A worker whose argument chooses its implementation: linear, quadratic or wrong.
import { serve } from "../../runner/workers/node/benchpair.mjs";

const LARGEST_SIZE = 1024;
const mode = process.argv[2];

/** @param {number} size */
function run(size) {
  let state = 1;
  for (let i = size * (mode === "quadratic" ? size : LARGEST_SIZE); i > 0; i--) state = Math.imul(state, 31) ^ i;
  return { state, size: size + (mode === "wrong" ? 1 : 0) };
}

/** @param {string} text */
function transform(text) {
  if (text === "bad") throw new Error("not this one");
  if (text === mode) process.exit(5);
  return `${text}!`;
}

console.log("what a worker prints is not a reply");
await serve({ work: { input: (size) => size, run, digest: (result) => result.size } }, { transform });
