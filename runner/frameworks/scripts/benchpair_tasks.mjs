// Makes tinybench's tasks follow the plan, in a script or under vitest.
import { performance } from "node:perf_hooks";

import { beginTimedPart, failure, isSeries, listAs, plan, report, stretch } from "./benchpair_plan.mjs";

/** @typedef {any} Loose Something of tinybench's, whose type differs between versions. */
/** @typedef {Generator<unknown, any, any>} Steps It yields what an asynchronous run has to await. */

/** tinybench keeps no times in their order, so a series is read off the clock between calls. */
const laps = { every: Infinity, calls: 0, times: [0] };

function beginLaps() {
  Object.assign(laps, { calls: 0, times: [performance.now()] });
}

/** A set-up may make a task cold again, as a forced collection does. So our warm-up and the timed calls
 * lie between one set-up and its teardown, and the hooks between the two are left out.
 * @type {"" | "warm-up" | "timed"} */
let halfOfRun = "";

/** @param {Loose} hooks @param {string} opening @param {string} closing */
function onceForBothHalves(hooks, opening, closing) {
  /** @param {string} name @param {string} notIn */
  const once = (name, notIn) => {
    const hook = hooks?.[name];
    return hook && { [name]: /** @this {Loose} @param {unknown[]} words */ function (...words) {
      const told = words.map((word) => halfOfRun && word === "warmup" ? "run" : word);
      return halfOfRun === notIn ? undefined : hook.apply(this, told);
    } };
  };
  return { ...once(opening, "timed"), ...once(closing, "warm-up") };
}

/** @param {Loose} hooks */
function adapted(hooks) {
  return withLaps({ ...hooks, ...onceForBothHalves(hooks, "beforeAll", "afterAll") });
}

/** @param {Loose} hooks */
function withLaps(hooks) {
  if (!isSeries) return hooks;
  return {
    ...hooks,
    /** @this {Loose} @param {unknown[]} words */
    beforeAll(...words) {
      const result = hooks?.beforeAll?.apply(this, words);
      return result?.then ? result.then(beginLaps) : beginLaps();
    },
    /** @this {Loose} @param {unknown[]} words */
    afterEach(...words) {
      if (++laps.calls % laps.every === 0) laps.times.push(performance.now());
      return hooks?.afterEach?.apply(this, words);
    },
  };
}

/** @param {Loose} task */
function outcomeOf({ result, runs }) {
  if (result?.error || !runs) return failure(result?.error);
  const lengths = laps.times.length > 2 ? laps.times.slice(1).map((time, i) => time - laps.times[i]) : [1];
  const usual = lengths.reduce((sum, length) => sum + length) / lengths.length;
  return { ms: lengths.map((length) => result.totalTime / runs * length / usual), calls: runs };
}

/** Versions 3 to 5 keep them apart. @param {Loose} bench */
function optionsOf(bench) {
  return bench.opts ?? bench;
}

/** @param {Loose} bench @param {object} values */
function setOptions(bench, values) {
  Object.assign(bench, bench.opts ? { opts: { ...bench.opts, ...values } } : values);
}

/** Only a stopwatch runs on while the thread sleeps. @param {() => number} now */
function isStopwatch(now) {
  const [ours, theirs] = [performance.now(), now()];
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  return Math.abs((now() - theirs) / (performance.now() - ours) - 1) < 0.3;
}

/** @param {Steps} steps */
async function runAwaiting(steps) {
  for (let step = steps.next(); ;) {
    if (step.done) return step.value;
    step = await Promise.resolve(step.value).then((value) => steps.next(value), (error) => steps.throw(error));
  }
}

/** @param {Steps} steps */
function runAtOnce(steps) {
  for (let step = steps.next(); ; step = steps.next(step.value)) {
    if (step.done) return step.value;
  }
}

/** @param {Loose} tinybench @param {(task: Loose, bench: Loose) => string | Promise<string>} nameOf
 * @param {import("./benchpair_plan.mjs").Reach} reach */
