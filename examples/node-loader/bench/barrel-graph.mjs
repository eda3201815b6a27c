// Loader hooks that serve an acyclic graph from memory, so that no file is read:
// a barrel re-exports many leaves, each imports one helper, and that re-exports the shared leaves.

export const ROOT = "file:///in-memory/";

/** @param {string} name @param {number} count */
const reexports = (name, count) => Array.from({ length: count }, (_, i) => `export * from "./${name}${i}.mjs";\n`).join("");

/** The counts are in the folder's name, as in ROOT + "200-20/barrel.mjs". @param {string} url */
function sourceOf(url) {
  const [leaves, shared] = url.slice(ROOT.length).split(/[-/]/, 2).map(Number);
  const [, kind, index] = /\/([a-z]+)(\d*)\.mjs/.exec(url) ?? [];
  if (kind === "barrel") return reexports("leaf", leaves);
  if (kind === "helper") return `${reexports("shared", shared)}export const twice = (value) => 2 * value;`;
  if (kind === "shared") return `export const shared${index} = ${index};`;
  return `import { twice } from "./helper.mjs";\nexport const leaf${index} = twice(${index});`;
}

/** @type {import("node:module").ResolveHook} */
export function resolve(specifier, context, next) {
  const isInside = specifier.startsWith("./") && context.parentURL?.startsWith(ROOT);
  if (!isInside && !specifier.startsWith(ROOT)) return next(specifier, context);
  return { url: new URL(specifier, context.parentURL).href, format: "module", shortCircuit: true };
}

/** @type {import("node:module").LoadHook} */
export function load(url, context, next) {
  return url.startsWith(ROOT) ? { format: "module", source: sourceOf(url), shortCircuit: true } : next(url, context);
}
