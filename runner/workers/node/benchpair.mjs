// The benchpair worker library for Node 18 and later. One file, no dependencies. MIT licence.
//
//   await serve({
//     sort: { input: (size) => makeInput(size), run: (input) => input.toSorted(), digest: (result) => result[0] },
//   });
import { createHash } from "node:crypto";
import { readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * @typedef {object} Workload
 * @property {(size: number) => any} input Untimed. Every call reuses its result, so `run` must not change it.
 * @property {(input: any) => any} run Timed. A promise is awaited.
 * @property {(result: any) => unknown} [digest] Must be the same on both sides. By default, the whole result.
 */
/** @typedef {(input: string) => string | Promise<string>} Transform Throwing rejects the input. */
/** @typedef {{ name: string, workload: Workload, inputs: Map<number, any>, isAsync?: boolean }} Entry */

const REQUESTS = 3;
const REPLIES = 4;
const CONTROL_STEPS = 1_000_000;

// Global, because the other side's script may import its own copy of this file.
/** @type {{ entries: Entry[], serving: boolean, kept: unknown }} */
const state = (/** @type {any} */ (globalThis)[Symbol.for("benchpair")] ??= { entries: [], serving: false, kept: null });

/**
 * The collector, where each batch is to begin with an empty young generation: under --expose-gc, and
 * where only the median batch counts. That would else flip between those with a collection and without.
 * @returns {((options: { type: string }) => void) | undefined}
 */
function collector() {
  const { gc } = /** @type {any} */ (globalThis);
  if (gc || process.env.BENCHPAIR_TYPICAL_BATCH !== "1") return gc;
  setFlagsFromString("--expose-gc");
  return runInNewContext("gc");
}
const collect = collector();

/** A chain of dependent steps that touches no memory, so that only the machine changes its time. */
function control() {
  let value = 1;
  for (let i = 0; i < CONTROL_STEPS; i++) value = Math.imul(value ^ (value >>> 7), 0x2c1b3c6d);
  return value;
}

/** @param {() => unknown} work */
async function timed(work) {
  const start = process.hrtime.bigint();
  state.kept = await work();
  return { ms: Number(process.hrtime.bigint() - start) / 1e6 };
}

/** @param {Entry} entry @param {number} size */
async function inputOf(entry, size) {
  if (!entry.inputs.has(size)) {
    entry.inputs.set(size, await entry.workload.input(size));
    const first = entry.workload.run(entry.inputs.get(size));
    entry.isAsync = typeof first?.then === "function";
    await first;
  }
  return entry.inputs.get(size);
}

/** @param {Entry} entry @param {number} size */
async function digestOf(entry, size) {
  const result = await entry.workload.run(await inputOf(entry, size));
  const value = entry.workload.digest ? entry.workload.digest(result) : result;
  const text = typeof value === "object" ? JSON.stringify(value, plain) : String(value);
  return { digest: text.length > 64 ? createHash("sha256").update(text).digest("hex") : text };
}

/** JSON would print every Map and Set as {}, and refuse a bigint. @param {string} _ @param {unknown} value */
function plain(_, value) {
  if (value instanceof Map || value instanceof Set) return [...value];
  return typeof value === "bigint" ? String(value) : value;
}

/** @param {Entry} entry @param {number} size @param {number} repetitions */
async function batch(entry, size, repetitions) {
  const input = await inputOf(entry, size);
  const { run } = entry.workload;
  collect?.({ type: "minor" });
  if (entry.isAsync) {
    return timed(async () => {
      for (let i = 0; i < repetitions; i++) state.kept = await run(input);
    });
  }
  return timed(() => {
    for (let i = 0; i < repetitions; i++) state.kept = run(input);
  });
}

/** @param {string} folder @param {Transform | undefined} transform */
async function corpus(folder, transform) {
  if (!transform) throw new Error("the corpus tools need serve(workloads, { transform })");
  const bytes = readFileSync(`${folder}/inputs`);
  /** @type {string[]} */
  const inputs = [];
  for (let at = 0; at < bytes.length; ) {
    const start = bytes.indexOf("\n", at) + 1;
    at = start + Number(bytes.toString("ascii", at, start));
    inputs.push(bytes.toString("utf8", start, at));
  }
  /** @type {[string, unknown][]} */
  const results = [];
  const reply = await timed(async () => {
    for (const input of inputs) {
      try {
        const output = transform(input);
        results.push(["+", typeof output === "string" ? output : await output]);
      } catch (error) {
        results.push(["-", error]);
      }
    }
  });
  const records = results.map(([mark, text]) => `${mark}${Buffer.byteLength(String(text))}\n${text}`);
  writeFileSync(`${folder}/outputs`, records.join(""));
  return reply;
}

/** Runs the other side's script, whose `serve` only adds its workloads. @param {string} json */
async function load(json) {
  const { directory, arguments: [script, ...rest] } = JSON.parse(json);
  const ours = { directory: process.cwd(), argv: process.argv };
  process.chdir(directory);
  process.argv = [process.execPath, resolve(script), ...rest];
  await import(pathToFileURL(resolve(script)).href);
  process.chdir(ours.directory);
  process.argv = ours.argv;
}

/** @param {string} request @param {Transform | undefined} transform */
async function answer(request, transform) {
  const [verb, ...words] = request.split(" ");
  if (verb === "load") await load(words.join(" "));
  if (verb === "hello" || verb === "load") {
    return { protocol: 1, loads: true, workloads: state.entries.map((entry) => entry.name) };
  }
  if (verb === "control") return timed(control);
  if (verb === "corpus") return corpus(words.join(" "), transform);
  const [index, size, repetitions] = words.map(Number);
  const entry = state.entries[index];
  return verb === "digest" ? digestOf(entry, size) : batch(entry, size, repetitions);
}

/** The next request, or null at their end. bench-run sends one at a time. */
function nextRequest() {
  const buffer = Buffer.alloc(1 << 16);
  let length = 0;
  while (length === 0 || buffer[length - 1] !== 0x0a) {
    const count = readSync(REQUESTS, buffer, length, buffer.length - length, null);
    if (count === 0) return null;
    length += count;
  }
  return buffer.toString("utf8", 0, length - 1);
}

/**
 * Answers bench-run until it is done, and exits.
 * @param {Record<string, Workload>} workloads
 * @param {{ transform?: Transform }} [options] `transform` is the implementation for the corpus tools.
 */
export async function serve(workloads, { transform } = {}) {
  for (const [name, workload] of Object.entries(workloads)) state.entries.push({ name, workload, inputs: new Map() });
  if (state.serving) return;
  state.serving = true;
  if (!process.env.BENCHPAIR_WORKER) {
    console.error("This is a benchpair worker. Run it with: bench-run --measure worker COMMAND");
    process.exit(64);
  }
  for (let request; (request = nextRequest()) !== null; ) {
    const reply = await answer(request, transform).catch((error) => ({ error: String(error?.stack ?? error) }));
    writeSync(REPLIES, `${JSON.stringify(reply)}\n`);
  }
  process.exit(0);
}
