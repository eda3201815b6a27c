// Two tiny modules: almost all of the time is the loader's fixed cost.
import assert from "node:assert";
import { elapsed, registerLoader, watchImports } from "./harness.mjs";

registerLoader();
const seen = watchImports();
const { area } = await import("./small/area.mjs");

assert(seen.some((name) => name.endsWith("area.mjs")), "the hook did not run");
console.log(JSON.stringify({ ...elapsed(), checksum: area(3) }));
