// Loaded into every Node process of a command whose scripts use tinybench.
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { nameFor, resolveAsScript, watchReach } from "./benchpair_plan.mjs";
import { takeOver } from "./benchpair_tasks.mjs";

const file = resolveAsScript("tinybench");
const reach = file ? await watchReach() : undefined;
// Before version 5, `import` and `require` each get a copy of their own.
for (const copy of new Set(file ? [file, file.replace(/\.cjs$/, ".js")].filter(existsSync) : [])) {
  const loaded = await import(pathToFileURL(copy).href);
  takeOver(loaded.default ?? loaded, (task, bench) => nameFor([bench.name, task.name].filter(Boolean)), reach);
}
