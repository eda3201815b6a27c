// Loaded into every Node process of `vitest bench`. It lets bench-run list the benchmarks, and run
// some of them for a count of calls. Its variables are those of benchpair_pytest.py, and
// BENCHPAIR_RESULTS names a file that gets one line of JSON for each result.
//
// Versions 4 and 5 report in different ways, but both leave the timing to tinybench, so that is
// where it takes hold.

import { appendFileSync, closeSync, existsSync, openSync, readFileSync, readSync, realpathSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";

/** @typedef {any} Loose Something of vitest's or tinybench's, whose type differs between versions. */

const { BENCHPAIR_LIST: listing, BENCHPAIR_PIPES: pipes, BENCHPAIR_PLAN: planFile } = process.env;
const CALIBRATION_MS = 40;
const SEPARATOR = " > ";
const global = /** @type {Loose} */ (globalThis);
const script = existsSync(process.argv[1] ?? "") ? realpathSync(process.argv[1]) : "";

/** Each name with its count of calls, which is zero while that has to be found. */
const plan = new Map(
  (planFile ? readFileSync(planFile, "utf8") : "").split("\n").filter(Boolean)
    .map((line) => [line.slice(line.indexOf(" ") + 1), parseInt(line, 10)]),
);

/** The very instance that vitest gets. @param {string} name */
function importAsVitest(name) {
  return import(pathToFileURL(createRequire(script).resolve(name).replace(/\.cjs$/, ".js")).href);
}

/** @param {string} line */
function meetOtherSide(line) {
  if (!pipes) return;
  const requests = openSync(`${pipes}/requests`, "r");
  appendFileSync(`${pipes}/replies`, `${line}\n`);
  readSync(requests, Buffer.alloc(1));
  closeSync(requests);
}

/** Version 4 has marked all of a group as running, and goes through them in order.
 * @param {Loose} node @param {Set<Loose>} named @returns {Loose} */
function nextRunning(node, named) {
  if (node.meta?.benchmark) return node.result?.state === "run" && !named.has(node) ? node : undefined;
  return node.tasks?.map((/** @type {Loose} */ child) => nextRunning(child, named)).find(Boolean);
}

const named = new Set();
/** @type {Map<string, number>} */
const namesakes = new Map();

/** As "src/sort.bench.ts > group > name". @param {Loose} task */
async function nameOf(task) {
  const { current, filepath } = global.__vitest_worker__;
  const test = current ?? nextRunning((await importAsVitest("@vitest/runner")).getCurrentSuite().file, named);
  named.add(test);
  const levels = test.name === task.name ? [] : [task.name];
  for (let node = test; node && !("filepath" in node); node = node.suite) levels.unshift(node.name);
  const project = test.file.projectName?.replace(/ ?\(bench\)$|^bench$/, "");
  const name = [relative(process.env.BENCHPAIR_ROOT ?? "", filepath), ...levels].join(SEPARATOR)
    .concat(project ? ` [${project}]` : "").replace(/\s/g, " ");
  namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
  return namesakes.get(name) === 1 ? name : `${name} #${namesakes.get(name)}`;
}

/** @param {string} name @param {Loose} task */
function report(name, { result, runs }) {
  const outcome = result?.error || !runs
    ? { error: String(result?.error?.message ?? result?.error ?? "it did not run") }
    : { ms: result.totalTime / runs, calls: runs };
  appendFileSync(process.env.BENCHPAIR_RESULTS ?? "", `${JSON.stringify({ name, ...outcome })}\n`);
}

/** They compare the times of one process, which mean little when we choose what runs. */
function disarmSpeedAssertions() {
  /** @this {Loose} */
  function holds() {
    return { pass: !this.isNot, message: () => "" };
  }
  global[Symbol.for("expect-global")]?.extend({ toBeFasterThan: holds, toBeSlowerThan: holds });
}

/** @param {Loose} tinybench */
function takeOver({ Bench, Task }) {
  const benches = new WeakMap();
  const { add } = Bench.prototype;
  const { run, warmup } = Task.prototype;
  Bench.prototype.add = function (/** @type {string} */ name, /** @type {unknown[]} */ ...rest) {
    add.call(this, name, ...rest);
    benches.set(this.getTask(name), this);
    return this;
  };
  // Each is warmed up right before its run instead.
  Task.prototype.warmup = async () => {};
  Task.prototype.run = async function () {
    // Version 4 would wait for ever after an error here.
    const name = await nameOf(this).catch((error) => {
      writeSync(2, `benchpair does not know this version of vitest: ${error}\n`);
      return process.abort();
    });
    const bench = this.bench ?? benches.get(this);
    const count = plan.get(name);
    const [time, iterations] = [count === 0 ? CALIBRATION_MS : 0, count || 1];
    Object.assign(bench, { time, iterations, warmupTime: 2 * time, warmupIterations: 2 * iterations });
    disarmSpeedAssertions();
    if (listing) appendFileSync(listing, `+${name}\n`);
    if (count === undefined) return run.call(this);
    await warmup.call(this);
    meetOtherSide(name);
    try {
      return await run.call(this);
    } finally {
      meetOtherSide("");
      report(name, this);
    }
  };
}

if (script.endsWith("/vitest/vitest.mjs")) {
  process.env.BENCHPAIR_ROOT = process.cwd();
  // Without the cache, the files run in one order on both sides.
  const files = new Set([...plan.keys()].map((name) => name.split(SEPARATOR)[0]));
  process.argv.push(...files, "--run", "--no-cache", "--no-file-parallelism", "--pool=forks");
} else if (/\/(vitest\/dist\/workers|tinypool)\//.test(script)) {
  takeOver(await importAsVitest("tinybench"));
}