export function takeOver({ Bench, Task }, nameOf, reach) {
  /** @type {WeakMap<Loose, { bench: Loose, hasHooks: boolean }>} */
  const added = new WeakMap();
  /** A bench's own options, which its tasks share. @type {WeakMap<Loose, Loose>} */
  const options = new WeakMap();
  const defaults = optionsOf(new Bench());
  const { add } = Bench.prototype;
  const { run, runSync, warmup, warmupSync } = Task.prototype;
  /** Under a tracer, a task that is not in the plan must not fill a cache for one that is. */
  let isLeftOut = false;
  let isAdding = false;

  /** tinybench calls a plain function as it is added, to see whether it returns a promise. @param {Loose} work */
  function watched(work) {
    let wasProbed = false;
    /** @this {Loose} */
    function call() {
      wasProbed ||= isAdding;
      const result = isAdding || isLeftOut || work.call(this);
      if (wasProbed && result?.then) reach?.loseTrack();
      return result;
    }
    return work.constructor.name === "AsyncFunction" ? /** @this {Loose} */ async function () { return call.call(this); } : call;
  }

  Bench.prototype.add = function (/** @type {string} */ name, /** @type {unknown} */ work, /** @type {Loose} */ hooks) {
    if (this.concurrency === "bench") this.concurrency = null;
    isAdding = true;
    add.call(this, name, reach ? watched(work) : work, adapted(hooks));
    isAdding = false;
    added.set(this.getTask(name), { bench: this, hasHooks: Boolean(hooks?.beforeEach ?? hooks?.afterEach) });
    return this;
  };

  /** tinybench fills a time with timed work alone, however long the hooks between take.
   * @param {Loose} task @param {Loose} bench @param {Loose} warmUp @returns {Steps} */
  function* callsInAMillisecond(task, bench, warmUp) {
    let perMs = Infinity;
    for (let calls = 1; added.get(task)?.hasHooks && !(calls > 40 * perMs); calls *= 4) {
      setOptions(bench, { warmupTime: 0, warmupIterations: calls });
      const began = performance.now();
      yield warmUp.call(task);
      perMs = calls / (performance.now() - began);
    }
    return perMs;
  }

  /** V8 compiles a function again after so many calls, and not always for the better. In a time, a slower
   * side would make fewer and might run other code. So only a time that the author chose is kept as one.
   * @param {Loose} task @param {Loose} own @param {import("./benchpair_plan.mjs").Dose} dose */
  function warmUpOf(task, own, dose) {
    const [ms, calls] = own.warmup === false || dose.isBrief ? [0, 0] : [own.warmupTime, own.warmupIterations];
    // Hooks may take most of the time.
    const readings = added.get(task)?.hasHooks ? Math.min(1, ms / dose.ms) : ms / dose.ms;
    const fitting = dose.iterations && Math.ceil(readings * dose.iterations);
    return {
      ms: fitting && ms === defaults.warmupTime ? 0 : ms * stretch,
      calls: Math.max(calls, fitting),
    };
  }

  /** Warms a task up, and sets how long it then runs.
   * @param {Loose} task @param {Loose} bench @param {Loose} warmUp
   * @param {import("./benchpair_plan.mjs").Dose} dose @returns {Steps} */
  function* prepare(task, bench, warmUp, dose) {
    const wanted = warmUpOf(task, options.get(bench), dose);
    const perMs = dose.iterations && !wanted.ms ? Infinity : yield* callsInAMillisecond(task, bench, warmUp);
    /** @param {number} ms @param {number} calls */
    const lasting = (ms, calls) => perMs === Infinity ? [ms, calls] : [0, Math.max(calls, Math.ceil(ms * perMs))];
    const [warmupTime, warmupIterations] = lasting(wanted.ms, wanted.calls);
    setOptions(bench, { warmupTime, warmupIterations });
    if (warmupTime > 0 || warmupIterations > 0) yield warmUp.call(task);
    if (dose.warmUps * dose.iterations > 0) {
      setOptions(bench, { warmupTime: 0, warmupIterations: dose.warmUps * dose.iterations });
      halfOfRun = "warm-up";
      yield warmUp.call(task);
      halfOfRun = "timed";
    }
    const [time, iterations] = dose.iterations ? [0, dose.iterations * dose.readings || 1] : lasting(dose.ms, 1);
    setOptions(bench, { time, iterations });
    laps.every = dose.iterations || Infinity;
  }

  /** @param {Loose} task @param {Loose} runIt @param {Loose} warmUp @returns {Steps} */
  function* followPlan(task, runIt, warmUp) {
    const bench = added.get(task)?.bench ?? task.bench;
    const name = yield nameOf(task, bench);
    halfOfRun = "";
    if (!options.has(bench)) {
      options.set(bench, { ...optionsOf(bench) });
      setOptions(bench, onceForBothHalves(options.get(bench), "setup", "teardown"));
    }
    if (task.opts && !added.has(task)) task.opts = adapted(task.opts);
    listAs("+", name, () => isStopwatch(() => optionsOf(bench).now()));
    const dose = plan.get(name);
    isLeftOut = Boolean(reach && !dose);
    if (isLeftOut && task.fn) task.fn = () => {};
    reach?.beginBenchmark();
    if (dose) {
      yield* prepare(task, bench, warmUp, dose);
    } else {
      setOptions(bench, { time: 0, iterations: 1 });
    }
    if (!dose?.readings) return yield runIt.call(task);

    const endTimedPart = beginTimedPart(name);
    try {
      return yield runIt.call(task);
    } finally {
      const wallMs = endTimedPart();
      reach?.endBenchmark(name);
      report(name, outcomeOf(task), wallMs);
    }
  }

  // Each is warmed up right before its run instead.
  Task.prototype.warmup = async () => {};
  Task.prototype.warmupSync = () => {};
  Task.prototype.run = function () {
    return runAwaiting(followPlan(this, run, warmup));
  };
  Task.prototype.runSync = function () {
    return runAtOnce(followPlan(this, runSync, warmupSync));
  };
}
