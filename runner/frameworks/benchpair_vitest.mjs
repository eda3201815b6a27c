// Loaded into every Node process of `vitest bench`. It lets bench-run list the benchmarks, and run
// some of them as it says. plugin.hpp has its variables, and
// BENCHPAIR_RESULTS names a file that gets one line of JSON for each result.
//
// Its versions report in different ways, but all leave the timing to tinybench, so that is
// where it takes hold.

import { appendFileSync, closeSync, existsSync, openSync, readFileSync, readSync, realpathSync, writeFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { performance } from "node:perf_hooks";
import { pathToFileURL } from "node:url";

/** @typedef {any} Loose Something of vitest's or tinybench's, whose type differs between versions. */

const { BENCHPAIR_LIST: listing, BENCHPAIR_PIPES: pipes, BENCHPAIR_PLAN: planFile } = process.env;
const isSeries = "BENCHPAIR_SERIES" in process.env;
const SEPARATOR = " > ";
const global = /** @type {Loose} */ (globalThis);
const script = existsSync(process.argv[1] ?? "") ? realpathSync(process.argv[1]) : "";

/** @typedef {{ iterations: number, warmUps: number, readings: number, ms: number, isBrief: boolean }} Dose */

/** @type {Map<string, Dose>} */
const plan = new Map((planFile ? readFileSync(planFile, "utf8") : "").split("\n").filter(Boolean).map((line) => {
  const words = line.split(" ");
  const [iterations, warmUps, readings, ms, brief] = words.slice(0, 5).map(Number);
  return [words.slice(5).join(" "), { iterations, warmUps, readings, ms, isBrief: brief === 1 }];
}));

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

/** Before version 5, it has marked all of a group as running, and goes through them in order.
 * @param {Loose} node @param {Set<Loose>} named @returns {Loose} */
function nextRunning(node, named) {
  if (node.meta?.benchmark) return node.result?.state === "run" && !named.has(node) ? node : undefined;
  return node.tasks?.map((/** @type {Loose} */ child) => nextRunning(child, named)).find(Boolean);
}

/** Before version 4.0.14, only what was collected knows its file. @returns {Promise<Loose>} */
async function currentFile() {
  const { tasks } = (await importAsVitest("@vitest/runner")).getCurrentSuite();
  return tasks.map((/** @type {Loose} */ task) => task.file ?? task.suite?.file).find(Boolean);
}

const named = new Set();
/** @type {Map<string, number>} */
const namesakes = new Map();

/** As "src/sort.bench.ts > group > name". @param {Loose} task */
async function nameOf(task) {
  const { current, filepath } = global.__vitest_worker__;
  const test = current ?? nextRunning(await currentFile(), named);
  named.add(test);
  const levels = test.name === task.name ? [] : [task.name];
  for (let node = test; node && !("filepath" in node); node = node.suite) levels.unshift(node.name);
  const project = test.file.projectName?.replace(/ ?\(bench\)$|^bench$/, "");
  const name = [relative(process.env.BENCHPAIR_ROOT ?? "", filepath), ...levels].join(SEPARATOR)
    .concat(project ? ` [${project}]` : "").replace(/\s/g, " ");
  namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
  return namesakes.get(name) === 1 ? name : `${name} #${namesakes.get(name)}`;
}

/** tinybench keeps no times in their order, so a series is read off the clock between calls. */
const laps = { every: Infinity, calls: 0, times: [0] };
function countCall() {
  if (++laps.calls % laps.every === 0) laps.times.push(performance.now());
}

/** @param {string} name @param {Loose} task @param {number} wallMs */
function report(name, { result, runs }, wallMs) {
  const lengths = laps.times.length > 2 ? laps.times.slice(1).map((time, i) => time - laps.times[i]) : [1];
  const usual = lengths.reduce((sum, length) => sum + length) / lengths.length;
  const outcome = result?.error || !runs
    ? { error: String(result?.error?.message ?? result?.error ?? "it did not run") }
    : { ms: lengths.map((length) => result.totalTime / runs * length / usual), calls: runs, wallMs };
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

/** Only a stopwatch runs on while the thread sleeps. @param {Loose} bench */
function hasStopwatch(bench) {
  const [ours, theirs] = [performance.now(), bench.now()];
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  return Math.abs((bench.now() - theirs) / (performance.now() - ours) - 1) < 0.3;
}

/** @param {Loose} tinybench @param {typeof import("./benchpair_reach.mjs") | undefined} reach */
function takeOver({ Bench, Task }, reach) {
  /** @type {WeakMap<Loose, { bench: Loose, hasHooks: boolean }>} */
  const added = new WeakMap();
  /** A bench's own options, which its tasks share. @type {WeakMap<Loose, Loose>} */
  const options = new WeakMap();
  const { add } = Bench.prototype;
  const { run, warmup } = Task.prototype;
  /** Under a tracer, a task that is not in the plan must not fill a cache for one that is. */
  let isLeftOut = false;

  /** @param {Loose} hooks */
  function withLaps(hooks) {
    if (!isSeries) return hooks;
    return {
      ...hooks,
      /** @this {Loose} @param {unknown[]} words */
      beforeAll(...words) {
        return Promise.resolve(hooks?.beforeAll?.apply(this, words))
          .then(() => Object.assign(laps, { calls: 0, times: [performance.now()] }));
      },
      /** @this {Loose} @param {unknown[]} words */
      afterEach(...words) {
        countCall();
        return hooks?.afterEach?.apply(this, words);
      },
    };
  }

  Bench.prototype.add = function (/** @type {string} */ name, /** @type {unknown} */ work, /** @type {Loose} */ hooks) {
    add.call(this, name, reach ? () => isLeftOut || /** @type {Loose} */ (work)() : work, withLaps(hooks));
    added.set(this.getTask(name), { bench: this, hasHooks: Boolean(hooks?.beforeEach ?? hooks?.afterEach) });
    return this;
  };

  /** tinybench fills a time with timed work alone, however long the hooks between take.
   * @param {Loose} task @param {Loose} bench @returns {Promise<number>} */
  async function callsInAMillisecond(task, bench) {
    let perMs = Infinity;
    for (let calls = 1; added.get(task)?.hasHooks && !(calls > 40 * perMs); calls *= 4) {
      Object.assign(bench, { warmupTime: 0, warmupIterations: calls });
      const began = performance.now();
      await warmup.call(task);
      perMs = calls / (performance.now() - began);
    }
    return perMs;
  }

  /** Warms a task up, and sets how long it then runs. @param {Loose} task @param {Loose} bench @param {Dose} dose */
  async function prepare(task, bench, dose) {
    const own = options.get(bench);
    const perMs = await callsInAMillisecond(task, bench);
    /** @param {number} ms @param {number} calls */
    const lasting = (ms, calls) => perMs === Infinity ? [ms, calls] : [0, Math.max(calls, Math.ceil(ms * perMs))];

    const [askedMs, askedCalls] = own.warmup === false || dose.isBrief ? [0, 0] : [own.warmupTime, own.warmupIterations];
    const fitting = dose.iterations && perMs === Infinity ? Math.ceil(askedMs / dose.ms * dose.iterations) : 0;
    // In lockstep, half of any time is the other side's.
    [bench.warmupTime, bench.warmupIterations] =
      lasting(askedMs * (pipes ? 2 : 1), Math.max(askedCalls, fitting) + dose.warmUps * dose.iterations);
    if (bench.warmupTime > 0 || bench.warmupIterations > 0) await warmup.call(task);
    [bench.time, bench.iterations] = dose.iterations ? [0, dose.iterations * dose.readings] : lasting(dose.ms, 1);
    laps.every = dose.iterations || Infinity;
  }

  // Each is warmed up right before its run instead.
  Task.prototype.warmup = async () => {};
  Task.prototype.run = async function () {
    // Version 4 would wait for ever after an error here.
    const name = await nameOf(this).catch((error) => refuse(String(error)));
    const bench = this.bench ?? added.get(this)?.bench;
    if (!options.has(bench)) options.set(bench, { ...bench });
    if (this.opts) this.opts = withLaps(this.opts);
    disarmSpeedAssertions();
    if (listing) appendFileSync(listing, `+${name}\n${hasStopwatch(bench) ? "" : `?${name}\n`}`);
    const dose = plan.get(name);
    isLeftOut = Boolean(reach && !dose);
    if (isLeftOut && this.fn) this.fn = () => {};
    reach?.beginBenchmark();
    if (dose) {
      await prepare(this, bench, dose);
    } else {
      Object.assign(bench, { time: 0, iterations: 1 });
    }
    if (!dose?.readings) return run.call(this);
    meetOtherSide(name);
    const began = process.hrtime.bigint();
    try {
      return await run.call(this);
    } finally {
      const ended = process.hrtime.bigint();
      meetOtherSide("");
      reach?.endBenchmark(name);
      writeFileSync(process.env.BENCHPAIR_WINDOW ?? "", `${began} ${ended}`);
      report(name, this, Number(ended - began) / 1e6);
    }
  };
}

/** @param {string} why @returns {never} */
function refuse(why) {
  writeSync(2, `benchpair does not know this version of vitest: ${why}\n`);
  return process.abort();
}

if (script.endsWith("/vitest/vitest.mjs")) {
  process.env.BENCHPAIR_ROOT = process.cwd();
  // Without the cache, the files run in one order on both sides.
  const files = new Set([...plan.keys()].map((name) => name.split(SEPARATOR)[0]));
  process.argv.push(...files, "--run", "--no-cache", "--no-file-parallelism", "--pool=forks");
} else if (/\/(vitest\/dist\/workers|tinypool)\//.test(script)) {
  takeOver(await importAsVitest("tinybench"), process.env.BENCHPAIR_REACH ? await import("./benchpair_reach.mjs") : undefined);
}
