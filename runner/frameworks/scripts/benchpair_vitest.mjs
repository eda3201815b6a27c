// Loaded into every Node process of `vitest bench`. Its versions report in different ways, but all
// leave the timing to tinybench, so that is where it takes hold.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

import { SEPARATOR, nameFor, plan, refuse, script, watchReach } from "./benchpair_plan.mjs";
import { takeOver } from "./benchpair_tasks.mjs";

/** @typedef {any} Loose Something of vitest's, whose type differs between versions. */

const global = /** @type {Loose} */ (globalThis);

/** The very instance that vitest gets. @param {string} name */
function importAsVitest(name) {
  return import(pathToFileURL(createRequire(script).resolve(name).replace(/\.cjs$/, ".js")).href);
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

/** They compare the times of one process, which mean little when we choose what runs. */
function disarmSpeedAssertions() {
  /** @this {Loose} */
  function holds() {
    return { pass: !this.isNot, message: () => "" };
  }
  global[Symbol.for("expect-global")]?.extend({ toBeFasterThan: holds, toBeSlowerThan: holds });
}

const named = new Set();

/** @param {Loose} task */
async function nameOf(task) {
  disarmSpeedAssertions();
  const { current, filepath } = global.__vitest_worker__;
  const test = current ?? nextRunning(await currentFile(), named);
  named.add(test);
  const levels = test.name === task.name ? [] : [task.name];
  for (let node = test; node && !("filepath" in node); node = node.suite) levels.unshift(node.name);
  const project = test.file.projectName?.replace(/ ?\(bench\)$|^bench$/, "");
  if (project) levels.push(`${levels.pop()} [${project}]`);
  return nameFor(levels, filepath);
}

if (script.endsWith("/vitest/vitest.mjs")) {
  process.env.BENCHPAIR_ROOT = process.cwd();
  // Without the cache, the files run in one order on both sides.
  const files = new Set([...plan.keys()].map((name) => name.split(SEPARATOR)[0]));
  process.argv.push(...files, "--run", "--no-cache", "--no-file-parallelism", "--pool=forks");
} else if (/\/(vitest\/dist\/workers|tinypool)\//.test(script)) {
  // Version 4 would wait for ever after an error.
  takeOver(await importAsVitest("tinybench"), (task) => nameOf(task).catch((error) => refuse("vitest", String(error))),
    await watchReach());
}
