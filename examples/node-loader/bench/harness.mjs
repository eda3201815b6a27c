import module from "node:module";

const require = module.createRequire(import.meta.url);

/** Puts the library's loader on its own thread, which every version of it supports. @param {object} [data] */
export function registerLoader(data) {
  module.register("import-in-the-middle/hook.mjs", import.meta.url, { data });
}

/** The names of the modules that the hook sees from now on. */
export function watchImports() {
  /** @type {string[]} */
  const seen = [];
  const { Hook } = require("import-in-the-middle");
  new Hook((/** @type {unknown} */ _exports, /** @type {string} */ name) => void seen.push(name));
  return seen;
}

/** Times since the process began. Its CPU time includes the loader thread's. */
export function elapsed() {
  const { user, system } = process.cpuUsage();
  return { wallMs: performance.now(), cpuMs: (user + system) / 1000 };
}
