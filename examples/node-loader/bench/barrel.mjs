// Usage: node --expose-gc barrel.mjs active|inactive|excluded LEAVES SHARED
//   active     the graph is wrapped, and a hook sees it
//   inactive   the loader is registered, and there is no hook
//   excluded   there is a hook, and the loader leaves the graph unwrapped
import assert from "node:assert";
import module from "node:module";
import * as graph from "./barrel-graph.mjs";
import { elapsed, registerLoader, watchImports } from "./harness.mjs";

const [mode, leaves, shared] = process.argv.slice(2);
assert(["active", "inactive", "excluded"].includes(mode), `unknown mode ${mode}`);
const options = mode === "excluded" ? { exclude: [/in-memory/] } : undefined;

const synchronous = await import("import-in-the-middle/register-hooks.mjs").catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
});
if (synchronous?.supportsSyncHooks()) {
  /** @type {any} */ (module).registerHooks({ resolve: graph.resolve, load: graph.load });
  synchronous.register(options);
} else {
  module.register("./barrel-graph.mjs", import.meta.url);
  registerLoader(options);
}

const seen = mode === "inactive" ? [] : watchImports();
const barrel = await import(`${graph.ROOT}${leaves}-${shared}/barrel.mjs`);
const times = elapsed();

// A new hook is told of every module that has been wrapped.
const wrapped = mode === "inactive" ? watchImports() : seen;
const wrappedLeaves = wrapped.filter((name) => /leaf\d+\.mjs$/.test(name)).length;
assert.equal(wrappedLeaves, mode === "excluded" ? 0 : Number(leaves), "the hook did not see what it should");
assert(global.gc, "run node with --expose-gc");
global.gc();
const checksum = Object.values(barrel).reduce((sum, value) => sum + value, 0);
console.log(JSON.stringify({ ...times, heapBytes: process.memoryUsage().heapUsed, checksum }));
