import { calc } from "@csstools/css-calc";
import { serve } from "./benchpair.mjs";

await serve({}, { transform: (text) => calc(text, { precision: 10 }) });
