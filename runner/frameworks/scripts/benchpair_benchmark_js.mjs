// Loaded into every Node process of a command whose scripts use benchmark.js.
import { createRequire } from "node:module";
import { performance } from "node:perf_hooks";

import { beginTimedPart, failure, listAs, nameFor, plan, report, resolveAsScript, watchReach } from "./benchpair_plan.mjs";

/** @typedef {any} Loose Something of benchmark.js's. */

/** @type {import("./benchpair_plan.mjs").Dose} */
const ONCE = { iterations: 1, warmUps: 0, readings: 0, ms: 0, isBrief: true };
/** A sample that is shorter than `minTime` is taken again with more calls, and zero would be its default. */
const ANY_TIME = 1e-12;
const OWN_SAMPLES = 4;

/** benchmark.js compiles a new loop for each sample, and on one CPU that would be much of a reading.
 * @param {string} name @param {Loose} benchmark @param {typeof ONCE} dose */
function inOneLoop(name, benchmark, { iterations, warmUps, readings }) {
  // The name keeps V8 from sharing what it has learnt of another's.
  const loop = new Function("benchmark", "calls", `// ${JSON.stringify(name)}\nwhile (calls--) benchmark.fn();`);
  const read = () => {
    const began = performance.now();
    loop(benchmark, iterations);
    return (performance.now() - began) / iterations;
  };
  Array.from({ length: warmUps }, read);
  const endTimedPart = beginTimedPart(name);
  try {
    const ms = Array.from({ length: readings }, read);
    report(name, { ms, calls: readings * iterations }, endTimedPart());
  } catch (error) {
    report(name, failure(error), endTimedPart());
  }
}

/** Sets up its next run. @param {string} name @param {Loose} benchmark @param {typeof ONCE} dose */
function inItsOwnLoops(name, benchmark, dose) {
  const [untimed, timed] = dose.iterations ? [dose.warmUps, Math.max(dose.readings, 1)] : [1, OWN_SAMPLES - 1];
  configure(benchmark, {
    delay: 0, maxTime: -1, minSamples: untimed + timed, initCount: dose.iterations || 1,
    minTime: dose.iterations ? ANY_TIME : dose.ms / 1000 / OWN_SAMPLES,
  });
  if (!dose.readings) return;
  let [cycles, count] = [0, 1];
  let endTimedPart = () => 0;
  benchmark.on("start cycle", () => {
    count = benchmark.initCount;
    if (cycles++ === untimed) endTimedPart = beginTimedPart(name);
  });
  afterRun(benchmark, () => {
    const ms = benchmark.stats.sample.slice(untimed).map((/** @type {number} */ seconds) => 1000 * seconds);
    report(name, benchmark.error || !ms.length ? failure(benchmark.error) : { ms, calls: ms.length * count }, endTimedPart());
  });
}

/** A run begins by setting it back to its options. @param {Loose} benchmark @param {object} settings */
function configure(benchmark, settings) {
  Object.assign(benchmark, settings, { options: { ...benchmark.options, ...settings } });
}

/** Before the suite's listener, which starts the next. @param {Loose} benchmark @param {() => void} listener */
function afterRun(benchmark, listener) {
  benchmark.listeners("complete").unshift(listener);
}

/** @param {Loose} Benchmark @param {import("./benchpair_plan.mjs").Reach} reach */
function takeOver({ prototype, Suite }, reach) {
  const { run } = prototype;
  const { add } = Suite.prototype;
  const suites = new WeakMap();

  Suite.prototype.add = function (/** @type {unknown[]} */ ...words) {
    add.apply(this, words);
    if (this.length) suites.set(this[this.length - 1], this.name);
    return this;
  };

  prototype.run = function (/** @type {Loose} */ options) {
    // Each sample is a run of a clone.
    if (this._original) return run.call(this, options);
    const name = nameFor([suites.get(this), this.name ?? "anonymous"].filter(Boolean));
    listAs("+", name);
    const planned = plan.get(name);
    const dose = planned?.ms ? planned : ONCE;
    // Under a tracer, one that is not in the plan must not fill a cache for one that is.
    if (reach && !planned) configure(this, { fn: () => Math.random(), defer: false });
    reach?.beginBenchmark();
    afterRun(this, () => reach?.endBenchmark(name));
    // Otherwise its source is copied into the loop, where it runs unseen.
    const isCalled = typeof this.fn === "function" && this.setup === prototype.setup && this.teardown === prototype.teardown;
    if (!isCalled) reach?.loseTrack();
    const isPlain = isCalled && !this.defer && dose.iterations > 0 && dose.readings > 0;
    if (isPlain) inOneLoop(name, this, dose);
    inItsOwnLoops(name, this, isPlain ? ONCE : dose);
    return run.call(this, { ...options, async: false });
  };
}

const file = resolveAsScript("benchmark");
if (file) {
  const reach = await watchReach();
  takeOver(createRequire(file)(file), reach);
}
