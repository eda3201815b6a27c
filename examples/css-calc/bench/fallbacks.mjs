import { serve } from "./benchpair.mjs";
import { nested, reducing } from "./expressions.mjs";

await serve({
  fallbacks: reducing((depth) => `1px + 2px + ${nested(depth, (inner, level) => `var(--v${level}, ${inner})`)}`),
});
