// Loaded through NODE_OPTIONS. It appends a line of JSON to THREAD.node beside itself as it ends, and
// at each reading of the clock that a timed part may begin with: the bytes so far, and the stacks since.

const fs = require("node:fs");
const path = require("node:path");
const v8 = require("node:v8");
const { Session } = require("node:inspector");

const file = path.join(__dirname, `${path.basename(fs.readlinkSync("/proc/thread-self"))}.node`);
const [wantsMarks, interval] = (process.env.BENCHPAIR_HEAP_NODE ?? "").split(" ").map(Number);
const session = new Session();
let collections = new v8.GCProfiler();
let [allocated, level, isSampling] = [0, 0, false];

/** @param {import("node:inspector").HeapProfiler.SamplingHeapProfileNode} node @param {object[]} callers
 * @returns {{ bytes: number, frames: object[] }[]} */
function stacksBelow({ callFrame, selfSize, children }, callers) {
  const frames = [...callers.slice(-100), { functionName: callFrame.functionName, url: callFrame.url }];
  return [...selfSize ? [{ bytes: selfSize, frames }] : [], ...children.flatMap((child) => stacksBelow(child, frames))];
}

/** What the heap has gained, and what each collection has taken off it. */
function pause() {
  allocated += v8.getHeapStatistics().used_heap_size - level;
  for (const { beforeGC, afterGC } of collections.stop().statistics) {
    allocated += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  /** @type {object[]} */
  let stacks = [];
  if (isSampling) {
    session.post("HeapProfiler.stopSampling", (_, result) => {
      stacks = result.profile.head.children.flatMap((child) => stacksBelow(child, []));
    });
  }
  return { allocated: Math.max(allocated, 0), stacks };
}

/** @param {boolean} maySample */
function resume(maySample) {
  isSampling = maySample && interval > 0;
  const options = {
    samplingInterval: interval, includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true,
  };
  if (isSampling) session.post("HeapProfiler.startSampling", options);
  (collections = new v8.GCProfiler()).start();
  level = v8.getHeapStatistics().used_heap_size;
}

const readClock = process.hrtime.bigint;
if (wantsMarks) {
  process.hrtime.bigint = () => {
    const state = pause();
    const now = readClock();
    fs.appendFileSync(file, `${JSON.stringify({ nanoseconds: String(now), ...state })}\n`);
    resume(true);
    return now;
  };
} else {
  process.once("exit", () => fs.appendFileSync(file, `${JSON.stringify(pause())}\n`));
}

fs.writeFileSync(file, "");
if (interval > 0) {
  // The profiler would name the caller of an inlined function, which may be the harness's loop.
  v8.setFlagsFromString("--no-turbo-inlining");
  if (parseInt(process.versions.v8) >= 12) v8.setFlagsFromString("--no-maglev-inlining");
  session.connect();
}
resume(!wantsMarks);
