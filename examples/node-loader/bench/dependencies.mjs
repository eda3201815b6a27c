// A few hundred ES modules behind one barrel, and a CommonJS module.
import assert from "node:assert";
import { elapsed, registerLoader, watchImports } from "./harness.mjs";

registerLoader();
const seen = watchImports();
const { addMilliseconds, formatISO } = await import("date-fns");
const { default: ms } = await import("ms");
const checksum = formatISO(addMilliseconds(new Date(0), ms("2 days")));

for (const name of ["date-fns", "ms"]) assert(seen.includes(name), `the hook did not run for ${name}`);
console.log(JSON.stringify({ ...elapsed(), checksum }));
