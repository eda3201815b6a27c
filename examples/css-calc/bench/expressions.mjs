import reduceCalc from "postcss-calc/reduce";

/** @param {number} count @param {(index: number) => string} term */
export const terms = (count, term) => Array.from({ length: count }, (_, index) => term(index));

/** @param {number} depth @param {(inner: string, level: number) => string} wrap */
export function nested(depth, wrap) {
  let text = "1px";
  for (let level = 0; level < depth; level++) text = wrap(text, level);
  return text;
}

/**
 * A workload that reduces `calc(body(size))`. The library hands back what it cannot parse, which
 * would be fast and mean nothing, so that is an error here.
 * @param {(size: number) => string} body
 */
export const reducing = (body) => ({
  input: (/** @type {number} */ size) => `calc(${body(size)})`,
  run: (/** @type {string} */ text) =>
    reduceCalc(text, {
      onParseError(/** @type {Error} */ error) {
        throw error;
      },
    }),
});
