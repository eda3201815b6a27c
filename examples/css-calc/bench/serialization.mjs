// Variables cannot be folded, so all of each expression has to be written out again.
import { serve } from "./benchpair.mjs";
import { nested, reducing, terms } from "./expressions.mjs";

await serve({
  "wide sum": reducing(() => terms(500, (i) => `var(--v${i})`).join(" + ")),
  "wide product": reducing(() => terms(500, (i) => `var(--v${i})`).join(" * ")),
  "nested calls": reducing(() => `1px + ${nested(100, (inner, level) => `max(var(--v${level}), ${inner})`)}`),
  "nested opaque fallbacks": reducing(() => `1px + ${nested(100, (inner, level) => `var(--v${level}, ${inner})`)}`),
});
