// Tells which functions of some files run for each benchmark, from V8's own coverage.
// runner/reach/script_lens.cpp has the protocol.

import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { Session } from "node:inspector";
import { fileURLToPath } from "node:url";

/** @typedef {{ start: number, end: number, name: string }} Unit */
/** @typedef {import("node:inspector").Profiler.ScriptCoverage} Script */

const path = process.env.BENCHPAIR_REACH ?? "";
const REST = ".";
const [top, ...files] = readFileSync(`${path}.scripts`, "utf8").split("\n").filter(Boolean);
const watched = new Set(files);
const session = new Session();

/** In its own thread, the inspector answers at once.
 * @param {string} method @param {object} [parameters] @returns {any} */
function ask(method, parameters = {}) {
  let answer;
  session.post(method, parameters, (error, result) => {
    if (error) throw error;
    answer = result;
  });
  return answer;
}

/** @param {string[]} words */
function tell(...words) {
  appendFileSync(`${path}.calls`, `${words.join("\t")}\n`);
}

const QUOTED_OR_IDLE = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`)|^\s*(?:\/\/.*|\/\*(?:[^*]|\*(?!\/))*\*\/)?\n/gm;

/** Without the side's folder, and without lines that are blank or only a comment.
 * @param {string} text */
function hashOf(text) {
  const rest = `${text}\n`.replace(QUOTED_OR_IDLE, (_, quoted) => quoted ?? "").replaceAll(top, "");
  return createHash("sha256").update(rest).digest("hex");
}

/** The outermost functions, but for those that wrap the whole module.
 * @param {Script} script @param {string} file @returns {Unit[]} */
function readUnits(script, file) {
  ask("Debugger.enable");
  /** @type {string} */
  const text = ask("Debugger.getScriptSource", { scriptId: script.scriptId }).scriptSource;
  ask("Debugger.disable");
  /** @type {Unit[]} */
  const units = [];
  const texts = new Map([[REST, ""]]);
  let end = 0;
  for (const { functionName, ranges: [{ startOffset, endOffset }] } of script.functions) {
    const isWrapper = !functionName && startOffset < 20 && endOffset > text.trimEnd().length - 5;
    if (isWrapper || startOffset < end || functionName.startsWith("<")) continue;
    const name = functionName.replace(/\s/g, " ") || `(anonymous ${units.length})`;
    texts.set(REST, `${texts.get(REST)}${text.slice(end, startOffset)}`);
    texts.set(name, (texts.get(name) ?? "") + text.slice(startOffset, end = endOffset));
    units.push({ start: startOffset, end, name });
  }
  texts.set(REST, texts.get(REST) + text.slice(end));
  for (const [name, own] of texts) tell("u", file, name, hashOf(own));
  return units;
}

/** By the script's ID. @type {Map<string, Unit[]>} */
const known = new Map();

/** What has run since the last time, each as "FILE\tNAME". */
function take() {
  /** @type {string[]} */
  const ran = [];
  for (const script of /** @type {Script[]} */ (watched.size ? ask("Profiler.takePreciseCoverage").result : [])) {
    const file = script.url.startsWith("file:") ? fileURLToPath(script.url) : script.url;
    if (!watched.has(file)) continue;
    const units = known.get(script.scriptId) ?? readUnits(script, file);
    known.set(script.scriptId, units);
    for (const { ranges: [{ startOffset, endOffset, count }] } of script.functions) {
      const unit = units.find(({ start, end }) => start <= startOffset && endOffset <= end);
      if (count > 0) ran.push(`${file}\t${unit?.name ?? REST}`);
    }
  }
  return ran;
}

/** @type {Set<string>} */
const forEverybody = new Set();

let isWhole = true;

/** The running benchmark does something that coverage may not show in time. */
export function loseTrack() {
  isWhole = false;
}

export function beginBenchmark() {
  isWhole = true;
  for (const unit of take()) forEverybody.add(unit);
}

/** @param {string} name */
export function endBenchmark(name) {
  for (const unit of new Set([...take(), ...forEverybody])) tell("r", name, unit);
  if (watched.size && !isWhole) tell("?", name);
}

if (watched.size) {
  session.connect();
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: true, detailed: false });
}
