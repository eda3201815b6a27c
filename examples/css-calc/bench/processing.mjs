import postcss from "postcss";
import calc from "postcss-calc";
import { serve } from "./benchpair.mjs";
import { terms } from "./expressions.mjs";

const rule = (/** @type {number} */ i) => `.c${i} { color: red; width: calc(100% - ${i + 1}px * 2); margin: calc(1em + ${i}em) auto }`;

await serve({
  stylesheet: {
    input: () => terms(500, rule).join("\n"),
    run: (css) => postcss([calc()]).process(css, { from: undefined }).css,
  },
});
