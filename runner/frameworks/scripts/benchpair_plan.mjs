// What bench-run asks of a JavaScript harness, and how that answers. plugin.hpp has the protocol.
import { appendFileSync, closeSync, existsSync, openSync, readFileSync, readSync, realpathSync, writeFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";

/** @typedef {{ iterations: number, warmUps: number, readings: number, ms: number, isBrief: boolean }} Dose */
/** @typedef {{ ms: number[], calls: number } | { error: string }} Outcome */
/** @typedef {typeof import("./benchpair_reach.mjs") | undefined} Reach */

const { BENCHPAIR_LIST: listing, BENCHPAIR_PIPES: pipes, BENCHPAIR_PLAN: planFile } = process.env;
export const SEPARATOR = " > ";
export const isSeries = "BENCHPAIR_SERIES" in process.env;
/** In lockstep, half of any time is the other side's. */
export const stretch = pipes ? 2 : 1;
export const script = existsSync(process.argv[1] ?? "") ? realpathSync(process.argv[1]) : "";

/** @type {Map<string, Dose>} */
export const plan = new Map((planFile ? readFileSync(planFile, "utf8") : "").split("\n").filter(Boolean).map((line) => {
  const words = line.split(" ");
  const [iterations, warmUps, readings, ms, brief] = words.slice(0, 5).map(Number);
  return [words.slice(5).join(" "), { iterations, warmUps, readings, ms, isBrief: brief === 1 }];
}));

/** It has to be called before the code under test is loaded. @returns {Promise<Reach>} */
export async function watchReach() {
  return process.env.BENCHPAIR_REACH ? import("./benchpair_reach.mjs") : undefined;
}

/** The file of a package as the script gets it; none in a process that lacks it, such as npm's. @param {string} name */
export function resolveAsScript(name) {
  try {
    // Node has not yet added the ending, or a folder's index.js.
    return createRequire(script ? `${script}/` : process.argv[1]).resolve(name);
  } catch {
    return undefined;
  }
}

/** @type {Map<string, number>} */
const namesakes = new Map();

/** As "src/sort.bench.ts > group > name", and numbered if it is not the first.
 * @param {string[]} levels @param {string} [file] */
export function nameFor(levels, file = script || process.argv[1]) {
  const name = [relative(process.env.BENCHPAIR_ROOT ?? "", file), ...levels].join(SEPARATOR).replace(/\s/g, " ");
  namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
  return namesakes.get(name) === 1 ? name : `${name} #${namesakes.get(name)}`;
}

/** @param {string} mark @param {string} name @param {() => boolean} [hasStopwatch] */
export function listAs(mark, name, hasStopwatch = () => true) {
  if (listing) appendFileSync(listing, `${mark}${name}\n${hasStopwatch() ? "" : `?${name}\n`}`);
}

/** @param {string} line */
function meetOtherSide(line) {
  if (!pipes) return;
  const requests = openSync(`${pipes}/requests`, "r");
  appendFileSync(`${pipes}/replies`, `${line}\n`);
  readSync(requests, Buffer.alloc(1));
  closeSync(requests);
}

/** @param {string} name @param {Outcome} outcome */
export function report(name, outcome, wallMs = 0) {
  appendFileSync(process.env.BENCHPAIR_RESULTS ?? "", `${JSON.stringify({ name, ...outcome, wallMs })}\n`);
}

/** Returns the function that ends it, which returns its length in ms. @param {string} name */
export function beginTimedPart(name) {
  meetOtherSide(name);
  const began = process.hrtime.bigint();
  return () => {
    const ended = process.hrtime.bigint();
    meetOtherSide("");
    writeFileSync(process.env.BENCHPAIR_WINDOW ?? "", `${began} ${ended}`);
    return Number(ended - began) / 1e6;
  };
}

/** @param {any} error @returns {Outcome} */
export function failure(error) {
  return { error: String(error?.message ?? error ?? "it did not run") };
}

/** @param {string} harness @param {string} why @returns {never} */
export function refuse(harness, why) {
  writeSync(2, `benchpair does not know this version of ${harness}: ${why}\n`);
  return process.abort();
}
