import { serve } from "./benchpair.mjs";
import { reducing, terms } from "./expressions.mjs";

await serve({
  additive: reducing((size) => terms(size, (i) => `${(i % 9) + 1}px`).join(" + ")),
  multiplicative: reducing((size) => `3px${terms(size, (i) => (i % 2 ? " / 2" : " * 2")).join("")}`),
  mixed: reducing((size) => terms(size / 2, (i) => `${(i % 9) + 1}px * 2`).join(" - ")),
});
