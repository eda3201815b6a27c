// mitata's functions cannot be replaced from outside, so a line is added to its module as that loads.

/** @type {import("node:module").LoadHook} */
export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  if (!url.endsWith("/mitata/src/lib.mjs")) return loaded;
  const source = Buffer.from(/** @type {string} */ (loaded.source));
  return { ...loaded, source: `${source}\n[measure, fn, iter] = globalThis[Symbol.for("benchpair")](measure, fn, iter);\n` };
}
