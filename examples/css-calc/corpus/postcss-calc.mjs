import reduceCalc from "postcss-calc/reduce";
import { serve } from "./benchpair.mjs";

const options = {
  precision: 10,
  onParseError(/** @type {Error} */ error) {
    throw error;
  },
};

await serve({}, { transform: (text) => reduceCalc(text, options) });
