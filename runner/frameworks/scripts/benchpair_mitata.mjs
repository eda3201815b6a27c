// Loaded into every Node process of a command whose scripts use mitata.
import { register } from "node:module";
import { performance } from "node:perf_hooks";
import { pathToFileURL } from "node:url";

import { beginTimedPart, failure, listAs, nameFor, plan, refuse, report, resolveAsScript, stretch, watchReach } from "./benchpair_plan.mjs";

/** @typedef {any} Loose Something of mitata's. */
/** @typedef {(work: Loose, options?: Loose) => Promise<Loose>} Measure */
/** @typedef {import("./benchpair_plan.mjs").Dose} Dose */

const ONCE = { min_samples: 1, max_samples: 1, warmup_threshold: -1, gc: false };
// mitata's own: a faster call is timed in batches of so many.
const [BATCHED_MS, BATCH, UNROLLED] = [0.065536, 4096, 4];
const AS_WRITTEN_MS = 200;

const file = resolveAsScript("mitata");
const reach = file ? await watchReach() : undefined;
/** The names that the running `bench` has left, one for each of its arguments. @type {string[]} */
let names = [];
let name = "";

/** @param {Measure} loop @param {Loose} work @param {Loose} options @param {number} ms */
async function forATime(loop, work, options, ms) {
  const endTimedPart = plan.get(name)?.readings ? beginTimedPart(name) : undefined;
  try {
    const stats = await loop(work, { ...options, min_samples: 2, min_cpu_time: 1e6 * ms, samples_threshold: Infinity });
    if (endTimedPart) report(name, { ms: [stats.avg / 1e6], calls: stats.ticks });
    return stats;
  } finally {
    endTimedPart?.();
  }
}

/** One run of mitata's loop, as it compiles that anew for each. It asks for the heap's size right
 * before and after each sample, which so tells their times in order.
 * @param {Measure} loop @param {Loose} work @param {Loose} options @param {Dose} dose */
async function byCount(loop, work, options, dose) {
  const isBatched = dose.ms / dose.iterations <= BATCHED_MS;
  const batch = isBatched ? Math.min(BATCH, UNROLLED * Math.ceil(dose.iterations / UNROLLED)) : 1;
  const inReading = Math.max(1, Math.round(dose.iterations / batch));
  const [untimed, all] = [dose.warmUps * inReading, (dose.warmUps + dose.readings) * inReading || 1];
  const ms = new Array(dose.readings).fill(0);
  let [edges, began, wallMs] = [0, 0, 0];
  let endTimedPart = () => 0;
  function heap() {
    const now = performance.now();
    const sample = Math.floor(edges / 2);
    if (!dose.readings) return 0;
    if (edges++ % 2 === 0) {
      if (sample === untimed) endTimedPart = beginTimedPart(name);
      began = performance.now();
    } else if (sample >= untimed) {
      ms[Math.floor((sample - untimed) / inReading)] += (now - began) / inReading / batch;
      if (sample === all - 1) wallMs = endTimedPart();
    }
    return 0;
  }
  // Without --expose-gc it asks for a collection by allocating a gibibyte, which on one CPU runs into the readings.
  const gc = "gc" in globalThis || options.inner_gc ? options.gc : false;
  const stats = await loop(work, {
    ...options, gc, heap, $counters: false, min_samples: all, max_samples: all, batch_samples: batch,
    warmup_threshold: isBatched ? Infinity : -1, batch_threshold: Infinity,
  });
  if (dose.readings) report(name, { ms, calls: dose.readings * inReading * batch }, wallMs);
  return stats;
}

/** @param {Measure} loop @param {boolean} takesCount @returns {Measure} */
function following(loop, takesCount) {
  return (work, options = {}) => {
    if (!name) return loop(work, { ...options, ...ONCE });
    const isAsWritten = !takesCount || options.manual;
    listAs(isAsWritten ? "=" : "+", name, () => !options.manual);
    const dose = plan.get(name);
    if (!dose?.ms) return loop(work, { ...options, ...ONCE });
    if (isAsWritten) return forATime(loop, work, options, stretch * (dose.isBrief ? dose.ms : AS_WRITTEN_MS));
    return dose.iterations ? byCount(loop, work, options, dose) : forATime(loop, work, options, dose.ms);
  };
}

/** @param {Measure} measure @returns {Measure} */
function naming(measure) {
  return async (work, options) => {
    // `run` begins by timing empty functions, for seconds.
    const isEmpty = !names.length && /^(\(\) => \{ \}|state => \{ for \(const _ of state\); \})$/.test(String(work));
    const own = name = isEmpty ? "" : nameFor([names.shift() ?? (work.name || "anonymous")]);
    reach?.beginBenchmark();
    try {
      // Under a tracer, one that is not in the plan must not fill a cache for one that is.
      return await measure(reach && !plan.has(own) ? () => {} : work, options);
    } catch (error) {
      listAs("+", own);
      if (plan.has(own)) report(own, failure(error));
      throw error;
    } finally {
      reach?.endBenchmark(own);
    }
  };
}

if (file) {
  /** @type {Loose} */ (globalThis)[Symbol.for("benchpair")] = (/** @type {Measure[]} */ ...[measure, fn, iter]) =>
    [naming(measure), following(fn, true), following(iter, false)];
  register("./benchpair_mitata_hooks.mjs", import.meta.url);
  const { B } = await import(pathToFileURL(file).href);
  if (!B?.prototype._names) refuse("mitata", "it needs 1.0.20 or later");
  const { run } = B.prototype;
  B.prototype.run = function (/** @type {unknown[]} */ ...words) {
    names = [...this._names()];
    return run.apply(this, words);
  };
}
